// Terraform uses what only Terraform output has: variables, outputs, waits and lifecycle.
package main

import (
	"github.com/purlin/purlin/constructs"
	"github.com/purlin/purlin/constructs/gcp"
	redis "github.com/purlin/purlin/constructs/gcp/redis/v1beta1"
	"github.com/purlin/purlin/constructs/gcp/ref"
	"github.com/purlin/purlin/constructs/tf"
	"github.com/purlin/purlin/synth"
)

func main() { synth.Main(newApp()) }

func newApp() *constructs.App {
	app := constructs.NewApp(nil)
	stack := constructs.NewStack(app, "cache", &constructs.StackConfig{Namespace: "caches"})
	tf.Configure(stack, &tf.Settings{
		RequiredVersion: ">= 1.7",
		Backend:         tf.LocalBackend{Path: "cache.tfstate"},
	})

	project := tf.NewVariable(stack, "project", &tf.VariableConfig{Type: "string", Default: "acme"})
	shards := tf.NewVariable(stack, "shards", &tf.VariableConfig{
		Type:    "number",
		Default: 3,
		Validations: []constructs.Condition{
			{Condition: tf.Expr("var.shards > 0"), ErrorMessage: "A cluster needs a shard."},
		},
	})
	gcp.SetProject(stack, project.String())

	cache := redis.NewRedisClusterManifest(stack, "sessions", &redis.RedisClusterManifestConfig{
		Manifest: redis.RedisCluster{
			Spec: redis.RedisClusterSpec{
				Location: "us-central1",
				PscConfigs: []redis.RedisClusterPscConfigs{{
					NetworkRef: ref.ComputeNetwork{External: "projects/" + project.String() + "/global/networks/default"},
				}},
			},
		},
		Options: constructs.Options{
			Lifecycle: constructs.Lifecycle{IgnoreChanges: []string{"spec.replicaCount"}},
		},
	})
	cache.Override("spec.shardCount", shards)
	cache.Override("spec.replicaCount", tf.Expr("%s == %s ? 2 : 0", project, "acme-prod"))

	gcp.WaitForReady(stack)
	tf.NewOutput(stack, "address", &tf.OutputConfig{
		Value: tf.Status(cache, "observedState.discoveryEndpoints[0].address"),
	})
	return app
}
