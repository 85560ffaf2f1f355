// Package k8s makes constructs of Kubernetes' own Go types, those of k8s.io/api, and of any operator's types that are
// declared in the same manner.
//
//	web := k8s.New(stack, "web", &appsv1.Deployment{Spec: spec})
//	web.Manifest.Spec.Replicas = new(int32(3))
//
// This package does not import k8s.io/api, so a program links only the API groups that it imports itself.
package k8s

import (
	"errors"
	"reflect"

	"github.com/purlin/purlin/constructs"
	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/app/codec"
	"github.com/purlin/purlin/internal/app/manifest"
	"github.com/purlin/purlin/internal/app/tree"
)

// Manifest is the construct for one object of the Go type T. Manifest and Options may be changed until synthesis.
type Manifest[T any] struct {
	_ tree.NoCopy
	*constructs.Object
	Manifest T
	Options  constructs.Options
}

// New adds a deep copy of value, or an empty object if it is nil. Its name defaults to id, and its namespace to the stack's.
// The types of k8s.io/api may leave their TypeMeta empty; an operator's type must have it set.
//
// What only Go's zero values would put in the output is left out: status, nulls, empty structs and targetPort: 0. A pointer
// to an empty struct is written, as in emptyDir: {}, and so is an empty selector that selects everything.
//
// An expression or a late string goes into any string field. For a number, a boolean or a quantity, use
// [constructs.Object.Override] with an expression, or [constructs.Derive].
func New[T any](scope constructs.IConstruct, id string, value *T) *Manifest[T] {
	m := &Manifest[T]{}
	// A very large or fine quantity keeps its digits where reflection cannot copy them.
	if copier, ok := any(value).(interface{ DeepCopyInto(*T) }); ok && value != nil {
		copier.DeepCopyInto(&m.Manifest)
	} else if value != nil {
		m.Manifest = *value
		codec.Detach(any(&m.Manifest))
	}
	m.Object = newObject(m, scope, id, &m.Manifest, &m.Options)
	return m
}

// newObject is the part of New that a program need not compile again for each type.
func newObject(self, scope constructs.IConstruct, id string, pointer any, options *constructs.Options) *constructs.Object {
	c := newContent(pointer)
	construct, state := manifest.New(tree.Here(), self, scope, id, c, options)
	state.FollowsLinks = true
	if c.metadata == nil {
		state.Unusable = true
		state.Node.Fail(state.Node.Site, finding.InvalidValue, "%s is not the Go type of a Kubernetes object; %s",
			reflect.TypeOf(pointer).Elem(), remedyFor(pointer))
	}
	return &constructs.Object{Construct: construct}
}

func remedyFor(pointer any) string {
	if model, isModel := pointer.(constructs.Model); isModel {
		return "use New" + model.Kind() + "Manifest, from its own package"
	}
	return "pass a pointer to a struct that embeds TypeMeta and ObjectMeta, or use constructs.NewManifest"
}

// Decode returns a manifest of T's kind, such as an included one, as a Go value, with its defaults and overrides applied.
// It fails on a field that T lacks, and on an expression in a field that cannot hold text.
func Decode[T any](m constructs.Manifest) (T, error) {
	var decoded T
	if t := reflect.TypeFor[T](); !manifest.IsKubernetesType(t) {
		return decoded, errors.New("purlin: k8s.Decode takes the Go type of a Kubernetes object, such as appsv1.Deployment, not " + t.String())
	}
	if tree.IsNil(m) {
		return decoded, errors.New("purlin: the manifest is nil")
	}
	rendering := manifest.Of(tree.Of(m)).Render()
	if errs := rendering.Findings.Only(finding.Error); len(errs) > 0 {
		return decoded, errs
	}
	if rendering.Object == "" {
		return decoded, errors.New("purlin: the manifest holds no object")
	}
	err := codec.Decode(rendering.Body(), &decoded)
	return decoded, err
}
