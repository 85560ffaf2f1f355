package terraform

import (
	"slices"

	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/kinds/catalog"
	"github.com/purlin/purlin/internal/kinds/kube"
	"github.com/purlin/purlin/internal/kinds/schema"
	"github.com/purlin/purlin/internal/kinds/stored"
)

// varyingItems are the types of list item that have a default which depends on their other fields. A container's
// imagePullPolicy does too, but is left unset, since webhooks often change it.
var varyingItems = []string{"ServicePort", "Subject"}

// oldAccountField is where the server repeats a pod's serviceAccountName.
const oldAccountField = "serviceAccount"

// writeDefaults adds to a manifest those of the server's defaults that an update may change.
//
// For an unset field, the provider plans whatever its state has at that path. In a struct that the update adds, that is null,
// so the apply fails once the server fills it in. In a list item that has changed, it is the old item's default, which the
// provider then sends.
func writeDefaults(entry catalog.Entry, manifest map[string]any) {
	isBuiltin := kube.IdentityOf(manifest).IsBuiltin()
	var visit func(n *schema.Node, value, defaulted any, isOptional bool)
	visit = func(n *schema.Node, value, defaulted any, isOptional bool) {
		for i, item := range jsonvalue.At[[]any](value) {
			other, _ := jsonvalue.Get(defaulted, jsonvalue.Path{}.Index(i))
			visit(n.Item(), item, other, isBuiltin && slices.Contains(varyingItems, stored.TypeName(n.Item())))
		}
		object := jsonvalue.Object(value)
		if n == nil || object == nil {
			return
		}
		for key, other := range jsonvalue.Object(defaulted) {
			child := n.Child(key)
			if _, isSet := object[key]; isSet && child != nil {
				mayBeAbsent := child.Go.Pointer || !isBuiltin && n != entry.Root() && !n.Requires(key)
				visit(child, object[key], other, isOptional || mayBeAbsent)
			} else if !isSet && !isEmptyObject(other) && (isOptional || isBuiltin && key == oldAccountField) {
				object[key] = other
			}
		}
	}
	visit(entry.Root(), manifest, stored.WithDefaults(entry, manifest), false)
}

// isEmptyObject finds a default that the provider might drop, and that has nothing in it to plan.
func isEmptyObject(value any) bool {
	return jsonvalue.Object(value) != nil && len(jsonvalue.Object(value)) == 0
}
