//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/check"
	"github.com/purlin/purlin/internal/dev/rulecases"
	"github.com/purlin/purlin/internal/dev/testenv"
	"github.com/purlin/purlin/internal/kinds/kube"
)

// canBeStored leaves out the objects that would change how the shared server treats other requests.
func canBeStored(object map[string]any) bool {
	groups := []string{"admissionregistration.k8s.io", "apiregistration.k8s.io", "flowcontrol.apiserver.k8s.io"}
	id := kube.IdentityOf(object)
	return !slices.Contains(groups, id.Group) && !slices.Contains([]string{"Namespace", "LimitRange", "IPAddress", "ServiceCIDR"}, id.Kind) &&
		object["globalDefault"] != true && jsonvalue.Object(object, "spec", "conversion") == nil
}

func TestRulesAgreeWithTheServerOnUpdates(t *testing.T) {
	j, samples := newRulesJudge(t)
	namespace, quotas := namespaceWithAccount(), newNamespace()
	// place gives an object a name that no other test uses, and returns its path.
	place := func(object map[string]any, round int) string {
		if kube.IdentityOf(object).GroupKind != kube.CRD {
			jsonvalue.Object(object, "metadata")["name"] = fmt.Sprint("rules-", round)
		}
		id := kube.IdentityOf(object)
		// A quota that no controller has counted would keep pods out of its namespace.
		return j.collection(object, map[bool]string{false: namespace, true: quotas}[id.Kind == "ResourceQuota"]) + "/" + id.Name
	}
	for i, c := range rulecases.Updates() {
		path := place(c.Seed, i)
		place(c.Changed, i)
		if !whileStored(path, c.Seed, func() { j.compareUpdate(path, c.Seed, c.Changed, c.Where) }) {
			t.Errorf("%s: the server did not take the seed", c.Where)
		}
	}
	seeds := weighted(j.seeds)
	for round := range *rulesMutants / 20 {
		base := pick(j.mutator, seeds)
		if len(samples) > 0 && j.IntN(5) == 0 {
			base = pick(j.mutator, samples)
		}
		base = jsonvalue.Copy(base)
		path := place(base, round)
		old, history := j.mutant(base)
		if j.IntN(3) == 0 || len(errorsIn(old)) > 0 {
			old, history = base, ""
		}
		whileStored(path, old, func() {
			j.compareUpdate(path, old, base, "undoing "+history)
			for range 19 {
				mutant, log := j.mutant(old)
				j.compareUpdate(path, old, mutant, log+" <- "+history)
			}
		})
	}
}

func TestKeptDefaultsAgreeWithTheServer(t *testing.T) {
	j, _ := newRulesJudge(t)
	namespace, count := newNamespace(), 0
	// try applies the steps in turn. Each is a strategy, and the source of a volume.
	try := func(kind string, steps ...[2]string) {
		var old map[string]any
		count++
		for _, step := range steps {
			object := parseObject(`{apiVersion: apps/v1, kind: %s, metadata: {name: a%d, namespace: %s}, spec: {%s selector: {matchLabels: {a: b}},
				template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}], volumes: [{name: a, %s}]}}}}`,
				kind, count, namespace, step[0], step[1])
			said := sendStrictly(http.MethodPatch, fmt.Sprint(j.pathIn(object), "/a", count), object)
			if old != nil && (said.Code != 0) != (len(check.New(check.Target{}).Update(old, object)) > 0) {
				t.Errorf("%s through %q: Purlin differs from the server, which says %q", kind, steps, said.Message)
			}
			old = object
		}
	}
	for _, c := range []struct{ kind, field, written, other string }{
		{"Deployment", "strategy", "rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}", "type: Recreate"},
		{"StatefulSet", "updateStrategy", "rollingUpdate: {partition: 0}", "type: OnDelete"},
		{"DaemonSet", "updateStrategy", "", "type: OnDelete"},
	} {
		strategy := func(text string) [2]string { return [2]string{c.field + ": {" + text + "},"} }
		unset, other, secret := [2]string{}, strategy(c.other), [2]string{"", "secret: {secretName: a}"}
		try(c.kind, unset, other)
		try(c.kind, strategy("type: RollingUpdate"), other)
		try(c.kind, unset, strategy(c.written), other)
		try(c.kind, other, unset, other)
		try(c.kind, unset, secret)
		try(c.kind, unset, [2]string{"", "emptyDir: {}"}, secret)
	}
}

