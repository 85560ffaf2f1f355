package tfplan

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purlin/purlin/constructs"
	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/kcc"
	"github.com/purlin/purlin/internal/model"
	"github.com/purlin/purlin/internal/object"
	"github.com/purlin/purlin/internal/pipeline"
	"github.com/purlin/purlin/internal/plain"
	"github.com/purlin/purlin/internal/tfmodel"
	"github.com/purlin/purlin/internal/token"
	"github.com/purlin/purlin/internal/tree"
)

// digestAnnotation changes whenever the spec does. That leaves all annotations
// unknown in the plan, so a controller may write its own during a wait.
const digestAnnotation = "purlin/spec-digest"

// planManifest builds the resource in the shape of the JSON syntax, which is what overrides address.
func (p *part) planManifest() {
	options := *p.item.Options()
	for fill := range tree.Inherited[tfmodel.OptionsDefault](p.item.Node) {
		fill(p.item.ID.GroupKind, p.item.Schema.Version, &options)
	}
	p.checkName()
	manifest, computed := p.guard()
	if p.item.HasTokens {
		manifest = plain.Object(p.bindValue(manifest, plain.NewPath()))
	}
	resource := map[string]any{}
	p.addMetaArguments(resource, options.Provider)
	putNonEmpty(resource, "lifecycle", p.lifecycle(options.Lifecycle, "manifest"))
	putNonEmpty(resource, "wait", p.wait(options.Wait))
	putNonEmpty(resource, "timeouts", p.timeouts(options.Timeouts))
	manager := map[string]any{}
	putNonZero(manager, "name", options.FieldManager.Name)
	putNonZero(manager, "force_conflicts", options.FieldManager.ForceConflicts)
	putNonEmpty(resource, "field_manager", manager)
	if fields := p.computedFields(options.ComputedFields, computed); fields != nil {
		resource["computed_fields"] = fields
	}
	if options.Lifecycle.CreateBeforeDestroy {
		p.warn(finding.TerraformSurprise, "", "CreateBeforeDestroy fails any replacement that keeps the object's name, since the object already exists")
	}
	resource, findings := object.Apply(p.item.State.ResourceEdits, resource, nil, new(model.Encoder))
	p.findings = append(p.findings, findings...)
	if resource["wait"] != nil && kcc.IsGroup(p.item.ID.Group) {
		manifest = withDigest(manifest)
	}
	block := p.bindBlock(p.blocksFrom("resource", resource)[0], "resource")
	block.Labels, block.Arguments["manifest"] = []string{manifestType, p.nameOf(p.item)}, manifest
	p.blocks = append(p.blocks, block)
	p.planMoves()
}

func putNonEmpty(into map[string]any, key string, value map[string]any) {
	if len(value) > 0 {
		into[key] = value
	}
}

func putNonZero[T string | bool](into map[string]any, key string, value T) {
	if value != *new(T) {
		into[key] = value
	}
}

// nestedBlocks are the keys of a resource's JSON that are blocks in the native syntax.
var nestedBlocks = []string{
	"condition", "connection", "field_manager", "lifecycle", "postcondition", "precondition", "provisioner", "timeouts", "wait",
}

// blocksFrom reads one or more blocks from the shape of the JSON syntax.
func (p *part) blocksFrom(blockType string, value any, labels ...string) []tfmodel.Block {
	var blocks []tfmodel.Block
	body, isObject := value.(map[string]any)
	switch list, isList := value.([]any); {
	case isList:
		for _, item := range list {
			blocks = append(blocks, p.blocksFrom(blockType, item, labels...)...)
		}
	case !isObject:
		p.fail(finding.TerraformConfig, "", "%s is a block, so it takes an object or a list of them, not %s", blockType, plain.Describe(value))
	case blockType == "provisioner" && labels == nil:
		for _, label := range plain.Keys(body) {
			blocks = append(blocks, p.blocksFrom(blockType, body[label], label)...)
		}
	default:
		block := tfmodel.Block{Type: blockType, Labels: labels, Arguments: make(map[string]any, len(body)+1)}
		for _, key := range plain.Keys(body) {
			if slices.Contains(nestedBlocks, key) && (key != "condition" || blockType == "wait") {
				block.Blocks = append(block.Blocks, p.blocksFrom(key, body[key])...)
			} else {
				block.Arguments[key] = body[key]
			}
		}
		blocks = append(blocks, block)
	}
	return blocks
}

func (p *part) addMetaArguments(arguments map[string]any, provider constructs.Provider) {
	var after []string
	for _, d := range p.item.After {
		if d.On.Stack == p.stack && d.Reason != pipeline.ByExpression {
			after = append(after, p.addresses[d.On])
		}
	}
	if slices.Sort(after); len(after) > 0 {
		arguments["depends_on"] = plain.List(slices.Compact(after))
	}
	if tree.IsNil(provider) {
		return
	}
	name := provider.ProviderAddress()
	if item := p.app.ItemOf(tree.Of(provider)); item == nil || item.Stack != p.stack {
		p.fail(finding.TerraformConfig, "", "its provider %s is not in this stack", name)
	} else if p.item.Element == nil && !plain.Within(name, "kubernetes") {
		p.fail(finding.TerraformConfig, "", "its provider is %s, not a kubernetes one", name)
	}
	arguments["provider"] = name
}

// withDigest takes a manifest whose expressions are bound, and feeds them to the digest too.
func withDigest(manifest map[string]any) map[string]any {
	var expressions []string
	literal := plain.MapText(manifest["spec"], func(text string) string {
		shown, _ := token.Replace(text, func(source string) string {
			expressions = append(expressions, source)
			return "${" + source + "}"
		})
		return shown
	})
	sum := sha256.Sum256([]byte(plain.JSON(literal)))
	digest := fmt.Sprintf("%x", sum[:16])
	if slices.Sort(expressions); len(expressions) > 0 {
		digest = token.New(fmt.Sprintf("sha1(jsonencode([%q, %s]))", digest, strings.Join(slices.Compact(expressions), ", ")))
	}
	manifest = maps.Clone(manifest)
	manifest["metadata"] = plain.Copy(manifest["metadata"])
	plain.Ensure(manifest, "metadata", "annotations")[digestAnnotation] = digest
	return manifest
}
