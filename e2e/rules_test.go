//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/check"
	"github.com/purlin/purlin/internal/dev/rulecases"
	"github.com/purlin/purlin/internal/dev/testenv"
	"github.com/purlin/purlin/internal/dev/testenv/fixture"
	"github.com/purlin/purlin/internal/kinds/catalog"
	"github.com/purlin/purlin/internal/kinds/kube"
)

var (
	rulesSeed    = flag.Uint64("rules.seed", 1, "the seed of the mutations")
	rulesMutants = flag.Int("rules.mutants", 1500, "how many mutants each test of the built-in rules sends")
	rulesKinds   = flag.String("rules.kinds", "", "a regular expression for the kinds to mutate")
)

// serverAnswer is the server's Status, which is empty for a request that succeeded, with its warnings.
type serverAnswer struct {
	Warnings []string `json:"-"`
	Code     int
	Message  string
	Details  struct {
		Causes []struct{ Field, Message string }
	}
}

const noVerdict = "the server hung up"

// notOurs matches the refusals that docs/built-in-rules.md says are left to the server.
var notOurs = regexp.MustCompile(strings.Join([]string{
	// Flags of the server.
	`disallowed by cluster policy`, `not configured`, `failed to allocate`, `not in the valid range`, `already allocated`,
	`healthCheckNodePort: Invalid value`,
	// Other objects, and the state of this one.
	`is forbidden: (no PriorityClass|error looking up service account|pod rejected: RuntimeClass)`, `must not be provided in pod spec`,
	`only dynamically provisioned pvc`, `already exists`, `marked as default`, `status\.capacity`, `admin access to devices`,
	// Feature gates that a cluster may well have on.
	`must specify a volume type`, `valueFrom: Invalid value: "": must specify one of`,
	// The content of a signing request.
	`^spec\.request: Invalid`, `^spec\.usages\[\d+\]: Unsupported`, `^spec\.signerName: Invalid value: .*(validating label|legacy)`,
	// The CEL of a CRD.
	noVerdict, `x-kubernetes-validations.*(compilation failed|must evaluate to)`, `estimated .*cost`,
}, "|"))

// reasons returns the parts of a refusal that we mean to predict.
func (a serverAnswer) reasons() (fields, messages []string) {
	if len(a.Details.Causes) == 0 && a.Code != 0 && !notOurs.MatchString(a.Message) {
		return nil, []string{a.Message}
	}
	for _, cause := range a.Details.Causes {
		if message := cause.Field + ": " + cause.Message; !notOurs.MatchString(message) {
			fields, messages = append(fields, cause.Field), append(messages, message)
		}
	}
	return fields, messages
}

// rulesJudge compares us with the server, and reports each kind of disagreement once.
type rulesJudge struct {
	*testing.T
	*mutator
	seeds     []map[string]any
	resources map[string]string
	reported  map[string]bool
	counts    map[string]int
}

// newRulesJudge takes our own seeds, and returns upstream's samples too if they are present.
func newRulesJudge(t *testing.T) (j *rulesJudge, samples []map[string]any) {
	j = &rulesJudge{T: t, resources: map[string]string{}, reported: map[string]bool{}, counts: map[string]int{}}
	j.seeds = rulecases.Seeds()
	j.mutator = newMutator(*rulesSeed, j.seeds)
	if dir := os.Getenv("PURLIN_CORPUS"); dir != "" {
		for _, sample := range testenv.SamplesIn(filepath.Join(dir, "kubernetes", "creates.jsonl")) {
			samples = append(samples, sample.Object())
		}
	}
	wanted := regexp.MustCompile(*rulesKinds)
	isUnwanted := func(object map[string]any) bool { return !wanted.MatchString(kube.IdentityOf(object).Kind) }
	j.seeds = slices.DeleteFunc(j.seeds, isUnwanted)
	t.Cleanup(func() { t.Logf("seed %d: %v", *rulesSeed, j.counts) })
	return j, slices.DeleteFunc(samples, isUnwanted)
}

