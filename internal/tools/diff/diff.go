// Package diff compares two versions of some stacks, and rates what applying each change would risk. The command and
// failing snapshots both use it.
//
//	changes := diff.Compare([]diff.Pair{{Old: before, New: after}}, diff.Options{Known: known})
//	fmt.Print(diff.Text(changes, false))
//	if diff.Fails(changes, impact.Disrupts) { ... }
//
// The facts about kinds and fields are in package impact. This package works out what happens to each object: whether it
// is deleted, replaced or kept, and what that means to the others.
package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin/purlin/internal/check/gate"
	"github.com/purlin/purlin/internal/kinds/catalog"
	"github.com/purlin/purlin/internal/kinds/impact"
	"github.com/purlin/purlin/internal/kinds/kube"
	"github.com/purlin/purlin/internal/kinds/schema"
)

// Action is what happens to an object.
type Action string

// The actions.
const (
	Add    Action = "add"
	Remove Action = "remove"
	Update Action = "change"
)

// Change is what differs about one object, or about a Terraform block that is not an object.
type Change struct {
	// Stack is the name of its Pair.
	Stack string
	// ID of a block has only a Kind, which is the block's address.
	ID     kube.Identity
	Action Action
	// Risk is the worst of the effects and the refusals.
	Risk     impact.Risk
	Effects  []impact.Effect
	Refusals []gate.Refusal
	// Fields are those that differ. For an addition, they are those that matter.
	Fields []Field
	// Access says, in a sentence each, who gains, loses or keeps which role on what.
	Access []string
	// IsAllowed is set by Allow.
	IsAllowed bool
	// unrated is the effect of the fields that no rule rates, if there is one.
	unrated impact.Effect
}

// add records effects. One with no text is none.
func (c *Change) add(effects ...impact.Effect) {
	for _, effect := range effects {
		if effect.Text != "" {
			c.Risk, c.Effects = max(c.Risk, effect.Risk), append(c.Effects, effect)
		}
	}
}

func (c *Change) rate(risk impact.Risk, format string, args ...any) {
	c.add(impact.Effect{Risk: risk, Text: fmt.Sprintf(format, args...)})
}

func (c *Change) countRefusals() {
	if len(c.Refusals) > 0 {
		c.Risk = max(c.Risk, impact.Immutable)
	}
}

func (c Change) isEmpty() bool {
	return c.Action == Update && len(c.Fields)+len(c.Effects)+len(c.Access) == 0
}

// RefusedBy returns who first refuses the change, or "".
func (c Change) RefusedBy() gate.Refuser {
	var by gate.Refuser
	for _, refusal := range c.Refusals {
		if by != gate.Admission {
			by = refusal.By
		}
	}
	return by
}

// Field is one differing value. Old and New are JSON with secrets hidden, or empty where the field is absent.
type Field struct {
	Path, Old, New string
	IsImmutable    bool
}

// Pair is the two versions of one stack. A stack that one side lacks is empty there, not nil.
//
// A stack that is written in several formats has a pair for each. Of their changes to one object, the first stands.
type Pair struct {
	Name     string
	Old, New *Stack
	// IsContext marks a stack that is not compared, and only tells where objects come from or go.
	IsContext bool
}

// Options says how to rate changes.
type Options struct {
	Known catalog.Set
	// Rules runs the CEL rules of updates. It may be nil.
	Rules schema.RuleEngine
	// Existing holds objects that every cluster has, for the admission policies among them.
	Existing []map[string]any
	// Context holds further pairs, each with IsContext.
	Context []Pair
}

// Compare returns the changes, the riskiest first.
func Compare(pairs []Pair, options Options) []Change {
	type subject struct {
		stack string
		id    kube.Identity
	}
	var changes []Change
	seen := map[subject]bool{}
	for _, p := range newEstate(slices.Concat(pairs, options.Context), options).plans {
		if p.IsContext {
			continue
		}
		for _, change := range p.changes() {
			change.Stack = p.Name
			if key := (subject{p.Name, change.ID}); !seen[key] {
				seen[key] = true
				changes = append(changes, change)
			}
		}
	}
	Sort(changes)
	return changes
}

// Sort puts the riskiest changes first.
func Sort(changes []Change) {
	slices.SortFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(b.Risk, a.Risk), strings.Compare(a.Stack, b.Stack), a.ID.Compare(b.ID))
	})
}
