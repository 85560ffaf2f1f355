package live

import (
	"encoding/base64"
	"fmt"
	"maps"
	"reflect"

	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/base/token"
	"github.com/purlin/purlin/internal/kinds/catalog"
	"github.com/purlin/purlin/internal/kinds/kube"
	"github.com/purlin/purlin/internal/kinds/schema"
	"github.com/purlin/purlin/internal/kinds/stored"
	"github.com/purlin/purlin/internal/tools/diff"
)

// Project returns the part of a stored object that applying a manifest has a say in: the fields that the manifest sets, and
// those that an earlier apply set and this one drops. A value that the server only spells in another way is given as the
// manifest has it.
func Project(live, wanted map[string]any, entry catalog.Entry) map[string]any {
	id, earlier := kube.IdentityOf(wanted), earlierApply(live, wanted)
	if id.GroupKind == kube.Secret {
		live = withStringData(live, wanted)
	}
	p := projector{isBuiltin: id.IsBuiltin()}
	all := versions{live, wanted, earlier, stored.WithDefaults(entry, wanted)}
	old := p.object(entry.Root(), all)
	if live["metadata"] != nil {
		old["metadata"] = p.object(catalog.ObjectMeta(), all.field("metadata"))
	}
	return old
}

// withStringData decodes the keys of a Secret that the manifest gives as stringData, which the server never returns.
func withStringData(live, wanted map[string]any) map[string]any {
	live = maps.Clone(live)
	data, texts := maps.Clone(jsonvalue.Object(live, "data")), map[string]any{}
	for key := range jsonvalue.Object(wanted, "stringData") {
		encoded, isStored := data[key].(string)
		if text, err := base64.StdEncoding.DecodeString(encoded); isStored && err == nil {
			texts[key] = string(text)
			// Of a key that is in both, the server takes stringData.
			data[key] = jsonvalue.Object(wanted, "data")[key]
		}
	}
	live["data"], live["stringData"] = data, texts
	return live
}

// versions is one value in four forms: as the cluster holds it, as the manifest has it, as the earlier apply set it, and
// as the server would make it from the manifest. Each may be nil.
type versions struct{ live, wanted, earlier, defaulted any }

func (v versions) field(key string) versions {
	at := func(value any) any { return jsonvalue.Object(value)[key] }
	return versions{at(v.live), at(v.wanted), at(v.earlier), at(v.defaulted)}
}

type projector struct{ isBuiltin bool }

// value returns the old side of a field, or nil for none.
func (p projector) value(n *schema.Node, field string, v versions) any {
	switch {
	case v.wanted == nil && v.earlier == nil:
		return nil
	case token.In(jsonvalue.At[string](v.wanted)), reflect.DeepEqual(v.live, v.defaulted), isSameAmount(n, v):
		return v.wanted
	}
	switch live := v.live.(type) {
	case map[string]any:
		// An empty struct of a built-in kind says something only if it could be absent, as emptyDir can.
		if old := p.object(n, v); len(old) > 0 || v.wanted != nil || len(live) == 0 && (!p.isBuiltin || n != nil && n.Go.Pointer) {
			return old
		}
		return nil
	case []any:
		if old := p.list(n, field, v); len(old) > 0 || v.wanted != nil {
			return old
		}
		return nil
	}
	return v.live
}

func (p projector) object(n *schema.Node, v versions) map[string]any {
	old := map[string]any{}
	for _, keys := range []any{v.wanted, v.earlier} {
		for key := range jsonvalue.Object(keys) {
			// The earlier apply can hold defaults and assigned values though no manifest did: managedFields does not look
			// inside a list that is replaced whole, and Terraform sends back all that it last read.
			field := v.field(key)
			if _, isDone := old[key]; !isDone && (field.wanted != nil || !stored.IsAssigned(n, key)) {
				old[key] = p.value(n.Child(key), key, field)
			}
		}
	}
	maps.DeleteFunc(old, func(_ string, value any) bool { return value == nil })
	return old
}

func (p projector) list(n *schema.Node, field string, v versions) []any {
	live, wanted, earlier := jsonvalue.At[[]any](v.live), jsonvalue.At[[]any](v.wanted), jsonvalue.At[[]any](v.earlier)
	// An apply merges a list that has keys, and so leaves alone the items of others. Any other list it replaces.
	isMerged := n != nil && n.ListType != "" || field == "finalizers"
	inWanted, inEarlier := matchItems(n, isMerged, wanted, live), matchItems(n, isMerged, earlier, live)
	old, defaulted := []any{}, jsonvalue.At[[]any](v.defaulted)
	for i, item := range live {
		itemVersions := versions{item, itemAt(wanted, inWanted[i]), itemAt(earlier, inEarlier[i]), itemAt(defaulted, inWanted[i])}
		switch {
		case itemVersions.wanted != nil:
			old = append(old, p.value(n.Item(), field, itemVersions))
		case itemVersions.earlier != nil && jsonvalue.Object(item) != nil:
			old = append(old, p.object(n.Item(), itemVersions))
		case itemVersions.earlier != nil || !isMerged:
			old = append(old, item)
		}
	}
	return old
}

// matchItems returns, for each stored item, its index in a list, or -1. The items of a set match by value.
func matchItems(n *schema.Node, isMerged bool, list, live []any) []int {
	if !isMerged || len(live) == 0 || jsonvalue.Object(live[0]) != nil {
		return diff.MatchItems(n, list, live)
	}
	places, origins := map[string]int{}, make([]int, len(live))
	for i, item := range list {
		places[jsonvalue.JSON(item)] = i + 1
	}
	for i, item := range live {
		origins[i] = places[jsonvalue.JSON(item)] - 1
	}
	return origins
}

func itemAt(list []any, i int) any {
	if i < 0 || i >= len(list) {
		return nil
	}
	return list[i]
}

// isSameAmount reports whether the live and the wanted value are equal quantities, such as 1Ki and 1024.
func isSameAmount(n *schema.Node, v versions) bool {
	if n == nil || n.Type != schema.Quantity {
		return false
	}
	live, liveOK := kube.ParseQuantity(fmt.Sprint(v.live))
	wanted, wantedOK := kube.ParseQuantity(fmt.Sprint(v.wanted))
	return liveOK && wantedOK && live.Cmp(wanted) == 0
}

// withoutNulls copies a value, less the fields that are null, which an apply takes as unset.
func withoutNulls(value any) any {
	switch v := value.(type) {
	case map[string]any:
		object := make(map[string]any, len(v))
		for key, item := range v {
			if item != nil {
				object[key] = withoutNulls(item)
			}
		}
		return object
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = withoutNulls(item)
		}
		return list
	}
	return value
}
