package admission

import (
	"fmt"
	"slices"

	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/check/gate"
	"github.com/purlin/purlin/internal/kinds/catalog"
	"github.com/purlin/purlin/internal/kinds/kube"
	"github.com/purlin/purlin/internal/kinds/stored"
)

// request is an object as admission sees it: the subject itself, or one that a controller makes of it.
type request struct {
	subject   *subject
	kind      kube.GroupKind
	body      object
	operation string
	// old is nil for a creation. For a deletion, body is the same as old.
	old object
	// template is where the subject describes a made object.
	template jsonvalue.Path
	isMade   bool
	// defaultedBy has, for the fields that a LimitRange filled in, that LimitRange.
	defaultedBy map[string]*gate.Object
}

// requests returns the subject, followed by one of each object that is made of it.
func (s *subject) requests() []*request {
	own := s.newRequest(s.Schema, s.Value().Object())
	all := []*request{own}
	add := func(owner *request, apiVersion, kind string, template jsonvalue.Path) *request {
		source := s.Value().Get(template).Object()
		body := object{"apiVersion": apiVersion, "kind": kind, "spec": jsonvalue.Object(source, "spec")}
		body["metadata"] = owner.metadataForChild(kind, jsonvalue.Object(source, "metadata"))
		if kind == kube.ReplicaSet.Kind {
			spec := jsonvalue.Object(own.body, "spec")
			body["spec"] = object{"replicas": spec["replicas"], "selector": spec["selector"], "template": source}
		}
		made := s.newRequest(catalog.Set{}.EntryOf(body), body)
		made.template, made.isMade = template, true
		all = append(all, made)
		return made
	}
	keys, isWorkload := s.ID.PodTemplate()
	if !isWorkload || s.At(keys...).IsExpression() {
		return all
	}
	template, pod := slices.Clip(jsonvalue.NewPath(keys...)), own
	switch s.ID.GroupKind {
	case kube.Pod:
	case kube.Deployment:
		pod = add(add(own, "apps/v1", kube.ReplicaSet.Kind, template), "v1", kube.Pod.Kind, template)
	case kube.CronJob:
		pod = add(add(own, "batch/v1", kube.Job.Kind, template[:2:2]), "v1", kube.Pod.Kind, template)
	default:
		pod = add(own, "v1", kube.Pod.Kind, template)
	}
	for i := range s.At("spec", "volumeClaimTemplates").Items() {
		add(own, "v1", claimKind.Kind, jsonvalue.NewPath("spec", "volumeClaimTemplates").Index(i))
	}
	for i, volume := range s.Follow(template).At("spec", "volumes").Items() {
		if volume.At("ephemeral", "volumeClaimTemplate").IsObject() {
			add(pod, "v1", claimKind.Kind, template.Key("spec").Key("volumes").Index(i).Key("ephemeral").Key("volumeClaimTemplate"))
		}
	}
	return all
}

func (s *subject) newRequest(entry catalog.Entry, body object) *request {
	disablesToken := func(account string) bool {
		id := kube.Identity{GroupKind: kube.GroupKind{Kind: "ServiceAccount"}, Namespace: s.ID.Namespace, Name: account}
		found := s.cluster.find(s.Object, id)
		return found != nil && found.Field("automountServiceAccountToken").IsFalse()
	}
	admitted := stored.AsAdmitted(entry, body, stored.Cluster{DisablesToken: disablesToken})
	return &request{subject: s, kind: kube.IdentityOf(body).GroupKind, body: admitted, operation: creating}
}

// controllerLabels lists the labels that the controller of each kind gives to the pods or the ReplicaSet that it makes.
var controllerLabels = map[kube.GroupKind][]string{
	kube.Deployment:  {"pod-template-hash"},
	kube.DaemonSet:   {"controller-revision-hash", "pod-template-generation"},
	kube.StatefulSet: {"controller-revision-hash", "statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index"},
	kube.Job:         jobLabels,
	kube.CronJob:     jobLabels,
}

var jobLabels = []string{"job-name", "controller-uid", "batch.kubernetes.io/job-name", "batch.kubernetes.io/controller-uid"}

// metadataForChild returns the metadata that the request's controller gives to an object of a kind, from its template's.
func (r *request) metadataForChild(kind string, template object) object {
	name := jsonvalue.At[string](r.body, "metadata", "name")
	metadata := object{"generateName": name + "-", "ownerReferences": []any{object{
		"apiVersion": r.body["apiVersion"], "kind": r.kind.Kind, "name": name, "uid": stored.Generated,
		"controller": true, "blockOwnerDeletion": true,
	}}}
	inherited := object{"labels": template["labels"], "annotations": template["annotations"], "namespace": r.subject.ID.Namespace}
	for key, value := range inherited {
		if value != nil && value != "" {
			metadata[key] = jsonvalue.Copy(value)
		}
	}
	if kind == kube.ReplicaSet.Kind {
		metadata["annotations"] = jsonvalue.At[any](r.body, "metadata", "annotations")
	}
	if _, isExpression := metadata["labels"].(string); !isExpression && (kind == kube.Pod.Kind || kind == kube.ReplicaSet.Kind) {
		for _, label := range controllerLabels[r.subject.ID.GroupKind] {
			jsonvalue.Ensure(metadata, "labels")[label] = stored.Generated
		}
	}
	return metadata
}

// field returns the subject's field that a path in the request comes from.
func (r *request) field(path jsonvalue.Path) string {
	if r.isMade && r.kind == kube.ReplicaSet && len(path) > 0 && path[0].Key == "spec" {
		return path.String()
	}
	return slices.Concat(r.template, path).String()
}

// refuse reports that a rule refuses the request. That is an error only for the subject itself: it is applied whatever
// becomes of what is made of it, and a mutating webhook may yet change that.
func (r *request) refuse(path jsonvalue.Path, rule *gate.Object, format string, args ...any) {
	name, message := rule.ID.String(), fmt.Sprintf(format, args...)
	if rule.ID.GroupKind == kube.Namespace {
		name = r.subject.enforce.of(rule)
	}
	switch {
	case r.subject.IsExisting:
	case !r.subject.meets(rule):
		r.warn(path, "%s will refuse %s if both stacks go to one cluster: %s", name, r.noun(), message)
	case r.isMade:
		r.warn(path, "%s will refuse %s: %s", name, r.noun(), message)
	default:
		r.subject.Add(finding.Errorf(finding.Admission, r.field(path), "%s refuses it: %s", name, message))
	}
}

func (r *request) warn(path jsonvalue.Path, format string, args ...any) {
	r.subject.Add(finding.Warnf(finding.Admission, r.field(path), format, args...))
}

// noun names the request in a message about the subject.
func (r *request) noun() string {
	if r.isMade {
		return "its " + r.kind.Kind + "s"
	}
	return "it"
}

// container is one of a Pod's, with the path of its resources.
type container struct {
	fields object
	path   jsonvalue.Path
}

func (r *request) containers() (all []container) {
	for _, list := range []string{"containers", "initContainers"} {
		for i, item := range jsonvalue.At[[]any](r.body, "spec", list) {
			if fields := jsonvalue.Object(item); fields != nil {
				all = append(all, container{fields, slices.Clip(jsonvalue.NewPath("spec", list).Index(i).Key("resources"))})
			}
		}
	}
	return all
}
