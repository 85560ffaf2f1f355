package manifest

import (
	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/app/tree"
	"github.com/purlin/purlin/internal/base/jsonvalue"
)

// givenText is one that a component was given, under the name that its caller knows it by.
type givenText struct{ name, text string }

var inputs tree.Own[givenText]

// AddInput notes a text that a component passes on to the objects below it.
func AddInput(component *tree.Node, name, text string) { inputs.Add(component, givenText{name, text}) }

// Trace restates a finding about an object as one about the input that its field holds, and returns the component that was
// given it. The outermost wins, since that is the one which the user called. It returns nil if the field holds no input.
func (r *Run) Trace(s *State, object jsonvalue.Packed, f finding.Finding) (component *tree.Node, traced finding.Finding) {
	path, err := jsonvalue.ParsePath(f.Field)
	if err != nil || f.File != "" || !object.Get(path).IsText() || s.editBehind(f) != nil {
		return nil, f
	}
	text := object.Get(path).Text()
	for n := range s.Node.Upward() {
		for _, in := range inputs.All(n) {
			// What is wrong with a late string is reported where it is used.
			if given, _ := r.ResolveText(in.text); given == text {
				component, f.Field = n, in.name
			}
		}
	}
	return component, f
}
