// Package kube knows what makes a Kubernetes object itself, and the built-in kinds.
package kube

import (
	"cmp"
	"strings"

	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/base/token"
)

// GroupKind names a kind in any version.
type GroupKind struct{ Group, Kind string }

// Kinds that Purlin treats specially.
var (
	Namespace = GroupKind{Kind: "Namespace"}
	Secret    = GroupKind{Kind: "Secret"}
	ConfigMap = GroupKind{Kind: "ConfigMap"}
	CRD       = GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}
)

// SplitAPIVersion returns the group, which is empty for the core API, and the version.
func SplitAPIVersion(apiVersion string) (group, version string) {
	if group, version, found := strings.Cut(apiVersion, "/"); found {
		return group, version
	}
	return "", apiVersion
}

// KindOf returns the GroupKind for an apiVersion and kind.
func KindOf(apiVersion, kind string) GroupKind {
	group, _ := SplitAPIVersion(apiVersion)
	return GroupKind{Group: group, Kind: kind}
}

// Identity is what two manifests share when they are the same object.
type Identity struct {
	GroupKind
	Namespace, Name string
}

// IdentityOf reads an object's identity.
func IdentityOf(object map[string]any) Identity {
	metadata := jsonvalue.Object(object, "metadata")
	return Identity{
		GroupKind: KindOf(APIVersion(object), jsonvalue.At[string](object, "kind")),
		Namespace: jsonvalue.At[string](metadata, "namespace"),
		Name:      jsonvalue.At[string](metadata, "name"),
	}
}

// IdentityOfPacked is IdentityOf for a packed object.
func IdentityOfPacked(object jsonvalue.Packed) Identity {
	metadata := object.Field("metadata")
	return Identity{
		GroupKind: KindOf(object.Field("apiVersion").Text(), object.Field("kind").Text()),
		Namespace: metadata.Field("namespace").Text(),
		Name:      metadata.Field("name").Text(),
	}
}

// String returns Kind/namespace/name, less the parts that are empty.
func (id Identity) String() string {
	text := id.Kind
	for _, part := range []string{id.Namespace, id.Name} {
		if part != "" {
			text += "/" + token.Display(part)
		}
	}
	return text
}

// Compare orders identities as they are shown, and then by group.
func (id Identity) Compare(other Identity) int {
	return cmp.Or(strings.Compare(id.String(), other.String()), strings.Compare(id.Group, other.Group))
}

// APIVersion reads an object's apiVersion.
func APIVersion(object map[string]any) string { return jsonvalue.At[string](object, "apiVersion") }

// Annotation reads one of an object's annotations.
func Annotation(object map[string]any, key string) (string, bool) {
	value, found := jsonvalue.Object(object, "metadata", "annotations")[key].(string)
	return value, found
}

// Defines returns the kind that a CustomResourceDefinition defines.
func Defines(crd map[string]any) GroupKind {
	return GroupKind{Group: jsonvalue.At[string](crd, "spec", "group"), Kind: jsonvalue.At[string](crd, "spec", "names", "kind")}
}

// ServerMetadata lists the keys of metadata that only a server writes.
var ServerMetadata = []string{
	"creationTimestamp", "deletionGracePeriodSeconds", "deletionTimestamp",
	"generation", "managedFields", "resourceVersion", "selfLink", "uid",
}

// DropServerFields removes status and the metadata that only a server writes,
// and returns the paths of those that held something.
func DropServerFields(object map[string]any) []string {
	var dropped []string
	drop := func(from map[string]any, prefix, key string) {
		if value, found := from[key]; found {
			delete(from, key)
			if value != nil {
				dropped = append(dropped, prefix+key)
			}
		}
	}
	drop(object, "", "status")
	metadata := jsonvalue.Object(object, "metadata")
	for _, key := range ServerMetadata {
		drop(metadata, "metadata.", key)
	}
	return dropped
}
