// Platform builds a dev and a prod environment from one reusable component.
package main

import (
	"github.com/purlin/purlin/constructs"
	"github.com/purlin/purlin/constructs/gcp"
	"github.com/purlin/purlin/synth"
)

func main() { synth.Main(newApp()) }

func newApp() *constructs.App {
	app := constructs.NewApp(nil)

	dev := newStack(app, "dev")
	NewPlatform(dev, "platform", PlatformConfig{Project: "acme-dev", Region: "us-central1", CacheShards: 1})

	prod := newStack(app, "prod")
	platform := NewPlatform(prod, "platform", PlatformConfig{Project: "acme-prod", Region: "us-central1", CacheShards: 6})
	gcp.SetDeletionPolicy(platform.Cache, gcp.Abandon)
	gcp.Grant(prod, gcp.External("Project", "projects/acme-prod"), "roles/viewer", gcp.Member("group:on-call@example.com"))

	return app
}

func newStack(app *constructs.App, env string) *constructs.Stack {
	stack := constructs.NewStack(app, env, &constructs.StackConfig{
		Namespace: env,
		Labels:    map[string]string{"env": env},
	})
	constructs.NewManifest(stack, env, &constructs.ManifestConfig{
		Manifest: map[string]any{"apiVersion": "v1", "kind": "Namespace"},
	})
	return stack
}
