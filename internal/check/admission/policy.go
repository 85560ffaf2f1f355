package admission

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/check/gate"
	"github.com/purlin/purlin/internal/kinds/kube"
	"github.com/purlin/purlin/internal/kinds/stored"
)

// policy is a ValidatingAdmissionPolicy.
type policy struct {
	*gate.Object
	spec object
	// program compiles it at the first use.
	program func() Program
}

// binding is a ValidatingAdmissionPolicyBinding, with its policy, which is nil if that is not among the objects.
type binding struct {
	*gate.Object
	spec   object
	policy *policy
	params []any
}

// bind returns a binding as it is for the objects of from's unit and namespace.
func (c *cluster) bind(from, o *gate.Object) *binding {
	b := &binding{Object: o, spec: o.Value().Field("spec").Object()}
	found := c.findByName(from, policyKind, jsonvalue.At[string](b.spec, "policyName"))
	if found != nil && c.policies[found] == nil {
		spec := found.Value().Field("spec").Object()
		c.policies[found] = &policy{found, spec, sync.OnceValue(func() Program { return Linked.CEL.Compile(spec) })}
	}
	if b.policy = c.policies[found]; b.policy != nil {
		b.params = c.paramsFor(from, b)
	}
	return b
}

// objectsTo runs the binding's policy on a request, and reports whether that gave a finding.
func (b *binding) objectsTo(r *request) bool {
	s, actions := r.subject, jsonvalue.Strings(b.spec["validationActions"])
	denies := slices.Contains(actions, "Deny")
	// The action Audit only writes to the server's log. No policy applies to policies, so that a bad one can be mended.
	if !denies && !slices.Contains(actions, "Warn") || r.kind.Group == policyGroup && strings.Contains(r.kind.Kind, "AdmissionPolicy") {
		return false
	}
	applies := r.matches(jsonvalue.Object(b.spec, "matchResources"))
	if applies != no && b.policy == nil {
		s.note(b.Object, "there is no %s/%s %s", policyKind.Kind, b.spec["policyName"], s.cluster.Among)
		return false
	}
	if applies == no {
		return false
	}
	if applies = min(applies, r.matches(jsonvalue.Object(b.policy.spec, "matchConstraints"))); applies == no {
		return false
	}
	if Linked.CEL == nil {
		if b.policy.IsExisting { // Create has warned of any other.
			s.note(b.policy.Object, "%s", lacksCEL)
		}
		return false
	}
	if len(b.params) == 0 {
		outcome := "is refused"
		if b.At("spec", "paramRef", "parameterNotFoundAction").Is("Allow") {
			outcome = "passes"
		}
		s.note(b.Object, "the %s with its parameters is not %s; if the cluster lacks it too, the object %s",
			b.policy.paramKind().Kind, s.cluster.Among, outcome)
	}
	before, rule := len(s.Findings), b.policy.ID.String()
	for _, params := range b.params {
		violations, unknown := b.policy.program()(r.variables(params))
		if unknown != "" {
			s.note(b.policy.Object, "%s", unknown)
		}
		for _, v := range violations {
			switch {
			case !denies:
				r.warn(v.Path, "%s warns of %s: %s", rule, r.noun(), v.Message)
			case v.IsFailure && r.old != nil:
				r.warn(v.Path, "%s will refuse it, unless the cluster's copy has more than the manifest: %s", rule, v.Message)
			case applies == maybe:
				r.warn(v.Path, "%s will refuse %s if it applies, which depends on %s: %s", rule, r.noun(), r.uncertainty(), v.Message)
			default:
				r.refuse(v.Path, b.policy.Object, "%s", v.Message)
			}
		}
	}
	return len(s.Findings) > before
}

// uncertainty says why a match is uncertain.
func (r *request) uncertainty() string {
	if s := r.subject; s.namespace == nil && !isClusterScoped(s.Object) {
		return "a Namespace that is not " + s.cluster.Among
	}
	return "an expression, or on another version of the kind"
}

// paramsFor returns the parameters to run a binding's policy with, once for each. A policy that takes none is run with nil.
func (c *cluster) paramsFor(from *gate.Object, b *binding) (all []any) {
	kind, ref := b.policy.paramKind(), jsonvalue.Object(b.spec, "paramRef")
	if kind.Kind == "" || ref == nil {
		return []any{nil}
	}
	namespace, name := cmp.Or(jsonvalue.At[string](ref, "namespace"), from.ID.Namespace), jsonvalue.At[string](ref, "name")
	// The second is for a kind that has no namespace.
	for _, namespace := range slices.Compact([]string{namespace, ""}) {
		ids := []kube.Identity{{GroupKind: kind, Namespace: namespace, Name: name}}
		if name == "" {
			ids = c.inNamespace(kind, namespace)
		}
		for _, id := range ids {
			if o := c.find(from, id); o != nil && matchSelector(ref["selector"], labelsIn(o.At("metadata", "labels").JSON())) == yes {
				all = append(all, stored.AsAdmitted(o.Schema, o.Value().Object(), stored.Cluster{}))
			}
		}
	}
	return all
}

func (p *policy) paramKind() kube.GroupKind {
	return kube.KindOf(jsonvalue.At[string](p.spec, "paramKind", "apiVersion"), jsonvalue.At[string](p.spec, "paramKind", "kind"))
}

// variables returns what a policy's expressions can read.
func (r *request) variables(params any) map[string]any {
	s, body := r.subject, r.withNamespace(r.body)
	metadata := jsonvalue.Object(body, "metadata")
	group, version := kube.SplitAPIVersion(kube.APIVersion(body))
	kind := object{"group": group, "version": version, "kind": r.kind.Kind}
	served := object{"group": group, "version": version, "resource": s.cluster.plural(r.kind)}
	request := object{
		"kind": kind, "requestKind": kind, "resource": served, "requestResource": served, "name": metadata["name"],
		"operation": r.operation, "dryRun": false, "userInfo": Unknown{}, "options": Unknown{},
	}
	var namespace any
	switch {
	case r.kind == kube.Namespace:
		request["namespace"] = metadata["name"]
	case isClusterScoped(s.Object):
	case s.ID.Namespace == "":
		request["namespace"], namespace = Unknown{}, Unknown{}
	default:
		known := object{"name": s.ID.Namespace, "labels": Unknown{}, "annotations": Unknown{}}
		if s.namespace != nil {
			known["labels"], known["annotations"] = namespaceMetadata(s.namespace, "labels"), namespaceMetadata(s.namespace, "annotations")
			maps.DeleteFunc(known, func(key string, value any) bool { return key != "name" && len(jsonvalue.Object(value)) == 0 })
		}
		request["namespace"], namespace = s.ID.Namespace, object{"metadata": known, "status": object{"phase": "Active"}}
	}
	variables := object{
		"object": body, "oldObject": nil, "params": params, "request": request, "namespaceObject": namespace,
		"authorizer": Unknown{}, "authorizer.requestResource": Unknown{},
	}
	if r.old != nil {
		variables["oldObject"] = r.withNamespace(r.old)
	}
	if r.operation == deleting {
		variables["object"] = nil
	}
	return variables
}

// withNamespace returns a side of the request with the namespace that the server gives it.
func (r *request) withNamespace(body object) object {
	body = maps.Clone(body)
	metadata := maps.Clone(jsonvalue.Object(body, "metadata"))
	body["metadata"] = metadata
	if isClusterScoped(r.subject.Object) {
		delete(metadata, "namespace")
	} else if r.subject.ID.Namespace == "" {
		metadata["namespace"] = Unknown{}
	}
	return body
}