// whileStored creates an object, does some work, and deletes the object. It reports whether the work was done.
func whileStored(path string, object map[string]any, work func()) bool {
	if !canBeStored(object) || sendStrictly(http.MethodPatch, path, object).Code != 0 {
		return false
	}
	defer deleteAtOnce(path)
	bringToLife(path, object)
	// A Pod to whose selectors the server has added cannot even be applied as it is.
	if sendStrictly(http.MethodPatch, path+"?dryRun=All", object).Code != 0 {
		return false
	}
	work()
	return true
}

// bringToLife brings a new object to the state in which users meet it.
func bringToLife(path string, object map[string]any) {
	switch kube.IdentityOf(object).Kind {
	case "PersistentVolumeClaim":
		capacity := map[string]any{"storage": jsonvalue.Object(object, "spec", "resources", "requests")["storage"]}
		status := map[string]any{"phase": "Bound", "capacity": capacity}
		testenv.Must(call(http.MethodPatch, path+"/status", map[string]any{"status": status}))
	case kube.CRD.Kind:
		eventually(func() bool {
			return strings.Contains(jsonvalue.JSON(testenv.Must(call(http.MethodGet, path, nil))), `"Established"`)
		})
	}
}

// deleteAtOnce deletes an object, which no controller would let go.
func deleteAtOnce(path string) {
	testenv.Must(call(http.MethodDelete, path+"?gracePeriodSeconds=0&propagationPolicy=Background", map[string]any{}))
	_, _ = call(http.MethodPatch, path, map[string]any{"metadata": map[string]any{"finalizers": nil}}) // Most are gone by now.
	eventually(func() bool {
		_, err := call(http.MethodGet, path, nil)
		return err != nil
	})
}

var aboutChange = regexp.MustCompile(
	`immutable|updates? |may not change|can ?not be (changed|less)|storedVersions|only (deletion|addition)|existing`)

func pinsAllocation(old, object map[string]any) bool {
	keys := []string{"clusterIP", "healthCheckNodePort", "ipFamilies", "priority", "preemptionPolicy"}
	return slices.ContainsFunc(keys, func(key string) bool {
		value := jsonvalue.Object(object, "spec")[key]
		return jsonvalue.Object(old, "spec")[key] == nil && value != nil && value != "None"
	})
}

var emptyValue = regexp.MustCompile(`"[^"]+":(null|\[]|\{})`)

// isBeyondManifests finds a field whose feature gate is off here. It also finds a new empty value in the kinds that the
// server adds to, where an apply then takes those additions away, and where a plain update cannot be tried instead.
func isBeyondManifests(old, object map[string]any) bool {
	before, after := jsonvalue.JSON(old), jsonvalue.JSON(object)
	hasNewEmpty := slices.ContainsFunc(emptyValue.FindAllString(after, -1), func(empty string) bool {
		return strings.Count(after, empty) > strings.Count(before, empty)
	})
	return strings.Contains(after, `"stopSignal"`) || hasNewEmpty && slices.Contains([]any{"Pod", "Job"}, object["kind"])
}

func (j *rulesJudge) compareUpdate(path string, old, object map[string]any, log string) {
	if len(errorsIn(object)) > 0 || hasImageVolume(old) || hasImageVolume(object) {
		return
	}
	stored := old
	if old["kind"] == "PersistentVolumeClaim" {
		stored = maps.Clone(old)
		stored["status"] = testenv.YAML("{phase: Bound}") // See bringToLife.
	}
	said, refusals := sendStrictly(http.MethodPatch, path+"?dryRun=All&force=true", object), check.New(check.Target{}).Update(stored, object)
	_, messages := said.reasons()
	switch {
	case said.Code == 0 && len(refusals) > 0:
		j.disagree("wrongly refused", object, log, "accepted", refusals)
	case said.Code == 0:
		j.counts["accepted"]++
	case len(refusals) > 0:
		j.counts["refused"]++
	// A manifest may state what the server allocated, or took from another object.
	case pinsAllocation(old, object):
		j.counts["left to the server"]++
	case isBeyondManifests(old, object):
		j.counts["left to the server"]++
	// An apply can also fail to merge, or leave a default behind that no longer fits. Other ways to update do not.
	case !slices.ContainsFunc(messages, aboutChange.MatchString) || sendStrictly(http.MethodPut, path+"?dryRun=All", object).Code == 0:
		j.counts["left to the server"]++
	default:
		j.disagree("missed", object, log, messages, "accepted")
	}
}
