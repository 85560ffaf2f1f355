package manifest

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/app/codec"
	"github.com/purlin/purlin/internal/app/tree"
	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/base/token"
	"github.com/purlin/purlin/internal/kinds/catalog"
	"github.com/purlin/purlin/internal/kinds/kcc"
	"github.com/purlin/purlin/internal/kinds/kube"
)

// check is a user's own rule for finished objects.
type check struct {
	goType reflect.Type
	// call takes a pointer to a goType.
	call func(decoded any) []finding.Finding
	// subjects returns the parts of an object that the check is about.
	subjects func(kube.GroupKind, jsonvalue.Packed) []subject
	// apiVersion is that of the Go type, if it has one.
	apiVersion string
	// seesTokens is set if the type is free-form, and so can hold an expression anywhere.
	seesTokens bool
}

// subject is an object or a part of one, in maps that the check may change.
type subject struct {
	path jsonvalue.Path
	body map[string]any
}

var checks tree.Inherited[*check]

// subjectsByType has the Go types that stand for a part of objects of many kinds.
var subjectsByType = map[string]func(kube.GroupKind, jsonvalue.Packed) []subject{
	"k8s.io/apimachinery/pkg/apis/meta/v1.PartialObjectMetadata": func(_ kube.GroupKind, object jsonvalue.Packed) []subject {
		return []subject{{body: pick(object, "apiVersion", "kind", "metadata")}}
	},
	"k8s.io/api/core/v1.PodTemplateSpec": func(kind kube.GroupKind, object jsonvalue.Packed) []subject {
		if kcc.IsGroup(kind.Group) {
			return nil
		}
		return podTemplates(object, nil)
	},
}

func pick(object jsonvalue.Packed, keys ...string) map[string]any {
	picked := map[string]any{}
	for _, key := range keys {
		if value := object.Field(key); value != "" {
			picked[key] = value.Unpack()
		}
	}
	return picked
}

// podTemplates finds templates by their shape, so that those in an operator's kinds count, and so does a Pod.
func podTemplates(value jsonvalue.Packed, path jsonvalue.Path) (found []subject) {
	if containers := value.At("spec", "containers"); containers.IsList() || token.In(containers.Text()) {
		return []subject{{slices.Clone(path), pick(value, "metadata", "spec")}}
	}
	for key, member := range value.Entries() {
		found = append(found, podTemplates(member, path.Key(key))...)
	}
	for i, member := range value.Items() {
		found = append(found, podTemplates(member, path.Index(i))...)
	}
	return found
}

// AddCheck has call given each finished object at or below a scope that a Go type stands for, as a pointer to that type.
// It reports false if no object can be of the type.
func AddCheck(scope *tree.Node, t reflect.Type, call func(decoded any) []finding.Finding) bool {
	c := &check{goType: t, call: call, subjects: subjectsByType[t.PkgPath()+"."+t.Name()]}
	if addBlockCheck(scope, *c) {
		return true
	}
	if c.subjects == nil {
		covers := c.kindsCovered()
		if covers == nil {
			return false
		}
		c.subjects = func(kind kube.GroupKind, object jsonvalue.Packed) []subject {
			if !covers(kind) {
				return nil
			}
			return []subject{{body: object.Object()}}
		}
	}
	checks.Add(scope, c)
	return true
}

// kindsCovered returns the test for the kinds that the check's type stands for, or nil if there are none.
func (c *check) kindsCovered() func(kube.GroupKind) bool {
	t := c.goType
	if apiVersion, name, isKnown := codec.KindOfType(t); isKnown {
		own := kube.KindOf(apiVersion, name)
		if IsKubernetesType(t) && catalog.Kind(own) == nil {
			return nil
		}
		c.apiVersion = apiVersion
		return func(kind kube.GroupKind) bool { return kind == own }
	}
	if !IsKubernetesType(t) || t.Name() == "" || strings.HasPrefix(t.PkgPath(), "k8s.io/apimachinery/") {
		return nil
	}
	if _, isObject := t.FieldByName("ObjectMeta"); !isObject {
		return nil
	}
	// An operator's type does not say its group.
	return func(kind kube.GroupKind) bool { return kind.Kind == t.Name() }
}

// IsKubernetesType reports whether t is a struct in the manner of k8s.io/api.
func IsKubernetesType(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	_, found := t.FieldByName("TypeMeta")
	return found
}

// RunChecks calls the checks that cover the object, those of outer scopes first.
func (s *State) RunChecks(kind kube.GroupKind, object jsonvalue.Packed) (findings finding.List) {
	for _, c := range slices.Backward(slices.Collect(checks.Covering(s.Node))) {
		for _, part := range c.subjects(kind, object) {
			for _, f := range c.run(part.body) {
				if prefix := part.path.String(); prefix != "" {
					f.Field = strings.TrimSuffix(prefix+"."+f.Field, ".")
				}
				findings = append(findings, f)
			}
		}
	}
	return findings
}

// maxUnseen bounds the fields that are left out one by one, each at the cost of decoding again.
const maxUnseen = 20

// run leaves out what the check cannot be shown, and says so, since a policy that passes in silence is worse than none.
func (c *check) run(body map[string]any) (findings finding.List) {
	defer func() {
		if cause := recover(); cause != nil {
			findings = append(findings, tree.Here().Locate(finding.Errorf(finding.Validation, "",
				"the check on %s panicked: %v", c.goType, cause)))
		}
	}()
	hide := func(path jsonvalue.Path, why string) {
		if jsonvalue.Delete(body, path) {
			findings = append(findings, finding.Warnf(finding.NotRun, path.String(),
				"the check on %s sees this field as unset, since %s", c.goType, why))
		}
	}
	// From the last, so that taking out an item of a list moves none that is yet to go.
	for _, path := range slices.Backward(pathsWithTokens(body)) {
		if !c.seesTokens {
			hide(path, "only Terraform will know its value")
		}
	}
	isOwnVersion, whyUnfit := c.apiVersion == "" || c.apiVersion == kube.APIVersion(body), "its value does not fit that type"
	if !isOwnVersion {
		whyUnfit = fmt.Sprintf("the object is in another version than %s; use that version, or add a check for this one", c.apiVersion)
		body = maps.Clone(body)
		body["apiVersion"] = c.apiVersion
	}
	for range maxUnseen {
		// In its own version, a field that the type lacks is one that the check cannot ask about.
		decoded := reflect.New(c.goType).Interface()
		err := codec.DecodeAny(jsonvalue.Pack(body), decoded, isOwnVersion)
		if err == nil {
			for _, f := range c.call(decoded) {
				findings = append(findings, FromUser(f))
			}
			return findings
		}
		at, hasPath := errors.AsType[*codec.Error](err)
		if !hasPath || len(at.Path) == 0 {
			break
		}
		hide(at.Path, whyUnfit)
	}
	return append(findings, finding.Warnf(finding.NotRun, "",
		"the check on %s was not run, since the object does not fit that type", c.goType))
}

func pathsWithTokens(body map[string]any) (paths []jsonvalue.Path) {
	jsonvalue.EachText(body, nil, func(path jsonvalue.Path, text string) {
		if token.In(text) {
			paths = append(paths, slices.Clone(path))
		}
	})
	return paths
}

// FromUser marks a finding as the program's own. It takes anything but a warning for an error.
func FromUser(f finding.Finding) finding.Finding {
	f.Source = finding.User
	if f.Severity != finding.Warning {
		f.Severity = finding.Error
	}
	return f
}
