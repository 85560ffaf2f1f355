package links

import (
	"iter"

	"github.com/purlin/purlin/internal/check/cursor"
	"github.com/purlin/purlin/internal/check/gate"
	"github.com/purlin/purlin/internal/kinds/kube"
)

// templates lists the kinds that make pods, with the path to a pod's metadata and spec.
var templates = []struct {
	kind kube.GroupKind
	path []string
}{
	{kube.GroupKind{Group: "apps", Kind: "Deployment"}, []string{"spec", "template"}},
	{kube.GroupKind{Group: "apps", Kind: "StatefulSet"}, []string{"spec", "template"}},
	{kube.GroupKind{Group: "apps", Kind: "DaemonSet"}, []string{"spec", "template"}},
	{kube.GroupKind{Group: "apps", Kind: "ReplicaSet"}, []string{"spec", "template"}},
	{kube.GroupKind{Group: "batch", Kind: "Job"}, []string{"spec", "template"}},
	{kube.GroupKind{Group: "batch", Kind: "CronJob"}, []string{"spec", "jobTemplate", "spec", "template"}},
	{kube.GroupKind{Kind: "ReplicationController"}, []string{"spec", "template"}},
	{kube.GroupKind{Kind: "Pod"}, nil},
}

func workloadKinds() (kinds []kube.GroupKind) {
	for _, t := range templates {
		kinds = append(kinds, t.kind)
	}
	return kinds
}

// workload is an object that makes pods.
type workload struct {
	object *gate.Object
	// spec and labels are those of its pods.
	spec, labels cursor.Cursor
}

func newWorkload(o *gate.Object, path []string) *workload {
	pod := o.At(path...)
	return &workload{o, pod.Field("spec"), pod.Field("metadata").Field("labels")}
}

// asWorkload returns nil for an object of any other kind.
func asWorkload(o *gate.Object) *workload {
	for _, t := range templates {
		if t.kind == o.ID.GroupKind {
			return newWorkload(o, t.path)
		}
	}
	return nil
}

func workloadsOf(set *gate.Set) (all []*workload) {
	for _, t := range templates {
		for _, o := range set.OfKind(t.kind) {
			all = append(all, newWorkload(o, t.path))
		}
	}
	return all
}

// containers yields the init containers and then the others.
func (w *workload) containers() iter.Seq[cursor.Cursor] {
	return w.containersWith(func(cursor.Cursor) bool { return true })
}

// runningContainers leaves out the init containers that are not sidecars.
func (w *workload) runningContainers() iter.Seq[cursor.Cursor] {
	return w.containersWith(func(init cursor.Cursor) bool { return init.Field("restartPolicy").Is("Always") })
}

func (w *workload) containersWith(takesInit func(cursor.Cursor) bool) iter.Seq[cursor.Cursor] {
	return func(yield func(cursor.Cursor) bool) {
		for _, container := range w.spec.Field("initContainers").Items() {
			if takesInit(container) && !yield(container) {
				return
			}
		}
		for _, container := range w.spec.Field("containers").Items() {
			if !yield(container) {
				return
			}
		}
	}
}
