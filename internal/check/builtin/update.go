package builtin

import "github.com/purlin/purlin/internal/check/gate"

// updates holds the rules for changing an object of each kind.
var updates = [...]struct {
	group, kind string
	// fixed lists the fields that can never change, and check validates any other change.
	fixed []string
	check func(change)
}{
	{"", "ConfigMap", nil, updateConfigMap},
	{"", "Node", nil, updateNode},
	{"", "PersistentVolume", []string{"spec.volumeMode"}, updatePersistentVolume},
	{"", "PersistentVolumeClaim", nil, updateClaim},
	{"", "Pod", nil, updatePod},
	{"", "ReplicationController", nil, updateReplicationController},
	{"", "ResourceQuota", nil, updateResourceQuota},
	{"", "Secret", nil, updateSecret},
	{"", "Service", nil, updateService},
	{"apiextensions.k8s.io", "CustomResourceDefinition", nil, updateCRD},
	{"apps", "ControllerRevision", []string{"data"}, nil},
	{"apps", "DaemonSet", nil, updateSelector},
	{"apps", "Deployment", nil, updateSelector},
	{"apps", "ReplicaSet", nil, updateSelector},
	{"apps", "StatefulSet", nil, updateStatefulSet},
	{"batch", "Job", nil, updateJob},
	{"discovery.k8s.io", "EndpointSlice", []string{"addressType"}, nil},
	{networkGroup, "IPAddress", []string{"spec.parentRef"}, nil},
	{networkGroup, "IngressClass", []string{"spec.controller"}, nil},
	{networkGroup, "ServiceCIDR", nil, updateServiceCIDR},
	{"node.k8s.io", "RuntimeClass", []string{"handler"}, nil},
	{rbacGroup, "ClusterRoleBinding", []string{"roleRef"}, nil},
	{rbacGroup, "RoleBinding", []string{"roleRef"}, nil},
	{resourceGroup, "ResourceClaim", []string{"spec"}, nil},
	{resourceGroup, "ResourceClaimTemplate", []string{"spec"}, nil},
	{resourceGroup, "ResourceSlice", []string{"spec.driver", "spec.pool.name", "spec.nodeName"}, nil},
	{"scheduling.k8s.io", "PriorityClass", []string{"value", "preemptionPolicy"}, nil},
	{storageGroup, "CSIDriver", []string{"spec.attachRequired", "spec.volumeLifecycleModes"}, nil},
	{storageGroup, "CSIStorageCapacity", []string{"nodeTopology", "storageClassName"}, nil},
	{storageGroup, "StorageClass", []string{"provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"}, updateStorageClass},
	{storageGroup, "VolumeAttachment", []string{"spec"}, nil},
	{storageGroup, "VolumeAttributesClass", []string{"driverName", "parameters"}, nil},
}

// Update validates a change.
func Update(u *gate.Update) {
	refuseKeptDefaults(u)
	for _, row := range &updates {
		if row.kind != u.ID.Kind || row.group != u.ID.Group || !isStable(u.Old) || !isStable(u.New) {
			continue
		}
		object := newChange(u)
		object.keep(object.recreate(), row.fixed...)
		if row.check != nil {
			row.check(object)
		}
	}
}
