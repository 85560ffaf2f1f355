package terraform_test

import (
	"strings"
	"testing"

	"github.com/purlin/purlin/constructs"
	"github.com/purlin/purlin/constructs/tf"
	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/dev/testenv"
	"github.com/purlin/purlin/internal/dev/testenv/fixture"
	"github.com/purlin/purlin/synth"
)

func TestWhatIsMended(t *testing.T) {
	const template = "apiVersion: v1, kind: PodTemplate, template: {spec: {containers: [{name: c, image: i}], "
	const (
		widget = "apiVersion: example.com/v1, kind: Widget, "
		pod    = "apiVersion: v1, kind: Pod, spec: {containers: [{name: c, image: i}], "
		job    = "apiVersion: batch/v1, kind: Job, spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}, "
	)
	for _, c := range []struct{ object, field, want string }{
		{widget + "spec: {text: null, texts: {}, marker: {}, list: []}", "manifest.spec", "{marker: {}, list: []}"},
		{widget + "metadata: {labels: {}, finalizers: [], creationTimestamp: null}", "manifest.metadata", "{name: x, namespace: ns}"},
		{widget + "spec: {rules: {k: {a: 1}}}", "computed_fields", "[metadata.annotations, metadata.labels, spec.rules]"},
		{widget + "spec: {text: a}", "computed_fields", "null"},
		{"apiVersion: v1, kind: ConfigMap, data: {}", "manifest.data", "null"},
		{"apiVersion: v1, kind: Secret, data: {a: YQ==}, stringData: {b: b}",
			"manifest", "{apiVersion: v1, kind: Secret, metadata: {name: x, namespace: ns}, data: {a: YQ==, b: Yg==}}"},
		{"apiVersion: v1, kind: ResourceQuota, spec: {hard: {cpu: 0.5, memory: 1024Mi, pods: 1000m}}",
			"manifest.spec.hard", "{cpu: 500m, memory: 1Gi, pods: '1'}"},
		{"apiVersion: v1, kind: ResourceQuota, spec: {hard: {cpu: 0.0001}, scopes: []}", "manifest.spec", "{hard: {cpu: 1m}}"},
		{`apiVersion: v1, kind: Secret, data: {a: "Y\nQ=="}`, "manifest.data.a", "YQ=="},
		{"apiVersion: v1, kind: Service, spec: {selector: {}, clusterIP: '', ports: [{port: 80, targetPort: 0}]}",
			"manifest.spec", "{ports: [{port: 80, protocol: TCP, targetPort: 80}]}"},
		{template + "serviceAccountName: a}}", "manifest.template.spec.serviceAccount", "a"},
		{template + "volumes: [{name: v, secret: {secretName: a}}]}}",
			"manifest.template.spec.volumes[0].secret", "{secretName: a, defaultMode: 420}"},
		{"apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, spec: {rules: [{filters: [{type: RequestRedirect, requestRedirect: {}}]}]}",
			"manifest.spec", "{rules: [{filters: [{type: RequestRedirect, requestRedirect: {statusCode: 302}}]}]}"},
		{pod + "hostPID: false, automountServiceAccountToken: false, volumes: [{name: v, emptyDir: {}}]}",
			"manifest.spec", "{containers: [{name: c, image: i}], automountServiceAccountToken: false, volumes: [{name: v, emptyDir: {}}]}"},
		{pod + "volumes: [{name: v}]}", "manifest.spec.volumes[1].name", "kube-api-access-token"},
		{pod + "tolerations: [{operator: Exists}]}", "computed_fields", "null"},
		{pod + "tolerations: [{key: k}]}", "computed_fields[2]", "spec.tolerations"},
		{job + "metadata: {labels: {a: b}}}}", "computed_fields[2]", "spec.template.metadata.labels"},
		{job + "metadata: {labels: {}}}}", "computed_fields", "null"},
	} {
		stack := fixture.WidgetStack("ns")
		fixture.Untyped(stack, "x", c.object).Options.LogicalID = "x"
		before := fixture.Print(t, stack, synth.YAML)
		fixture.ExpectAt(t, fixture.Resources(t, stack), "x."+c.field, c.want)

		both := testenv.Must(synth.Synthesize(stack, &synth.Config{Formats: []synth.Format{synth.Terraform, synth.YAML}}))
		testenv.Equal(t, string(both.Files()[1].Data), before)
	}
}

func TestFreeFormJSONInACRDIsLeftAlone(t *testing.T) {
	const free = "{list: [], resources: {limits: {cpu: 1000m}}, labels: {}, paused: false}"
	stack := fixture.Stack()
	definition := fixture.Untyped(stack, "things.example.com", `apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
		spec: {group: example.com, scope: Cluster, names: {kind: Thing, plural: things}, preserveUnknownFields: false,
		versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, required: [], properties: {
			a: {type: array, items: {type: string}, nullable: false, default: []},
			b: {type: object, x-kubernetes-preserve-unknown-fields: true, default: `+free+`}}}}}]}`)
	definition.Options.LogicalID = "x"
	const root = "spec.versions[0].schema.openAPIV3Schema"
	fixture.ExpectAt(t, fixture.Resources(t, stack), "x.manifest.spec.preserveUnknownFields", "null")
	fixture.ExpectAt(t, fixture.Resources(t, stack), "x.manifest."+root, `{type: object, properties: {
		a: {type: array, items: {type: string}, default: []},
		b: {type: object, x-kubernetes-preserve-unknown-fields: true, default: `+free+`}}}`)

	definition.Override(root+".properties.b.default", map[string]any{"none": nil})
	fixture.Reports(t, fixture.Findings(stack, synth.Terraform), "default.none: the provider cannot send a null")

	definition.Override(root+".properties.a.items.allowEmptyValue", false)
	fixture.ExpectAt(t, fixture.Resources(t, stack), "x.manifest."+root+".properties.a.items", "{type: string}")
}

