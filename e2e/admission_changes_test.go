//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/tools/diff"
)

// changePolicy is the spec of a policy on updates and deletions, with choices for [mutator.fill].
const changePolicy = `failurePolicy: <Fail|Fail|Ignore>,
	matchConstraints: {<|||objectSelector: {matchLabels: {team: a}},>
		resourceRules: [{apiGroups: ["*"], apiVersions: [v1], operations: [<UPDATE|DELETE|UPDATE, DELETE>], resources: ["*"]}]},
	<|||matchConditions: [{name: a, expression: "request.operation == '<UPDATE|DELETE>'"}],>
	validations: [{expression: "<object == null|object != null|oldObject.metadata.namespace == request.namespace|` +
	`oldObject.metadata.?labels.?team.orValue('') != 'a'|oldObject.metadata.labels.team == 'b'|` +
	`object == null ? true : object.metadata.?labels.?team == oldObject.metadata.?labels.?team|` +
	`object == null ? false : object.?spec == oldObject.?spec|object.?data == oldObject.?data|` +
	`object.?spec.?replicas.orValue(1) == oldObject.?spec.?replicas.orValue(1)|` +
	`object.?spec.?type.orValue('') == oldObject.?spec.?type.orValue('')|` +
	`object.spec.ipFamilies == oldObject.spec.ipFamilies|oldObject.metadata.uid == object.metadata.uid>"}]`

// changingObjects each give an object with choices, for its metadata.
var changingObjects = []string{
	`{apiVersion: v1, kind: ConfigMap, metadata: %s, data: {tier: <a|b>}}`,
	`{apiVersion: v1, kind: Service, metadata: %s, spec: {<|type: ClusterIP,> clusterIP: None, ports: [{port: <80|81>}]}}`,
	`{apiVersion: apps/v1, kind: Deployment, metadata: %s, spec: {<|replicas: 1,|replicas: 2,> selector: {matchLabels: {app: a}},
		template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: "a:<1|1|2>"}]}}}}`,
}

// diffsOutcome returns what purlin diff says of a change under some policies. after is nil for a deletion.
func diffsOutcome(before, after map[string]any, policies []map[string]any) (outcome string, reasons []string) {
	pair := diff.Pair{Old: diff.NewStack(nil), New: diff.NewStack(nil)}
	pair.Old.AddObject(before)
	if after != nil {
		pair.New.AddObject(after)
	}
	changes := diff.Compare([]diff.Pair{pair}, diff.Options{Existing: policies})
	if len(changes) == 0 {
		return "unchanged", nil
	}
	reasons = changes[0].Reasons()
	switch {
	case len(changes[0].Refusals) > 0:
		return "refused", reasons
	case strings.Contains(fmt.Sprint(reasons), "ValidatingAdmissionPolicy"):
		return "undecided", reasons
	}
	return "accepted", reasons
}

func TestPoliciesOnChangesAgreeWithTheServer(t *testing.T) {
	j, _ := newRulesJudge(t)
	const objectsEach = 6
	namespaces := make([]string, max(1, *rulesMutants/objectsEach/8))
	policies := map[string][]map[string]any{}
	for i := range namespaces {
		namespaces[i] = newNamespace()
		policies[namespaces[i]] = policyFor(namespaces[i], j.fill(changePolicy), "[Deny]")
		j.install(policies[namespaces[i]])
	}
	j.awaitPolicies()
	for _, namespace := range namespaces {
		for i := range objectsEach {
			metadata := fmt.Sprintf("{name: o%d, namespace: %s<|, labels: {team: <a|b>}>}", i, namespace)
			choices := fmt.Sprintf(changingObjects[i%len(changingObjects)], metadata)
			before, after := parseObject("%s", j.fill(choices)), parseObject("%s", j.fill(choices))
			path := fmt.Sprintf("%s/o%d", j.pathIn(before), i)
			if answer := sendStrictly(http.MethodPatch, path, before); answer.Code != 0 {
				t.Fatal(answer.Message)
			}
			j.compareChange(before, after, policies[namespace], sendStrictly(http.MethodPatch, path+"?dryRun=All", after))
			j.compareChange(before, nil, policies[namespace], sendStrictly(http.MethodDelete, path, map[string]any{"dryRun": []any{"All"}}))
		}
	}
	if j.counts["accepted"] == 0 || j.counts["refused"] <= j.counts["undecided"] {
		t.Errorf("the test shows too little: %v", j.counts)
	}
}

func (j *rulesJudge) compareChange(before, after map[string]any, policies []map[string]any, answer serverAnswer) {
	theirs := "accepted"
	if answer.Code != 0 {
		theirs = "refused"
	}
	if ours, reasons := diffsOutcome(before, after, policies); ours == theirs || ours == "unchanged" || ours == "undecided" {
		j.counts[ours]++
	} else {
		j.disagree("not "+theirs, before, jsonvalue.JSON(after), answer.Message, reasons)
		j.Log(jsonvalue.JSON(before), jsonvalue.JSON(policies[0]["spec"]))
	}
}
