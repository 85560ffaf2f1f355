package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/kinds/impact"
	"github.com/purlin/purlin/internal/kinds/kcc"
	"github.com/purlin/purlin/internal/kinds/kube"
	"github.com/purlin/purlin/internal/kinds/secret"
)

// estate holds the facts about all stacks that the plan of one stack needs.
type estate struct {
	plans []*plan
	// arrivals gives, for an object that is new to some stack, the first such stack.
	arrivals map[kube.Identity]*plan
	// departures holds the objects that leave some stack.
	departures identities
	// old and current hold the objects of all stacks. Of two with one identity, the first stands.
	old, current objects
	// changedOutputs holds the addresses of the Terraform outputs, of any stack, whose values may change.
	changedOutputs map[string]bool
	contents       func() contents
	// names are those of the objects of both sides.
	names func() secret.Names
	// switches holds the names that some object gives up for others.
	switches func() map[string][]nameSwitch
	// pointedAway holds, for each object that is pointed at empty storage, the reasons that say so.
	pointedAway func() map[kube.Identity][]string
	policies    func() *policies
}

type objects = map[kube.Identity]map[string]any

// side is where the references of one stack's objects are looked up. Its own come first, since the stacks of two
// clusters may share names.
type side struct{ own, all objects }

func (p *plan) oldSide() side { return side{p.Old.Objects, p.estate.old} }
func (p *plan) newSide() side { return side{p.New.Objects, p.estate.current} }

// inTwoClusters reports whether two stacks name different clusters.
func inTwoClusters(a, b *Stack) bool {
	return a.Context != nil && b.Context != nil && *a.Context != "" && *b.Context != "" && *a.Context != *b.Context
}

func newEstate(pairs []Pair, options Options) *estate {
	e := &estate{
		arrivals: map[kube.Identity]*plan{}, departures: identities{}, old: objects{}, current: objects{}, changedOutputs: map[string]bool{},
	}
	for _, pair := range pairs {
		e.plans = append(e.plans, newPlan(pair, e, options))
	}
	for _, p := range slices.Backward(e.plans) {
		for id, object := range p.Old.Objects {
			e.old[id] = object
			e.departures[id] = e.departures[id] || p.New.Objects[id] == nil
		}
		for id, object := range p.New.Objects {
			e.current[id] = object
			if p.Old.Objects[id] == nil && p.Name != "" {
				e.arrivals[id] = p
			}
		}
	}
	e.findChanged()
	e.contents, e.switches = sync.OnceValue(e.findContents), sync.OnceValue(e.findSwitches)
	e.pointedAway = sync.OnceValue(e.findPointedAway)
	e.policies = sync.OnceValue(func() *policies { return e.findPolicies(options) })
	e.names = sync.OnceValue(func() secret.Names {
		names := secret.Names{}
		for _, p := range e.plans {
			for _, side := range []*Stack{p.Old, p.New} {
				for _, object := range side.Objects {
					names.Add(object)
				}
			}
		}
		return names
	})
	return e
}

// contents says which objects rely on which.
type contents struct {
	// inNamespace and ofKind hold the objects of both sides.
	inNamespace map[string]identities
	ofKind      map[kube.GroupKind]identities
	// users holds the objects of the new side that name another.
	users map[kube.Identity][]user
}

type user struct {
	stack *Stack
	id    kube.Identity
}

// references gives the kind that a field names, by its key, or by the key of the object that has the name.
var references = map[string]kube.GroupKind{
	"claimName": {Kind: "PersistentVolumeClaim"}, "serviceAccountName": {Kind: "ServiceAccount"}, "secretName": kube.Secret,
	"secretRef": kube.Secret, "secretKeyRef": kube.Secret, "secret": kube.Secret, "imagePullSecrets": kube.Secret,
	"certificateRefs": kube.Secret, "configMap": kube.ConfigMap, "configMapRef": kube.ConfigMap, "configMapKeyRef": kube.ConfigMap,
	"storageClassName":  {Group: "storage.k8s.io", Kind: "StorageClass"},
	"priorityClassName": {Group: "scheduling.k8s.io", Kind: "PriorityClass"},
}

func (e *estate) findContents() contents {
	c := contents{map[string]identities{}, map[kube.GroupKind]identities{}, map[kube.Identity][]user{}}
	for _, side := range []objects{e.old, e.current} {
		for id := range side {
			put(c.inNamespace, id.Namespace, id)
			put(c.ofKind, id.GroupKind, id)
		}
	}
	for _, p := range e.plans {
		for id, object := range p.New.Objects {
			for _, used := range namedBy(id, object) {
				c.users[used] = append(c.users[used], user{p.New, id})
			}
		}
	}
	return c
}

// namedBy returns the objects that one refers to, of the kinds in references.
func namedBy(id kube.Identity, object map[string]any) (used []kube.Identity) {
	jsonvalue.EachText(object["spec"], nil, func(path jsonvalue.Path, text string) {
		last := len(path) - 1
		for last >= 0 && (path[last].IsIndex || path[last].Key == "name") {
			last--
		}
		if last < 0 {
			return
		}
		if kind, isReference := references[path[last].Key]; isReference && kind.IsBuiltinClusterScoped() {
			used = append(used, kube.Identity{GroupKind: kind, Name: text})
		} else if isReference {
			used = append(used, kube.Identity{GroupKind: kind, Namespace: id.Namespace, Name: text})
		}
	})
	return used
}

// identities is a set.
type identities map[kube.Identity]bool

func put[K comparable](sets map[K]identities, key K, id kube.Identity) {
	if sets[key] == nil {
		sets[key] = identities{}
	}
	sets[key][id] = true
}

// maxNamed is how many objects a reason names.
const maxNamed = 5

// String lists some of the objects, with those that hold data first.
func (ids identities) String() string {
	var first, rest []string
	for id := range ids {
		if risk, _ := impact.OfKind(id.GroupKind); risk == impact.Destroys {
			first = append(first, id.String())
		} else {
			rest = append(rest, id.String())
		}
	}
	slices.Sort(first)
	slices.Sort(rest)
	text := strings.Join(slices.Concat(first, rest)[:min(len(ids), maxNamed)], ", ")
	if len(ids) > maxNamed {
		text += fmt.Sprintf(" and %d more", len(ids)-maxNamed)
	}
	return text
}

// resourceKey tells what an object stands for. Two objects with one key stand for the same cloud resource.
type resourceKey struct {
	kind                  kube.GroupKind
	id, project, location string
}

func resourceOf(object map[string]any, in side) resourceKey {
	id, spec := kube.IdentityOf(object), jsonvalue.Object(object, "spec")
	if !kcc.IsCloudGroup(id.Group) {
		return resourceKey{kind: id.GroupKind, id: id.Name, location: id.Namespace}
	}
	project, _ := kube.Annotation(object, kcc.ProjectID)
	text := func(key string) string { return jsonvalue.At[string](spec, key) }
	return resourceKey{
		kind: id.GroupKind, id: cmp.Or(text("resourceID"), id.Name),
		project:  cmp.Or(strings.TrimPrefix(targetOf(spec["projectRef"], "Project", id.Namespace, in), "projects/"), project),
		location: strings.ToLower(cmp.Or(text("location"), text("region"), text("zone"))),
	}
}
