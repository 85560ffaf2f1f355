package warnings

import (
	"cmp"

	"github.com/purlin/purlin/internal/check/cursor"
	"github.com/purlin/purlin/internal/check/gate"
	"github.com/purlin/purlin/internal/kinds/catalog"
	"github.com/purlin/purlin/internal/kinds/kube"
	"github.com/purlin/purlin/internal/kinds/schema"
)

func noteReference(o *gate.Object, target string, reference cursor.Cursor) {
	if id, names := namedBy(o, target, reference); names {
		o.References = append(o.References, gate.Reference{Field: reference.Path(), Target: id})
	}
}

// namedBy returns the object that a reference names, if it names one. target is as in a schema.
func namedBy(o *gate.Object, target string, reference cursor.Cursor) (kube.Identity, bool) {
	name := reference.Field("name").Name()
	// With external beside it, the name has already drawn an error.
	if name == "" || reference.Field("external").IsSet() {
		return kube.Identity{}, false
	}
	if target == schema.TargetAny {
		target = cmp.Or(reference.Field("kind").Name(), "Project")
	}
	kind, exists := catalog.Named(target)
	if target == schema.TargetSecret {
		kind, exists = kube.Secret, true
	}
	return kube.Identity{GroupKind: kind, Namespace: cmp.Or(reference.Field("namespace").Name(), o.ID.Namespace), Name: name}, exists
}

// resource tells cloud resources apart as far as references can: by the object of the set that stands for one, or else
// by how one unit writes it.
type resource struct {
	object   *gate.Object
	unit     string
	id       kube.Identity
	external string
}

// resolve reports false for a field that is no usable reference.
func resolve(set *gate.Set, from *gate.Object, reference cursor.Cursor) (resource, bool) {
	if reference.Node() == nil {
		return resource{}, false
	}
	if id, names := namedBy(from, reference.Node().Target, reference); names {
		if found, _ := set.Find(from, id); found != nil {
			return resource{object: found}, true
		}
		return resource{unit: from.Origin.Unit(), id: id}, true
	}
	external, _ := reference.Field("external").Text()
	key := resource{unit: from.Origin.Unit(), external: external}
	key.id.Kind = reference.Field("kind").Name()
	return key, external != ""
}

// follow returns the object of the set that a reference names, or nil.
func follow(set *gate.Set, from *gate.Object, reference cursor.Cursor) *gate.Object {
	target, _ := resolve(set, from, reference)
	return target.object
}
