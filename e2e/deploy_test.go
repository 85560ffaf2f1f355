//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/purlin/purlin/constructs"
	"github.com/purlin/purlin/constructs/tf"
	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/dev/testenv"
	"github.com/purlin/purlin/internal/dev/testenv/fixture"
	"github.com/purlin/purlin/internal/kinds/kcc"
	"github.com/purlin/purlin/internal/load/record"
	"github.com/purlin/purlin/synth"
)

// operator runs the purlin command in a folder, with a kubeconfig of its own.
type operator struct {
	*testing.T
	dir string
	env []string
}

func (o operator) useKubeconfig(text string) {
	testenv.WriteFiles(o, o.dir, map[string]string{"kubeconfig": text})
}

// run expects an exit status, and returns all that was printed. The file pid gets the id of the process.
func (o operator) run(status int, args ...string) string {
	o.Helper()
	start := time.Now()
	stdout, stderr, err := testenv.Try(o.dir, append([]string{
		"KUBECONFIG=" + filepath.Join(o.dir, "kubeconfig"), "KUBECACHEDIR=" + filepath.Join(o.dir, ".cache"),
		"TF_CLI_CONFIG_FILE=" + settings(), "CHECKPOINT_DISABLE=1", "TF_DISABLE_PLUGIN_TLS=1",
	}, o.env...), "sh", append([]string{"-c", `echo $$ > pid; exec "$0" "$@"`, diffCommand()}, args...)...)
	got := 0
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		got = exit.ExitCode()
	}
	if o.Logf("purlin %s (%s)\n%s%s", strings.Join(args, " "), time.Since(start).Round(time.Second), stdout, stderr); got != status {
		o.Fatalf("exit status %d, want %d", got, status)
	}
	return stdout + stderr
}

// allowing runs a command that stops at a loss, and returns it with the flags that it asks for.
func (o operator) allowing(args ...string) []string {
	o.Helper()
	_, flags, _ := strings.Cut(o.run(1, args...), "if that is meant, add ")
	flags, _, _ = strings.Cut(flags, "\n")
	testenv.Contains(o, flags, "--allow ")
	return append(args, strings.Fields(flags)...)
}

// write puts an app's output in the folder dist.
func (o operator) write(app *constructs.App, format synth.Format) {
	result := testenv.Must(synth.Synthesize(app, &synth.Config{Formats: []synth.Format{format}}))
	testenv.Must(0, result.Write(filepath.Join(o.dir, "dist")))
}

