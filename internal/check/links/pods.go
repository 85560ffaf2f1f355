package links

import (
	"slices"

	"github.com/purlin/purlin/internal/check/gate"
	"github.com/purlin/purlin/internal/kinds/kcc"
)

// These keep the work linear where many selectors each fit, or each miss, many workloads.
const (
	// maxSelected bounds the workloads that one selector is ordered after.
	maxSelected = 50
	// comparisonsEach is the budget, for each object, of workloads that are held against a selector.
	comparisonsEach = 200
)

// everyUnit stands in the index for all units. No stack or folder has this name.
const everyUnit = "\x00"

// label is one key and value. The zero label stands in the index for all workloads.
type label struct{ key, value string }

type indexKey struct {
	unit, namespace string
	label           label
}

// podIndex finds workloads by the labels of their pods.
type podIndex struct {
	set *gate.Set
	// workloads has each under its unit and everyUnit, and under its namespace and anyNamespace.
	workloads map[indexKey][]*workload
	// joined keeps the lists that hold workloads both with and without a namespace.
	joined map[indexKey][]*workload
	// hasOperands holds the units with a custom resource that is not Config Connector's or a route.
	hasOperands map[string]bool
	budget      int
}

// anyNamespace stands in the index for all namespaces.
const anyNamespace = "*"

func indexPods(set *gate.Set, workloads []*workload) *podIndex {
	x := &podIndex{set: set, workloads: map[indexKey][]*workload{}, joined: map[indexKey][]*workload{}, hasOperands: map[string]bool{}}
	for kind := range set.Kinds() {
		x.budget += comparisonsEach * len(set.OfKind(kind))
		if kind.IsBuiltin() || kcc.IsGroup(kind.Group) || kind.Group == gatewayGroup {
			continue
		}
		for _, o := range set.OfKind(kind) {
			x.hasOperands[o.Origin.Unit()] = true
		}
	}
	var labels []label
	for _, w := range workloads {
		labels = append(labels[:0], label{})
		for key, value := range w.labels.Entries() {
			labels = append(labels, label{key, value.Name()})
		}
		for _, l := range labels {
			for _, unit := range [...]string{w.object.Origin.Unit(), everyUnit} {
				for _, namespace := range [...]string{w.object.ID.Namespace, anyNamespace} {
					key := indexKey{unit, namespace, l}
					x.workloads[key] = append(x.workloads[key], w)
				}
			}
		}
	}
	return x
}

// candidates returns the workloads with a label that an object in a namespace can select. An object with no namespace gets
// one when it is applied, so it may be in any.
func (x *podIndex) candidates(unit, namespace string, l label) []*workload {
	if namespace == "" {
		return x.workloads[indexKey{unit, anyNamespace, l}]
	}
	own, unplaced := x.workloads[indexKey{unit, namespace, l}], x.workloads[indexKey{unit, "", l}]
	if len(unplaced) == 0 {
		return own
	}
	if len(own) == 0 {
		return unplaced
	}
	key := indexKey{unit, namespace, l}
	if x.joined[key] == nil {
		x.joined[key] = slices.Concat(own, unplaced)
	}
	return x.joined[key]
}

// selectIn returns up to most of the workloads that meet every term. It looks only at those with the rarest label.
func (x *podIndex) selectIn(unit, namespace string, terms []term, most int) (selected []*workload) {
	candidates := x.candidates(unit, namespace, label{})
	for _, t := range terms {
		if t.operator == "In" && len(t.values) == 1 {
			if fewer := x.candidates(unit, namespace, label{t.key, t.values[0]}); len(fewer) <= len(candidates) {
				candidates = fewer
			}
		}
	}
	for _, w := range candidates {
		x.budget--
		if len(selected) == most || x.isSpent() && len(candidates) > maxSelected {
			break
		}
		if !slices.ContainsFunc(terms, func(t term) bool { return !t.holdsFor(w.labels) }) {
			selected = append(selected, w)
		}
	}
	return selected
}

func (x *podIndex) isSpent() bool { return x.budget < 0 }
