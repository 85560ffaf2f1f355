package check

import (
	"fmt"
	"slices"

	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/base/token"
	"github.com/purlin/purlin/internal/check/gate"
	"github.com/purlin/purlin/internal/kinds/kube"
)

// Together checks objects against each other, after Create has checked each. It adds to their findings and their needs.
// An existing object needs no Create, and gets a finding only if it is a rule that could not be run.
func (c Checker) Together(objects []*gate.Object) *gate.Set {
	objects, hasExisting := withoutReplaced(objects)
	set := gate.NewSet(objects, c.input.Among)
	set.IsWhole = c.input.IsComplete
	for _, o := range objects {
		if same := set.Repeats(o.ID); len(same) > 0 && same[0] == o && !o.IsExisting {
			c.reportRepeats(set, slices.DeleteFunc(slices.Clone(same), isExisting))
		}
		reportMissingTargets(set, o)
	}
	for _, g := range c.gates {
		for _, rule := range g.Together {
			if rule.Kinds == nil || slices.ContainsFunc(rule.Kinds, func(kind kube.GroupKind) bool { return len(set.OfKind(kind)) > 0 }) {
				rule.Check(set)
			}
		}
		for _, o := range objects {
			setSource(o.Findings, g.Name)
		}
	}
	for _, o := range objects {
		o.Findings = slices.DeleteFunc(o.Findings, o.Accepts)
		if o.IsExisting {
			o.Findings = slices.DeleteFunc(o.Findings, func(f finding.Finding) bool { return f.Code != finding.RuleNotRun })
		}
		if hasExisting {
			o.Needs, o.Precedes = slices.DeleteFunc(o.Needs, isExisting), slices.DeleteFunc(o.Precedes, isExisting)
			o.Awaits = slices.DeleteFunc(o.Awaits, isExisting)
		}
	}
	return set
}

// SetOf indexes objects without checking them. Like Together, it drops the existing ones that others replace.
func SetOf(objects []*gate.Object, among string) *gate.Set {
	objects, _ = withoutReplaced(objects)
	return gate.NewSet(objects, among)
}

func isExisting(o *gate.Object) bool { return o.IsExisting }

// withoutReplaced leaves out each existing object that another will be applied over, and puts the rest last.
func withoutReplaced(objects []*gate.Object) (kept []*gate.Object, hasExisting bool) {
	if !slices.ContainsFunc(objects, isExisting) {
		return objects, false
	}
	existing, isReplaced := map[kube.Identity][]*gate.Object{}, map[*gate.Object]bool{}
	for _, o := range objects {
		if o.IsExisting {
			existing[o.ID] = append(existing[o.ID], o)
		} else {
			kept = append(kept, o)
		}
	}
	for _, o := range kept {
		for _, old := range existing[o.ID] {
			if o.MayShareCluster(old) {
				// One that is in every cluster stays for the others.
				o.Replaces, isReplaced[old] = old, isReplaced[old] || o.Origin.Cluster() == old.Origin.Cluster()
			}
		}
	}
	for _, o := range objects {
		if o.IsExisting && !isReplaced[o] {
			kept = append(kept, o)
		}
	}
	return kept, true
}

// reportRepeats reports objects that have the same identity. It gives at most one warning, however many there are.
func (c Checker) reportRepeats(set *gate.Set, same []*gate.Object) {
	warning := finding.Warnf(finding.RepeatedObject, "", "")
	var apart []*gate.Object
	isReported := map[*gate.Object]bool{}
	for _, o := range same[1:] {
		if first := set.InUnit(o.Origin.Unit(), o.ID); first != o && c.input.IsComplete {
			o.Fail(finding.DuplicateObject, "%s is already defined by %s; %s", o.ID, first.Origin.Where(), c.input.RepeatRemedy)
			// Either stack may be synthesized alone.
			if !first.Origin.IsAppliedWith(o.Origin) && !isReported[first] {
				isReported[first] = true
				first.Fail(finding.DuplicateObject, "%s is also defined by %s, for the same cluster; %s", o.ID, o.Origin.Where(), c.input.RepeatRemedy)
			}
		} else if o.MayShareCluster(same[0]) && !o.Accepts(warning) {
			apart = append(apart, o)
		}
	}
	if len(apart) == 0 || same[0].Accepts(warning) {
		return
	}
	more := ""
	if len(apart) > 1 {
		more = fmt.Sprintf(" and by %d more", len(apart)-1)
	}
	remedy := ""
	if c.input.IsComplete {
		remedy = "; say so with StackConfig.Cluster"
	}
	apart[0].Warn(finding.RepeatedObject, "is also defined by %s%s, which is right only if they go to different clusters%s",
		same[0].Origin.Where(), more, remedy)
}

func reportMissingTargets(set *gate.Set, o *gate.Object) {
	for _, r := range o.References {
		// A Secret is best made elsewhere, and an expression may name anything.
		if r.Target.GroupKind == kube.Secret || token.In(r.Target.Name) || token.In(r.Target.Namespace) {
			continue
		}
		if _, exists := set.Find(o, r.Target); !exists {
			o.Add(finding.Warnf(finding.MissingReference, r.Field, "there is no %s %s%s", r.Target, set.Among, set.Nearest(r.Target)))
		}
	}
}
