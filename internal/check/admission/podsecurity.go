package admission

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/base/token"
	"github.com/purlin/purlin/internal/check/gate"
	"github.com/purlin/purlin/internal/kinds/kube"
)

// PodSecurityEvaluator checks a pod's metadata and spec against a level of the Pod Security Standards, in a version.
type PodSecurityEvaluator func(level, version string, pod map[string]any) ([]Violation, error)

// Violation is one check that an object fails.
type Violation struct {
	// Path leads to the field to change, as far as that is known.
	Path    jsonvalue.Path
	Message string
	// IsFailure is set where an expression could not be evaluated, as when it reads a field that is absent.
	IsFailure bool
}

var podTemplateKind = kube.GroupKind{Kind: "PodTemplate"}

const securityPrefix = "pod-security.kubernetes.io/"

// standard is a level in a version. The zero value allows everything.
type standard struct{ level, version string }

func (s standard) of(namespace *gate.Object) string {
	return fmt.Sprintf("the Pod Security level %s of %s", s.level, namespace.ID)
}

// standardsOf reads the labels of a Namespace, which may be nil. The mode audit is left out, since the server neither
// refuses nor warns for it.
func standardsOf(namespace *gate.Object) (enforce, warn standard) {
	if namespace == nil {
		return enforce, warn
	}
	labels := namespaceMetadata(namespace, "labels")
	read := func(mode string, fallback standard) standard {
		if level := jsonvalue.At[string](labels, securityPrefix+mode); level != "" {
			fallback = standard{level, "latest"}
		}
		if fallback.level == "" || fallback.level == "privileged" {
			return standard{}
		}
		return standard{fallback.level, cmp.Or(jsonvalue.At[string](labels, securityPrefix+mode+"-version"), fallback.version)}
	}
	enforce = read("enforce", standard{})
	return enforce, read("warn", enforce)
}

var securityVersion = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(latest|v1\.(0|[1-9]\d*))$`) })

func checkSecurityLabels(o *gate.Object) {
	labels := o.At("metadata", "labels")
	if labels.Len() == 0 {
		return
	}
	for _, mode := range []string{"enforce", "audit", "warn"} {
		level, version := labels.Field(securityPrefix+mode), labels.Field(securityPrefix+mode+"-version")
		if _, isKnown := level.Text(); isKnown && !level.Is("privileged", "baseline", "restricted") {
			level.Fail(finding.Admission, "Pod Security has no level %s; use privileged, baseline or restricted", level.Show())
		}
		if text, isKnown := version.Text(); isKnown && !securityVersion().MatchString(text) {
			version.Fail(finding.Admission, "Pod Security has no version %s; use latest, or one such as v1.34", version.Show())
		}
	}
}

func (s *subject) checkPodSecurity() {
	keys, isWorkload := s.ID.PodTemplate()
	if s.ID.GroupKind == podTemplateKind {
		keys = []string{"template"}
	}
	if s.enforce.level+s.warn.level == "" || !isWorkload && keys == nil {
		return
	}
	if Linked.PodSecurity == nil {
		s.note(s.namespace, "the program lacks the Pod Security checks; add import _ %q", importPrefix+"podsecurity")
		return
	}
	r := &request{subject: s, kind: kube.Pod, template: jsonvalue.NewPath(keys...), isMade: s.ID.GroupKind != kube.Pod}
	template := s.Value().At(keys...)
	pod := object{"metadata": template.Field("metadata").Unpack(), "spec": template.Field("spec").Unpack()}
	var unknown []string
	if token.InPacked(template) {
		pod = jsonvalue.Object(withoutExpressions(pod, nil, &unknown))
	}
	isUnknown := func(v Violation) bool {
		return slices.ContainsFunc(unknown, func(field string) bool { return jsonvalue.Within(field, v.Path.String()) })
	}
	if i := slices.IndexFunc(unknown, securityField().MatchString); i >= 0 || template.IsText() {
		s.note(s.namespace, "a field that Pod Security reads holds an expression")
		if template.IsText() || strings.HasSuffix(unknown[i], "spec") || strings.HasSuffix(unknown[i], "securityContext") {
			return
		}
	}
	reported := map[string]bool{}
	for i, std := range []standard{s.enforce, s.warn} {
		if std.level == "" || i > 0 && std == s.enforce {
			continue
		}
		violations, err := Linked.PodSecurity(std.level, std.version, pod)
		if err != nil {
			s.note(s.namespace, "%s", token.Display(err.Error()))
		}
		for _, v := range slices.DeleteFunc(violations, isUnknown) {
			switch {
			case reported[v.Path.String()]:
			case i == 0:
				r.refuse(v.Path, s.namespace, "%s", v.Message)
			default:
				r.warn(v.Path, "%s warns of %s: %s", std.of(s.namespace), r.noun(), v.Message)
			}
			reported[v.Path.String()] = true
		}
	}
}

// securityField matches the fields of a pod whose value can decide whether it meets a standard.
var securityField = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\.securityContext($|\.(runAsUser|runAsNonRoot|privileged|allowP|procM|capab|se[cL]|app|sys|win))|` +
		`\.host(Network|PID|IPC|Port)?$|^spec(\.(volumes|containers|initContainers)(\[\d+])?)?$`)
})

// withoutExpressions returns a value with null for each expression, and lists the fields where it did that.
func withoutExpressions(value any, path jsonvalue.Path, fields *[]string) any {
	switch v := value.(type) {
	case string:
		if token.In(v) {
			*fields = append(*fields, path.String())
			return nil
		}
	case []any:
		for i, item := range v {
			v[i] = withoutExpressions(item, path.Index(i), fields)
		}
	case object:
		for _, key := range jsonvalue.Keys(v) {
			v[key] = withoutExpressions(v[key], path.Key(key), fields)
		}
	}
	return value
}
