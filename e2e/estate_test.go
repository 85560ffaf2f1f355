//go:build e2e

package e2e

import (
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/purlin/purlin/constructs"
	"github.com/purlin/purlin/constructs/gcp"
	"github.com/purlin/purlin/constructs/patterns/network"
	"github.com/purlin/purlin/constructs/patterns/redis"
	"github.com/purlin/purlin/constructs/patterns/workload"
	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/dev/testenv"
	"github.com/purlin/purlin/internal/dev/testenv/fixture"
	"github.com/purlin/purlin/internal/kinds/kube"
	"github.com/purlin/purlin/internal/load/record"
	"github.com/purlin/purlin/synth"
)

// handOverToOwnServer runs a test again in a new process, which starts its own API server, and reports whether it did. A
// controller would otherwise act on the objects of every other test.
func handOverToOwnServer(t *testing.T) bool {
	const marker = "PURLIN_OWN_SERVER"
	if os.Getenv(marker) != "" {
		return false
	}
	t.Parallel()
	stdout, stderr, err := testenv.Try(".", []string{marker + "=1"}, testenv.Must(os.Executable()), "-test.v", "-test.run=^"+t.Name()+"$")
	if err != nil || !strings.Contains(stdout, "--- PASS: "+t.Name()+" ") {
		t.Errorf("%v\n%s%s", err, stdout, stderr)
	}
	return true
}

// otherPatterns has the patterns that examples/estate does not use.
func otherPatterns(namespace string) *constructs.Stack {
	stack := constructs.NewStack(constructs.NewApp(nil), "others", &constructs.StackConfig{Namespace: namespace})
	gcp.SetProject(stack, "acme-prod")
	net := network.New(stack, "main", &network.Config{Region: "europe-west1", CIDR: "10.0.0.0/16"})
	reader := workload.NewWorker(stack, "reader", &workload.WorkerConfig{Image: "example.com/reader:1"})
	redis.New(stack, "sessions", &redis.Config{Network: net}).GrantConnect(reader)
	store := workload.NewStatefulSet(stack, "store", &workload.StatefulSetConfig{Image: "example.com/store:1", Port: 9000, Storage: "10Gi"})
	store.AllowFrom(reader, workload.Namespace("ingress"), workload.CIDR("10.0.64.0/23"))
	return stack
}

func TestTheEstateAppliesAndRuns(t *testing.T) {
	if handOverToOwnServer(t) {
		return
	}
	dir := writeExample(t, "estate", "yaml,terraform")
	// One server takes the place of all the estate's clusters.
	files, contexts := testenv.ReadFiles(dir), map[string]string{}
	for _, stack := range testenv.Must(record.Read(dir)) {
		contexts[stack.Name] = stack.Context
	}
	createNamespace(hubNamespace)
	createNamespace("others")
	kubectl(t, "", "label", "namespace", "others",
		"pod-security.kubernetes.io/enforce=restricted", "pod-security.kubernetes.io/warn=restricted")
	files["yaml/others.yaml"] = fixture.Print(t, otherPatterns("others"), synth.YAML)
	files["terraform/others/main.tf.json"] = fixture.Print(t, otherPatterns("others"), synth.Terraform)

	stacks := []string{"hub", "cloud-staging", "shop-staging", "cloud-prod", "shop-prod", "others"}
	var manifests string
	for _, stack := range stacks {
		manifests += "---\n" + files["yaml/"+stack+".yaml"]
	}
	var kinds []string
	for _, object := range fixture.Parse(t, manifests) {
		kinds = append(kinds, kube.IdentityOf(object).Kind)
	}
	install(t, kinds...)

	kubectl(t, manifests, "apply", "--validate=strict", "--warnings-as-errors", "-f", "-")
	testenv.Equal(t, len(uids(t, manifests)), len(kinds))
	kubectl(t, manifests, "delete", "--wait=false", "-f", "-")
	if !eventually(func() bool { return len(uids(t, manifests)) == 0 }) {
		t.Fatal("the objects that kubectl made are still there")
	}

	cluster.runControllers(t, "deployment", "replicaset", "statefulset")
	t.Run("long names", testLongNamesOfStatefulSets)
	// Terraform is slow, and staging has no kind that production lacks.
	for _, stack := range []string{"hub", "cloud-prod", "shop-prod", "others"} {
		t.Run(stack, func(t *testing.T) {
			t.Parallel()
			w := &workspace{T: t, tool: "terraform", dir: t.TempDir()}
			if context := contexts[stack]; context != "" {
				w.useClusters(map[string]*apiServer{context: cluster})
			}
			// No kubelet runs the migration, so nothing may wait for it.
			w.configure("main.tf.json", withoutWaits(files["terraform/"+stack+"/main.tf.json"]))
			w.run("apply", "-auto-approve")
			objects := live(t, files["yaml/"+stack+".yaml"])
			testenv.Equal(t, len(objects), len(fixture.Parse(t, files["yaml/"+stack+".yaml"])))
			for _, object := range objects {
				expectPods(t, object)
			}
			// The controllers have now had their say on each object.
			testenv.Equal(t, w.plan(), "")
		})
	}
}

