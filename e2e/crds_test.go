//go:build e2e

package e2e

import (
	"maps"
	"net/http"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/purlin/purlin/internal/catalog"
	"github.com/purlin/purlin/internal/input"
	"github.com/purlin/purlin/internal/jsonout"
	"github.com/purlin/purlin/internal/kube"
	"github.com/purlin/purlin/internal/model"
	"github.com/purlin/purlin/internal/plain"
	"github.com/purlin/purlin/internal/schema"
	"github.com/purlin/purlin/internal/testenv"
	"github.com/purlin/purlin/internal/testenv/fixture"
)

var installed struct {
	sync.Mutex
	kinds    []string
	upstream map[string]map[string]any
}

// install adds the CRDs of some Config Connector kinds: upstream's where there is a corpus, or else rebuilt ones.
func install(t *testing.T, kinds ...string) {
	t.Helper()
	installed.Lock()
	defer installed.Unlock()
	if installed.upstream == nil && os.Getenv("PURLIN_CORPUS") != "" {
		installed.upstream = map[string]map[string]any{}
		for _, document := range input.ReadPath(testenv.Corpus(t, "config-connector", "crds")).Documents {
			installed.upstream[kube.Defines(document.Object).Kind] = document.Canonical()
		}
	}
	var definitions []map[string]any
	for _, kind := range kinds {
		if slices.Contains(installed.kinds, kind) || catalog.ByName(kind) == nil && kind != "Widget" {
			continue
		}
		switch installed.kinds = append(installed.kinds, kind); {
		case kind == "Widget":
			definitions = append(definitions, fixture.Parse(t, fixture.WidgetCRD)...)
		case installed.upstream != nil:
			definitions = append(definitions, installed.upstream[kind])
		default:
			definitions = append(definitions, rebuild(catalog.ByName(kind)))
		}
	}
	if len(definitions) > 0 {
		establish(t, string(jsonout.List(definitions)))
	}
}

func establish(t *testing.T, definitions string) {
	t.Helper()
	kubectl(t, definitions, "create", "-f", "-")
	for _, definition := range fixture.Parse(t, definitions) {
		version := plain.At[string](plain.At[[]any](definition, "spec", "versions")[0], "name")
		path := "/apis/" + kube.Defines(definition).Group + "/" + version
		if !eventually(func() bool {
			served, _ := call(http.MethodGet, path, nil)
			return strings.Contains(plain.JSON(served), `"kind":"`+kube.Defines(definition).Kind+`"`)
		}) {
			t.Fatalf("%s is not served", kube.Defines(definition))
		}
	}
}

// rebuild returns a CRD with all of a schema that a server checks on create.
func rebuild(kind *schema.Kind) map[string]any {
	plural, scope := strings.ToLower(kind.Name)+"s", "Namespaced"
	if kind.ClusterScoped {
		scope = "Cluster"
	}
	var versions []any
	for i, v := range kind.Versions {
		version := map[string]any{"name": v.Name, "served": true, "storage": i == len(kind.Versions)-1, "schema": map[string]any{"openAPIV3Schema": openAPI(v.Root)}}
		if v.DropsStatus {
			version["subresources"] = map[string]any{"status": map[string]any{}}
		}
		versions = append(versions, version)
	}
	return map[string]any{
		"apiVersion": "apiextensions.k8s.io/v1", "kind": kube.CRD.Kind, "metadata": map[string]any{"name": plural + "." + kind.Group},
		"spec": map[string]any{"group": kind.Group, "scope": scope, "versions": versions, "names": map[string]any{"kind": kind.Name, "plural": plural}},
	}
}

func openAPI(n *schema.Node) map[string]any {
	if n == nil {
		return nil
	}
	each := func(nodes []*schema.Node) (out []any) {
		for _, node := range nodes {
			out = append(out, openAPI(node))
		}
		return out
	}
	out := map[string]any{
		"type": string(n.Type), "required": n.Required, "nullable": n.Nullable, "enum": n.Enum, "format": n.Format, "pattern": n.Pattern,
		"minimum": n.Minimum, "maximum": n.Maximum, "minLength": n.MinLength, "maxLength": n.MaxLength, "minItems": n.MinItems, "maxItems": n.MaxItems,
		"minProperties": n.MinProperties, "maxProperties": n.MaxProperties, "items": openAPI(n.Items), "additionalProperties": openAPI(n.Values),
		"oneOf": each(n.OneOf), "anyOf": each(n.AnyOf), "allOf": each(n.AllOf), "not": openAPI(n.Not), "x-kubernetes-validations": n.Rules,
		"x-kubernetes-preserve-unknown-fields": n.FreeForm, "x-kubernetes-list-type": n.ListType, "x-kubernetes-list-map-keys": n.ListKeys,
	}
	maps.DeleteFunc(out, func(_ string, value any) bool { return reflect.ValueOf(value).IsZero() })
	if n.Default != nil {
		out["default"] = n.Default
	}
	if n.Type == schema.IntOrString {
		delete(out, "type")
		out["x-kubernetes-int-or-string"] = true
	}
	for _, name := range n.PropertyNames() {
		plain.Ensure(out, "properties")[name] = openAPI(n.Property(name))
	}
	return plain.Object(testenv.Must(model.Encode(out)))
}

// This keeps the way without a corpus working where there is one.
func TestTheServerTakesRebuiltCRDs(t *testing.T) {
	for _, name := range []string{"RedisCluster", "ContainerCluster", "EdgeContainerCluster", "ConfigConnectorContext", "IAMPolicyMember"} {
		kind := *catalog.ByName(name)
		kind.Group = "rebuilt.example.com"
		kubectl(t, plain.JSON(rebuild(&kind)), "create", "--dry-run=server", "-f", "-")
	}
}
