package builtin_test

import (
	"archive/zip"
	"cmp"
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/base/token"
	"github.com/purlin/purlin/internal/check"
	"github.com/purlin/purlin/internal/check/gate"
	"github.com/purlin/purlin/internal/dev/rulecases"
	"github.com/purlin/purlin/internal/dev/testenv"
	"github.com/purlin/purlin/internal/kinds/catalog"
)

func TestCreates(t *testing.T) {
	for _, c := range rulecases.Creates() {
		var got []string
		errs := errorsIn(c.Changed)
		for _, f := range errs {
			got = append(got, string(f.Code)+" "+f.Field)
		}
		if cmp.Or(strings.Join(got, ", "), "ok") != c.Want {
			t.Errorf("%s: want %s, but got %v: %v", c.Where, c.Want, got, errs)
		}
		testenv.Lacks(t, errs.Error(), "hunter2", "%!")
	}
}

func TestUpdates(t *testing.T) {
	for _, c := range rulecases.Updates() {
		var got []string
		for _, refusal := range check.New(check.Target{}).Update(c.Seed, c.Changed) {
			got = append(got, refusal.Field)
			testenv.Equal(t, refusal.By, gate.Admission)
			testenv.Contains(t, refusal.Reason, "; ") // The remedy follows.
			testenv.Lacks(t, refusal.Reason, "hunter2")
		}
		if cmp.Or(strings.Join(got, ", "), "ok") != c.Want {
			t.Errorf("%s: want %s, but got %v", c.Where, c.Want, got)
		}
	}
}

func TestADefaultThatAnApplyKeepsRefusesWhatItRulesOut(t *testing.T) {
	for _, c := range []struct{ kind, before, after, want string }{
		{"Deployment", "", "strategy: {type: Recreate}", "spec.strategy.type"},
		{"Deployment", "strategy: {rollingUpdate: {maxSurge: 1}}", "strategy: {type: Recreate}", ""},
		{"Deployment", "strategy: {type: Recreate}", "paused: true, strategy: {type: Recreate}", ""},
		{"StatefulSet", "", "updateStrategy: {type: OnDelete}", "spec.updateStrategy.type"},
		{"StatefulSet", "updateStrategy: {type: RollingUpdate}", "updateStrategy: {type: OnDelete}", ""},
		{
			"DaemonSet", "template: {spec: {volumes: [{name: a}, {name: b, emptyDir: {}}]}}",
			"template: {spec: {volumes: [{name: b, secret: {}}, {name: a, secret: {}}]}}", "spec.template.spec.volumes[1].secret",
		},
	} {
		with := func(spec string) map[string]any {
			return object("{apiVersion: apps/v1, kind: " + c.kind + ", metadata: {name: a}, spec: {" + spec + "}}")
		}
		got := ""
		for _, refusal := range check.New(check.Target{}).Update(with(c.before), with(c.after)) {
			got += refusal.Field
		}
		testenv.Equal(t, got, c.want)
	}
}

func object(text string) map[string]any { return jsonvalue.Object(testenv.YAML(text)) }

func TestMessagesSayWhatToWrite(t *testing.T) {
	deployment := object(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}},
		template: {metadata: {labels: {app: shop, v: 1 0}}, spec: {volumes: [{name: data}], containers: [
			{name: web, image: web, imagePullPolicy: always, volumeMounts: [{name: date, mountPath: /data}]}]}}}}`)
	testenv.Golden(t, "testdata/messages.txt", errorsIn(deployment).Error()+"\n")
}

func TestAnExpressionHidesNoOtherError(t *testing.T) {
	deployment, expression := rulecases.Seed("Deployment/web"), token.Expression("var.x")
	spec := jsonvalue.Object(deployment, "spec")
	container := jsonvalue.Object(jsonvalue.At[[]any](spec, "template", "spec", "containers")[0])
	spec["replicas"], container["image"], container["resources"], container["env"] = expression, "web:"+expression, expression, expression
	jsonvalue.Object(spec, "selector", "matchLabels")["app"] = expression
	container["readinessProbe"], spec["progressDeadlineSeconds"] = map[string]any{}, int64(1)
	var fields []string
	for _, f := range errorsIn(deployment) {
		fields = append(fields, f.Field)
	}
	testenv.Equal(t, fields, []string{"spec.progressDeadlineSeconds", "spec.template.spec.containers[0].readinessProbe"})
}

func TestData(t *testing.T) {
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	half := strings.Repeat("x", 1<<19)
	for _, c := range []struct {
		data, stringData map[string]any
		want             finding.Code
	}{
		{map[string]any{"a": "hunter2!"}, nil, finding.Format},
		{map[string]any{"a": encode("hunter2" + token.Expression("var.x"))}, nil, finding.Expression},
		{map[string]any{"a": token.Expression("var.x")}, nil, ""},
		{map[string]any{"a": encode(half)}, map[string]any{"b": half}, ""},
		{map[string]any{"a": encode(half)}, map[string]any{"b": half + "x"}, finding.Range},
		{map[string]any{"a": encode(half)}, map[string]any{"a": half + "x"}, ""},
	} {
		secret := object("{apiVersion: v1, kind: Secret, metadata: {name: a}}")
		secret["data"], secret["stringData"] = c.data, c.stringData
		var got finding.Code
		for _, f := range errorsIn(secret) {
			got += f.Code
			testenv.Lacks(t, f.Message, "hunter2", "xxx")
		}
		testenv.Equal(t, got, c.want)
	}
}

func TestWarnsOfANodePortThatNoClusterHas(t *testing.T) {
	service := object("{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: NodePort, ports: [{port: 80, nodePort: 300080}]}}")
	o := gate.NewObject(jsonvalue.Pack(service), catalog.Set{}.EntryOf(service), nil)
	check.New(check.Target{}).Create(o)
	testenv.Contains(t, o.Findings.Only(finding.Warning).Error(), "spec.ports[0].nodePort: 300080 is not a port")
}

func TestWarnsOfAStatefulSetsNameThatItsPodsCannotCarry(t *testing.T) {
	for length, want := range map[int][]finding.Severity{52: nil, 53: {finding.Warning}, 63: {finding.Warning}, 64: {finding.Error}} {
		set := object("{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: " + strings.Repeat("a", length) + `}, spec: {
			selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}}`)
		o := gate.NewObject(jsonvalue.Pack(set), catalog.Set{}.EntryOf(set), nil)
		check.New(check.Target{}).Create(o)
		var got []finding.Severity
		for _, f := range o.Findings {
			got = append(got, f.Severity)
			testenv.Equal(t, f.Field, "metadata.name")
		}
		testenv.Equal(t, got, want)
	}
}

func TestKnowsEveryTimeZoneThatGoDoes(t *testing.T) {
	root := strings.TrimSpace(testenv.Go(t, ".", "env", "GOROOT"))
	database := testenv.Must(zip.OpenReader(filepath.Join(root, "lib", "time", "zoneinfo.zip")))
	defer database.Close()
	listed := "\n" + string(testenv.Must(os.ReadFile("timezones.txt")))
	for _, zone := range database.File {
		if !strings.Contains(listed, "\n"+zone.Name+"\n") {
			t.Errorf("add %s to timezones.txt", zone.Name)
		}
	}
}
