package explain_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin/purlin/internal/dev/testenv"
	"github.com/purlin/purlin/internal/kinds/catalog"
	"github.com/purlin/purlin/internal/kinds/schema"
	"github.com/purlin/purlin/internal/tools/codegen"
	"github.com/purlin/purlin/internal/tools/explain"
)

// runner prints each error of each example, after the example's name.
const runner = `package main

import (
	"errors"
	"fmt"

	"github.com/purlin/purlin/constructs"
	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/synth"
)

func report(name string, app *constructs.App) {
	_, err := synth.Synthesize(app, nil)
	findings, _ := errors.AsType[finding.List](err)
	for _, f := range findings {
		if f.Severity == finding.Error {
			fmt.Println(name, f.Code, f.Field, f.Message)
		}
	}
	fmt.Println(name, "done")
}

func main() {
%s}
`

// runExamples builds the examples of all versions of the kinds as one program, and returns the lines that it prints.
func runExamples(t *testing.T, dir string, kinds []*schema.Kind, options explain.Options) []string {
	files, calls := map[string]string{}, ""
	for _, kind := range kinds {
		for _, version := range kind.Versions {
			query, suffix := version.APIVersion()+"/"+kind.Name, fmt.Sprint(len(files))
			source := testenv.Must(explain.Example(query, options))
			files["example"+suffix+".go"] = strings.NewReplacer("func main", "func main"+suffix, "newApp", "newApp"+suffix).Replace(source)
			calls += fmt.Sprintf("\treport(%q, newApp%s())\n", query, suffix)
		}
	}
	examples := len(files)
	files["main.go"] = fmt.Sprintf(runner, calls)
	testenv.WriteFiles(t, dir, files)
	output := testenv.Go(t, dir, "run", "-gcflags=-N -l", ".")
	testenv.Equal(t, strings.Count(output, " done\n"), examples)
	return strings.Split(output, "\n")
}

func TestTheExampleOfEveryKindCompilesAndLacksNoRequiredField(t *testing.T) {
	testenv.Slow(t)
	dir := testenv.Module(t)
	own := readKinds(t, "../codegen/testdata/odd.yaml", filepath.Join(testenv.Root(), "examples/crd/backupschedule.crd.yaml"))
	testenv.Must(codegen.Write(filepath.Join(dir, "crds"), own, nil))
	kinds := append([]*schema.Kind{}, own...)
	for _, name := range catalog.Names() {
		kinds = append(kinds, catalog.ByName(name))
	}
	for _, kind := range catalog.Builtins() {
		kinds = append(kinds, catalog.Kind(kind))
	}
	options := explain.Options{Own: own, OwnImport: testenv.ModulePath + "/crds"}
	for _, line := range runExamples(t, dir, kinds, options) {
		// All that may be wrong is a placeholder, which the user is meant to replace.
		isPlaceholder := strings.Contains(line, `"TODO"`) || strings.Contains(line, "CertificateSigningRequest invalid-value spec.request")
		// A version that is off by default gets no fields.
		isBare := strings.HasPrefix(line, "networking.k8s.io/v1beta1/")
		if line != "" && !strings.HasSuffix(line, " done") && !isPlaceholder && !isBare {
			t.Error(line)
		}
	}
}
