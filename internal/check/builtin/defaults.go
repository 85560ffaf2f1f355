package builtin

import (
	"maps"
	"strings"
)

// serverDefault is the value that the server gives a field. holder is the Go type that has the field, the kind for a field
// at the top, or empty for any.
type serverDefault struct {
	holder, key string
	value       any
}

// serverDefaults has those within the fields that cannot change, where writing a default out is no change.
var serverDefaults = [...]serverDefault{
	{"PodSpec", "dnsPolicy", "ClusterFirst"},
	{"PodSpec", "restartPolicy", "Always"},
	{"PodSpec", "schedulerName", "default-scheduler"},
	{"PodSpec", "terminationGracePeriodSeconds", int64(30)},
	{"Container", "terminationMessagePath", "/dev/termination-log"},
	{"Container", "terminationMessagePolicy", "File"},
	{"ContainerPort", "protocol", "TCP"},
	{"Probe", "timeoutSeconds", int64(1)},
	{"Probe", "periodSeconds", int64(10)},
	{"Probe", "successThreshold", int64(1)},
	{"Probe", "failureThreshold", int64(3)},
	{"HTTPGetAction", "path", "/"},
	{"HTTPGetAction", "scheme", "HTTP"},
	{"GRPCAction", "service", ""},
	{"ObjectFieldSelector", "apiVersion", "v1"},
	{"", "defaultMode", int64(0o644)},
	{"ServiceAccountTokenProjection", "expirationSeconds", int64(3600)},
	{"HostPathVolumeSource", "type", ""},
	{"", "iscsiInterface", "default"},
	{"RBDVolumeSource RBDPersistentVolumeSource", "pool", "rbd"},
	{"RBDVolumeSource RBDPersistentVolumeSource", "user", "admin"},
	{"", "keyring", "/etc/ceph/keyring"},
	{"AzureDiskVolumeSource", "cachingMode", "ReadWrite"},
	{"AzureDiskVolumeSource", "fsType", "ext4"},
	{"AzureDiskVolumeSource", "kind", "Shared"},
	{"AzureDiskVolumeSource", "readOnly", false},
	{"ScaleIOVolumeSource ScaleIOPersistentVolumeSource", "storageMode", "ThinProvisioned"},
	{"ScaleIOVolumeSource ScaleIOPersistentVolumeSource", "fsType", "xfs"},
	{"", "volumeMode", "Filesystem"},
	{"PersistentVolumeClaimStatus", "phase", "Pending"},
	{"StatefulSetSpec", "podManagementPolicy", "OrderedReady"},
	{"JobSpec", "completionMode", "NonIndexed"},
	{"PodFailurePolicyOnPodConditionsPattern", "status", "True"},
	{"Secret", "type", "Opaque"},
	{"RoleRef", "apiGroup", rbacGroup},
	{"PriorityClass", "preemptionPolicy", "PreemptLowerPriority"},
	{"StorageClass", "reclaimPolicy", "Delete"},
	{"StorageClass", "volumeBindingMode", "Immediate"},
	{"CSIDriverSpec", "attachRequired", true},
	{"ExactDeviceRequest DeviceSubRequest", "allocationMode", "ExactCount"},
	{"DeviceToleration", "operator", "Equal"},
}

// fillIn gives an absent or empty field of one side its default.
func (c change) fillIn(holder, field *place) {
	node := field.cursor.Node()
	if node == nil || holder.cursor.Node().Values != nil || !field.isZero() || field.isSet() && node.Go.Pointer {
		return
	}
	if value := c.defaultOf(holder, field.key()); value != nil {
		field.cursor = field.cursor.Holding(value)
	}
}

func (c change) defaultOf(holder *place, key string) any {
	name := typeName(holder)
	if holder.cursor.Node() == c.update.New.Node() {
		name = c.update.ID.Kind
	}
	for _, d := range serverDefaults {
		if d.key == key && (d.holder == "" || among(name, d.holder)) {
			return d.value
		}
	}
	switch name + "." + key {
	case "PodSpec.securityContext":
		return map[string]any{}
	case "PodSpec.enableServiceLinks":
		// A template of a pod does not get this default.
		if c.update.ID.Kind == "Pod" {
			return true
		}
	case "ContainerPort.hostPort":
		if c.update.ID.Kind == "Pod" && !c.update.New.At("spec", "hostNetwork").Or(false).IsFalse() {
			return holder.peek("containerPort").JSON()
		}
	case "PodSpec.serviceAccountName":
		return holder.peek("serviceAccount").JSON()
	case "Container.imagePullPolicy":
		return pullPolicyOf(holder.at("image"))
	case "Volume.emptyDir":
		if soleSource(holder, podVolumeSources+" image") == nil {
			return map[string]any{}
		}
	case "CSIDriverSpec.volumeLifecycleModes":
		return []any{"Persistent"}
	case "ExactDeviceRequest.count", "DeviceSubRequest.count":
		if holder.at("allocationMode").name() != "All" {
			return int64(1)
		}
	}
	return nil
}

// pullPolicyOf returns an expression for an image that is one.
func pullPolicyOf(image *place) any {
	if image.isExpression() {
		return image.cursor.JSON()
	}
	name, _, hasDigest := strings.Cut(image.name(), "@")
	_, tag, hasTag := strings.Cut(name[strings.LastIndexByte(name, '/')+1:], ":")
	isReadable := consistsOf(strings.TrimSuffix(name, tag), isLowerOrDigit, "._-/:")
	if isReadable && (tag == "latest" || !hasTag && !hasDigest) {
		return "Always"
	}
	return "IfNotPresent"
}

// withRequests gives the resources of a Pod's container the requests that the server takes from its limits.
func withRequests(resources *place) *place {
	limits, requests := resources.peek("limits"), resources.peek("requests")
	if limits.IsExpression() {
		return resources.at("limits")
	}
	if !limits.IsObject() || requests.IsExpression() {
		return resources
	}
	merged, whole := limits.Value().Object(), resources.cursor.Value().Object()
	maps.Copy(merged, requests.Value().Object())
	whole["requests"] = merged
	return resources.adopt(resources.cursor.Holding(whole))
}
