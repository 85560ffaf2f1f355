package deploy

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/kinds/impact"
	"github.com/purlin/purlin/internal/kinds/kcc"
	"github.com/purlin/purlin/internal/kinds/kube"
	"github.com/purlin/purlin/internal/tools/diff"
	"github.com/purlin/purlin/internal/tools/health"
	"github.com/purlin/purlin/internal/tools/live"
)

// Destroy deletes the chosen stacks, the last first. It plans them all before it deletes anything.
func (s *Session) Destroy(ctx context.Context) error {
	if err := s.findRemovedStacks(ctx); err != nil {
		return s.classify(err, err.Error())
	}
	if err := s.prepare(ctx, func(*Stack) bool { return false }); err != nil {
		return err
	}
	order := slices.Clone(s.stacks)
	slices.Reverse(order)
	var plans []*plan
	for _, stack := range order {
		p, err := s.planDestroy(ctx, stack)
		if err == nil {
			err = s.show(p)
		}
		if err != nil {
			return s.classify(err, fmt.Sprintf("stack %s: %v\nnothing was deleted", stack.Name, err))
		}
		plans = append(plans, p)
	}
	for _, other := range s.all {
		i := slices.IndexFunc(order, func(stack *Stack) bool { return slices.Contains(other.After, stack.Name) })
		if i >= 0 && !slices.Contains(order, other) {
			s.remark("the stack %s relies on %s, so destroy it first if it is still there", other.Name, order[i].Name)
		}
	}
	if err := s.approve(ctx, "Delete all this?", plans...); err != nil {
		return err
	}
	for i, p := range plans {
		if err := p.run(ctx); err != nil {
			return s.finish(ctx, err, "destroyed", order, i)
		}
	}
	return s.finish(ctx, nil, "", nil, 0)
}

func (s *Session) planDestroy(ctx context.Context, stack *Stack) (*plan, error) {
	if err := s.connect(ctx, stack); err != nil {
		return nil, err
	} else if s.Tool != Kubectl {
		return s.planTerraform(ctx, stack, true)
	}
	stored, err := stack.reader.List(ctx, identities(stack.objects))
	if err != nil {
		return nil, err
	}
	p := &plan{stack: stack}
	candidates, err := s.leftovers(ctx, p, stored)
	if err != nil {
		return nil, err
	}
	for _, o := range stack.objects {
		// What is lost turns on the cluster's copy, whatever the program now says.
		if stored[o.id] != nil && !s.toDelete[place{stack.target.Server, o.id}] {
			o.body, o.level, candidates = stored[o.id], max(o.level, levelOf(stored[o.id])), append(candidates, o)
			o.isKept = o.isKept || isMarkedToKeep(o.body)
		}
	}
	toDelete, err := s.planDeletion(ctx, p, candidates, nil)
	if err != nil {
		return nil, err
	}
	old := diff.NewStack(s.known)
	for _, o := range toDelete {
		old.AddObject(o.body)
	}
	p.changes = diff.Compare([]diff.Pair{{Old: old, New: diff.NewStack(s.known)}}, s.compareOptions())
	p.run = func(ctx context.Context) error { return s.remove(ctx, stack, toDelete) }
	return p, nil
}

func sortedKeys(objects live.Objects) []kube.Identity {
	return slices.SortedFunc(maps.Keys(objects), kube.Identity.Compare)
}

// whyKept says why an object of the cluster must not be deleted, or returns "".
func (o *object) whyKept() string {
	if tool := impact.KeptBy(o.body); !o.isKept && tool != "" {
		return "it is marked for " + tool + " to keep"
	} else if o.isKept {
		return "it has PreventDestroy"
	}
	return ""
}

// planDeletion returns the candidates that can be deleted, and notes in the plan why the others stay. What stays
// keeps all that it needs, and so do the wanted objects.
func (s *Session) planDeletion(ctx context.Context, p *plan, candidates, wanted []*object) (toDelete []*object, err error) {
	stack, index, isCandidate := p.stack, byName{}, map[*object]bool{}
	index.add(candidates...)
	for _, o := range candidates {
		isCandidate[o] = true
	}
	// The record's edges lead to objects that are gone too, and a left-over object has none.
	needs := map[*object][]*object{}
	for _, o := range candidates {
		needs[o] = slices.DeleteFunc(slices.Concat(o.ready, o.applied), func(before *object) bool { return !isCandidate[before] })
		if kcc.IsCloudGroup(o.id.Group) && o.key == "" {
			needs[o] = append(needs[o], index.find(health.References(o.body))...)
		}
		o.ready, o.applied = nil, needs[o]
	}
	linkContainers(candidates)
	occupants, err := s.occupants(ctx, p, candidates, wanted)
	if err != nil {
		return nil, err
	}
	reasons := map[*object]string{}
	for _, o := range slices.Backward(inOrder(candidates)) {
		reason := cmp.Or(o.whyKept(), reasons[o])
		if other := s.otherHolder(stack, o.id, s.all); other != nil && !slices.Contains(s.stacks, other) &&
			labelOf(o.body, stackLabel) != stack.label() {
			reason = "the stack " + other.Name + " holds it too"
		} else if id, isOccupied := occupants[containerOf(o.id, o.body)]; isOccupied {
			reason = cmp.Or(reason, id.String()+" stays, and needs it")
		}
		if reason == "" {
			toDelete, p.deleted = append(toDelete, o), append(p.deleted, o.body)
			s.toDelete[place{stack.target.Server, o.id}] = true
			continue
		}
		p.staying = append(p.staying, o.id.String()+": "+reason)
		for _, before := range slices.Concat(o.ready, o.applied) {
			reasons[before] = o.id.String() + " stays, and needs it"
		}
	}
	return toDelete, nil
}

