// Package admission is the gate of a cluster's own rules: Pod Security labels, LimitRanges, ResourceQuotas and
// ValidatingAdmissionPolicies. It checks each object as the server would default it, and then the objects that its
// controllers would make of it. It follows kube-apiserver 1.34.
//
// cluster.go finds the rules that apply to an object, request.go builds what the server would see, and each kind of rule
// has a file. change.go runs the policies on updates and deletions. Upstream's evaluators are large, so they are in packages
// of their own: see [Linked].
package admission

import (
	"fmt"
	"slices"

	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/base/parallel"
	"github.com/purlin/purlin/internal/check/gate"
	"github.com/purlin/purlin/internal/kinds/kube"
)

// Linked holds the evaluators that the program links. The packages below constructs/admission each set one as they are
// initialized. Where one is nil, a warning names the package to import.
var Linked struct {
	PodSecurity PodSecurityEvaluator
	CEL         CELEngine
}

const importPrefix = "github.com/purlin/purlin/constructs/admission/"

const policyGroup = "admissionregistration.k8s.io"

var (
	limitRangeKind = kube.GroupKind{Kind: "LimitRange"}
	quotaKind      = kube.GroupKind{Kind: "ResourceQuota"}
	claimKind      = kube.GroupKind{Kind: "PersistentVolumeClaim"}
	policyKind     = kube.GroupKind{Group: policyGroup, Kind: "ValidatingAdmissionPolicy"}
	bindingKind    = kube.GroupKind{Group: policyGroup, Kind: "ValidatingAdmissionPolicyBinding"}
)

type object = map[string]any

// Create checks the rules themselves: a Namespace's labels, and the CEL in an object.
func Create(o *gate.Object) {
	switch {
	case o.ID.GroupKind == kube.Namespace:
		checkSecurityLabels(o)
	case o.ID.Group == policyGroup || o.ID.Group == deviceGroup:
		checkExpressions(o)
	}
}

// Rules returns the rule that checks objects against those of their cluster.
func Rules() []gate.SetRule {
	return []gate.SetRule{{Kinds: []kube.GroupKind{kube.Namespace, limitRangeKind, quotaKind, bindingKind}, Check: checkAll}}
}

// subject is an object, with the rules that apply to it.
type subject struct {
	*gate.Object
	*rules
	// usage is what it takes of a quota.
	usage []usage
	// notes are for rules that could not be run on it.
	notes []note
}

// note says why a rule was not run. It is reported on the rule, and only once.
type note struct {
	rule    *gate.Object
	message string
}

func (s *subject) note(rule *gate.Object, format string, args ...any) {
	s.notes = append(s.notes, note{rule, fmt.Sprintf(format, args...)})
}

func checkAll(set *gate.Set) {
	if !hasRules(set) {
		return
	}
	c := newCluster(set)
	var subjects []*subject
	for _, o := range set.Objects {
		// Admission never sees an object that is refused for another reason.
		if r := c.rulesFor(o); r.concern(o) && len(o.Findings.Only(finding.Error)) == 0 {
			subjects = append(subjects, &subject{Object: o, rules: r})
		}
	}
	parallel.Each(len(subjects), func(i int) { subjects[i].check() })
	checkQuotaTotals(c, subjects)
	seen := map[note]bool{}
	for _, s := range subjects {
		for _, n := range s.notes {
			if !seen[n] {
				seen[n] = true
				n.rule.Add(finding.Warnf(finding.RuleNotRun, "", "was not run on %s or the like, since %s", s.ID, n.message))
			}
		}
	}
}

// check takes the server's steps in the server's order. It changes nothing but the subject.
func (s *subject) check() {
	if !s.IsExisting {
		s.checkPodSecurity()
	}
	if len(s.limitRanges)+len(s.quotas)+len(s.bindings) == 0 {
		return
	}
	requests := s.requests()
	for _, r := range requests {
		r.checkLimits()
		if len(s.quotas) > 0 {
			s.usage = append(s.usage, r.usage())
		}
	}
	if s.IsExisting {
		s.notes = nil
		return
	}
	for _, b := range s.bindings {
		// What a controller makes of a refused object would only repeat the finding.
		_ = slices.ContainsFunc(requests, b.objectsTo)
	}
	for i := range s.usage {
		s.usage[i].checkAlone()
	}
}