func TestTheEstateGoesUpAndComesDown(t *testing.T) {
	t.Parallel()
	o, hub, apps := operator{T: t, dir: testenv.Module(t)}, newStandIn(t), newStandIn(t)
	sources := map[string]string{}
	for name, text := range testenv.ReadFiles(filepath.Join(testenv.Root(), "examples", "estate")) {
		if !strings.HasSuffix(name, "_test.go") && !strings.HasPrefix(name, "testdata/") {
			sources[name] = text
		}
	}
	// synthesize writes the estate with more calls at the end of the function that makes an environment.
	const anchor = "\treport.AddEnvFrom(settings)\n"
	testenv.Contains(t, sources["main.go"], anchor)
	synthesize := func(calls string) map[string]string {
		testenv.WriteFiles(t, o.dir, sources)
		testenv.WriteFiles(t, o.dir, map[string]string{"main.go": strings.Replace(sources["main.go"], anchor, anchor+calls, 1)})
		testenv.Go(t, o.dir, "run", "-ldflags=-s -w", ".", "--out", "dist")
		return testenv.ReadFiles(filepath.Join(o.dir, "dist"))
	}
	files := synthesize(`queue.New(cloud, "old", nil).AddSubscription("reader")` + "\n")
	cloud, shop := files["yaml/hub.yaml"]+"---\n"+files["yaml/cloud-prod.yaml"], files["yaml/shop-prod.yaml"]
	contexts := map[string]string{}
	for _, stack := range testenv.Must(record.Read(filepath.Join(o.dir, "dist"))) {
		contexts[stack.Name] = stack.Context
	}
	hub.manage(t, cloud)
	apps.manage(t, shop)
	const stacks = "--stack=hub,cloud-prod,shop-prod"

	// The current context leads to the hub, where the shop must not go for want of its own.
	o.useKubeconfig(kubeconfigOf(map[string]*apiServer{contexts["cloud-prod"]: hub.apiServer}) + "current-context: " + contexts["cloud-prod"])
	mend := hub.fail("SQLInstance", "orders", "the tier cannot be changed")
	output := o.run(1, "apply", "--yes", stacks)
	above, _, _ := strings.Cut(sources["main.go"], "cloudsql.New(")
	line := 1 + strings.Count(above, "\n")
	failure := regexp.MustCompile(fmt.Sprintf(`(?m)^main.go:%d: cloud-prod/\S*orders\S*: failed: UpdateFailed: `+
		`the tier cannot be changed .*\n    holds up main.go:\d+: .*SQL`, line))
	testenv.Equal(t, failure.MatchString(output), true)
	testenv.Contains(t, output, "waiting will not mend that", "not started: shop-prod")
	mend()
	hub.expectUp(t, "{apiVersion: sql.cnrm.cloud.google.com/v1beta1, kind: SQLInstance, metadata: {name: orders, namespace: cloud-prod}}")

	testenv.Contains(t, o.run(2, "apply", "--yes", stacks, "dist"), "applied: hub, cloud-prod",
		"gcloud container clusters get-credentials apps --location europe-west1 --project acme-prod")
	// Each object was applied only once what it needs was ready.
	testenv.Equal(t, hub.refusals(), []string{"SQLInstance/orders: UpdateFailed: the tier cannot be changed"})
	testenv.Lacks(t, hub.kubectl(t, "", "get", "namespaces"), "shop")

	o.useKubeconfig(kubeconfigOf(map[string]*apiServer{contexts["cloud-prod"]: hub.apiServer, contexts["shop-prod"]: apps.apiServer}))
	mend = apps.fail("Deployment", "biller", "back-off restarting")
	output = o.run(1, "apply", "--yes", "--stack=shop-prod", "--wait=1m", "dist")
	testenv.Contains(t, output, "Deployment/shop-prod/biller: failed: CrashLoopBackOff: container ", "nothing has moved")
	mend()
	output = o.run(0, "status", stacks, "--wait=2m", "--format=json", "dist")
	testenv.Lacks(t, output, "another version")
	entries := testenv.Must(jsonvalue.FromJSON([]byte(regexp.MustCompile(`(?ms)^\[.*^\]`).FindString(output))))
	testenv.Equal(t, len(entries.([]any)), len(identitiesOf(t, cloud+"---\n"+shop)))

	synthesize(`web.SetEnv("MODE", "new")` + "\n")
	testenv.Contains(t, o.run(0, "apply", "--yes", stacks, "dist"), "~ Deployment/shop-prod/web",
		"PubSubTopic/cloud-prod/old: it is left over, and --prune deletes it")
	testenv.Equal(t, hub.deletions(), nil)
	testenv.Contains(t, apps.kubectl(t, "", "get", "pods", "-n", "shop-prod", "-o", "yaml"), "name: MODE")
	o.run(0, "apply", "--yes", "--prune", "--stack=cloud-prod", "dist")
	pruned := strings.Join(hub.deletions(), "\n") + "\n"
	testenv.Equal(t, regexp.MustCompile(`(?s)PubSubSubscription/old-reader\n.*PubSubTopic/old\n`).MatchString(pruned), true)
	testenv.Lacks(t, pruned, "events")

	before := len(hub.refusals())
	output = o.run(0, o.allowing("destroy", "--yes", stacks, "dist")...)
	_, billed, _ := strings.Cut(output, "Stays, and is still billed")
	testenv.Contains(t, billed, "SQLInstance/cloud-prod/orders: its cloud", "ContainerCluster/cloud-prod/apps: its cloud")
	testenv.Equal(t, hub.refusals()[before:], []string{})
	for _, id := range identitiesOf(t, cloud) {
		if kcc.IsCloudGroup(id.Group) && !slices.ContainsFunc(hub.deletions(), func(line string) bool {
			return strings.HasSuffix(line, " "+id.Kind+"/"+id.Name)
		}) {
			t.Errorf("the controller did not see to the deletion of %s", id)
		}
	}
	testenv.Lacks(t, hub.kubectl(t, "", "get", "namespaces")+apps.kubectl(t, "", "get", "namespaces"), "-prod")
}

// deployApp returns an app with a stack in a namespace. Each object is "ID=MANIFEST", and one whose id is kept has PreventDestroy.
func deployApp(name, namespace string, objects ...string) *constructs.App {
	app := constructs.NewApp(nil)
	stack := constructs.NewStack(app, name, &constructs.StackConfig{Namespace: namespace, Cluster: constructs.KubeContext("test")})
	for _, object := range objects {
		id, text, _ := strings.Cut(object, "=")
		fixture.Untyped(stack, id, text).Options.Lifecycle.PreventDestroy = id == "kept"
	}
	return app
}