func withoutWaits(configuration string) string {
	parsed := testenv.Must(jsonvalue.FromJSON([]byte(configuration)))
	for _, resource := range jsonvalue.Object(parsed, "resource", "kubernetes_manifest") {
		delete(jsonvalue.Object(resource), "wait")
	}
	return jsonvalue.JSON(parsed)
}

// testLongNamesOfStatefulSets holds Purlin's warning against the controller, which must be running.
func testLongNamesOfStatefulSets(t *testing.T) {
	namespace := newNamespace()
	stack := constructs.NewStack(constructs.NewApp(nil), "long", &constructs.StackConfig{Namespace: namespace})
	config := &workload.StatefulSetConfig{Image: "example.com/store:1", Port: 9000, Storage: "10Gi"}
	// A hash is sometimes shorter than ten characters, so a name just past the limit may work.
	fitting, tooLong := strings.Repeat("a", 52), strings.Repeat("b", 60)
	workload.NewStatefulSet(stack, fitting, config)
	workload.NewStatefulSet(stack, tooLong, config)
	fixture.Reports(t, fixture.Findings(stack), tooLong+"/set: metadata.name: has 60 characters")
	kubectl(t, fixture.Print(t, stack, synth.YAML), "apply", "-f", "-")
	var pods, refusals string
	eventually(func() bool {
		pods = kubectl(t, "", "get", "pods", "-n", namespace, "-o", "name")
		refusals = kubectl(t, "", "get", "events", "-n", namespace, "--field-selector", "reason=FailedCreate", "-o", "jsonpath={..message}")
		return pods != "" && strings.Contains(refusals, tooLong)
	})
	testenv.Equal(t, strings.TrimSpace(pods), "pod/"+fitting+"-0")
	testenv.Contains(t, refusals, "metadata.labels: Invalid value: \""+tooLong+"-")
}

// The route is untyped and its CEL rules are not run, so the Gateway API's own CRD checks it here.
func TestAServersRouteApplies(t *testing.T) {
	install(t, "HTTPRoute")
	t.Parallel()
	w := &workspace{t, "terraform", t.TempDir(), newNamespace()}
	stack := w.stack()
	web := workload.NewServer(stack, "web", &workload.ServerConfig{Image: "example.com/web:1", Port: 8080})
	web.ExposeByGateway(&workload.GatewayConfig{Gateway: "infra/public", Host: "shop.example.com", Path: "/api"})
	kubectl(t, fixture.Print(t, stack, synth.YAML), "apply", "--dry-run=server", "--validate=strict", "--warnings-as-errors", "-f", "-")
	w.use(stack)
	w.apply("create")
	port := kubectl(t, "", "get", "httproute", "web", "-n", w.namespace, "-o", "jsonpath={.spec.rules[0].backendRefs[0].port}")
	testenv.Equal(t, port, "80")
}

// expectPods waits until a workload has its pods, or until a Service selects those of the workload of its name and no others.
func expectPods(t *testing.T, object map[string]any) {
	t.Helper()
	id, want := kube.IdentityOf(object), 1
	selector := jsonvalue.Object(object, "spec", "selector")
	switch jsonvalue.At[string](object, "apiVersion") + " " + id.Kind {
	case "apps/v1 Deployment", "apps/v1 StatefulSet":
		selector, want = jsonvalue.Object(selector, "matchLabels"), int(jsonvalue.At[int64](object, "spec", "replicas"))
	case "v1 Service":
	default:
		return
	}
	var terms []string
	for key := range selector {
		terms = append(terms, key+"="+jsonvalue.At[string](selector, key))
	}
	var pods []any
	if !eventually(func() bool {
		list, _ := call(http.MethodGet, "/api/v1/namespaces/"+id.Namespace+"/pods?labelSelector="+url.QueryEscape(strings.Join(terms, ",")), nil)
		pods = jsonvalue.At[[]any](list, "items")
		return len(pods) >= max(want, 1)
	}) {
		t.Fatalf("%v selects %d pods\n%s", id, len(pods), kubectl(t, "", "get", "events", "-n", id.Namespace))
	}
	for _, pod := range pods {
		testenv.Contains(t, jsonvalue.At[string](pod, "metadata", "generateName"), id.Name+"-")
		for _, port := range jsonvalue.At[[]any](object, "spec", "ports") {
			fixture.ExpectAt(t, jsonvalue.Object(pod), "spec.containers[0].ports[0].name", jsonvalue.At[string](port, "targetPort"))
		}
	}
}
