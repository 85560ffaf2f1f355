// Package live reads the old side of a comparison from a cluster, through kubectl get. Of each object it keeps only what
// an apply would have a say in, so that defaults and what controllers wrote are no change.
package live

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/base/token"
	"github.com/purlin/purlin/internal/check"
	"github.com/purlin/purlin/internal/kinds/catalog"
	"github.com/purlin/purlin/internal/kinds/kube"
	"github.com/purlin/purlin/internal/tools/diff"
	"github.com/purlin/purlin/internal/tools/kubectl"
)

// Cluster says what to read.
type Cluster struct {
	kubectl.Client
	// Selector, if set, finds by their labels the applied objects that the new side no longer has.
	Selector string
}

// reading is one comparison with a cluster.
type reading struct {
	*Reader
	known   catalog.Set
	pair    diff.Pair
	remarks []string
	gaps    []string
	// found holds the objects that the new side names, under the identities that they have in the cluster.
	found Objects
}

// Comparison is a stack beside what a cluster holds of it.
type Comparison struct {
	Pair diff.Pair
	// Remarks names what was not compared.
	Remarks []string
	// Gaps says where removals could not be looked for, so that the lack of one proves nothing.
	Gaps []string
	// Stored holds the stack's objects whole, as the cluster has them.
	Stored Objects
}

// Compare reads what the cluster holds of a stack. It adds to known the schemas that only the cluster has.
func (r *Reader) Compare(ctx context.Context, wanted *diff.Stack, known catalog.Set) (Comparison, error) {
	return (&reading{Reader: r, known: known, found: Objects{}}).compare(ctx, wanted)
}

func (r *reading) compare(ctx context.Context, wanted *diff.Stack) (Comparison, error) {
	r.pair = diff.Pair{Old: diff.NewStack(r.known), New: diff.NewStack(r.known)}
	r.take(wanted)
	versions := map[kube.GroupKind]string{}
	for _, id := range r.identities() {
		versions[id.GroupKind] = kube.APIVersion(r.pair.New.Objects[id])
	}
	if err := r.Discover(ctx, r.identities()); err != nil {
		return Comparison{}, err
	}
	r.gaps = append(r.gaps, r.unanswered...)
	r.learnSchemas(ctx, versions)
	if err := r.readNamed(ctx); err != nil {
		return Comparison{}, err
	}
	if err := r.readSelected(ctx); err != nil {
		return Comparison{}, err
	}
	slices.Sort(r.remarks)
	slices.Sort(r.gaps)
	return Comparison{r.pair, r.remarks, r.gaps, r.found}, nil
}

func (r *reading) remark(format string, args ...any) {
	r.remarks = append(r.remarks, fmt.Sprintf(format, args...))
}

// take makes the new side. Only Terraform can work out an expression, so those are not compared.
func (r *reading) take(wanted *diff.Stack) {
	for id, object := range wanted.Objects {
		if token.In(id.Name) || token.In(id.Namespace) {
			r.gaps = append(r.gaps, id.String()+": passed over: its name is a Terraform expression")
			continue
		}
		if token.Within(object) {
			r.remark("%s: the values of its Terraform expressions are not compared", id)
		}
		r.pair.New.Objects[id] = withoutNulls(object).(map[string]any)
	}
	for _, address := range wanted.OtherResources() {
		r.gaps = append(r.gaps, address+": passed over: only Terraform can compare it")
	}
}

func (r *reading) identities() []kube.Identity {
	return slices.SortedFunc(maps.Keys(r.pair.New.Objects), kube.Identity.Compare)
}

// learnSchemas reads the CRDs of the kinds that have no schema, for their defaults, list keys and immutable fields.
func (r *reading) learnSchemas(ctx context.Context, versions map[kube.GroupKind]string) {
	var names []query
	for kind, apiVersion := range versions {
		served, isServed := r.served[kind]
		if found, _ := r.known.Find(apiVersion, kind.Kind); !isServed {
			r.remark("the cluster does not have the kind %s of %s yet, so its objects are new", kind.Kind, apiVersion)
		} else if found == nil && !kind.IsBuiltin() {
			names = append(names, query{kube.Identity{GroupKind: kube.CRD, Name: served.plural + "." + kind.Group}, kube.CRD.Group + "/v1"})
		}
	}
	definitions, err := r.getNamed(ctx, names)
	if err != nil {
		r.remark("comparing some kinds without their CRDs: %v", err)
	}
	for key, kinds := range check.KindsOf(nil, definitions) {
		r.known[key] = append(r.known[key], kinds...)
	}
}

