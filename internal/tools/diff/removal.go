package diff

import (
	"fmt"

	"github.com/purlin/purlin/internal/kinds/impact"
	"github.com/purlin/purlin/internal/kinds/kcc"
	"github.com/purlin/purlin/internal/kinds/kube"
)

// deletion returns what deleting an object of the old side does, with the other objects that go with it.
func (p *plan) deletion(id kube.Identity) impact.Deletion {
	object := p.Old.Objects[id]
	deletion := impact.OfDeleting(object)
	var within identities
	switch id.GroupKind {
	case kube.Namespace:
		within = p.estate.contents().inNamespace[id.Name]
	case kube.CRD:
		within = p.estate.contents().ofKind[kube.Defines(object)]
	}
	if len(within) > 0 {
		deletion.Text += ", including " + within.String()
	}
	return deletion
}

// whyKept says why an object that the new side lacks stays in the cluster, or returns "".
func (p *plan) whyKept(id kube.Identity) string {
	if address := p.Old.addresses[id]; p.isForgotten(address) {
		return "Terraform forgets " + address + ", so the object stays"
	} else if tool := impact.KeptBy(p.Old.Objects[id]); tool != "" && !p.Old.isTerraform {
		return tool + " is told to keep it, so the object stays"
	}
	return ""
}

// outlives reports whether what a removed object stands for is still there afterwards.
func (p *plan) outlives(id kube.Identity) bool {
	return p.whyKept(id) != "" || impact.OfDeleting(p.Old.Objects[id]).LeavesResource
}

func (p *plan) removal(id kube.Identity) Change {
	change := Change{ID: id, Action: Remove}
	if why := p.whyKept(id); why != "" {
		change.rate(impact.None, "%s", why)
	} else {
		p.rateDeletion(&change)
		change.Refusals = p.askPolicies(&change, p.Old.Objects[id], nil)
		change.countRefusals()
	}
	if p.outlives(id) {
		p.rateLeftBehind(&change)
	}
	p.rateAccess(&change, p.Old.Objects[id], nil)
	return change
}

func (p *plan) rateDeletion(change *Change) {
	id, deletion := change.ID, p.deletion(change.ID)
	successor, isRenamed := p.successors().renamedTo[id]
	if p.tracksAddresses && !isRenamed {
		successor = p.New.owners[p.destination(p.Old.addresses[id])]
		isRenamed = successor.GroupKind == id.GroupKind
	}
	_, isAdopted := p.successors().adoptedBy[id]
	switch to, isMoved := p.estate.arrivals[id]; {
	case deletion.Risk == impact.None && !kcc.IsCloudGroup(id.Group) && id.IsBuiltin():
		// That nothing is lost goes without saying.
	case deletion.LeavesResource && kcc.IsCloudGroup(id.Group) && !isAdopted && !isMoved && !isAccessKind(id):
		change.rate(impact.None, "deleting it %s. It is no longer managed, and is still billed if it has a price", deletion.Text)
	case deletion.Risk == impact.None:
		change.rate(impact.None, "deleting it %s", deletion.Text)
	case isMoved && p.Old.isTerraform:
		change.rate(max(deletion.Risk, impact.Disrupts), "it moves to stack %s, but this stack deletes it, which %s; "+
			"use tf.Forget here and Options.Import there", to.Name, deletion.Text)
	case isMoved:
		change.rate(max(deletion.Risk, impact.Disrupts), "it moves to stack %s, but pruning this stack deletes it, which %s",
			to.Name, deletion.Text)
	case isRenamed:
		change.rate(deletion.Risk, "it is renamed to %s, and deleting the old object %s", successor, withRemedy(deletion))
	case deletion.Risk == impact.Access && len(grantsOf(p.Old.Objects[id], p.oldSide())) > 0:
		// The roles that are lost say it better.
	default:
		change.rate(deletion.Risk, "deleting it %s", withRemedy(deletion))
	}
	if users := p.usersOf(id); len(users) > 0 {
		change.rate(impact.Disrupts, "it is still used by %s", users)
	}
}

func (p *plan) isMoved(id kube.Identity) bool { return p.estate.arrivals[id] != nil }

// usersOf returns the objects that name one which this stack removes, less those that have a copy of their own.
func (p *plan) usersOf(id kube.Identity) identities {
	users := identities{}
	for _, u := range p.estate.contents().users[id] {
		if u.stack.Objects[id] == nil && !inTwoClusters(p.Old, u.stack) {
			users[u.id] = true
		}
	}
	return users
}

func withRemedy(deletion impact.Deletion) string {
	if deletion.Remedy == "" {
		return deletion.Text
	}
	return fmt.Sprintf("%s; %s", deletion.Text, deletion.Remedy)
}
