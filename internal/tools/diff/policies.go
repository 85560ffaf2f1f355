package diff

import (
	"cmp"
	"maps"
	"slices"

	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/check"
	"github.com/purlin/purlin/internal/check/admission"
	"github.com/purlin/purlin/internal/check/gate"
	"github.com/purlin/purlin/internal/kinds/impact"
	"github.com/purlin/purlin/internal/kinds/kube"
	"github.com/purlin/purlin/internal/kinds/secret"
)

// policies are the admission policies that are in force before the changes, and after them.
type policies struct{ before, after *admission.Policies }

// findPolicies returns nil if no policy is bound.
func (e *estate) findPolicies(options Options) *policies {
	ids := slices.AppendSeq(slices.Collect(maps.Keys(e.old)), maps.Keys(e.current))
	for _, object := range options.Existing {
		ids = append(ids, kube.IdentityOf(object))
	}
	if !slices.ContainsFunc(ids, func(id kube.Identity) bool { return admission.IsBinding(id.GroupKind) }) {
		return nil
	}
	inForce := func(side func(Pair) *Stack) *admission.Policies {
		var all []*gate.Object
		for _, p := range e.plans {
			objects := side(p.Pair).Objects
			for _, id := range slices.SortedFunc(maps.Keys(objects), kube.Identity.Compare) {
				all = append(all, p.forGates(objects[id]))
			}
		}
		for _, object := range options.Existing {
			o := gate.NewObject(jsonvalue.Pack(object), options.Known.EntryOf(object), origin{unit: gate.EveryUnit})
			o.IsExisting, all = true, append(all, o)
		}
		return admission.PoliciesIn(check.SetOf(all, "among the compared objects"))
	}
	return &policies{inForce(func(p Pair) *Stack { return p.Old }), inForce(func(p Pair) *Stack { return p.New })}
}

// forGates returns nil for nil.
func (p *plan) forGates(object map[string]any) *gate.Object {
	if object == nil {
		return nil
	}
	in := origin{unit: "stack " + p.Name}
	if context := cmp.Or(p.New.Context, p.Old.Context); context != nil && *context != "" {
		in = origin{unit: "context " + *context, cluster: *context}
	}
	return gate.NewObject(jsonvalue.Pack(object), p.Known.EntryOf(object), in)
}

// origin is a [gate.Origin] that knows only where an object goes.
type origin struct{ unit, cluster string }

func (o origin) Cluster() string                       { return o.cluster }
func (o origin) Unit() string                          { return o.unit }
func (o origin) IsAppliedWith(other gate.Origin) bool  { return o == other }
func (o origin) Where() string                         { return o.unit }
func (origin) Accepts(finding.Finding) bool            { return false }
func (origin) HowToAcceptValue(finding.Finding) string { return "" }

// askPolicies returns the refusals of an update, or of a deletion if after is nil, and records what else the policies say.
// A policy that itself changes may meet the object in either version, so a refusal counts only if both sides make one.
func (p *plan) askPolicies(change *Change, before, after map[string]any) (refusals []gate.Refusal) {
	all := p.estate.policies()
	if all == nil {
		return nil
	}
	from, to := p.forGates(before), p.forGates(after)
	earlier, later := all.before.Check(from, to), all.after.Check(from, to)
	isRefused := len(earlier.Only(finding.Error)) > 0 && len(later.Only(finding.Error)) > 0
	// A policy's message may quote the object.
	secrets := slices.Concat(secret.Find(before, p.rootOf(before)), secret.Find(after, p.rootOf(after)))
	for i, f := range slices.Concat(earlier, later) {
		text, isEarlier := hideSecrets(f.Message, secrets), i < len(earlier)
		switch {
		case f.Severity == finding.Warning:
		case isRefused && isEarlier:
			refusals = append(refusals, gate.Refusal{Field: f.Field, By: gate.Admission, Reason: text})
			continue
		case isRefused:
			continue
		case isEarlier:
			text = "unless the change to the policy or to what it reads is applied first, " + text
		default:
			text = "if the change to the policy or to what it reads is applied first, " + text
		}
		if effect := (impact.Effect{Text: text}); !slices.Contains(change.Effects, effect) {
			change.add(effect)
		}
	}
	return refusals
}
