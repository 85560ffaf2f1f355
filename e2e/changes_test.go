//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/purlin/purlin/constructs"
	"github.com/purlin/purlin/constructs/gcp"
	"github.com/purlin/purlin/constructs/tf"
	"github.com/purlin/purlin/internal/dev/testenv"
	"github.com/purlin/purlin/internal/dev/testenv/fixture"
	"github.com/purlin/purlin/synth"
)

// keeps applies a stack, and expects the object of a manifest to stay the same one.
func (w *workspace) keeps(m constructs.Manifest, stack *constructs.Stack, actions string) {
	w.Helper()
	before := uids(w.T, stub(m))
	w.use(stack)
	w.apply(actions)
	if after := uids(w.T, stub(m)); len(before) != 1 || !slices.Equal(after, before) {
		w.Errorf("the UID was %v, and is %v", before, after)
	}
}

func TestMovingAndForgettingKeepTheObject(t *testing.T) {
	eachTool(t, "ComputeNetwork", func(w *workspace) {
		first := w.stack()
		fixture.Network(first, "vpc")
		w.use(first)
		w.apply("create")

		moved := w.stack()
		vpc := fixture.Network(constructs.NewConstruct(moved, "net"), "vpc")
		w.keeps(vpc, moved, "")

		vpc.Options.LogicalID, vpc.Options.MovedFrom = "main", []string{"computenetwork_" + w.namespace + "_vpc"}
		w.keeps(vpc, moved, "move")

		without := w.stack()
		tf.Forget(without, "main")
		w.keeps(vpc, without, "remove")
		testenv.Equal(w, w.run("state", "list"), "")
	})
}

func TestAdoptingKeepsTheObject(t *testing.T) {
	eachTool(t, "RedisCluster", func(w *workspace) {
		stack := w.stack()
		cache := fixture.Redis(stack, "cache")
		kubectl(w.T, fixture.Print(w, stack, synth.YAML), "apply", "-f", "-")
		cache.Options.Import = true
		w.keeps(cache, stack, "update")
	})
}

func TestAChangeOfAPIVersionKeepsTheObject(t *testing.T) {
	eachTool(t, "RedisCluster", func(w *workspace) {
		alpha, beta, settled := w.stack(), w.stack(), w.stack()
		fixture.Cloud(alpha, "cache", "redis/v1alpha1/RedisCluster", "spec: {location: us-central1, projectRef: {external: acme}}")
		w.use(alpha)
		w.apply("create")

		cache := fixture.Redis(beta, "cache")
		w.use(beta)
		testenv.Equal(w, w.plan(), "replace")
		tf.ChangeAPIVersion(cache)
		w.keeps(cache, beta, "remove update")

		fixture.Redis(settled, "cache").Options.MovedFrom = []string{"rediscluster_" + w.namespace + "_cache_v1beta1"}
		w.keeps(cache, settled, "move")
	})
}

func TestTakingOverFromCDKTFKeepsTheObject(t *testing.T) {
	testenv.NeedNode(t)
	eachTool(t, "ComputeNetwork", func(w *workspace) {
		made, messages, err := testenv.Try(filepath.Join(os.Getenv("PURLIN_TOOLS"), "cdktf"), nil, "node", "main.js", w.TempDir(), w.namespace)
		if err != nil {
			w.Fatalf("the cdktf that make e2e installs did not run: %v\n%s", err, messages)
		}
		w.configure("main.tf.json", made)
		w.apply("create")

		for _, step := range []struct {
			addresses     tf.Addresses
			actions, name string
		}{{tf.CDKTF, "", "net_vpc_189A1278"}, {tf.MovedFromCDKTF, "move", "computenetwork_" + w.namespace + "_shared"}} {
			stack := w.stack()
			tf.Configure(stack, &tf.Settings{Addresses: step.addresses, Backend: tf.LocalBackend{Path: "terraform.tfstate"}})
			gcp.SetProject(stack, "acme")
			vpc := fixture.Network(constructs.NewConstruct(stack, "net"), "vpc")
			vpc.Manifest.Metadata.Name, vpc.Manifest.Spec.AutoCreateSubnetworks = "shared", new(false)
			w.keeps(vpc, stack, step.actions)
			testenv.Equal(w, w.run("state", "list"), "kubernetes_manifest."+step.name+"\n")
		}
	})
}

// Each pair is an update in which the server's defaults, or its own annotation, change too.
func TestUpdatesThatChangeADefaultApplyAtOnce(t *testing.T) {
	install(t, "HTTPRoute")
	t.Parallel()
	w := &workspace{t, "terraform", t.TempDir(), newNamespace()}
	workload := func(kind, pod, container string) string {
		return fmt.Sprintf(`apiVersion: apps/v1, kind: %s, spec: {selector: {matchLabels: {a: b}},
				template: {metadata: {labels: {a: b}}, spec: {%s containers: [{name: a, image: a, %s}]}}}`, kind, pod, container)
	}
	const (
		service = "apiVersion: v1, kind: Service, spec: {clusterIP: None, ports: [{port: %d}]}"
		binding = "apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, roleRef: {kind: ClusterRole, name: view}, " +
			"subjects: [{kind: %s, name: a}]"
		route = "apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, spec: {rules: [{filters: [%s]}]}"
	)
	pairs := map[string][2]string{
		"probe": {workload("Deployment", "", ""), workload("Deployment", "", "livenessProbe: {httpGet: {port: 80}}")},
		"volume": {
			workload("Deployment", "volumes: [{name: a, emptyDir: {}}],", ""),
			workload("Deployment", "volumes: [{name: a, secret: {secretName: a}}],", ""),
		},
		"account": {workload("Deployment", "", ""), workload("Deployment", "serviceAccountName: a,", "")},
		"daemon":  {workload("DaemonSet", "", "args: [a]"), workload("DaemonSet", "", "args: [b]")},
		"port":    {fmt.Sprintf(service, 80), fmt.Sprintf(service, 81)},
		"subject": {fmt.Sprintf(binding, "User"), fmt.Sprintf(binding, "ServiceAccount")},
		"filter": {
			fmt.Sprintf(route, "{type: URLRewrite, urlRewrite: {hostname: a}}"),
			fmt.Sprintf(route, "{type: RequestRedirect, requestRedirect: {hostname: a}}"),
		},
	}
	// There and back.
	for i, action := range []string{"create", "update", "update"} {
		stack, manifests := w.stack(), map[string]constructs.Manifest{}
		for id, pair := range pairs {
			manifests[id] = fixture.Untyped(stack, id, pair[i%2])
		}
		w.use(stack)
		w.apply(action)
		w.expectLive(manifests["port"], "spec.ports[0].targetPort", fmt.Sprint(80+i%2))
		w.expectLive(manifests["account"], "spec.template.spec.serviceAccountName", []string{"null", "a"}[i%2])
	}
}

// No manifest can say which node port the server will pick.
func TestAServicesNewTypeFailsOnceAndIsApplied(t *testing.T) {
	w := &workspace{t, tools[0], t.TempDir(), newNamespace()}
	t.Parallel()
	use := func(kind string) constructs.Manifest {
		stack := w.stack()
		defer w.use(stack)
		return fixture.Untyped(stack, "a", "apiVersion: v1, kind: Service, spec: {ports: [{port: 80}], type: "+kind+"}")
	}
	use("ClusterIP")
	w.apply("create")
	service := use("NodePort")
	w.fails("inconsistent result", "apply", "-auto-approve")
	w.expectLive(service, "spec.type", "NodePort")
	testenv.Equal(t, w.plan(), "")
}
