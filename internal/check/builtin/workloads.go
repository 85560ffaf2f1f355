package builtin

import "github.com/purlin/purlin/finding"

const updateInTurn = "RollingUpdate"

// checkLongRunning judges the template of a workload whose pods are meant never to finish.
func checkLongRunning(spec, claimTemplates *place) {
	spec.opt("minReadySeconds").atLeast(0)
	template := spec.at("template")
	template.with(func(template *place) { checkPodTemplate(template, claimTemplates) })
	podSpec := template.at("spec")
	if policy := podSpec.given("restartPolicy"); among(policy.name(), "OnFailure Never") {
		policy.fail(finding.Enum, "must be Always in this kind, not %s; use a Job for pods that finish", policy.show())
	}
	podSpec.opt("activeDeadlineSeconds").forbid("outside a Pod or a Job")
}

// checkOwnSelector requires a selector that picks the pods of the template beside it.
func checkOwnSelector(spec *place) {
	selector := spec.at("selector")
	checkSelector(selector)
	if isEmptySelector(selector) {
		selector.fail(finding.Required, "is required: set matchLabels to labels of the pod template")
	}
	checkSelects(selector, spec.in("template.metadata.labels"))
}

func checkReplicaSet(object *place) {
	spec := object.at("spec")
	spec.opt("replicas").atLeast(0)
	checkLongRunning(spec, nil)
	spec.with(checkOwnSelector)
}

func checkDeployment(object *place) {
	checkReplicaSet(object)
	spec := object.at("spec")
	spec.opt("revisionHistoryLimit").atLeast(0)
	spec.opt("strategy").with(checkDeploymentStrategy)
	if deadline, wait := spec.num("progressDeadlineSeconds", 600), spec.num("minReadySeconds", 0); deadline <= max(wait, 0) {
		spec.at("progressDeadlineSeconds").fail(finding.Range, "must be more than minReadySeconds, %d, but is %d; raise it", wait, deadline)
	}
}

func checkDeploymentStrategy(strategy *place) {
	strategy.given("type").oneOf("RollingUpdate Recreate")
	rolling := strategy.opt("rollingUpdate")
	if strategy.str("type") == "Recreate" {
		rolling.forbid("when type is Recreate")
	} else if rolling != nil {
		checkShare(rolling.opt("maxUnavailable"), false)
		checkShare(rolling.opt("maxSurge"), true)
		if shareOf(rolling.at("maxUnavailable"), 25) == 0 && shareOf(rolling.at("maxSurge"), 25) == 0 {
			rolling.at("maxUnavailable").refuse("cannot be 0 when maxSurge is 0; raise one of them")
		}
	}
}

func checkDaemonSet(object *place) {
	spec := object.at("spec")
	spec.opt("revisionHistoryLimit").atLeast(0)
	checkLongRunning(spec, nil)
	if spec.peek("selector").IsSet() {
		spec.with(checkOwnSelector)
	} else {
		spec.reportedAt(spec).with(checkOwnSelector)
	}
	strategy := spec.opt("updateStrategy")
	strategy.given("type").oneOf("RollingUpdate OnDelete")
	if rolling := strategy.opt("rollingUpdate"); rolling != nil && strategy.strOr("type", updateInTurn) == updateInTurn {
		checkShare(rolling.opt("maxUnavailable"), false)
		checkShare(rolling.opt("maxSurge"), false)
		if (shareOf(rolling.at("maxUnavailable"), 1) == 0) == (shareOf(rolling.at("maxSurge"), 0) == 0) {
			rolling.refuse("needs exactly one of maxUnavailable and maxSurge to be 0; they are 1 and 0 unless set")
		}
	}
}

// maxStatefulSetName leaves room in a label's value for a hyphen and a revision's hash, which has up to ten characters.
const maxStatefulSetName = 52

func checkStatefulSet(object *place) {
	// The server takes such a name, and refuses only the Pods.
	if name := object.peek("metadata").Field("name"); len(name.Name()) > maxStatefulSetName && isLabel(name.Name()) {
		name.Warn(finding.InvalidName, "has %d characters, so the label controller-revision-hash can be too long for any Pod to be made; "+
			"use at most %d", len(name.Name()), maxStatefulSetName)
	}
	spec := object.at("spec")
	spec.opt("replicas").atLeast(0)
	spec.given("serviceName").is(&dnsLabel)
	spec.given("podManagementPolicy").oneOf("OrderedReady Parallel")
	spec.opt("ordinals").noneNegative("start")
	spec.opt("persistentVolumeClaimRetentionPolicy").given("whenDeleted").oneOf("Retain Delete")
	spec.opt("persistentVolumeClaimRetentionPolicy").given("whenScaled").oneOf("Retain Delete")
	claims := spec.at("volumeClaimTemplates").each(func(claim *place) {
		claim.in("metadata.name").reportedAt(spec).is(&dnsLabel)
		claim.at("spec").with(checkClaimSpec)
	})
	checkLongRunning(spec, claims)
	spec.with(checkOwnSelector)
	strategy := spec.opt("updateStrategy")
	strategy.given("type").oneOf("RollingUpdate OnDelete")
	strategy.opt("rollingUpdate").noneNegative("partition")
	if strategy.str("type") == "OnDelete" {
		strategy.opt("rollingUpdate").forbid("when type is OnDelete")
	}
}

func checkReplicationController(object *place) {
	spec := object.at("spec")
	spec.opt("replicas").atLeast(0)
	template := spec.needSet("template")
	if template == nil {
		return
	}
	checkLongRunning(spec, nil)
	// With no selector, the template's labels serve as one.
	metadata := spec.in("template.metadata")
	if !spec.filled("selector") && !metadata.filled("labels") {
		spec.at("selector").missing(" when the pod template has no labels")
	}
	checkHasLabels(spec.opt("selector"), metadata.at("labels"))
}