// weighted lists each seed once for every ten values in it, so that every value has about the same chance.
func weighted(seeds []map[string]any) (list []map[string]any) {
	for _, seed := range seeds {
		list = append(list, slices.Repeat([]map[string]any{seed}, 1+len(sitesOf(seed))/10)...)
	}
	return list
}

// collection puts an object in a namespace, if its kind has one, and returns the path that lists it.
func (j *rulesJudge) collection(object map[string]any, namespace string) string {
	id, apiVersion := kube.IdentityOf(object), kube.APIVersion(object)
	base := "/apis/" + apiVersion
	if id.Group == "" {
		base = "/api/" + apiVersion
	}
	if j.resources[base+id.Kind] == "" {
		for _, resource := range jsonvalue.At[[]any](testenv.Must(call(http.MethodGet, base, nil)), "resources") {
			if name := jsonvalue.At[string](resource, "name"); !strings.Contains(name, "/") {
				j.resources[base+jsonvalue.At[string](resource, "kind")] = name
			}
		}
	}
	delete(jsonvalue.Object(object, "metadata"), "namespace")
	if id.IsBuiltinClusterScoped() {
		return base + "/" + j.resources[base+id.Kind]
	}
	return base + "/namespaces/" + namespace + "/" + j.resources[base+id.Kind]
}

// sendStrictly makes a strict request. A patch is a server-side apply.
func sendStrictly(method, path string, object map[string]any) (a serverAnswer) {
	separator := map[bool]string{false: "?", true: "&"}[strings.Contains(path, "?")]
	address := cluster.url + path + separator + "fieldValidation=Strict&fieldManager=rules"
	request := testenv.Must(http.NewRequest(method, address, strings.NewReader(jsonvalue.JSON(object))))
	request.Header.Set("Authorization", "Bearer "+bearerToken)
	request.Header.Set("Content-Type", cmp.Or(map[string]string{http.MethodPatch: "application/apply-patch+yaml"}[method], "application/json"))
	response, err := cluster.client.Do(request)
	if err != nil {
		// The server's handler fails on a few odd CRDs, and hangs up. Only then is it still ready.
		testenv.Must(call(http.MethodGet, "/readyz", nil))
		return serverAnswer{Code: http.StatusInternalServerError, Message: noVerdict}
	}
	defer response.Body.Close()
	data := testenv.Must(io.ReadAll(response.Body))
	for _, header := range response.Header.Values("Warning") {
		text, _ := strconv.Unquote(strings.TrimPrefix(header, "299 - "))
		a.Warnings = append(a.Warnings, cmp.Or(text, header))
	}
	if response.StatusCode >= http.StatusMultipleChoices && json.Unmarshal(data, &a) != nil {
		return serverAnswer{Code: response.StatusCode, Message: string(data)}
	}
	return a
}

var particulars = regexp.MustCompile(`\[[^]]*\]|"[^"]*"|\d+|spec\.(jobTemplate|template)\.`)

func (j *rulesJudge) disagree(what string, object map[string]any, log string, theirs, ours any) {
	j.counts[what]++
	key := particulars.ReplaceAllString(fmt.Sprint(what, object["kind"], theirs, ours), "")
	key = key[:min(len(key), 120)]
	if !j.reported[key] {
		j.reported[key] = true
		j.Errorf("%s: %s after %.400s\n  server: %.400s\n  Purlin: %.400s",
			what, kube.IdentityOf(object), log, fmt.Sprint(theirs), fmt.Sprint(ours))
	}
}

// namespaceWithAccount returns a new namespace in which admission takes pods.
func namespaceWithAccount() string {
	namespace := newNamespace()
	testenv.Must(call(http.MethodPost, "/api/v1/namespaces/"+namespace+"/serviceaccounts", testenv.YAML("metadata: {name: default}")))
	return namespace
}

func errorsIn(object map[string]any) finding.List {
	return check.Errors(object, catalog.Set{}.EntryOf(object))
}

// hasImageVolume finds the volume that the server drops, after which what it says of the rest depends on a feature gate.
func hasImageVolume(object map[string]any) bool {
	return strings.Contains(jsonvalue.JSON(object), `"image":{`)
}

