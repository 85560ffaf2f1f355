package builtin

import "github.com/purlin/purlin/internal/check/gate"

// updates is apart from creates, so that a program which judges no change need not link these rules.
var updates = [...]struct {
	group, kind string
	// fixed lists the fields that can never change, with spaces between, and check judges any other change.
	fixed string
	check func(change)
}{
	{"", "ConfigMap", "", updateConfigMap},
	{"", "Node", "", updateNode},
	{"", "PersistentVolume", "spec.volumeMode", updatePersistentVolume},
	{"", "PersistentVolumeClaim", "", updateClaim},
	{"", "Pod", "", updatePod},
	{"", "ReplicationController", "", updateReplicationController},
	{"", "ResourceQuota", "", updateResourceQuota},
	{"", "Secret", "", updateSecret},
	{"", "Service", "", updateService},
	{"apiextensions.k8s.io", "CustomResourceDefinition", "", updateCRD},
	{"apps", "ControllerRevision", "data", nil},
	{"apps", "DaemonSet", "", updateSelector},
	{"apps", "Deployment", "", updateSelector},
	{"apps", "ReplicaSet", "", updateSelector},
	{"apps", "StatefulSet", "", updateStatefulSet},
	{"batch", "Job", "", updateJob},
	{"discovery.k8s.io", "EndpointSlice", "addressType", nil},
	{networkGroup, "IPAddress", "spec.parentRef", nil},
	{networkGroup, "IngressClass", "spec.controller", nil},
	{networkGroup, "ServiceCIDR", "", updateServiceCIDR},
	{"node.k8s.io", "RuntimeClass", "handler", nil},
	{rbacGroup, "ClusterRoleBinding", "roleRef", nil},
	{rbacGroup, "RoleBinding", "roleRef", nil},
	{resourceGroup, "ResourceClaim", "spec", nil},
	{resourceGroup, "ResourceClaimTemplate", "spec", nil},
	{resourceGroup, "ResourceSlice", "spec.driver spec.pool.name spec.nodeName", nil},
	{"scheduling.k8s.io", "PriorityClass", "value preemptionPolicy", nil},
	{storageGroup, "CSIDriver", "spec.attachRequired spec.volumeLifecycleModes", nil},
	{storageGroup, "CSIStorageCapacity", "nodeTopology storageClassName", nil},
	{storageGroup, "StorageClass", "provisioner parameters reclaimPolicy volumeBindingMode", updateStorageClass},
	{storageGroup, "VolumeAttachment", "spec", nil},
	{storageGroup, "VolumeAttributesClass", "driverName parameters", nil},
}

// Update judges a change.
func Update(u *gate.Update) {
	for _, row := range &updates {
		if row.kind != u.ID.Kind || row.group != u.ID.Group || !isStable(u.Old) || !isStable(u.New) {
			continue
		}
		object := newChange(u)
		object.keep(row.fixed, object.recreate())
		if row.check != nil {
			row.check(object)
		}
	}
}
