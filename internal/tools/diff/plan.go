package diff

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/base/parallel"
	"github.com/purlin/purlin/internal/check"
	"github.com/purlin/purlin/internal/check/gate"
	"github.com/purlin/purlin/internal/kinds/impact"
	"github.com/purlin/purlin/internal/kinds/kube"
	"github.com/purlin/purlin/internal/kinds/schema"
	"github.com/purlin/purlin/internal/kinds/secret"
	"github.com/purlin/purlin/internal/tools/tfconfig"
)

// plan works out what applying one stack does to each of its objects.
type plan struct {
	Pair
	Options
	estate     *estate
	successors func() successors
	grants     func() grantSets
	terraform
}

func newPlan(pair Pair, all *estate, options Options) *plan {
	secrets := tfconfig.FindSecrets(slices.Concat(pair.Old.module, pair.New.module), options.Known)
	pair.Old, pair.New = pair.Old.evaluated(secrets), pair.New.evaluated(secrets)
	p := &plan{Pair: pair, Options: options, estate: all, terraform: newTerraform(pair, secrets)}
	p.successors, p.grants = sync.OnceValue(p.findSuccessors), sync.OnceValue(p.findGrants)
	return p
}

func (p *plan) changes() []Change {
	changes := p.blockChanges()
	changes = append(changes, parallel.Map(slices.Collect(maps.Keys(p.Old.Objects)), func(id kube.Identity) Change {
		if p.New.Objects[id] == nil {
			return p.removal(id)
		}
		return p.update(id)
	})...)
	for id := range p.New.Objects {
		if p.Old.Objects[id] == nil {
			changes = append(changes, p.addition(id))
		}
	}
	return slices.DeleteFunc(append(changes, p.clusterChange()), Change.isEmpty)
}

func (p *plan) clusterChange() Change {
	change := Change{ID: blockID(contextAddress), Action: Update}
	// Terraform goes where its provider says.
	if before, after := p.Old.Context, p.New.Context; before != nil && after != nil && *before != *after && !p.tracksAddresses {
		show := func(context string) string { return cmp.Or(context, "(kubectl's current one)") }
		change.Fields = []Field{{Path: "context", Old: show(*before), New: show(*after)}}
		change.rate(impact.Unknown, "the stack names another cluster. Unless both names lead to the same one, "+
			"its objects start empty there, and those in the old cluster are left behind")
	}
	return change
}

func (p *plan) addition(id kube.Identity) Change {
	object, change := p.New.Objects[id], Change{ID: id, Action: Add}
	if p.New.imported[p.New.addresses[id]] {
		change.rate(impact.None, "Terraform imports it, so it must exist already")
	}
	if earlier, isAdopted := p.successors().adoptedFrom[id]; isAdopted && p.outlives(earlier) {
		change.rate(impact.None, "it takes over the resource of %s", earlier)
		effects, effective := impact.OfRemovingFields(p.Old.Objects[earlier], object)
		// The old object's protection was a step of the rename, so its loss is no effect.
		p.rateFields(&change, p.Old.Objects[earlier], object, append(effects, impact.OfUpdating(p.Old.Objects[earlier], effective)...))
		p.rateAccess(&change, p.Old.Objects[earlier], object)
		return change
	}
	p.rateFields(&change, nil, object, impact.OfAdding(object))
	p.rateAccess(&change, nil, object)
	return change
}

// rateFields records effects, and shows the fields that cause them.
func (p *plan) rateFields(change *Change, before, after map[string]any, effects []impact.Effect) {
	change.add(effects...)
	var paths []string
	for _, effect := range effects {
		paths = append(paths, effect.Field)
	}
	p.showFields(change, before, after, paths)
}

func (p *plan) showFields(change *Change, before, after map[string]any, paths []string) {
	if len(paths) > 0 {
		fields, _ := p.compare(before, after)
		change.Fields = append(change.Fields, slices.DeleteFunc(fields, func(f Field) bool {
			return !slices.ContainsFunc(paths, func(path string) bool { return path != "" && jsonvalue.Within(f.Path, path) })
		})...)
	}
}

// compare returns the fields that differ, and the secrets of both sides. Either side may be nil.
func (p *plan) compare(before, after map[string]any) ([]Field, []secret.Value) {
	root := cmp.Or(p.rootOf(after), p.rootOf(before))
	find := func(object map[string]any) []secret.Value {
		return p.estate.names().WithoutDerived(object, secret.Find(object, cmp.Or(p.rootOf(object), root)))
	}
	oldSecrets, newSecrets := find(before), find(after)
	return compareFields(root, hide(before, oldSecrets), hide(after, newSecrets)), slices.Concat(oldSecrets, newSecrets)
}

func (p *plan) rootOf(object map[string]any) *schema.Node { return p.Known.EntryOf(object).Root() }

func (p *plan) update(id kube.Identity) Change {
	before, after := p.Old.Objects[id], p.New.Objects[id]
	change := Change{ID: id, Action: Update}
	if marked := jsonvalue.Object(p.markUnsettled(after)); !reflect.DeepEqual(before, marked) {
		var secrets []secret.Value
		change.Fields, secrets = p.compare(before, marked)
		change.Refusals = check.New(check.Target{Kinds: p.Known, Rules: p.Rules}).Update(p.Old.withStatus(id), after)
		for i, refusal := range change.Refusals {
			change.Refusals[i].Reason = hideSecrets(refusal.Reason, secrets)
		}
		byPolicy := p.askPolicies(&change, before, marked)
		if p.rateForcing(&change, change.RefusedBy() == gate.Admission || len(byPolicy) > 0) {
			change.Refusals, byPolicy = nil, nil
		}
		// A policy can be lifted, so the change that it refuses keeps its effects.
		p.rateUpdate(&change, before, marked)
		change.Refusals = append(change.Refusals, byPolicy...)
		markRefused(change.Fields, change.Refusals)
	}
	p.rateTerraform(&change)
	change.countRefusals()
	return change
}

func (p *plan) rateUpdate(change *Change, before, after map[string]any) {
	effects, effective := impact.OfRemovingFields(before, after)
	change.add(impact.OfUnprotecting(before, after)...)
	// What is refused has no other effect.
	change.add(slices.DeleteFunc(append(effects, impact.OfUpdating(before, effective)...), func(effect impact.Effect) bool {
		return effect.Field != "" && slices.ContainsFunc(change.Refusals, func(r gate.Refusal) bool {
			return jsonvalue.Within(effect.Field, r.Field) || effect.Risk < impact.Unknown && jsonvalue.Within(r.Field, effect.Field)
		})
	})...)
	if len(change.Refusals) == 0 {
		change.unrated = impact.OfUnratedFields(before, effective)
		change.add(change.unrated)
	}
	p.rateSecondResource(change, before, after)
	p.rateSwitch(change)
	p.rateAccess(change, before, effective)
	if isAccessKind(change.ID) && len(change.Refusals) > 0 {
		change.rate(impact.Access, "the old access stays in force; to change it, remove this object and add one under another name")
	}
}

// rateForcing covers an object that a GitOps tool is told to delete and create again. It reports whether that gets the change
// past its refusals.
func (p *plan) rateForcing(change *Change, isRefused bool) bool {
	tool := impact.ForcedBy(p.New.Objects[change.ID], isRefused)
	if tool == "" || p.New.isTerraform {
		return false
	}
	deletion := p.deletion(change.ID)
	change.rate(deletion.Risk, "%s is told to force the change, so it deletes the object and creates it again, which %s",
		tool, deletion.Text)
	// A resource that outlives its object still cannot make the change.
	return !deletion.LeavesResource || change.ID.IsBuiltin()
}
