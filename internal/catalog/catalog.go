// Package catalog holds the bundled schemas: every Config Connector kind under
// schemas/, which make upgrade writes, and a few core kinds under builtin/.
// Each is parsed when first asked for.
package catalog

import (
	"embed"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/purlin/purlin/internal/kcc"
	"github.com/purlin/purlin/internal/kube"
	"github.com/purlin/purlin/internal/plain"
	"github.com/purlin/purlin/internal/schema"
)

// Extension ends the name of a schema file.
const Extension = ".schema"

//go:embed schemas builtin
var files embed.FS

// parsed caches *schema.Kind by kube.GroupKind.
var parsed sync.Map

// Path returns where a Config Connector kind's schema lies below schemas/.
func Path(kind kube.GroupKind) string {
	service, _ := kcc.Service(kind.Group)
	return service + "/" + kind.Kind + Extension
}

// Kind returns a bundled kind, or nil.
func Kind(kind kube.GroupKind) *schema.Kind {
	switch {
	case kcc.IsGroup(kind.Group):
		return load(kind, "schemas/")
	case kind.IsBuiltin() && kind.Group == "":
		return load(kind, "builtin")
	}
	return nil
}

// ObjectMeta returns the schema of every object's metadata.
func ObjectMeta() *schema.Node {
	return load(kube.GroupKind{Kind: "ObjectMeta"}, "builtin").Versions[0].Root
}

func load(kind kube.GroupKind, folder string) *schema.Kind {
	found, cached := parsed.Load(kind)
	if !cached {
		text, err := files.ReadFile(folder + Path(kind))
		if err != nil {
			return nil
		}
		found, _ = parsed.LoadOrStore(kind, schema.MustParse(string(text)))
	}
	return found.(*schema.Kind)
}

var index struct {
	once   sync.Once
	groups map[string]string
}

func groups() map[string]string {
	index.once.Do(func() {
		index.groups = map[string]string{}
		paths, _ := fs.Glob(files, "schemas/*/*"+Extension) // The pattern is valid.
		for _, file := range paths {
			index.groups[strings.TrimSuffix(path.Base(file), Extension)] = path.Base(path.Dir(file)) + "." + kcc.Domain
		}
	})
	return index.groups
}

// Named returns the Config Connector kind of that name; no two share one.
func Named(name string) (kube.GroupKind, bool) {
	group, found := groups()[name]
	return kube.GroupKind{Group: group, Kind: name}, found
}

// Names returns the names of all Config Connector kinds, sorted.
func Names() []string { return plain.Keys(groups()) }

// ByName returns the schema of a Config Connector kind, or nil.
func ByName(name string) *schema.Kind {
	kind, _ := Named(name)
	return Kind(kind)
}
