package terraform

import (
	"encoding/base64"
	"maps"

	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/base/token"
	"github.com/purlin/purlin/internal/kinds/kube"
	"github.com/purlin/purlin/internal/kinds/schema"
	"github.com/purlin/purlin/internal/kinds/stored"
	"github.com/purlin/purlin/internal/synthesis/pipeline"
	"github.com/purlin/purlin/internal/synthesis/tfmodel"
)

// builtinManifest returns the manifest to send for a built-in object, and the paths that must be computed fields.
//
// The provider taints a resource unless the server answers with exactly the values that were sent, so the manifest is
// normalized. The server may fill in an unset field, but any value that it alters must be a computed field.
func (p *part) builtinManifest(object map[string]any) (manifest map[string]any, computed []string) {
	manifest = stored.Normalize(p.item.Schema, object)
	// A Pod can be updated in nothing that has a default.
	if p.item.ID.GroupKind != kube.Pod {
		writeDefaults(p.item.Schema, manifest)
	}
	cluster := stored.Cluster{DisablesToken: func(account string) bool {
		return p.tokenless()[kube.Identity{GroupKind: kube.GroupKind{Kind: "ServiceAccount"}, Namespace: p.item.ID.Namespace, Name: account}]
	}}
	for _, path := range stored.Altered(p.item.Schema, manifest, cluster) {
		if path.String() != "spec.volumes" {
			computed = append(computed, p.providerPath(path))
			continue
		}
		// To the provider, a Pod's list of volumes has a fixed length even as a computed field. So the manifest has the
		// volume that admission would add.
		spec := jsonvalue.Object(manifest, "spec")
		spec["volumes"] = append(jsonvalue.At[[]any](spec, "volumes"), stored.TokenVolume())
	}
	schema.Walk(stored.Schema(p.item.Schema), manifest, jsonvalue.NewPath(), func(n *schema.Node, value any, path jsonvalue.Path) bool {
		if n.Type == schema.Any {
			p.warnOfNulls(value, path)
		}
		if isGated(n, value, path) {
			computed = append(computed, p.providerPath(path))
			p.reportGate(n, path)
		}
		return n.Type != schema.Any
	})
	return manifest, computed
}

// tokenlessAccounts returns the service accounts of a stack that mount no token.
func tokenlessAccounts(stack *pipeline.Stack) map[kube.Identity]bool {
	accounts := map[kube.Identity]bool{}
	for _, item := range stack.Items {
		if item.ID.Kind == "ServiceAccount" && item.Packed.Field("automountServiceAccountToken").Shape() == jsonvalue.FalseShape {
			accounts[item.ID] = true
		}
	}
	return accounts
}

// isGated reports whether a feature gate decides if the server keeps a value.
func isGated(n *schema.Node, value any, path jsonvalue.Path) bool {
	if n.Gate == "" || value == nil {
		return false
	}
	isSidecar := n.Name == "restartPolicy" && value == "Always" && path[len(path)-3].Key == "initContainers"
	return !isSidecar
}

func (p *part) reportGate(n *schema.Node, path jsonvalue.Path) {
	report, consequence := p.warn, "so Terraform does not track it"
	// No computed field covers a list that gets shorter.
	if n.Name == "image" {
		report, consequence = p.fail, "and the volume with it, after which the provider taints the resource; "+
			"apply the object as YAML, or acknowledge terraform-surprise if your cluster has the gate on"
	}
	report(finding.TerraformSurprise, path.String(), "Kubernetes %s drops this field unless the feature gate %s is on, %s",
		kube.Release, n.Gate, consequence)
}

// warnOfNulls warns of the one change that free-form JSON undergoes.
func (p *part) warnOfNulls(value any, path jsonvalue.Path) {
	for i, item := range jsonvalue.At[[]any](value) {
		p.warnOfNulls(item, path.Index(i))
	}
	for key, item := range jsonvalue.Object(value) {
		if item == nil {
			p.warn(finding.TerraformSurprise, path.Key(key).String(),
				"the provider cannot send a null in free-form JSON, so it is left out; to keep it, use the yaml format for this object")
		}
		p.warnOfNulls(item, path.Key(key))
	}
}

// withoutStringData moves a Secret's stringData into data.
func withoutStringData(secret map[string]any) map[string]any {
	texts := jsonvalue.Object(secret, "stringData")
	if texts == nil {
		return secret
	}
	secret = maps.Clone(secret)
	secret["data"] = jsonvalue.Copy(secret["data"])
	delete(secret, "stringData")
	for key, value := range texts {
		text, isString := value.(string)
		if !isString {
			continue
		}
		encoded := base64.StdEncoding.EncodeToString([]byte(text))
		if _, err := token.Split(text); err != nil {
			encoded = text // Binding reports the damage.
		} else if token.In(text) {
			encoded = token.Expression("base64encode(" + tfmodel.Native(text, false) + ")")
		}
		jsonvalue.Ensure(secret, "data")[key] = encoded
	}
	return secret
}
