package tfplan

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/purlin/purlin/constructs"
	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/kcc"
	"github.com/purlin/purlin/internal/model"
	"github.com/purlin/purlin/internal/object"
	"github.com/purlin/purlin/internal/pipeline"
	"github.com/purlin/purlin/internal/plain"
	"github.com/purlin/purlin/internal/schema"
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
	manifest, computed := p.guard()
	if p.item.HasTokens {
		manifest = plain.Object(p.bindValue(manifest, plain.NewPath()))
	}
	resource := map[string]any{}
	p.addMetaArguments(resource, options.Provider)
	putNonEmpty(resource, "lifecycle", p.lifecycle(options.Lifecycle, "manifest"))
	putNonEmpty(resource, "wait", p.wait(options.Wait))
	putNonEmpty(resource, "timeouts", p.timeouts(options.Timeouts))
	putNonEmpty(resource, "field_manager", nonZero(map[string]any{"name": options.FieldManager.Name, "force_conflicts": options.FieldManager.ForceConflicts}))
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

func nonZero(arguments map[string]any) map[string]any {
	maps.DeleteFunc(arguments, func(_ string, value any) bool { return value == "" || value == false })
	return arguments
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

// lifecycle puts root, if there is one, before each path to ignore.
func (p *part) lifecycle(l constructs.Lifecycle, root string) map[string]any {
	body := nonZero(map[string]any{"prevent_destroy": l.PreventDestroy, "create_before_destroy": l.CreateBeforeDestroy})
	if slices.Contains(l.IgnoreChanges, "all") {
		body["ignore_changes"] = "all"
	} else {
		for _, text := range l.IgnoreChanges {
			path := plain.NewPath()
			if root != "" {
				path = append(path.Key(root), p.objectPath("IgnoreChanges", strings.TrimPrefix(text, root+"."))...)
			} else if parsed, err := plain.ParsePath(text); err == nil {
				path = parsed
			}
			body["ignore_changes"] = append(plain.At[[]any](body, "ignore_changes"), providerPath(path))
		}
	}
	for _, trigger := range l.ReplaceTriggeredBy {
		body["replace_triggered_by"] = append(plain.At[[]any](body, "replace_triggered_by"), tfmodel.TextOf(trigger))
	}
	for key, conditions := range map[string][]constructs.Condition{"precondition": l.Preconditions, "postcondition": l.Postconditions} {
		for _, condition := range conditions {
			body[key] = append(plain.At[[]any](body, key), tfmodel.ConditionArguments(condition))
		}
	}
	return body
}

// objectPath reads an option's path into the object, and holds it against the schema.
func (p *part) objectPath(option, text string) plain.Path {
	path, err := plain.ParsePath(text)
	if root := p.item.Schema.Root(); err == nil {
		if path = schema.JoinDottedKey(root, path); root != nil && path[0].Key != "metadata" {
			_, err = root.Lookup(path)
		}
	}
	if err != nil {
		p.fail(finding.TerraformConfig, "", "%s: %v", option, err)
	}
	return path
}

// providerPath writes a path as the provider parses it.
func providerPath(path plain.Path) string { return strings.TrimPrefix(tfmodel.Traversal(path), ".") }

// computedFields repeats the provider's two defaults, which any list replaces.
func (p *part) computedFields(asked, needed []string) []any {
	if len(asked)+len(needed) == 0 {
		return nil
	}
	fields := append([]string{"metadata.annotations", "metadata.labels"}, needed...)
	for _, text := range asked {
		fields = append(fields, providerPath(p.objectPath("ComputedFields", text)))
	}
	slices.Sort(fields)
	return plain.List(slices.Compact(fields))
}

// wait reports what the provider finds out only after it has created the object.
func (p *part) wait(w constructs.Wait) map[string]any {
	body := nonZero(map[string]any{"rollout": w.Rollout})
	for _, condition := range w.Conditions {
		if condition.Type == "" || condition.Status == "" {
			p.fail(finding.TerraformConfig, "", "Wait: a condition needs a Type and a Status, such as Ready and True")
		}
		body["condition"] = append(plain.At[[]any](body, "condition"), map[string]any{"type": condition.Type, "status": condition.Status})
	}
	for _, field := range plain.Keys(w.Fields) {
		pattern := w.Fields[field]
		if _, err := regexp.Compile(pattern); err != nil && pattern != "*" && !token.In(pattern) {
			p.fail(finding.TerraformConfig, "", "Wait: %s: %v", field, err)
		}
		plain.Ensure(body, "fields")[providerPath(p.objectPath("Wait", field))] = pattern
	}
	if len(body) > 1 {
		p.fail(finding.TerraformConfig, "", "Wait: set only one of Conditions, Fields and Rollout")
	}
	if w.Rollout && (p.item.ID.Group != "apps" || !slices.Contains([]string{"Deployment", "StatefulSet", "DaemonSet"}, p.item.ID.Kind)) {
		p.fail(finding.TerraformConfig, "", "Wait: Rollout is for a Deployment, StatefulSet or DaemonSet; use Conditions or Fields for a %s", p.item.ID.Kind)
	}
	return body
}

func (p *part) timeouts(t constructs.Timeouts) map[string]any {
	if t == (constructs.Timeouts{}) {
		return nil
	}
	body := map[string]any{}
	for name, duration := range map[string]time.Duration{"create": t.Create, "update": t.Update, "delete": t.Delete} {
		if duration != 0 {
			body[name] = duration.String()
		}
	}
	if slices.ContainsFunc([]time.Duration{t.Create, t.Update, t.Delete}, func(d time.Duration) bool { return d != 0 && d < time.Second }) {
		p.fail(finding.TerraformConfig, "", "Timeouts: each must be a second or more, as in 30 * time.Minute")
	}
	return body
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
