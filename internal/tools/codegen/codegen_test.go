package codegen_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/dev/testenv"
	"github.com/purlin/purlin/internal/dev/testenv/fixture"
	"github.com/purlin/purlin/internal/kinds/schema"
	"github.com/purlin/purlin/internal/load/crd"
	"github.com/purlin/purlin/internal/load/input"
	"github.com/purlin/purlin/internal/tools/codegen"
)

// roundTrip is a program that reads objects into their models, and writes them and their verdicts.
const roundTrip = `package main

import (
	"encoding/json"
	"fmt"
	"os"
%s)

type model interface{ Validate() error }

var models = map[string]func() model{
%s}

func main() {
	data, _ := os.ReadFile("objects.json")
	var objects []json.RawMessage
	var results []any
	if err := json.Unmarshal(data, &objects); err != nil {
		panic(err)
	}
	for _, object := range objects {
		var head struct{ APIVersion, Kind string }
		_ = json.Unmarshal(object, &head)
		m := models[head.APIVersion+head.Kind]()
		if err := json.Unmarshal(object, m); err != nil {
			panic(err)
		}
		results = append(results, map[string]any{"object": m, "verdict": fmt.Sprint(m.Validate())})
	}
	_ = json.NewEncoder(os.Stdout).Encode(results)
}
`

// throughGeneratedCode vets the code for some kinds, and returns each object as its model writes it, and its verdict.
func throughGeneratedCode(t *testing.T, kinds []*schema.Kind, objects []any) (results []any, dir string) {
	dir = testenv.Module(t)
	testenv.Must(codegen.Write(filepath.Join(dir, "crds"), kinds, nil))
	imports, entries := map[string]bool{}, ""
	for _, kind := range kinds {
		for _, version := range kind.Versions {
			imports[fmt.Sprintf("%s%s \"%s/crds/%s\"\n", kind.Package, version.Name, testenv.ModulePath, codegen.Folder(version))] = true
			entries += fmt.Sprintf("%q: func() model { return new(%s%s.%s) },\n",
				version.APIVersion()+kind.Name, kind.Package, version.Name, kind.GoName)
		}
	}
	testenv.WriteFiles(t, dir, map[string]string{
		"main.go":      fmt.Sprintf(roundTrip, strings.Join(jsonvalue.Keys(imports), ""), entries),
		"objects.json": jsonvalue.JSON(objects),
	})
	testenv.Vet(t, dir, "./...")
	return testenv.Must(jsonvalue.FromJSON([]byte(testenv.Go(t, dir, "run", ".")))).([]any), dir
}

func TestOddNamesAndShapes(t *testing.T) {
	t.Parallel()
	objects := testenv.YAML(`
- {apiVersion: odd.example.com/v1, kind: Probe, description: d, validate: false, spec: {
    op: "", source_labels: a, sourceLabels: b, SourceLabels: c, "-": d, -XX: e, build: f,
    httpProbe/inputs: g, 2fa: false, $ref: h, "a,b\x60\"c": i, größe: 1.5,
    manifest: {a: j}, spec: {}, list: {c: k}, runner: l, port: 80, ports: [1, 50%],
    free: [9007199254740993, null], partly: {known: 1, other: {a: b}},
    template: {apiVersion: v1, kind: Pod, spec: {}}, groups: {g: [{name: m}]}, gaps: [a, null]}}
- {apiVersion: odd.example.com/v1alpha1, kind: Probe, anything: {goes: true}}
- {apiVersion: odd.example.com/v1, kind: ProbeList, spec: {a: 1}}
- {apiVersion: odd.example.org/v1, kind: probe, spec: {size: 3, kept: true}}
- {apiVersion: odd.example.org/v1, kind: probe, spec: {size: 4}}`).([]any)
	results, dir := throughGeneratedCode(t, fixture.ReadKinds(t, "testdata/odd.yaml"), objects)
	for i, verdict := range []string{"<nil>", "<nil>", "<nil>", "<nil>", "probe: spec.size: must be at most 3, not 4"} {
		testenv.Equal[any](t, results[i], map[string]any{"object": objects[i], "verdict": verdict})
	}

	// Users' programs hold these names.
	files := testenv.ReadFiles(filepath.Join(dir, "crds"))
	testenv.Golden(t, "testdata/probe.gen.go.txt", files["oddexamplecom/v1/probe.gen.go"])
	testenv.Golden(t, "testdata/probe.schema", files["oddexamplecom/v1/probe.schema"])
	testenv.Lacks(t, strings.Join(jsonvalue.Keys(files), " "), "v0")
}

