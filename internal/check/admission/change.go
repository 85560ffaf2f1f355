package admission

import (
	"maps"
	"sync"

	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/check/gate"
	"github.com/purlin/purlin/internal/kinds/kube"
)

// The operations that a policy can match.
const (
	creating = "CREATE"
	updating = "UPDATE"
	deleting = "DELETE"
)

// Policies runs the ValidatingAdmissionPolicies of some objects on updates and deletions, which only a diff knows of. It is
// safe for concurrent use.
type Policies struct {
	// mutex guards the caches of cluster.
	mutex   sync.Mutex
	cluster *cluster
}

// IsBinding reports whether an object of a kind puts a policy in force. Without one, there is nothing to run.
func IsBinding(kind kube.GroupKind) bool { return kind == bindingKind }

// PoliciesIn returns the policies of a set, which also holds their parameters and the Namespaces.
func PoliciesIn(set *gate.Set) *Policies { return &Policies{cluster: newCluster(set)} }

// Check returns what the policies say of changing one object into another, or of deleting it if after is nil. An error is a
// refusal. A warning is a policy's own, or says why the outcome is not known.
func (p *Policies) Check(before, after *gate.Object) finding.List {
	o, operation := after, updating
	if after == nil {
		o, operation = before, deleting
	}
	p.mutex.Lock()
	// A copy, for findings of its own.
	s := &subject{Object: gate.NewObject(o.Value(), o.Schema, o.Origin), rules: p.cluster.rulesFor(o)}
	p.mutex.Unlock()
	r := s.newRequest(o.Schema, o.Value().Object())
	r.operation, r.body = operation, withUnknownState(r.body)
	r.old = withUnknownState(s.newRequest(before.Schema, before.Value().Object()).body)
	for _, b := range s.bindings {
		b.objectsTo(r)
	}
	for _, n := range s.notes {
		s.Add(finding.Warnf(finding.RuleNotRun, "", "%s was not run on it, since %s", n.rule.ID, n.message))
	}
	return s.Findings
}

// withUnknownState marks what the server and the controllers have written in an object since it was made.
func withUnknownState(body object) object {
	body["status"] = Unknown{}
	maps.Copy(jsonvalue.Ensure(body, "metadata"), object{
		"creationTimestamp": Unknown{}, "generation": Unknown{}, "resourceVersion": Unknown{}, "managedFields": Unknown{},
		"finalizers": Unknown{},
	})
	return body
}
