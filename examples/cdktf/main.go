// Cdktf takes over the state of a cdktf program, without touching its objects.
package main

import (
	"github.com/purlin/purlin/constructs"
	"github.com/purlin/purlin/constructs/gcp"
	compute "github.com/purlin/purlin/constructs/gcp/compute/v1beta1"
	"github.com/purlin/purlin/constructs/tf"
	"github.com/purlin/purlin/synth"
)

func main() { synth.Main(newApp()) }

func newApp() *constructs.App {
	app := constructs.NewApp(nil)
	stack := constructs.NewStack(app, "legacy", &constructs.StackConfig{Namespace: "legacy"})
	tf.Configure(stack, &tf.Settings{Addresses: tf.MovedFromCDKTF})
	gcp.SetProject(stack, "acme")

	// The ids below the stack are those of the cdktf program: "net", then "vpc".
	net := constructs.NewConstruct(stack, "net")
	compute.NewComputeNetworkManifest(net, "vpc", &compute.ComputeNetworkManifestConfig{
		Manifest: compute.ComputeNetwork{
			Metadata: constructs.Metadata{Name: "shared"},
			Spec:     compute.ComputeNetworkSpec{AutoCreateSubnetworks: new(false)},
		},
	})
	return app
}
