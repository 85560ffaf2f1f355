package celpolicy

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	plugin "k8s.io/apiserver/pkg/admission/plugin/cel"

	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/check/admission"
	"github.com/purlin/purlin/internal/kinds/kube"
)

const dependsOnUnknown = "the outcome depends on who applies the object, on an expression, or on what only the cluster has"

// evaluation is one run of a policy.
type evaluation struct {
	*policy
	activation map[string]any
	isSecret   bool
	// lastRead is the field of the object that an expression read last. As CEL stops at the first test that decides the
	// outcome, that is the field to change.
	lastRead   jsonvalue.Path
	violations []admission.Violation
	unknown    string
}

func (p *policy) run(variables map[string]any) ([]admission.Violation, string) {
	e := &evaluation{policy: p, activation: map[string]any{}}
	e.isSecret = jsonvalue.At[string](variables[plugin.RequestVarName], "kind", "kind") == kube.Secret.Kind
	for name, value := range variables {
		e.activation[name] = e.convert(value, nil, name == plugin.ObjectVarName || name == plugin.OldObjectVarName)
	}
	namespace := e.activation[plugin.NamespaceVarName]
	e.activation[plugin.NamespaceVarName] = types.NullValue // The server gives it to validations only.
	hasFailed := false
	for _, condition := range p.conditions {
		value := e.evaluate(condition)
		if value == types.False {
			return nil, ""
		}
		hasFailed = hasFailed || types.IsError(value)
	}
	if hasFailed && e.unknown == "" {
		return e.violations, ""
	}
	mayNotApply := e.unknown != ""
	e.unknown, e.activation[plugin.NamespaceVarName] = "", namespace
	e.activation[plugin.VariableVarName] = p.compiler.CreateContext(context.Background()).Variables(e.activation)
	e.validate()
	if mayNotApply && len(e.violations) > 0 {
		return nil, dependsOnUnknown
	}
	return e.violations, e.unknown
}

func (e *evaluation) validate() {
	for i, validation := range e.validations {
		if e.evaluate(validation) != types.False {
			continue
		}
		path, item := e.lastRead, jsonvalue.At[[]any](e.spec, "validations")[i]
		message := cmp.Or(jsonvalue.At[string](item, "message"), "it must satisfy "+jsonvalue.At[string](item, "expression"))
		// A computed message could show what a Secret holds.
		if e.messages[i].Program != nil && !e.isSecret {
			if text, _, _ := e.messages[i].Program.Eval(e.activation); text != nil && text.Type() == types.StringType {
				message = cmp.Or(strings.TrimSpace(text.Value().(string)), message)
			}
		}
		e.violations = append(e.violations, admission.Violation{Path: path, Message: strings.Join(strings.Fields(message), " ")})
	}
	for _, annotation := range e.annotations {
		unknown := e.unknown
		e.evaluate(annotation)
		e.unknown = unknown // Its value decides nothing; only its failure does.
	}
}

// evaluate runs an expression, and records a failure or an unknown outcome.
func (e *evaluation) evaluate(compiled plugin.CompilationResult) ref.Val {
	if compiled.Program == nil {
		return types.NullValue
	}
	e.lastRead = nil
	value, _, err := compiled.Program.Eval(e.activation)
	switch {
	case err != nil && e.spec["failurePolicy"] != "Ignore":
		message := "one of its expressions fails"
		if !e.isSecret {
			message += " with " + strconv.Quote(err.Error())
		}
		e.violations = append(e.violations, admission.Violation{
			Path: e.lastRead, Message: message + ", which counts as a refusal", IsFailure: true,
		})
		fallthrough
	case err != nil:
		return types.WrapErr(err)
	case types.IsUnknown(value):
		e.unknown = dependsOnUnknown
	}
	return value
}

// convert returns a JSON value for CEL. What is not known becomes CEL's unknown, which spreads to the result only if the
// result depends on it. The maps of the object record what is read of them.
func (e *evaluation) convert(value any, path jsonvalue.Path, isObject bool) ref.Val {
	unknown := func() ref.Val { return types.NewUnknown(0, nil) }
	switch v := value.(type) {
	case []any:
		// A search of a list would pass over an unknown item.
		if slices.ContainsFunc(v, admission.IsUnknown) {
			return unknown()
		}
		items := make([]ref.Val, len(v))
		for i, item := range v {
			items[i] = e.convert(item, slices.Clip(path).Index(i), isObject)
		}
		return types.NewRefValList(types.DefaultTypeAdapter, items)
	case map[string]any:
		fields := make(map[string]any, len(v))
		for key, item := range v {
			if admission.IsUnknown(key) {
				return unknown()
			}
			fields[key] = e.convert(item, slices.Clip(path).Key(key), isObject)
		}
		converted := types.NewStringInterfaceMap(types.DefaultTypeAdapter, fields)
		if isObject {
			return &recorder{converted, path, e}
		}
		return converted
	}
	if admission.IsUnknown(value) {
		return unknown()
	}
	return types.DefaultTypeAdapter.NativeToValue(value)
}

// recorder is a map of the object.
type recorder struct {
	traits.Mapper
	path       jsonvalue.Path
	evaluation *evaluation
}

func (r *recorder) record(key ref.Val) {
	// A policy reads the kind to choose a branch, and not to find fault with it.
	if name, isText := key.Value().(string); isText && (len(r.path) > 0 || name != "kind") {
		r.evaluation.lastRead = slices.Clip(r.path).Key(name)
	}
}

func (r *recorder) Find(key ref.Val) (ref.Val, bool) {
	r.record(key)
	return r.Mapper.Find(key)
}

func (r *recorder) Get(key ref.Val) ref.Val {
	r.record(key)
	return r.Mapper.Get(key)
}

func (r *recorder) Contains(key ref.Val) ref.Val {
	r.record(key)
	return r.Mapper.Contains(key)
}

// Iterator goes through the keys in order, so that the same input gives the same finding.
func (r *recorder) Iterator() traits.Iterator {
	return types.NewStringList(types.DefaultTypeAdapter, jsonvalue.Keys(r.Value().(map[string]any))).Iterator()
}

// IsZeroValue is what optional.ofNonZeroValue asks.
func (r *recorder) IsZeroValue() bool { return r.Size() == types.IntZero }