const (
	configMap = "apiVersion: v1, kind: ConfigMap"
	claim     = "apiVersion: v1, kind: PersistentVolumeClaim, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"
)

func configMapsIn(t *testing.T, namespace string) string {
	return kubectl(t, "", "get", "configmaps", "-n", namespace, "-o", "jsonpath={.items[*].metadata.name}")
}

func sharedOperator(t *testing.T) operator {
	t.Parallel()
	o := operator{T: t, dir: t.TempDir()}
	o.useKubeconfig(kubeconfigOf(map[string]*apiServer{"test": cluster}))
	return o
}

func TestApplyTakesWhatAPlainKubectlApplyCannot(t *testing.T) {
	o, namespace := sharedOperator(t), newNamespace()
	o.write(deployApp("large", namespace, "dashboard="+configMap+", data: {a: "+strings.Repeat("x", 300<<10)+"}",
		"one=apiVersion: deploy.example.com/v1, kind: Gadget, spec: {size: 1}",
		`gadgets.deploy.example.com=apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {
		group: deploy.example.com, scope: Namespaced, names: {kind: Gadget, plural: gadgets}, versions: [{name: v1, served: true,
		storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}`), synth.YAML)
	testenv.Contains(t, o.run(1, "apply", "dist"), "3 to add", "add --yes")
	testenv.Contains(t, o.run(1, "status", "dist"), "missing", "0 of 3 objects ready")
	o.run(0, "apply", "--yes", "--wait=0", "dist")
	testenv.Contains(t, o.run(0, "apply", "dist"), "No differences.", "3 of 3 objects ready")
	o.run(0, "diff", "--live", "dist")

	// Only the server knows its range of addresses.
	o.write(deployApp("refused", namespace, "first="+configMap,
		"second=apiVersion: v1, kind: Service, spec: {clusterIP: 10.9.9.9, ports: [{port: 80}]}"), synth.YAML)
	testenv.Contains(t, o.run(1, "apply", "--yes", "dist"), "a dry run failed", "10.9.9.9")
	testenv.Lacks(t, kubectl(t, "", "get", "configmaps", "-n", namespace), "first")
}

func TestPruneAndDestroyKeepWhatTheyMust(t *testing.T) {
	o, other := sharedOperator(t), newNamespace()
	const namespace = "pruning"
	// Another program has a stack of the same name.
	o.write(deployApp("pruning", other, "theirs="+configMap), synth.YAML)
	o.run(0, "apply", "--yes", "dist")
	home := namespace + "=apiVersion: v1, kind: Namespace"
	o.write(deployApp("pruning", namespace, home, "kept="+configMap, "old="+configMap, "frozen="+configMap+", immutable: true"), synth.YAML)
	o.run(0, "apply", "--yes", "dist")

	o.write(deployApp("pruning", namespace, home, "new="+configMap, "frozen="+configMap+", immutable: true, data: {a: b}"), synth.YAML)
	testenv.Contains(t, o.run(1, "apply", "--yes", "--prune", "dist"), "ConfigMap/pruning/frozen would be refused")
	testenv.Equal(t, configMapsIn(t, namespace), "frozen kept old")

	o.write(deployApp("pruning", namespace, "frozen="+configMap+", immutable: true"), synth.YAML)
	testenv.Contains(t, o.run(0, "apply", "--yes", "--prune", "dist"), "kept: it has PreventDestroy", "Namespace/pruning: ConfigMap/",
		"theirs: it is from a stack of this name")
	testenv.Equal(t, configMapsIn(t, namespace), "frozen kept")
	testenv.Contains(t, o.run(0, "destroy", "--yes", "--stack=pruning", "dist"), "Namespace/pruning: ConfigMap/pruning/kept stays")
	testenv.Equal(t, configMapsIn(t, namespace)+", "+configMapsIn(t, other), "kept, theirs")
}

