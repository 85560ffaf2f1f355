package tree

import (
	"cmp"
	"crypto/sha1"
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"
	"strconv"

	"github.com/aws/constructs-go/constructs/v10"
)

// This file is constructs.Node, method for method. Like the original, a method
// panics where its name promises a result and there is none.

// Id returns the id, which is unique within the scope.
func (n *Node) Id() *string { return new(n.id()) } //nolint:revive // The interface spells it so.

// Path returns the ids from the root down, joined by slashes.
func (n *Node) Path() *string { return new(n.PathText()) }

// Addr returns a hash of the path that is blind to scopes named Default.
func (n *Node) Addr() *string {
	var ids []byte
	for _, scope := range *n.Scopes() {
		if id := *scope.Node().Id(); id != "Default" {
			ids = append(append(ids, id...), '\n')
		}
	}
	return new(fmt.Sprintf("c8%x", sha1.Sum(ids)))
}

// Scope returns the construct that this one was added to, or nil.
func (n *Node) Scope() constructs.IConstruct {
	if n.parent != nil {
		return n.parent.host
	}
	return foreignScopes.Get(n)
}

// Scopes returns the constructs from the root down to this one.
func (n *Node) Scopes() *[]constructs.IConstruct {
	var scopes []constructs.IConstruct
	if scope := n.Scope(); scope != nil {
		scopes = *scope.Node().Scopes()
	}
	return new(append(scopes, n.host))
}

// Root returns the top of the tree.
func (n *Node) Root() constructs.IConstruct {
	if scope := n.Scope(); scope != nil {
		return scope.Node().Root()
	}
	return n.host
}

// Children returns the direct children in the original's order, which is that
// of a JavaScript object: ids that are array indexes, rising, and then the rest.
func (n *Node) Children() *[]constructs.IConstruct {
	rank := func(child *Node) uint64 {
		id := child.GivenID
		if id == "" || id[0] > '9' || id[0] == '0' && id != "0" {
			return math.MaxUint32
		}
		if index, err := strconv.ParseUint(id, 10, 32); err == nil {
			return index
		}
		return math.MaxUint32
	}
	children, hosts := slices.Clone(n.children), make([]constructs.IConstruct, 0, len(n.children))
	sort.SliceStable(children, func(i, j int) bool { return rank(children[i]) < rank(children[j]) })
	for _, child := range children {
		if n.byID[child.id()] == child {
			hosts = append(hosts, child.host)
		}
	}
	return &hosts
}

// TryFindChild returns the direct child with that id, or nil.
func (n *Node) TryFindChild(id *string) constructs.IConstruct {
	if child := n.byID[sanitize(*id)]; child != nil {
		return child.host
	}
	return nil
}

// FindChild returns the direct child with that id.
func (n *Node) FindChild(id *string) constructs.IConstruct {
	child := n.TryFindChild(id)
	if child == nil {
		panic(fmt.Errorf("purlin: %q has no child %q", n.PathText(), *id))
	}
	return child
}

// TryRemoveChild removes a direct child, and reports whether there was one.
func (n *Node) TryRemoveChild(id *string) *bool {
	child := n.byID[*id]
	if child != nil {
		child.Remove()
	}
	return new(child != nil)
}

var (
	defaultChildren Own[constructs.IConstruct]
	contexts        Own[map[string]any]
)

// DefaultChild returns the child that was set as such, or the one named Default or Resource.
func (n *Node) DefaultChild() constructs.IConstruct {
	if chosen := defaultChildren.Get(n); chosen != nil {
		return chosen
	}
	if n.byID["Default"] != nil && n.byID["Resource"] != nil {
		panic(fmt.Errorf("purlin: %q has both a Default and a Resource child", n.PathText()))
	}
	if child := cmp.Or(n.byID["Default"], n.byID["Resource"]); child != nil {
		return child.host
	}
	return nil
}

// SetDefaultChild chooses the default child.
func (n *Node) SetDefaultChild(child constructs.IConstruct) { defaultChildren.Add(n, child) }

