package admission

import (
	"slices"

	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/base/token"
	"github.com/purlin/purlin/internal/kinds/kube"
)

// match says whether a policy applies. The least of several matches is that of all of them together.
type match int

const (
	no match = iota
	// maybe is for what depends on an expression, or on a Namespace that is not among the objects.
	maybe
	yes
)

func matchIf(holds bool) match {
	if holds {
		return yes
	}
	return no
}

// Unknown stands in an object for a value that only the cluster has.
type Unknown struct{}

// IsUnknown reports whether a value is [Unknown] or an expression.
func IsUnknown(value any) bool {
	_, isUnknown := value.(Unknown)
	return isUnknown || token.In(jsonvalue.At[string](value))
}

// matchTerm tests a value, which is nil if it is absent, against the operator and values of a selector's term.
func matchTerm(term object, value any) match {
	if IsUnknown(value) || token.Within(term) {
		return maybe
	}
	switch operator := term["operator"]; operator {
	case "Exists", "DoesNotExist":
		return matchIf((value != nil) == (operator == "Exists"))
	default:
		return matchIf(slices.Contains(jsonvalue.At[[]any](term, "values"), value) == (operator == "In"))
	}
}

// labelSource returns the value of a label, or nil.
type labelSource func(key string) any

func labelsIn(labels any) labelSource {
	if IsUnknown(labels) {
		return func(string) any { return Unknown{} }
	}
	return func(key string) any { return jsonvalue.Object(labels)[key] }
}

func matchSelector(selector any, label labelSource) match {
	if IsUnknown(selector) {
		return maybe
	}
	result := yes
	for key, value := range jsonvalue.Object(selector, "matchLabels") {
		result = min(result, matchTerm(object{"operator": "In", "values": []any{value}}, label(key)))
	}
	for _, term := range jsonvalue.At[[]any](selector, "matchExpressions") {
		result = min(result, matchTerm(jsonvalue.Object(term), label(jsonvalue.At[string](term, "key"))))
	}
	return result
}

// matches tests the request against a policy's matchConstraints or a binding's matchResources.
func (r *request) matches(resources object) match {
	result := yes
	if rules := jsonvalue.At[[]any](resources, "resourceRules"); len(rules) > 0 {
		result = r.matchesAny(rules, resources["matchPolicy"] != "Exact")
	}
	if result == no || r.matchesAny(jsonvalue.At[[]any](resources, "excludeResourceRules"), resources["matchPolicy"] != "Exact") != no {
		return no
	}
	selects := func(body object) match {
		return matchSelector(resources["objectSelector"], labelsIn(jsonvalue.At[any](body, "metadata", "labels")))
	}
	s, selected := r.subject, selects(r.body)
	if r.old != nil {
		selected = max(selected, selects(r.old))
	}
	result = min(result, selected)
	switch selector := resources["namespaceSelector"]; {
	case r.kind == kube.Namespace:
		return min(result, matchSelector(selector, labelsIn(namespaceMetadata(s.Object, "labels"))))
	case isClusterScoped(s.Object):
		return result
	case s.namespace != nil:
		return min(result, matchSelector(selector, labelsIn(namespaceMetadata(s.namespace, "labels"))))
	default:
		return min(result, matchSelector(selector, func(key string) any {
			if key == nameLabel && s.ID.Namespace != "" {
				return s.ID.Namespace
			}
			return Unknown{}
		}))
	}
}

// matchesAny tests the request against rules. A rule for another version of its kind gives maybe, since
// the server would convert the object first.
func (r *request) matchesAny(rules []any, takesOtherVersions bool) (result match) {
	s, plural := r.subject, r.subject.cluster.plural(r.kind)
	_, version := kube.SplitAPIVersion(kube.APIVersion(r.body))
	for _, rule := range rules {
		has := func(field string, wanted ...string) bool {
			return slices.ContainsFunc(jsonvalue.Strings(jsonvalue.At[any](rule, field)), func(text string) bool {
				return text == "*" || slices.Contains(wanted, text)
			})
		}
		scope, names := jsonvalue.At[string](rule, "scope"), jsonvalue.At[[]any](rule, "resourceNames")
		switch {
		case !has("operations", r.operation) || !has("apiGroups", r.kind.Group) || !has("resources", plural, plural+"/*", "*/*"):
		case scope != "" && scope != "*" && (scope == "Cluster") != isClusterScoped(s.Object):
		case len(names) > 0 && !slices.Contains(names, jsonvalue.At[any](r.body, "metadata", "name")):
		case has("apiVersions", version):
			return yes
		case takesOtherVersions && !r.isMade && s.Schema.Kind != nil && has("apiVersions", s.Schema.Kind.Served()...):
			result = maybe
		}
	}
	return result
}