func TestAStackThatLeavesTheProgramIsReportedAndCanBeDestroyed(t *testing.T) {
	o, namespace := sharedOperator(t), newNamespace()
	write := func(stacks map[string]string) {
		app := constructs.NewApp(nil)
		for name, id := range stacks {
			stack := constructs.NewStack(app, name, &constructs.StackConfig{Namespace: namespace, Cluster: constructs.KubeContext("test")})
			if id != "" {
				fixture.Untyped(stack, id, configMap)
			}
		}
		o.write(app, synth.YAML)
	}
	write(map[string]string{"foreign": "theirs"})
	o.run(0, "apply", "--yes", "dist")
	write(map[string]string{"stays": "a", "leaves": "b", "emptied": "c"})
	o.run(0, "apply", "--yes", "dist")

	moved := deployApp("stays", namespace, "a="+configMap)
	elsewhere := &constructs.StackConfig{Namespace: namespace, Cluster: constructs.KubeContext("elsewhere")}
	fixture.Untyped(constructs.NewStack(moved, "leaves", elsewhere), "b", configMap)
	o.write(moved, synth.YAML)
	testenv.Contains(t, o.run(0, "apply", "--yes", "--stack=stays", "dist"), "the stack leaves, with 1 object: it now names another cluster")

	write(map[string]string{"stays": "a", "emptied": ""})
	output := o.run(0, "apply", "--yes", "--prune", "dist")
	testenv.Contains(t, output, "the stack leaves, with 1 object", "purlin destroy --stack emptied")
	testenv.Lacks(t, output, "foreign")
	testenv.Equal(t, configMapsIn(t, namespace), "a b c theirs")
	testenv.Contains(t, o.run(2, "destroy", "--yes", "--stack=leaves,stay", "dist"), `did you mean "stays"`)
	testenv.Contains(t, o.run(0, "destroy", "--yes", "--stack=leaves,emptied,foreign", "dist"), "theirs: it is from a stack of this name")
	testenv.Equal(t, configMapsIn(t, namespace), "a theirs")
}

func TestApplyStopsBeforeAWorkloadIsPointedAtEmptyStorage(t *testing.T) {
	install(t, "StorageBucket")
	o, namespace := sharedOperator(t), newNamespace()
	write := func(bucket string) {
		app := deployApp("storage", namespace, bucket+"=apiVersion: storage.cnrm.cloud.google.com/v1beta1, kind: StorageBucket")
		users := constructs.NewStack(app, "users", &constructs.StackConfig{Namespace: namespace, Cluster: constructs.KubeContext("test")})
		fixture.Untyped(users, "settings", configMap+", data: {url: 'gs://"+bucket+"/files'}")
		o.write(app, synth.YAML)
	}
	write("first")
	o.run(0, "apply", "--yes", "--wait=0", "dist")
	testenv.Lacks(t, o.run(1, "status", "dist"), "another version")
	write("second")
	// The second time, the new bucket is there already.
	for range 2 {
		testenv.Contains(t, o.run(1, "apply", "--yes", "--wait=0", "dist"), "settings  [destroys]", "to the new, empty StorageBucket/")
	}
	testenv.Contains(t, o.run(0, "status", "--stack=users", "dist"), "the cluster has another version of 1 object, such as ConfigMap/")
	o.run(0, "apply", "--yes", "--wait=0", "--allow=ConfigMap/settings", "dist")
}

func TestApplyWithRightsInOneNamespace(t *testing.T) {
	o, namespace, forbidden := sharedOperator(t), newNamespace(), newNamespace()
	o.useKubeconfig(strings.Replace(kubeconfigOf(map[string]*apiServer{"test": cluster}), bearerToken, guestToken, 1))
	kubectl(t, "", "create", "role", "guest", "-n", namespace, "--verb=*", "--resource=configmaps")
	kubectl(t, "", "create", "role", "reader", "-n", forbidden, "--verb=get,list", "--resource=configmaps")
	kubectl(t, "", "create", "rolebinding", "guest", "-n", namespace, "--role=guest", "--user=guest")
	kubectl(t, "", "create", "rolebinding", "reader", "-n", forbidden, "--role=reader", "--user=guest")
	o.write(deployApp("guest", namespace, "one="+configMap, "old="+configMap), synth.YAML)
	testenv.Contains(t, o.run(0, "apply", "--yes", "dist"), "some left-over objects may not show")

	o.write(deployApp("guest", namespace, "one="+configMap, "two="+configMap+", metadata: {namespace: "+forbidden+"}"), synth.YAML)
	testenv.Contains(t, o.run(1, "apply", "--yes", "--prune", "dist"), "nothing was changed", `User "guest" cannot patch`)
	testenv.Equal(t, configMapsIn(t, namespace), "old one")

	o.write(deployApp("guest", namespace, "one="+configMap), synth.YAML)
	o.run(0, "apply", "--yes", "--prune", "dist")
	testenv.Equal(t, configMapsIn(t, namespace), "one")
}