func TestNamesDoNotDependOnTheOrderOfTheInput(t *testing.T) {
	forward, backward, kinds := t.TempDir(), t.TempDir(), fixture.ReadKinds(t, "testdata/odd.yaml")
	slices.Reverse(kinds)
	testenv.Must(codegen.Write(backward, kinds, nil))
	testenv.Must(codegen.Write(forward, fixture.ReadKinds(t, "testdata/odd.yaml"), nil))
	testenv.Equal(t, testenv.ReadFiles(backward), testenv.ReadFiles(forward))
}

func TestThirdPartyCRDsCompileAndRoundTrip(t *testing.T) {
	t.Parallel()
	var kinds []*schema.Kind
	var objects []any
	for _, set := range testenv.CRDSets(t) {
		kinds = append(kinds, fixture.ReadKinds(t, testenv.CRDFiles(set)...)...)
		if _, err := os.Stat(filepath.Join(set, "verdicts.jsonl")); err == nil {
			for _, sample := range testenv.Samples(set) {
				objects = append(objects, sample.Object())
			}
			continue
		}
		// No server that is still in use takes these CRDs, so they have no verdicts.
		for _, document := range input.ReadPath(filepath.Join(set, "samples")).Documents {
			objects = append(objects, document.Canonical())
		}
	}
	results, _ := throughGeneratedCode(t, kinds, objects)
	t.Logf("%d kinds, %d samples", len(kinds), len(objects))
	for i := range objects {
		testenv.Equal(t, jsonvalue.Object(results[i], "object"), testenv.WithoutNulls(jsonvalue.Object(objects[i])))
	}
}

func FuzzGoNames(f *testing.F) {
	for _, text := range testenv.HardStrings {
		f.Add(text, "a", text)
	}
	f.Add("a_b", "A_b", "aB")
	f.Fuzz(func(t *testing.T, a, b, description string) {
		if !utf8.ValidString(a) || !utf8.ValidString(b) {
			t.Skip()
		}
		text := map[string]any{"type": "string", "description": description, "enum": []any{a, b}, "default": a}
		inner := map[string]any{"type": "object", "description": description, "properties": map[string]any{a: text, b: text}}
		definition := jsonvalue.Object(testenv.YAML(fixture.WidgetCRD))
		root := jsonvalue.Object(jsonvalue.At[[]any](definition, "spec", "versions")[0], "schema", "openAPIV3Schema")
		root["properties"] = map[string]any{a: inner, b: inner, "spec": inner}
		kind, _ := crd.Convert(definition)
		codegen.Name([]*schema.Kind{kind})
		testenv.Equal(t, schema.Format(schema.MustParse(schema.Format(kind))), schema.Format(kind))

		files, positions := testenv.Must(codegen.Packages([]*schema.Kind{kind}, codegen.Config{})), token.NewFileSet()
		source := files[len(files)-1].Data
		checker := types.Config{Error: func(err error) {
			if strings.Contains(err.Error(), "redeclared") || strings.Contains(err.Error(), "already declared") ||
				strings.Contains(err.Error(), "same name") {
				t.Errorf("%v in:\n%s", err, source)
			}
		}}
		// Without its imports the package has other errors, which are passed over.
		_, _ = checker.Check("p", positions, []*ast.File{testenv.Must(parser.ParseFile(positions, "", source, 0))}, nil)
	})
}
