//go:build e2e

package e2e

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/dev/testenv"
	"github.com/purlin/purlin/internal/dev/testenv/fixture"
	"github.com/purlin/purlin/internal/kinds/catalog"
	"github.com/purlin/purlin/internal/kinds/kube"
	"github.com/purlin/purlin/internal/load/input"
	"github.com/purlin/purlin/internal/output/manifests"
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
		installed.kinds = append(installed.kinds, kind)
		switch {
		case kind == "Widget":
			definitions = append(definitions, fixture.Parse(t, fixture.WidgetCRD)...)
		case installed.upstream != nil:
			definitions = append(definitions, installed.upstream[kind])
		default:
			definitions = append(definitions, testenv.Rebuild(catalog.ByName(kind)))
		}
	}
	if len(definitions) > 0 {
		establish(t, string(manifests.JSONList(definitions)))
	}
}

func establish(t *testing.T, definitions string) {
	t.Helper()
	parsed := fixture.Parse(t, definitions)
	for _, definition := range parsed {
		for _, version := range jsonvalue.At[[]any](definition, "spec", "versions") {
			dropDescriptions(jsonvalue.Object(version, "schema", "openAPIV3Schema"))
		}
	}
	kubectl(t, string(manifests.JSONList(parsed)), "create", "-f", "-")
	for _, definition := range parsed {
		versions := jsonvalue.At[[]any](definition, "spec", "versions")
		version := jsonvalue.At[string](versions[slices.IndexFunc(versions, func(v any) bool { return jsonvalue.At[bool](v, "served") })], "name")
		path := "/apis/" + kube.Defines(definition).Group + "/" + version
		if !eventually(func() bool {
			served, _ := call(http.MethodGet, path, nil)
			return strings.Contains(jsonvalue.JSON(served), `"kind":"`+kube.Defines(definition).Kind+`"`)
		}) {
			t.Fatalf("%s is not served", kube.Defines(definition))
		}
	}
}

// dropDescriptions removes most of a schema's bytes, and nothing that is checked. Each run of Terraform reads every CRD.
func dropDescriptions(node map[string]any) {
	if node == nil {
		return
	}
	delete(node, "description")
	dropDescriptions(jsonvalue.Object(node, "items"))
	dropDescriptions(jsonvalue.Object(node, "additionalProperties"))
	for _, property := range jsonvalue.Object(node, "properties") {
		dropDescriptions(jsonvalue.Object(property))
	}
}

// This keeps the way without a corpus working where there is one.
func TestTheServerTakesRebuiltCRDs(t *testing.T) {
	for _, name := range []string{"RedisCluster", "ContainerCluster", "EdgeContainerCluster", "ConfigConnectorContext", "IAMPolicyMember"} {
		kind := *catalog.ByName(name)
		kind.Group = "rebuilt.example.com"
		kubectl(t, jsonvalue.JSON(testenv.Rebuild(&kind)), "create", "--dry-run=server", "-f", "-")
	}
}
