package terraform

import (
	"crypto/md5"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/base/parallel"
	"github.com/purlin/purlin/internal/base/token"
	"github.com/purlin/purlin/internal/kinds/kube"
	"github.com/purlin/purlin/internal/synthesis/pipeline"
	"github.com/purlin/purlin/internal/synthesis/tfmodel"
)

func (p *planner) nameItems() {
	count := len(p.stack.Items)
	p.addresses, p.owners = make(map[*pipeline.Item]string, count), make(map[string]*pipeline.Item, count)
	p.defined = map[kube.GroupKind]*pipeline.Item{}
	for i, address := range parallel.Map(p.stack.Items, p.addressOf) {
		item, remedy := p.stack.Items[i], "set Options.LogicalID on one"
		if item.Element != nil && (elementOf(item).Content == nil || !item.Element.CanBeFollowed()) {
			remedy = "rename one"
		}
		// Two objects of one identity have drawn their own error.
		if first := p.owners[address]; first != nil && (!item.IsObject() || first.ID != item.ID) && (item.IsObject() || item.Element != nil) {
			p.app.Report(item.Node, finding.Errorf(finding.TerraformAddress, "",
				"the address %s is already taken by %s at %s; %s", address, first.Node.PathText(), first.Site(), remedy))
		}
		p.addresses[item], p.owners[address] = address, item
		if item.ID.GroupKind == kube.CRD {
			p.defined[kube.Defines(item.Body())] = item
		}
	}
}

func (p *planner) nameOf(item *pipeline.Item) string {
	return strings.TrimPrefix(p.addresses[item], manifestType+".")
}

// addressAt returns what a symbol for one of the stack's items stands for.
func (p *planner) addressAt(item *pipeline.Item, symbol token.Symbol) string {
	if symbol.Live {
		return liveType + "." + p.nameOf(item)
	}
	return p.addresses[item]
}

// addressOf returns a Terraform address. Users' state stores it, so the result must never change.
func (p *planner) addressOf(item *pipeline.Item) string {
	if element := elementOf(item); element != nil {
		// A raw resource has its id for a name under every setting.
		if p.settings.CDKTFAddresses && element.IsGenerated() && element.CanBeFollowed() && element.LogicalID == "" {
			prefix, _ := splitAddress(element.Address)
			return prefix + p.cdktfName(item)
		}
		return element.Address
	}
	address := manifestType + "." + p.formerName(item)
	if tfmodel.ChangesVersion.Get(item.Node) {
		_, version := kube.SplitAPIVersion(item.APIVersion())
		address += "_" + tfmodel.Clean(version, '_')
	}
	return address
}

func (p *part) checkName() {
	switch id, name := p.item.ID, p.nameOf(p.item); {
	case p.item.Options().LogicalID == "" && !p.settings.CDKTFAddresses && (token.In(id.Name) || token.In(id.Namespace)):
		p.fail(finding.TerraformAddress, "metadata",
			"its name or namespace is an expression, so it cannot give the address; set Options.LogicalID")
	case !tfmodel.IsIdentifier(name) && id.Kind != "":
		p.fail(finding.TerraformAddress, "",
			"%q cannot name a resource: set Options.LogicalID to letters, digits, '_' and '-', with a letter first", name)
	}
}

// formerName is the name before any change of API version.
func (p *planner) formerName(item *pipeline.Item) string {
	if logicalID := item.Options().LogicalID; logicalID != "" {
		return logicalID
	}
	if p.settings.CDKTFAddresses {
		return p.cdktfName(item)
	}
	kind := strings.ToLower(item.ID.Kind)
	if item.ID.Namespace == "" {
		return tfmodel.Clean(kind+"_"+item.ID.Name, '_')
	}
	return tfmodel.Clean(kind+"_"+item.ID.Namespace+"_"+item.ID.Name, '_')
}

