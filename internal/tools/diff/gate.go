package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/purlin/purlin/internal/base/token"
	"github.com/purlin/purlin/internal/kinds/impact"
)

// Fails reports whether a change that is not allowed has some risk or a worse one. Unknown counts as Destroys, which it may be.
func Fails(changes []Change, risk impact.Risk) bool {
	return slices.ContainsFunc(changes, func(c Change) bool { return !c.IsAllowed && c.Risk >= min(risk, impact.Unknown) })
}

// Allow approves the change to each of some objects, and returns the names that match no change. A name is KIND/NAME,
// KIND/NAMESPACE/NAME or a Terraform address, and may follow "STACK:". One that fits two objects is an error.
// KIND/* approves the changes to fields of that kind that no rule rates, and so no deletion.
func Allow(changes []Change, names []string) (unused []string, err error) {
	for _, name := range names {
		var matches []*Change
		kind, isForAll := strings.CutSuffix(name, "/*")
		for i, c := range changes {
			if isForAll && strings.EqualFold(c.ID.Kind, kind) && c.isOnlyUnrated() ||
				slices.ContainsFunc(c.names(), func(own string) bool { return strings.EqualFold(own, name) }) {
				matches = append(matches, &changes[i])
			}
		}
		// An object that moves to another stack is one object, with two changes.
		isMove := len(matches) == 2 && matches[0].ID == matches[1].ID && matches[0].Action != matches[1].Action &&
			matches[0].Action != Update && matches[1].Action != Update
		if len(matches) > 1 && !isMove && !isForAll {
			return nil, fmt.Errorf("--allow %s fits more than one object; write it in full, as %s or %s",
				name, matches[0].names()[0], matches[1].names()[0])
		} else if len(matches) == 0 {
			unused = append(unused, name)
		}
		for _, change := range matches {
			change.IsAllowed = true
		}
	}
	return unused, nil
}

func (c Change) isOnlyUnrated() bool {
	isOtherRisk := func(e impact.Effect) bool { return e != c.unrated && e.Risk > impact.None }
	return c.unrated.Text != "" && len(c.Refusals) == 0 && !slices.ContainsFunc(c.Effects, isOtherRisk)
}

// names returns the ways to name a change, the fullest first.
func (c Change) names() []string {
	names := []string{c.ID.String()}
	if c.ID.Namespace != "" {
		names = append(names, c.ID.Kind+"/"+token.Display(c.ID.Name))
	}
	if c.Stack == "" {
		return names
	}
	return append([]string{c.Stack + ":" + names[0], c.Stack + ":" + names[len(names)-1]}, names...)
}