func (r *reading) readNamed(ctx context.Context) error {
	// The cluster's answer has a namespace where the manifest may have none, so those are asked for apart.
	var placed, unplaced []query
	askedAs := map[kube.Identity]kube.Identity{}
	for _, id := range r.identities() {
		served, isServed := r.served[id.GroupKind]
		if !isServed || kube.IdentityOf(r.pair.New.Objects[id]).Name == "" {
			continue
		}
		asked := served.query(id, kube.APIVersion(r.pair.New.Objects[id]))
		askedAs[asked.Identity] = id
		if served.isNamespaced && id.Namespace == "" {
			unplaced = append(unplaced, asked)
		} else {
			placed = append(placed, asked)
		}
	}
	for _, batch := range []struct {
		ids      []query
		isPlaced bool
	}{{placed, true}, {unplaced, false}} {
		documents, err := r.getNamed(ctx, batch.ids)
		if err != nil {
			return err
		}
		for _, document := range documents {
			asked := kube.IdentityOf(document.Object)
			r.found[asked] = document.Object
			if !batch.isPlaced {
				asked.Namespace = ""
			}
			if id, wasAsked := askedAs[asked]; wasAsked {
				r.pair.Old.Objects[id] = oldSide(document.Canonical(), r.pair.New.Objects[id], id, r.known)
				r.pair.Old.NoteStatus(id, document.Object)
			}
		}
	}
	return nil
}

// Differs reports whether applying a manifest would change an object that was read in the same version.
func Differs(stored, wanted map[string]any, known catalog.Set) bool {
	id := kube.IdentityOf(stored)
	wanted = diff.Clean(jsonvalue.Object(withoutNulls(wanted)), id)
	return kube.APIVersion(stored) == kube.APIVersion(wanted) && !reflect.DeepEqual(oldSide(stored, wanted, id, known), wanted)
}

func oldSide(stored, wanted map[string]any, id kube.Identity, known catalog.Set) map[string]any {
	old := Project(stored, wanted, known.EntryOf(wanted))
	// An object has no version of its own in a cluster, and these two are how it was found.
	old["apiVersion"] = wanted["apiVersion"]
	if id.Namespace != "" {
		jsonvalue.Ensure(old, "metadata")["namespace"] = id.Namespace
	}
	dropToolMarks(old, wanted)
	return diff.Clean(old, id)
}

// toolMarks start the keys of the labels and annotations that GitOps tools add to all that they apply.
var toolMarks = []string{
	"argocd.argoproj.io/tracking-id", "argocd.argoproj.io/installation-id", "argocd.argoproj.io/instance",
	"kustomize.toolkit.fluxcd.io/name", "helm.toolkit.fluxcd.io/name", "config.k8s.io/owning-inventory",
	"configmanagement.gke.io/", "configsync.gke.io/", "applyset.kubernetes.io/part-of", MarkPrefix,
}

// MarkPrefix starts the keys of the labels and annotations that purlin apply adds.
const MarkPrefix = "apply.purlin/"

// dropToolMarks removes the marks that the manifest does not set, since the tool adds them again.
func dropToolMarks(old, wanted map[string]any) {
	metadata := jsonvalue.Object(old, "metadata")
	for _, field := range []string{"labels", "annotations"} {
		marks, own := jsonvalue.Object(metadata, field), jsonvalue.Object(wanted, "metadata", field)
		maps.DeleteFunc(marks, func(key string, value any) bool {
			isMark := slices.ContainsFunc(toolMarks, func(start string) bool { return strings.HasPrefix(key, start) })
			return own[key] == nil && (isMark || key == "app.kubernetes.io/managed-by" && value == "configmanagement.gke.io")
		})
		if len(marks) == 0 && own == nil {
			delete(metadata, field)
		}
	}
}

func (r *reading) readSelected(ctx context.Context) error {
	if r.Selector == "" {
		r.gaps = append(r.gaps, "without --selector, the objects that would be removed are not looked for")
		return nil
	}
	documents, err := r.getSelected(ctx, r.served)
	unselected := maps.Clone(r.found)
	for _, document := range documents {
		delete(unselected, kube.IdentityOf(document.Object))
		if id := kube.IdentityOf(document.Object); r.found[id] == nil && wasApplied(document.Object) {
			r.pair.Old.Objects[id] = diff.Clean(document.Canonical(), id)
		}
	}
	switch {
	case len(r.found) > 0 && len(unselected) == len(r.found):
		r.gaps = append(r.gaps, "the selector "+r.Selector+" matches none of the objects that were applied, "+
			"so it cannot find those that would be removed")
	case len(unselected) > 0:
		r.remark("the selector %s misses %d of the objects that were applied; the removal of one like those would not show",
			r.Selector, len(unselected))
	case len(documents) == 0:
		r.remark("the selector %s matches no object", r.Selector)
	}
	return err
}
