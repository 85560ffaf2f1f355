package tree

import (
	"github.com/aws/constructs-go/constructs/v10"
)

// anchor stands for a native construct in a jsii-backed tree, whose functions
// cannot be given the native one.
type anchor struct {
	constructs.Construct
	native *Node
}

// ToString is here because jsii takes only a struct that overrides something.
func (a *anchor) ToString() *string { return a.Node().Path() }

// A node that lies directly below a jsii-backed scope has its stand-in in anchors, and that scope in foreignScopes.
var (
	anchors       Own[constructs.Node]
	foreignScopes Own[constructs.IConstruct]
)

func (n *Node) anchorBelow(scope constructs.IConstruct) {
	a := &anchor{native: n}
	constructs.NewConstruct_Override(a, asConstruct(scope), &n.GivenID)
	anchors.Add(n, a.Node())
	foreignScopes.Add(n, scope)
}

func asConstruct(scope constructs.IConstruct) constructs.Construct {
	c, ok := scope.(constructs.Construct)
	if !ok {
		panic("purlin: a jsii-backed scope must be a constructs.Construct")
	}
	return c
}

// Tops returns the highest native nodes at or below a construct: its own node,
// or for a jsii-backed construct those that are anchored below it.
func Tops(c constructs.IConstruct) []*Node {
	if n := Of(c); n != nil {
		return []*Node{n}
	}
	var tops []*Node
	for _, below := range *c.Node().FindAll(constructs.ConstructOrder_PREORDER) {
		if a, ok := below.(*anchor); ok {
			tops = append(tops, a.native)
		}
	}
	return tops
}
