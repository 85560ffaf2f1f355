package explain_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/purlin/purlin/internal/dev/testenv"
	"github.com/purlin/purlin/internal/dev/testenv/fixture"
	"github.com/purlin/purlin/internal/kinds/catalog"
	"github.com/purlin/purlin/internal/kinds/schema"
	"github.com/purlin/purlin/internal/tools/explain"
)

func readKinds(t *testing.T, paths ...string) []*schema.Kind {
	t.Helper()
	return slices.DeleteFunc(fixture.ReadKinds(t, paths...), func(kind *schema.Kind) bool { return len(kind.Versions) == 0 })
}

// ask returns the answer or the error, with all runs of white space as one blank.
func ask(query, version string) string {
	text, err := explain.Explain(query, explain.Options{Version: version})
	if err != nil {
		text = "error: " + err.Error()
	}
	return strings.Join(strings.Fields(text), " ")
}

func TestAnswers(t *testing.T) {
	for query, want := range map[string][]string{
		"SQLInstance": {"database server that Cloud SQL runs", "needs the API sqladmin.googleapis.com", "resource-docs/sql/sqlinstance"},
		"SQLInstance.databaseVersion": {
			`Known values: "MYSQL_5_6"`, `sql.SQLInstanceDatabaseVersionPostgres17 = "POSTGRES_17"`, "can be raised but never lowered",
		},
		"ContainerCluster.releaseChannel.channel": {`container.ContainerClusterReleaseChannelRegular = "REGULAR"`},
		"ContainerNodePool.nodeConfig.spot":       {"Google may take back"},
		"TasksQueue.resourceID":                   {"if that is not metadata.name"},

		"ComputeSubnetwork.networkRef":          {"External has the form projects/{projectID}/global/networks/{networkID}."},
		"RunService.template.serviceAccountRef": {"External is the target's email"},

		"Service.resourceID":            {"Config Connector's webhook refuses a change."},
		"RedisCluster.location":         {"a change passes the apply"},
		"SQLInstance.spec.ipv4Enabled":  {`did you mean "spec.settings.ipConfiguration.ipv4Enabled"`},
		"SQLInstance.settings.tier.foo": {"error: SQLInstance: there is no field spec.settings.tier.foo"},

		"Deployment":               {"Import: k8s.io/api/apps/v1", "appsv1.Deployment, k8s.New", "interchangeable pods"},
		"Deployment.spec.template": {"Go: Spec.Template corev1.PodTemplateSpec", "k8s.io/api/core/v1", "ObjectMeta metav1.ObjectMeta"},
		"Pod.volumes.emptyDir":     {"Spec.Volumes[i].VolumeSource.EmptyDir *corev1.EmptyDirVolumeSource", "*resource.Quantity"},
		"HorizontalPodAutoscaler":  {"API version: autoscaling/v2"},
		"Secret":                   {"API version: v1", "Other kinds that match: ", "SecretManagerSecret"},
		"CustomResourceDefinition.versions.schema.openAPIV3Schema.properties.not.allOf": {"Properties[key].Not.AllOf []apiext"},

		"Service":                {"API version: serviceusage.", "ask for v1/Service."},
		"Service.spec.ports":     {"error: ", "ask for v1/Service."},
		"v1/Service.type":        {`corev1.ServiceTypeNodePort = "NodePort"`},
		"core/Service":           {"API version: v1"},
		"events.k8s.io/v1/Event": {"Import: k8s.io/api/events/v1", "ask for v1/Event."},
		"batch/Deployment":       {"error: there is no Deployment in batch; apps has it in v1"},
		"apps/v1/Deploymnt":      {`did you mean "Deployment"`},
	} {
		t.Run(query, func(t *testing.T) { testenv.Contains(t, ask(query, ""), want...) })
	}
}

func TestAVersionChoosesBetweenKindsOfOneName(t *testing.T) {
	testenv.Contains(t, ask("Service", "v1"), "k8s.io/api/core/v1")
	testenv.Contains(t, ask("Service", "v1beta1"), "gcp/serviceusage/v1beta1")
	testenv.Contains(t, ask("Event", "events.k8s.io/v1"), "k8s.io/api/events/v1")
	testenv.Contains(t, ask("RedisCluster", "v9"), "RedisCluster has no version v9; it has v1alpha1, v1beta1")
}

func TestSearch(t *testing.T) {
	testenv.Contains(t, ask("private ip", ""), "ServiceNetworkingConnection servicenetworking.",
		"SQLInstance.spec.settings.ipConfiguration.privateNetworkRef Gives the instance", "privateClusterConfig.enablePrivateNodes")
	testenv.Contains(t, ask("PostgreSQL", ""), "SQLInstance sql.", "AlloyDBCluster alloydb.")
	testenv.Contains(t, ask("bucket retention", ""), "StorageBucket.spec.retentionPolicy")
	testenv.Contains(t, ask("tolerations", ""), "Pod.spec.tolerations")
	testenv.Lacks(t, ask("nat", ""), "networkingMode")
	testenv.Contains(t, ask("enabled", ""), " more; add a word")
	testenv.Contains(t, ask("zebra crossing", ""), `error: there is no kind "zebra crossing"; try other words`)
}

func TestEveryKindCanBeExplained(t *testing.T) {
	queries := catalog.Names()
	for _, kind := range catalog.Builtins() {
		queries = append(queries, catalog.Kind(kind).Preferred().APIVersion()+"/"+kind.Kind)
	}
	for _, query := range queries {
		testenv.Contains(t, ask(query, ""), "Kind: "+query[strings.LastIndex(query, "/")+1:]+" ")
	}
}

var oddQueries = []string{"", ".", "/", "v1/", "Pod.", "Pod..", "Pod.[0]", "Pod.[]", `Pod.["a b"]`, "Pod.spec[0][1]", "é ü", "\xff", " "}

func wantAnswerOrError(t *testing.T, query string) {
	t.Helper()
	if text, err := explain.Explain(query, explain.Options{}); (text == "") == (err == nil) {
		t.Errorf("%q: want an answer or an error, not %q and %v", query, text, err)
	}
}

func TestAnOddQueryGetsAnAnswerOrAnError(t *testing.T) {
	for _, query := range oddQueries {
		wantAnswerOrError(t, query)
	}
}

// FuzzQueries leaves out searches, each of which reads every schema.
func FuzzQueries(f *testing.F) {
	for _, query := range oddQueries {
		f.Add(query)
	}
	f.Fuzz(func(t *testing.T, query string) {
		if isSearch := !strings.Contains(query, ".") || strings.Contains(query, " ") && !strings.Contains(query, `["`); !isSearch {
			wantAnswerOrError(t, query)
		}
	})
}
