package terraform

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin/purlin/constructs"
	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/app/codec"
	"github.com/purlin/purlin/internal/app/manifest"
	"github.com/purlin/purlin/internal/app/tree"
	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/base/token"
	"github.com/purlin/purlin/internal/kinds/kcc"
	"github.com/purlin/purlin/internal/kinds/kube"
	"github.com/purlin/purlin/internal/synthesis/pipeline"
	"github.com/purlin/purlin/internal/synthesis/tfmodel"
)

// digestAnnotation changes whenever the spec does. That leaves all annotations
// unknown in the plan, so a controller may write its own during a wait.
const digestAnnotation = "purlin/spec-digest"

// planManifest builds the resource in the shape of the JSON syntax, which is what overrides address.
func (p *part) planManifest() {
	options := p.item.Options()
	for fill := range tfmodel.OptionsDefaults.Covering(p.item.Node) {
		options = new(*options)
		fill(p.item.ID.GroupKind, p.item.Schema.Version, options)
	}
	p.checkName()
	body, computed := p.guard()
	if p.item.HasTokens {
		body = jsonvalue.Pack(p.bindValue(body.Unpack(), jsonvalue.NewPath()))
	}
	resource := map[string]any{}
	p.addMetaArguments(resource, options.Provider)
	if !codec.IsZero(options) {
		p.addOptions(resource, options)
	}
	fields := p.computedFields(options.ComputedFields, computed)
	if fields != nil {
		resource["computed_fields"] = fields
	}
	if edits := p.item.State.ResourceEdits; len(edits) > 0 {
		p.findings = append(p.findings, manifest.Apply(edits, resource, nil, new(codec.Encoder))...)
	}
	// The provider lets the annotations change during an update only if the manifest's do. Config Connector writes one during a
	// wait, and the server counts a DaemonSet's templates in one.
	if resource["wait"] != nil && kcc.IsGroup(p.item.ID.Group) || p.item.ID.GroupKind == kube.DaemonSet {
		body = jsonvalue.Pack(withDigest(body.Object()))
	}
	block := tfmodel.Block{Type: "resource", Arguments: resource}
	if len(resource) > 0 {
		block = p.bindBlock(p.blocksFrom("resource", resource)[0], "resource")
	}
	block.Labels, block.Arguments["manifest"] = []string{manifestType, p.nameOf(p.item)}, body
	p.blocks = append(p.blocks, block)
	p.planMoves()
}

func (p *part) addOptions(resource map[string]any, options *constructs.Options) {
	putNonEmpty(resource, "lifecycle", p.lifecycle(options.Lifecycle, func(text string) jsonvalue.Path {
		return append(jsonvalue.NewPath("manifest"), p.objectPath("IgnoreChanges", strings.TrimPrefix(text, "manifest."))...)
	}))
	putNonEmpty(resource, "wait", p.wait(options.Wait))
	putNonEmpty(resource, "timeouts", p.timeouts(options.Timeouts))
	manager := map[string]any{}
	putNonZero(manager, "name", options.FieldManager.Name)
	putNonZero(manager, "force_conflicts", options.FieldManager.ForceConflicts)
	putNonEmpty(resource, "field_manager", manager)
	if options.Lifecycle.CreateBeforeDestroy {
		p.warn(finding.TerraformSurprise, "",
			"CreateBeforeDestroy fails any replacement that keeps the object's name, since the object already exists")
	}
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
		p.fail(finding.TerraformConfig, "",
			"%s is a block, so it takes an object or a list of them, not %s", blockType, jsonvalue.Describe(value))
	case blockType == "provisioner" && labels == nil:
		for _, label := range jsonvalue.Keys(body) {
			blocks = append(blocks, p.blocksFrom(blockType, body[label], label)...)
		}
	default:
		block := tfmodel.Block{Type: blockType, Labels: labels, Arguments: make(map[string]any, len(body)+1)}
		for _, key := range jsonvalue.Keys(body) {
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
	for d := range p.item.After() {
		if d.On.Stack == p.stack && d.Reason != pipeline.ByExpression {
			after = append(after, p.addresses[d.On])
		}
	}
	slices.Sort(after)
	if len(after) > 0 {
		arguments["depends_on"] = jsonvalue.List(slices.Compact(after))
	}
	if tree.IsNil(provider) {
		return
	}
	name := provider.ProviderAddress()
	isHere := p.checkProvider(provider)
	if isHere && p.item.Element == nil && !jsonvalue.Within(name, "kubernetes") {
		p.fail(finding.TerraformConfig, "", "its provider is %s, not a kubernetes one", name)
	}
	arguments["provider"] = name
}

// checkProvider reports whether a provider is in the stack, and fails if it is not.
func (p *part) checkProvider(provider constructs.Provider) bool {
	item := p.app.ItemOf(tree.Of(provider))
	if item == nil || item.Stack != p.stack {
		p.fail(finding.TerraformConfig, "", "its provider %s is not in this stack", provider.ProviderAddress())
		return false
	}
	return true
}

// withDigest gives a manifest a digest of its spec, which covers the values of expressions too. These must
// already be bound.
func withDigest(body map[string]any) map[string]any {
	var expressions []string
	literal := jsonvalue.MapText(body["spec"], func(text string) string {
		shown, _ := token.Replace(text, func(source string) string {
			expressions = append(expressions, source)
			return "${" + source + "}"
		})
		return shown
	})
	sum := sha256.Sum256([]byte(jsonvalue.JSON(literal)))
	digest := fmt.Sprintf("%x", sum[:16])
	slices.Sort(expressions)
	if len(expressions) > 0 {
		digest = token.Expression(fmt.Sprintf("sha1(jsonencode([%q, %s]))", digest, strings.Join(slices.Compact(expressions), ", ")))
	}
	jsonvalue.Ensure(body, "metadata", "annotations")[digestAnnotation] = digest
	return body
}