// occupants returns, for each container, an object in it that is neither among some candidates for deletion nor to be deleted already.
func (s *Session) occupants(ctx context.Context, p *plan, candidates, wanted []*object) (map[kube.Identity]kube.Identity, error) {
	occupants := map[kube.Identity]kube.Identity{}
	if !slices.ContainsFunc(candidates, func(o *object) bool { return containerOf(o.id, o.body) != kube.Identity{} }) {
		return occupants, nil
	}
	stack, others := p.stack, maps.Clone(p.applied)
	// The other stacks may have been applied by another tool, and have no labels.
	var declared []kube.Identity
	for _, other := range s.all {
		if other != stack && other.target.Server == stack.target.Server {
			declared = append(declared, identities(other.objects)...)
		}
	}
	stored, err := stack.reader.List(ctx, declared)
	if err != nil {
		return nil, err
	}
	for _, id := range declared {
		if stored[id] != nil {
			others[id] = stored[id]
		}
	}
	for _, o := range candidates {
		delete(others, o.id)
	}
	for _, id := range append(sortedKeys(others), identities(wanted)...) {
		for _, container := range containersOf(id) {
			if !s.toDelete[place{stack.target.Server, id}] {
				occupants[container] = id
			}
		}
	}
	return occupants, nil
}

// remove deletes objects level by level, the highest first. A controller that no longer finds what its object refers to
// leaves the cloud resource as it is, so each level has to be gone before the next is touched.
func (s *Session) remove(ctx context.Context, stack *Stack, toDelete []*object) error {
	levels := map[int][]*object{}
	for _, o := range toDelete {
		levels[o.level] = append(levels[o.level], o)
	}
	w, gone := s.newWaiter(cmp.Or(s.Wait, leastWait)), 0
	for _, level := range slices.Backward(slices.Sorted(maps.Keys(levels))) {
		if left, err := s.removeLevel(ctx, stack, levels[level], w); err != nil {
			gone += len(levels[level]) - len(left)
			for _, o := range left {
				s.print("%s\n", o.line())
			}
			untouched := len(toDelete) - gone - len(left)
			return &partialError{err, fmt.Sprintf("%d of its %s deleted, and %d not touched", gone, countObjects(len(toDelete)), untouched)}
		}
		gone += len(levels[level])
	}
	if len(toDelete) > 0 {
		s.print("Stack %s: %s deleted.\n", stack.Name, countObjects(gone))
	}
	return nil
}

// removeLevel returns the objects that are still there when it gives up.
func (s *Session) removeLevel(ctx context.Context, stack *Stack, level []*object, w *waiter) (left []*object, err error) {
	var items []map[string]any
	for _, o := range level {
		o.cause, o.verdict = nil, health.Verdict{State: health.Progressing, Reason: "NotDeleted"}
		items = append(items, map[string]any{
			"apiVersion": o.body["apiVersion"], "kind": o.id.Kind, "metadata": map[string]any{"name": o.id.Name, "namespace": o.id.Namespace},
		})
	}
	_, refused := stack.target.Run(ctx, listOf(items), "delete", "--filename=-", "--wait=false", "--ignore-not-found")
	for left = level; ; {
		stored, err := stack.reader.List(ctx, identities(left))
		if err == nil {
			view := health.NewView(stored, time.Now())
			left = slices.DeleteFunc(slices.Clone(left), func(o *object) bool {
				isDeleted := jsonvalue.At[string](stored[o.id], "metadata", "deletionTimestamp") != ""
				if isDeleted {
					o.verdict = view.Of(o.id)
					o.verdict.Message = s.secrets.hide(o.verdict.Message)
				}
				// A controller may have made another of the same name, as it does a default ServiceAccount.
				isReplaced := jsonvalue.At[string](stored[o.id], "metadata", "uid") != jsonvalue.At[string](o.body, "metadata", "uid")
				return stored[o.id] == nil || isReplaced || isDeleted && s.Wait == 0 && o.id.IsBuiltin()
			})
		}
		switch {
		case refused != nil:
			return left, s.refusal(ctx, stack, "kubectl delete failed", refused)
		case w.tolerate(err) != nil:
			return left, err
		case len(left) == 0:
			return nil, nil
		}
		if err := w.pause(ctx, "gone", len(level), left); err != nil {
			return left, err
		}
	}
}
