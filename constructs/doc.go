// Package constructs is the tree that a Purlin program builds.
//
// An [App] holds stacks, and a [Stack] holds manifests, directly or within
// groups and components of your own:
//
//	app := constructs.NewApp(nil)
//	prod := constructs.NewStack(app, "prod", &constructs.StackConfig{Namespace: "shop"})
//	constructs.NewManifest(prod, "settings", &constructs.ManifestConfig{
//		Manifest: map[string]any{"apiVersion": "v1", "kind": "ConfigMap"},
//	})
//	synth.Main(app)
//
// Typed manifests come from the packages below constructs/gcp, and from purlin
// gen. [NewManifest] takes any other object, and [NewInclude] reads YAML.
//
// Constructors return no errors and panic only on a nil scope. Each notes its
// caller's file and line, and synthesis reports every mistake at once. Each
// deep-copies its config, so one config can serve many constructs; to change a
// manifest afterwards, assign to its own fields.
//
// Every construct is a Construct of github.com/aws/constructs-go, implemented
// in Go: no Node.js process starts. A tree is built from one goroutine, and
// separate trees share nothing.
package constructs