func (p *planner) cdktfName(item *pipeline.Item) string {
	var ids []string
	for n := item.Node; n != p.stack.Node; n = n.Parent() {
		ids = append(ids, *n.Id())
	}
	slices.Reverse(ids)
	return CDKTFName(ids)
}

// CDKTFName returns the name that cdktf gives a resource, from the ids below its stack.
func CDKTFName(ids []string) string {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return id == "Default" })
	if len(ids) < 2 {
		return tfmodel.Clean(strings.Join(ids, ""), -1)
	}
	var kept []string
	for _, id := range ids {
		if len(kept) == 0 || !strings.HasSuffix(kept[len(kept)-1], id) {
			kept = append(kept, id)
		}
	}
	readable := tfmodel.Clean(strings.Join(slices.DeleteFunc(kept, func(id string) bool { return id == "Resource" }), "_"), -1)
	sum := md5.Sum([]byte(strings.Join(ids, "/")))
	return fmt.Sprintf("%s_%X", readable[:min(len(readable), 240)], sum[:4])
}

// planMoves adds the blocks that tie the resource to an object that is already there.
func (p *part) planMoves() {
	options, changesVersion := p.item.Options(), tfmodel.ChangesVersion.Get(p.item.Node)
	if len(options.MovedFrom) == 0 && !p.settings.MoveFromCDKTF && !options.Import && !changesVersion {
		return
	}
	name := p.formerName(p.item)
	last := manifestType + "." + name
	p.addMoves(manifestType, p.withCDKTFName(options.MovedFrom, name), last)
	if changesVersion {
		p.add(tfmodel.Forget(last))
	}
	if !options.Import && !changesVersion {
		return
	}
	id := "apiVersion=" + p.item.APIVersion() + ",kind=" + p.item.ID.Kind
	if p.item.ID.Namespace != "" {
		id += ",namespace=" + p.item.ID.Namespace
	}
	p.addImport(p.addresses[p.item], id+",name="+p.item.ID.Name)
}

// withCDKTFName returns a resource's former names. Where none is given and the stack moves from cdktf, that is cdktf's.
func (p *part) withCDKTFName(former []string, current string) []string {
	if p.settings.MoveFromCDKTF && len(former) == 0 {
		if name := p.cdktfName(p.item); tfmodel.IsIdentifier(name) && name != current {
			return []string{name}
		}
	}
	return former
}

// addMoves adds a moved block from each former name or address to the next, and from the last to an address.
func (p *part) addMoves(resourceType string, former []string, address string) {
	for _, from := range slices.Backward(former) {
		if !strings.Contains(from, ".") {
			from = resourceType + "." + from
		}
		p.add(tfmodel.Block{Type: "moved", Arguments: map[string]any{"from": from, "to": address}})
		address = from
	}
}

func (p *part) addImport(address, id string) {
	if p.settings.ChildModule {
		p.fail(finding.TerraformConfig, "", "only a root module can import; write the import block there")
	}
	p.add(tfmodel.Block{Type: "import", Arguments: map[string]any{"to": address, "id": id}})
}

// checkMoves refuses what Terraform would: leaving an address that is in use, or leaving one twice.
func (p *planner) checkMoves(blocks []tfmodel.Block) {
	left := map[string]bool{}
	for _, b := range blocks {
		if b.Type != "moved" && b.Type != "removed" {
			continue
		}
		from, culprit := jsonvalue.At[string](b.Arguments, "from"), p.stack.Node
		for _, address := range []string{jsonvalue.At[string](b.Arguments, "to"), "removed." + from} {
			if item := p.owners[address]; item != nil {
				culprit = item.Node
			}
		}
		if holder := p.owners[from]; holder != nil {
			p.app.Report(culprit, finding.Errorf(finding.TerraformAddress, "",
				"%s cannot be %s, since %s at %s still has that address", from, b.Type, holder.Node.PathText(), holder.Site()))
		} else if left[from] {
			p.app.Report(culprit, finding.Errorf(finding.TerraformAddress, "", "%s is moved or removed twice", from))
		}
		left[from] = true
	}
}
