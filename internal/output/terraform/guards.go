package terraform

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/base/token"
	"github.com/purlin/purlin/internal/check"
	"github.com/purlin/purlin/internal/kinds/kube"
	"github.com/purlin/purlin/internal/kinds/schema"
	"github.com/purlin/purlin/internal/synthesis/pipeline"
)

// guard returns the object as the provider can take it, and the paths that must be computed fields.
func (p *part) guard() (jsonvalue.Packed, []string) {
	id, manifest := p.item.ID, p.item.Packed
	p.guardIdentity()
	g, root := &guardWalk{part: p}, p.item.Schema.Root()
	before := len(p.findings)
	if id.IsBuiltin() {
		body := manifest.Object()
		if id.GroupKind == kube.Secret {
			body = withoutStringData(body)
		}
		body, g.computed = p.builtinManifest(body)
		// What the provider gets wrong about the shapes of a CRD does not concern these kinds.
		manifest, root = jsonvalue.Pack(body), nil
	}
	g.visitObject(root, manifest, jsonvalue.NewPath(), surroundings{})
	check.Sort(p.findings[before:])
	if root != nil && root.FreeForm && len(root.Properties) == 0 {
		p.warn(finding.TerraformSurprise, "", "its CRD declares no fields, so the provider deletes and recreates the object on every change")
	}
	manifest = without(manifest, g.dropped)
	if g.hasDefaults {
		body := manifest.Object()
		writeDefaults(p.item.Schema, body)
		manifest = jsonvalue.Pack(body)
	}
	return manifest, g.computed
}

func without(object jsonvalue.Packed, paths []jsonvalue.Path) jsonvalue.Packed {
	if len(paths) == 0 {
		return object
	}
	body := jsonvalue.Object(jsonvalue.Open(object))
	for _, path := range paths {
		jsonvalue.Delete(body, path)
	}
	return jsonvalue.Pack(body)
}

func (p *part) guardIdentity() {
	id := p.item.ID
	if p.item.Packed.At("metadata", "generateName").Text() != "" {
		p.fail(finding.TerraformIdentity, "metadata.generateName", "the provider cannot apply it; set metadata.name")
	}
	if id.Namespace == "" && id.Kind != "" && !p.item.State.IsClusterScoped(id.GroupKind, p.item.Schema.Kind) {
		remedy := ""
		if p.item.Schema.Kind == nil && !id.IsBuiltin() {
			remedy = ", or set ClusterScoped if the kind has none"
		}
		p.fail(finding.TerraformIdentity, "metadata.namespace", "Terraform needs one; set it here or in StackConfig.Namespace%s", remedy)
	}
	if definition := p.defined[id.GroupKind]; definition != nil {
		p.fail(finding.TerraformCRD, "",
			"its CRD, %s, is in the same stack, but the provider needs it in the cluster to plan; use two stacks, and apply the CRD's first",
			definition.Node.PathText())
	}
}

// guardWalk walks an object to find what the provider cannot take.
type guardWalk struct {
	*part
	computed []string
	// dropped lists the keys to leave out.
	dropped []jsonvalue.Path
	// hasDefaults is set if the CRD has a default in some part of the object.
	hasDefaults bool
}

// surroundings are what lies above a value.
type surroundings struct {
	freeForm bool
	// computed is set below a path that has been added to the computed fields.
	computed bool
}

// outcome is what becomes of a value.
type outcome int

const (
	kept outcome = iota
	dropped
	// emptied is an object that has no keys, or none that are kept.
	emptied
)

func (g *guardWalk) visit(n *schema.Node, value jsonvalue.Packed, path jsonvalue.Path, above surroundings) outcome {
	switch value.Shape() {
	case jsonvalue.NullShape:
		if !above.freeForm && !path[len(path)-1].IsIndex && (n == nil || !n.Nullable || n.Default == nil) {
			return dropped
		}
		g.fail(finding.TerraformValue, path.String(), "the provider drops a null here and then taints the resource; leave the value out")
	case jsonvalue.TextShape:
		g.visitText(n, value.Text(), path)
	case jsonvalue.FractionShape:
		if math.Abs(value.Float()) >= 1<<63 {
			g.fail(finding.TerraformValue, path.String(), "the provider fails on whole numbers past 64 bits; use the yaml format for this object")
		}
	case jsonvalue.ListShape:
		return g.visitList(n, value, path, above)
	case jsonvalue.ObjectShape:
		return g.visitObject(n, value, path, above)
	default:
	}
	return kept
}

func (g *guardWalk) checkCharacters(path jsonvalue.Path, text string) {
	if isASCIIWithoutDEL(text) {
		return
	}
	g.checkText(path, text)
	// The server reads the provider's JSON with a YAML parser, and JSON does not escape these.
	if strings.ContainsFunc(text, func(r rune) bool { return r >= 0x7F && r <= 0x9F || r == 0xFFFE || r == 0xFFFF }) {
		g.warn(finding.TerraformSurprise, path.String(),
			"holds a control character that server-side apply refuses or turns into a space; carry it in a base64 field, or use the yaml format")
	}
}

// isASCIIWithoutDEL reports whether every byte of text is below 0x7F.
func isASCIIWithoutDEL(text string) bool {
	for i := range len(text) {
		if text[i] > '~' {
			return false
		}
	}
	return true
}

