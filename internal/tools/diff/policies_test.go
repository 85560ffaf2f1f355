package diff_test

import (
	"fmt"
	"slices"
	"testing"

	_ "github.com/purlin/purlin/constructs/admission/policy"
	"github.com/purlin/purlin/internal/dev/testenv"
	"github.com/purlin/purlin/internal/tools/diff"
)

// policyOn returns a policy on an operation, and a binding with an action. rest adds to the policy's matchConstraints.
func policyOn(operation, action, rest, validation string) string {
	const head = "{apiVersion: admissionregistration.k8s.io/v1, metadata: {name: p}, kind: ValidatingAdmissionPolicy"
	return fmt.Sprintf(head+`, spec: {validations: [{%s}], matchConstraints: {%s resourceRules: [{apiGroups: [""], apiVersions: [v1], `+
		"operations: [%s], resources: ['*']}]}}}\n"+head+"Binding, spec: {policyName: p, validationActions: [%s]}}\n",
		validation, rest, operation, action)
}

func TestPoliciesJudgeUpdatesAndDeletions(t *testing.T) {
	const (
		fixed = `expression: "object.data.tier == oldObject.data.tier", message: keep it`
		kept  = `expression: "object == null && oldObject.data.tier != 'a'", message: keep it`
	)
	settings := func(tier, labels string) string {
		return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: p, labels: {%s}}, data: {tier: %s}}\n", labels, tier)
	}
	deny := func(operation, validation string) string {
		return policyOn(operation, "Deny", "", validation)
	}
	a, b := settings("a", ""), settings("b", "")
	for _, c := range []struct{ name, policy, before, after, want string }{
		{
			"an update", deny("UPDATE", fixed), a, b,
			"immutable: the change to data.tier is refused at apply: ValidatingAdmissionPolicy/p refuses it: keep it",
		},
		{"an update that passes", deny("UPDATE", fixed), a, settings("a", "x: z"), "none: "},
		{"another operation", deny("CREATE, DELETE", fixed), a, b, "none: "},
		{
			"a deletion", deny("DELETE", kept), a, "",
			"immutable: deleting it is refused at apply: ValidatingAdmissionPolicy/p refuses it: keep it",
		},
		{"a deletion that passes", deny("DELETE", kept), b, "", "none: "},
		{
			"a warning", policyOn("UPDATE", "Warn", "", `expression: "false"`), a, b,
			"none: ValidatingAdmissionPolicy/p warns of it: it must satisfy false",
		},
		{
			"a label that the change removes", policyOn("UPDATE", "Deny", "objectSelector: {matchLabels: {x: z}},", `expression: "false"`),
			settings("a", "x: z"), a,
			"immutable: the change to the object is refused at apply: ValidatingAdmissionPolicy/p refuses it: it must satisfy false",
		},
		{
			"the cluster's own state", deny("UPDATE", `expression: "oldObject.metadata.generation < 2"`), a, b,
			"none: ValidatingAdmissionPolicy/p was not run on it, since the outcome depends on who applies the object, " +
				"on an expression, or on what only the cluster has",
		},
		{
			"a field that the manifest lacks", deny("UPDATE", `expression: "oldObject.data.added == 'x'"`), a, b,
			"none: ValidatingAdmissionPolicy/p will refuse it, unless the cluster's copy has more than the manifest: " +
				`one of its expressions fails with "no such key: added", which counts as a refusal`,
		},
		{
			"a policy that goes", "", a + deny("UPDATE", fixed), b,
			"none: unless the change to the policy or to what it reads is applied first, ValidatingAdmissionPolicy/p refuses it: keep it",
		},
		{
			"a policy that comes", "", a, b + deny("UPDATE", fixed),
			"none: if the change to the policy or to what it reads is applied first, ValidatingAdmissionPolicy/p refuses it: keep it",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			testenv.Equal(t, worst(ofKind("ConfigMap", compare(t, c.policy+c.before, c.policy+c.after))), c.want)
		})
	}
}

func ofKind(kind string, changes []diff.Change) []diff.Change {
	return slices.DeleteFunc(changes, func(c diff.Change) bool { return c.ID.Kind != kind })
}

func TestAPolicyAppliesToTheStacksOfItsCluster(t *testing.T) {
	pair := func(name, context, before, after string) diff.Pair {
		p := diff.Pair{Name: name, Old: stackOf(t, before), New: stackOf(t, after)}
		p.Old.Context, p.New.Context = &context, &context
		return p
	}
	frozen := policyOn("UPDATE", "Deny", "", `expression: "false"`)
	a, b := object("v1", "ConfigMap", "c", "data: {k: a}"), object("v1", "ConfigMap", "c", "data: {k: b}")
	pairs := []diff.Pair{pair("rules", "prod", frozen, frozen), pair("prod", "prod", a, b), pair("dev", "dev", a, b)}
	risks := map[string]string{}
	for _, change := range diff.Compare(pairs, diff.Options{}) {
		risks[change.Stack] = change.Risk.String()
	}
	testenv.Equal(t, risks, map[string]string{"prod": "immutable", "dev": "none"})
}

func TestAChangeThatIsForcedPastAPolicyDeletesTheObject(t *testing.T) {
	frozen := policyOn("UPDATE", "Deny", "", `expression: "false"`)
	claim := func(team string) string {
		return frozen + "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: c, namespace: p, " +
			"labels: {kustomize.toolkit.fluxcd.io/force: enabled, team: " + team + "}}}"
	}
	testenv.Contains(t, worst(compare(t, claim("a"), claim("b"))), "destroys: Flux is told to force the change")
}

func TestAPolicysMessageShowsNoSecret(t *testing.T) {
	quoting := policyOn("UPDATE, DELETE", "Deny", "", `expression: "false", messageExpression: "'was ' + oldObject.data.password"`)
	before := quoting + object("v1", "ConfigMap", "c", "data: {password: swordfish}")
	for _, after := range []string{quoting, quoting + object("v1", "ConfigMap", "c", "data: {}")} {
		testenv.Contains(t, worst(compare(t, before, after)), "refuses it: was (hidden)")
	}
}