// foreignPath matches the server's names for fields that share nothing with a manifest's. It also names the parts of a CRD
// by an older layout, and stringData as data.
var foreignPath = regexp.MustCompile(`^annotations\.|^metadata\.taints|[\n\\]`)

// compareCreate reports whether both sides accept an object.
func (j *rulesJudge) compareCreate(object map[string]any, namespace, log string) bool {
	said, errs := sendStrictly(http.MethodPost, j.collection(object, namespace)+"?dryRun=All", object), errorsIn(object)
	fields, messages := said.reasons()
	if kube.IdentityOf(object).GroupKind == kube.CRD || object["stringData"] != nil || slices.ContainsFunc(fields, foreignPath.MatchString) {
		fields = nil
	}
	if hasImageVolume(object) {
		messages = nil
	}
	switch {
	case said.Code == 0 && len(errs) > 0:
		j.disagree("wrongly refused", object, log, "accepted", errs)
	case said.Code == 0:
		j.counts["accepted"]++
		j.compareWarnings(object, said.Warnings, log)
		return true
	case len(messages) == 0:
		j.counts["left to the server"]++
	case len(errs) == 0:
		j.disagree("missed", object, log, messages, "accepted")
	case (testenv.Verdict{Fields: fields}).NamesAFieldOf(errs):
		j.counts["refused"]++
	default:
		j.disagree("refused at another field", object, log, messages, errs)
	}
	return false
}

func TestRulesAgreeWithTheServerOnCreates(t *testing.T) {
	j, samples := newRulesJudge(t)
	namespace := namespaceWithAccount()
	for _, seed := range j.seeds {
		fixture.Reports(t, errorsIn(seed))
		j.compareCreate(seed, namespace, "no change")
		// The one rule for metadata that differs between built-in kinds.
		held := jsonvalue.Copy(seed)
		jsonvalue.Object(held, "metadata")["finalizers"] = []any{"plain"}
		j.compareCreate(held, namespace, "adding a finalizer")
	}
	for _, c := range rulecases.Creates() {
		j.compareCreate(c.Changed, namespace, c.Where)
	}
	for _, c := range rulecases.Warnings() {
		if !j.compareCreate(c.Changed, namespace, c.Where) {
			t.Errorf("%s: the object was refused", c.Where)
		}
	}
	seeds := weighted(j.seeds)
	for sent := 0; sent < *rulesMutants; {
		object, history := pick(j.mutator, seeds), ""
		if len(samples) > 0 && j.IntN(10) == 0 {
			object = pick(j.mutator, samples)
		}
		// An accepted mutant is mutated further, which reaches the rules that need several fields to be unusual.
		for range 5 {
			mutant, log := j.mutant(object)
			sent++
			if j.compareCreate(mutant, namespace, log+history) {
				object, history = mutant, " <- "+log+history
			}
		}
	}
}

// The server decodes a CRD's schema loosely, so each keyword is tried with values of every shape, in each position.
func TestRulesAgreeWithTheServerOnOddSchemas(t *testing.T) {
	j, _ := newRulesJudge(t)
	keywords := "anyOf not items properties additionalProperties required enum maxLength minimum x-kubernetes-int-or-string"
	for _, position := range []string{
		"{%s}", "{type: object, %s}", "{type: object, properties: {a: {type: array, %s}}}",
		"{type: object, properties: {a: {x-kubernetes-preserve-unknown-fields: true, %s}}}",
		"{type: object, properties: {a: {type: object, allOf: [{%s}]}}}",
	} {
		for keyword := range strings.FieldsSeq(keywords) {
			for value := range strings.FieldsSeq("null true [] [null] {} {a:~} 1.5") {
				root := fmt.Sprintf(position, keyword+": "+strings.ReplaceAll(value, ":", ": "))
				definition := jsonvalue.Object(testenv.YAML(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
					metadata: {name: odds.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: Odd, plural: odds},
					versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: ` + root + `}}]}}`))
				j.compareCreate(definition, "", root)
			}
		}
	}
}