// FindAll returns this construct and all below it.
func (n *Node) FindAll(order constructs.ConstructOrder) *[]constructs.IConstruct {
	var all []constructs.IConstruct
	var visit func(*Node)
	visit = func(at *Node) {
		if order != constructs.ConstructOrder_POSTORDER {
			all = append(all, at.host)
		}
		for _, child := range *at.Children() {
			visit(Of(child))
		}
		if order == constructs.ConstructOrder_POSTORDER {
			all = append(all, at.host)
		}
	}
	visit(n)
	return &all
}

// With applies each mixin to the constructs that it supports, of those here now.
func (n *Node) With(mixins ...constructs.IMixin) constructs.IConstruct {
	all := *n.FindAll(constructs.ConstructOrder_PREORDER)
	for _, mixin := range mixins {
		for _, c := range all {
			if supported := mixin.Supports(c); supported != nil && *supported {
				mixin.ApplyTo(c)
			}
		}
	}
	return n.host
}

// Lock refuses further constructs here and below.
func (n *Node) Lock() {
	for below := range n.Walk() {
		below.locked = true
	}
}

// Locked reports whether this node or one above it is locked.
func (n *Node) Locked() *bool {
	return new(n.locked || n.Scope() != nil && *n.Scope().Node().Locked())
}

// SetContext sets a value for this node and those below, which must not exist yet.
func (n *Node) SetContext(key *string, value any) {
	if len(n.byID) > 0 {
		panic(fmt.Errorf("purlin: set context %q on %q before adding children to it", *key, n.PathText()))
	}
	if contexts.Get(n) == nil {
		contexts.Add(n, map[string]any{})
	}
	contexts.Get(n)[*key] = value
}

// TryGetContext returns the nearest value for a key, or nil.
func (n *Node) TryGetContext(key *string) any {
	if value := contexts.Get(n)[*key]; value != nil || n.Scope() == nil {
		return value
	}
	return n.Scope().Node().TryGetContext(key)
}

// GetContext returns the nearest value for a key.
func (n *Node) GetContext(key *string) any {
	value := n.TryGetContext(key)
	if value == nil {
		panic(fmt.Errorf("purlin: %q has no context %q", n.PathText(), *key))
	}
	return value
}

// GetAllContext returns every key's nearest value, as a map[string]any.
func (n *Node) GetAllContext(defaults *map[string]any) any {
	all := map[string]any{}
	if scope := n.Scope(); scope != nil {
		inherited, _ := scope.Node().GetAllContext(defaults).(map[string]any)
		maps.Copy(all, inherited)
	} else if defaults != nil {
		maps.Copy(all, *defaults)
	}
	maps.Copy(all, contexts.Get(n))
	return all
}

var metadata Own[*constructs.MetadataEntry]

// AddMetadata adds an entry, unless data is nil.
func (n *Node) AddMetadata(kind *string, data any, options *constructs.MetadataOptions) {
	if data == nil {
		return
	}
	entry := &constructs.MetadataEntry{Type: new(*kind), Data: data}
	switch {
	case options == nil:
	case options.StackTraceOverride != nil && len(*options.StackTraceOverride) > 0:
		entry.Trace = new(slices.Clone(*options.StackTraceOverride))
	case options.StackTrace != nil && *options.StackTrace:
		entry.Trace = new(Here().trace())
	}
	metadata.Add(n, entry)
}

// Metadata returns the entries in the order added.
func (n *Node) Metadata() *[]*constructs.MetadataEntry {
	return new(append([]*constructs.MetadataEntry{}, metadata.All(n)...))
}

// AddValidation adds a check that synthesis runs.
func (n *Node) AddValidation(check constructs.IValidation) {
	validations.Add(n, validation{check, Here()})
}

// Validate runs this node's checks and returns their messages.
func (n *Node) Validate() *[]*string {
	messages := []*string{}
	for _, v := range validations.All(n) {
		if found := v.check.Validate(); found != nil {
			messages = append(messages, *found...)
		}
	}
	return &messages
}