func TestAFieldBehindAFeatureGateIsComputed(t *testing.T) {
	stack := fixture.Stack()
	fixture.Untyped(stack, "p", `apiVersion: v1, kind: Pod, spec: {hostnameOverride: a, containers: [{name: c, image: i}],
		initContainers: [{name: sidecar, image: i, restartPolicy: Always}]}`)
	fixture.Reports(t, fixture.Findings(stack, synth.Terraform), "unless the feature gate HostnameOverride is on")
	fixture.ExpectAt(t, fixture.Resources(t, stack), "pod_ns_p.computed_fields[2]", "spec.hostnameOverride")
}

func TestAPodWhoseAccountMountsNoTokenGetsNoVolume(t *testing.T) {
	stack := fixture.Stack()
	fixture.Untyped(stack, "quiet", "apiVersion: v1, kind: ServiceAccount, automountServiceAccountToken: false")
	fixture.Untyped(stack, "p", `apiVersion: v1, kind: Pod,
		spec: {serviceAccountName: quiet, containers: [{name: c, image: i}], volumes: [{name: v}]}`)
	fixture.ExpectAt(t, fixture.Resources(t, stack), "pod_ns_p.manifest.spec.volumes", "[{name: v}]")
}

func TestWhatIsReportedForTerraformOnly(t *testing.T) {
	for spec, want := range map[string]string{
		"{free: {a: null}}":      "spec.free.a: the provider drops a null",
		"{rules: {k: {}}}":       "spec.rules.k: the provider drops an empty object",
		`{text: "e\u0301"}`:      "spec.text: is not in Unicode form NFC",
		`{texts: {"\u212b": a}}`: "is not in Unicode form NFC",
		`{text: "a\u0085b"}`:     "server-side apply refuses or turns into a space",
		"{ratio: 1e21}":          "past 64 bits",
		"{port: '007'}":          "write the integer",
		"{mixed: {a: 1, b: x}}":  `"a" and "b" differ`,
		"{columns: [{cells: [{title: a}, {title: b}]}]}": "the provider crashes on 2 items here while spec.columns has exactly one",
		"{columns: [{cells: []}]}":                       "the provider crashes on 0 items",
	} {
		stack := fixture.WidgetStack("ns")
		fixture.Widget(stack, "x", spec)
		fixture.Reports(t, fixture.Findings(stack, synth.HCL), want)
		fixture.Reports(t, fixture.Findings(stack, synth.YAML))
	}
	for _, fine := range []string{"{mixed: {a: 1, b: 2.5}}", "{columns: [{cells: [{title: a}]}]}", "{columns: [{cells: [{}, {}]}, {}]}"} {
		fixture.Reports(t, fixture.Findings(fixture.Widget(fixture.WidgetStack("ns"), "x", fine), synth.Terraform))
	}
}

func TestIdentitiesThatTheProviderCannotApply(t *testing.T) {
	stack := constructs.NewStack(constructs.NewApp(nil), "prod", nil)
	fixture.Network(stack, "vpc")
	fixture.Untyped(stack, "job", "apiVersion: v1, kind: ConfigMap, metadata: {generateName: job-, namespace: ns}")
	constructs.NewInclude(stack, "crd", &constructs.IncludeConfig{Reader: strings.NewReader(fixture.WidgetCRD)})
	fixture.Widget(stack, "w", "{}").Override("metadata.namespace", "ns")
	fixture.Reports(t, fixture.Findings(stack, synth.Terraform),
		"metadata.namespace: Terraform needs one", "set metadata.name", "use two stacks")
	fixture.Reports(t, fixture.Findings(stack, synth.YAML))
}

func TestASensitiveValueDrawsAWarning(t *testing.T) {
	stack := fixture.Stack()
	password := tf.NewLocal(stack, "trimmed", tf.Expr("trimspace(%s)", tf.NewVariable(stack, "password", &tf.VariableConfig{Sensitive: true})))
	fixture.Untyped(stack, "login", "apiVersion: v1, kind: Secret").Override("stringData.password", password)
	fixture.Reports(t, fixture.Findings(stack, synth.Terraform), "var.password is sensitive, but plans print it")
	fixture.ExpectAt(t, fixture.Resources(t, stack), "secret_ns_login.manifest.data", "{password: '${base64encode(local.trimmed)}'}")
}

func TestAnImageVolumeIsRefusedUntilItIsAcknowledged(t *testing.T) {
	stack := fixture.Stack()
	pod := fixture.Untyped(stack, "model", `apiVersion: v1, kind: Pod, metadata: {namespace: a},
		spec: {containers: [{name: c, image: c}], volumes: [{name: v, image: {reference: weights}}]}`)
	fixture.Reports(t, fixture.Findings(stack, synth.Terraform).Only(finding.Error), "the provider taints the resource")
	constructs.Acknowledge(pod, finding.TerraformSurprise)
	testenv.Contains(t, fixture.Print(t, stack, synth.Terraform), "weights")
}
