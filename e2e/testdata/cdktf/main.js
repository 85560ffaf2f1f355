// The program that examples/cdktf takes over from. It prints its Terraform JSON.
const { App, LocalBackend, TerraformStack } = require("cdktf");
const { Construct } = require("constructs");
const { Manifest } = require("@cdktf/provider-kubernetes/lib/manifest");
const { KubernetesProvider } = require("@cdktf/provider-kubernetes/lib/provider");

const stack = new TerraformStack(new App({ outdir: process.argv[2] }), "legacy");
new LocalBackend(stack, { path: "terraform.tfstate" });
new KubernetesProvider(stack, "kubernetes", {});
stack.addOverride("terraform.required_providers.kubernetes.version", "~> 3.1");

new Manifest(new Construct(stack, "net"), "vpc", {
  manifest: {
    apiVersion: "compute.cnrm.cloud.google.com/v1beta1",
    kind: "ComputeNetwork",
    metadata: { name: "shared", namespace: process.argv[3], annotations: { "cnrm.cloud.google.com/project-id": "acme" } },
    spec: { autoCreateSubnetworks: false },
  },
});

console.log(JSON.stringify(stack.toTerraform()));