func TestAnInterruptedTerraformSavesItsStateAndTheNextRunFinishes(t *testing.T) {
	t.Parallel()
	for _, tool := range tools {
		t.Run(tool, func(t *testing.T) {
			o, namespace := sharedOperator(t), newNamespace()
			app := deployApp("halted", namespace)
			stack := (*app.Node().Children())[0]
			// The middle step interrupts purlin the first time, and then runs for as long as it is let.
			const halt = `test -e halted || { touch halted; echo $$ > child; kill -INT "$(cat ../../../pid)"; exec sleep 600; }`
			first, last := fixture.Untyped(stack, "first", configMap), fixture.Untyped(stack, "last", configMap)
			middle := tf.NewResource(stack, "middle", &tf.ResourceConfig{Type: "terraform_data", Blocks: []tf.Block{
				{Type: "provisioner", Labels: []string{"local-exec"}, Arguments: map[string]any{"command": halt}},
			}})
			middle.Node().AddDependency(first)
			last.Node().AddDependency(middle)
			o.write(app, synth.Terraform)
			testenv.Contains(t, o.run(1, "apply", "--yes", "--with="+tool, "dist"), "interrupted; run the command again to finish")
			testenv.Equal(t, configMapsIn(t, namespace), "first")
			child := testenv.Must(strconv.Atoi(strings.TrimSpace(string(testenv.Must(os.ReadFile(
				filepath.Join(o.dir, "dist", "terraform", "halted", "child")))))))
			testenv.Equal(t, eventually(func() bool { return syscall.Kill(child, 0) != nil }), true)

			// Terraform has tainted the step that it did not finish, and so replaces it.
			output := o.run(0, o.allowing("apply", "--yes", "--with="+tool, "dist")...)
			testenv.Lacks(t, output, "+ ConfigMap/"+namespace+"/first")
			testenv.Equal(t, configMapsIn(t, namespace), "first last")
		})
	}
}

func TestApplyWithASavedPlan(t *testing.T) {
	t.Parallel()
	for _, tool := range tools {
		t.Run(tool, func(t *testing.T) {
			o, namespace := sharedOperator(t), newNamespace()
			o.env = []string{"KUBE_CTX=another"} // The provider would take this over the stack's context.
			// Only the state can say what the ConfigMap is called.
			o.env = append(o.env, "TF_VAR_name=given")
			write := func(value string, objects ...string) {
				app := deployApp("saved", namespace, objects...)
				stack := (*app.Node().Children())[0]
				settings := fixture.Untyped(stack, "settings", configMap+", data: {a: "+value+"}")
				settings.Override("metadata.name", tf.NewVariable(stack, "name", &tf.VariableConfig{Default: "default"}).String())
				settings.Options.LogicalID = "settings"
				o.write(app, synth.Terraform)
			}
			write("b", "disk="+claim)
			testenv.Contains(t, o.run(0, "apply", "--yes", "--wait=0", "--with="+tool, "dist"), "2 to add")
			testenv.Contains(t, o.run(1, "status", "--with="+tool, "dist"), "disk: progressing: NotBound", "1 of 2 objects ready")
			// No controller runs here to let the claim go.
			kubectl(t, "", "patch", "pvc", "disk", "-n", namespace, "--type=merge", "-p", `{"metadata": {"finalizers": null}}`)

			write("c")
			testenv.Contains(t, o.run(0, o.allowing("apply", "--yes", "--wait=1m", "--with="+tool, "dist")...),
				`data.a: "b" -> "c"`, "disk  [destroys, allowed]", "1 of 1 object ready")
			o.run(0, "destroy", "--yes", "--stack=saved", "--with="+tool, "dist")
			testenv.Equal(t, kubectl(t, "", "get", "configmaps,pvc", "-n", namespace, "-o", "name"), "")
		})
	}
}

func TestApplyRefusesWhatAKeptDefaultRulesOutAndItsRemedyWorks(t *testing.T) {
	t.Parallel()
	for tool, format := range map[string]synth.Format{"kubectl": synth.YAML, "tofu": synth.Terraform} {
		t.Run(tool, func(t *testing.T) {
			o, namespace := sharedOperator(t), newNamespace()
			apply := func(status int, strategy, source string) string {
				o.write(deployApp("shop", namespace, fmt.Sprintf(`web=apiVersion: apps/v1, kind: Deployment,
				spec: {%s selector: {matchLabels: {a: b}},
				template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}], volumes: [{name: a, %s}]}}}`,
					strategy, source)), format)
				return o.run(status, "apply", "--yes", "--wait=0", "--with="+tool, "dist")
			}
			const recreate, secret = "strategy: {type: Recreate},", "secret: {secretName: a}"
			apply(0, "", "")
			testenv.Contains(t, apply(1, recreate, secret), "with rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}", "with emptyDir: {}")
			apply(0, "strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}},", "emptyDir: {}")
			apply(0, recreate, secret)
		})
	}
}
