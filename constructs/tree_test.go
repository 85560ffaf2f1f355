package constructs_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/purlin/purlin/constructs"
	"github.com/purlin/purlin/constructs/gcp"
	compute "github.com/purlin/purlin/constructs/gcp/compute/v1beta1"
	redis "github.com/purlin/purlin/constructs/gcp/redis/v1beta1"
	"github.com/purlin/purlin/constructs/gcp/ref"
	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/dev/testenv"
	"github.com/purlin/purlin/internal/dev/testenv/fixture"
	"github.com/purlin/purlin/synth"
)

type database struct {
	constructs.Construct
	tier string
}

func TestComponentsAreFoundByType(t *testing.T) {
	stack := fixture.Stack()
	db := &database{tier: "small"}
	constructs.NewComponent(db, constructs.NewConstruct(stack, "data"), "db")
	vpc := fixture.Network(db, "vpc")
	fixture.ConfigMap(stack, "settings")

	found := slices.Collect(constructs.All[*database](stack))
	if len(found) != 1 || found[0] != db {
		t.Errorf("found %v", found)
	}
	testenv.Equal(t, len(slices.Collect(constructs.All[constructs.Manifest](stack))), 2)
	testenv.Equal(t, *vpc.Node().Path(), "prod/data/db/vpc")
	if around, ok := constructs.Enclosing[*constructs.Stack](vpc); !ok || around != stack {
		t.Errorf("the enclosing stack is %v", around)
	}
	if _, ok := constructs.Enclosing[*database](stack); ok {
		t.Error("the stack is in no database")
	}
}

func TestContextReachesEveryConstruct(t *testing.T) {
	app := constructs.NewApp(&constructs.AppConfig{Context: map[string]any{"region": "eu"}})
	testenv.Equal(t, fixture.Network(fixture.StackIn(app, "prod"), "vpc").Node().TryGetContext(new("region")), any("eu"))
}

func TestAnAspectVisitsEachConstructOnce(t *testing.T) {
	stack := fixture.Stack()
	var visited []string
	constructs.AddAspect(stack, func(m constructs.Manifest) {
		visited = append(visited, m.Name())
		m.SetLabel("team", "shop")
		m.EditOptions(func(o *constructs.Options) { o.FieldManager.Name = "shop" })
	})
	constructs.AddAspect(stack, func(vpc *compute.ComputeNetworkManifest) { fixture.ConfigMap(vpc, "about-"+vpc.Name()) })
	vpc := fixture.Network(stack, "vpc")

	testenv.Equal(t, fixture.Names(t, stack), "vpc about-vpc")
	fixture.Expect(t, vpc, "metadata.labels", "{team: shop}")
	fixture.ExpectAt(t, fixture.Resources(t, stack), "configmap_ns_about-vpc.field_manager", "{name: shop}")
	testenv.Equal(t, visited, []string{"vpc", "about-vpc"})
}

func TestAnAspectThatNeverEndsIsAnError(t *testing.T) {
	stack := fixture.Stack()
	constructs.AddAspect(stack, func(c constructs.Construct) { constructs.NewConstruct(c, "more") })
	fixture.Reports(t, fixture.Findings(stack), "this aspect keeps adding constructs")
}

func TestUsersAddTheirOwnRules(t *testing.T) {
	stack := fixture.Stack()
	cache := fixture.Redis(stack, "cache")
	constructs.AddAspect(stack, func(m *redis.RedisClusterManifest) {
		constructs.Report(m, finding.Warnf("no-replica", "spec.replicaCount", "has no replica"))
	})
	cache.Node().AddValidation(constructs.ValidationFunc(func() []string { return []string{"needs an owner"} }))
	fixture.Reports(t, fixture.Findings(stack),
		"warning: "+testenv.Line(-6)+": prod/cache: spec.replicaCount: has no replica [no-replica]",
		testenv.Line(-3)+": prod/cache: needs an owner")

	constructs.Acknowledge(cache, "no-replica", finding.Validation)
	fixture.Reports(t, fixture.Findings(stack), "needs an owner")
}

func TestAcknowledgingCoversOnlyItsScope(t *testing.T) {
	stack := fixture.Stack()
	legacy := constructs.NewConstruct(stack, "legacy")
	constructs.Acknowledge(legacy, finding.MissingReference, finding.UnknownField)
	fixture.Redis(legacy, "old", ref.ComputeNetwork{Name: "elsewhere"}).Override("spec.newerField", 1)
	fixture.Redis(stack, "new", ref.ComputeNetwork{Name: "elsewhere"})
	fixture.Reports(t, fixture.Findings(stack), "prod/new: spec.pscConfigs[0].networkRef")
}

func TestMisuseOfTheTreeIsReportedNotThrown(t *testing.T) {
	app := constructs.NewApp(nil)
	fixture.Network(app, "homeless")
	stack := fixture.StackIn(app, "prod")
	constructs.NewConstruct(stack, "")
	stack.Node().AddDependency(fixture.Network(fixture.Stack(), "foreign"))
	stack.Node().Lock()
	fixture.Network(stack, "late")
	fixture.Reports(t, fixture.Findings(app), "is in no stack", "which is not in this app", "id must not be empty", "its scope is locked")
}

func TestANilScopePanics(t *testing.T) {
	defer func() { testenv.Contains(t, fmt.Sprint(recover()), "nil scope") }()
	fixture.Network(nil, "vpc")
}

func TestAppsBuiltSideBySideShareNothing(t *testing.T) {
	for i := range 8 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			stack := fixture.Stack()
			gcp.SetProject(stack, fmt.Sprint("p", i))
			for j := range 50 {
				fixture.Network(stack, fmt.Sprint("vpc", j))
			}
			testenv.Equal(t, strings.Count(fixture.Print(t, stack, synth.YAML), fmt.Sprintf("project-id: p%d\n", i)), 50)
		})
	}
}

func TestVetReportsACopiedConstruct(t *testing.T) {
	testenv.Slow(t)
	dir := testenv.Module(t)
	testenv.WriteFiles(t, dir, map[string]string{"copy.go": `package user
import redis "github.com/purlin/purlin/constructs/gcp/redis/v1beta1"
func Copy(m *redis.RedisClusterManifest) string { c := *m; return c.Name() }`})
	_, messages, _ := testenv.Try(dir, nil, "go", "vet", ".")
	testenv.Contains(t, messages, "copies lock value")
}