func (g *guardWalk) visitText(n *schema.Node, text string, path jsonvalue.Path) {
	g.checkCharacters(path, text)
	if g.item.HasTokens && token.In(text) {
		if variable := g.sensitiveVariable(text, map[*pipeline.Item]bool{}); variable != "" {
			g.warn(finding.TerraformSensitive, path.String(),
				"%s is sensitive, but plans print it under the resource's object; put it in a kubernetes_secret_v1, with tf.NewResource", variable)
		}
		return
	}
	if n != nil && n.Type == schema.IntOrString {
		if number, err := strconv.Atoi(text); err == nil && strconv.Itoa(number) != text {
			g.fail(finding.TerraformValue, path.String(),
				"the provider turns %q into %d and then taints the resource; write the integer", text, number)
		} else if err == nil && n.Pattern == "" {
			g.warn(finding.TerraformSurprise, path.String(), "the provider sends the string %q as the integer %d", text, number)
		}
	}
}

func (g *guardWalk) visitList(n *schema.Node, list jsonvalue.Packed, path jsonvalue.Path, above surroundings) outcome {
	if list.Len() == 0 && !path[len(path)-1].IsIndex && path[0].Key == "metadata" {
		return dropped
	}
	if n.Item() != nil && n.Items.Summary().Dynamic && list.Len() == 1 {
		g.checkNestedLists(n.Items, list.Index(0).Unpack(), slices.Clone(path.Index(0)))
	}
	above.freeForm = above.freeForm || n != nil && n.Type == schema.Any
	for i, item := range list.Items() {
		g.visit(n.Item(), item, path.Index(i), above)
	}
	return kept
}

// checkNestedLists looks within the only item of a list that has no fixed shape.
func (g *guardWalk) checkNestedLists(n *schema.Node, value any, path jsonvalue.Path) {
	outer := path[:len(path)-1].String()
	schema.Walk(n, value, path, func(below *schema.Node, value any, at jsonvalue.Path) bool {
		list, isList := value.([]any)
		if isList && below.Items != nil && below.Items.Summary().Dynamic && len(list) != 1 {
			g.fail(finding.TerraformProvider, at.String(),
				"the provider crashes on %d items here while %s has exactly one; give %s a second item, or use the yaml format for this object",
				len(list), outer, outer)
		}
		return !isList && below.Summary().Dynamic
	})
}

func (g *guardWalk) visitObject(n *schema.Node, object jsonvalue.Packed, path jsonvalue.Path, above surroundings) outcome {
	isMap := n != nil && n.Values != nil
	if isMap && n.Values.Type == schema.Object && object.Len() > 0 && !above.computed {
		// Otherwise a field removed from one of the values stays on the object.
		g.computed, above.computed = append(g.computed, g.providerPath(path)), true
	}
	if isMap && n.Values.Summary().Dynamic {
		g.checkOneType(n.Values, object.Object(), path)
	}
	g.hasDefaults = g.hasDefaults || n != nil && len(n.Summary().Defaulted) > 0
	whole := emptied
	for key, value := range object.Entries() {
		child, at, below := n.Child(key), path.Key(key), above
		isUndeclared := child == nil && n != nil && (n.FreeForm || n.Type == schema.Any)
		below.freeForm = above.freeForm || isUndeclared && (len(path) > 0 || key != "metadata")
		g.checkCharacters(at, key)
		if child == nil && n != nil && n.FreeForm && len(n.Properties) > 0 && !isResourceKey(n, path, key) {
			g.fail(finding.TerraformProvider, at.String(),
				"the provider refuses keys that the CRD keeps but does not declare; use the yaml format for this object")
		}
		result := g.visit(child, value, at, below)
		if result == emptied && isMap && child != nil && child.Type == schema.Object {
			g.fail(finding.TerraformValue, at.String(),
				"the provider drops an empty object in a map and then taints the resource; set a field in it")
		} else if result == dropped || result == emptied && g.isEmptyMapUnset(n, child, at) {
			g.dropped = append(g.dropped, slices.Clone(at))
			continue
		}
		whole = kept
	}
	return whole
}

func isResourceKey(n *schema.Node, path jsonvalue.Path, key string) bool {
	return (len(path) == 0 || n.Embedded) && (key == "apiVersion" || key == "kind" || key == "metadata")
}

// isEmptyMapUnset tells a map, which is the same empty as absent, from an object whose presence may be its meaning.
func (g *guardWalk) isEmptyMapUnset(parent, n *schema.Node, path jsonvalue.Path) bool {
	key := path[len(path)-1].Key
	if n != nil {
		return n.Values != nil && !parent.Requires(key) && n.Default == nil
	}
	return path[0].Key == "metadata" && len(path) == 2
}

// checkOneType holds the values of a map against each other, where the schema leaves their type open.
func (g *guardWalk) checkOneType(n *schema.Node, object map[string]any, path jsonvalue.Path) {
	keys := slices.DeleteFunc(jsonvalue.Keys(object), func(key string) bool { return object[key] == nil || token.Within(object[key]) })
	for _, key := range keys {
		if terraformType(n, object[key]) != terraformType(n, object[keys[0]]) {
			g.fail(finding.TerraformProvider, path.String(),
				"the provider needs the values of this map to have one type and shape, but %q and %q differ; use the yaml format for this object",
				keys[0], key)
			return
		}
	}
}

// terraformType writes the part of a value's type that the schema does not fix.
func terraformType(n *schema.Node, value any) string {
	if n != nil && !n.Summary().Dynamic {
		return ""
	}
	shape := ""
	switch v := value.(type) {
	case map[string]any:
		for _, key := range jsonvalue.Keys(v) {
			if inner := terraformType(n.Child(key), v[key]); inner != "" {
				shape += strconv.Quote(key) + inner
			}
		}
		return "{" + shape + "}"
	case []any:
		for _, item := range v {
			shape += terraformType(n.Item(), item) + ","
		}
		return "[" + shape + "]"
	case float64:
		value = int64(0)
	}
	return jsonvalue.Describe(value)
}
