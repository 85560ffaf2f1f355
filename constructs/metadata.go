package constructs

// Metadata is an object's metadata.
type Metadata struct {
	// Name defaults to the construct's id, or to the one name that the kind allows.
	Name string `json:"name,omitzero"`
	// GenerateName has the server make up a name. It suits kubectl create, but
	// neither kubectl apply nor Terraform.
	GenerateName string `json:"generateName,omitzero"`
	// Namespace defaults to the stack's. Cluster-scoped kinds get none.
	Namespace string `json:"namespace,omitzero"`
	// Labels are added to the stack's. Config Connector copies those whose keys
	// have no prefix to the cloud resource.
	Labels map[string]string `json:"labels,omitzero"`
	// Annotations are added to the stack's.
	Annotations     map[string]string `json:"annotations,omitzero"`
	Finalizers      []string          `json:"finalizers,omitzero"`
	OwnerReferences []OwnerReference  `json:"ownerReferences,omitzero"`

	// The server sets the rest. They are read when decoding, and never synthesized.

	UID                        string           `json:"uid,omitzero"`
	ResourceVersion            string           `json:"resourceVersion,omitzero"`
	Generation                 int64            `json:"generation,omitzero"`
	CreationTimestamp          string           `json:"creationTimestamp,omitzero"`
	DeletionTimestamp          string           `json:"deletionTimestamp,omitzero"`
	DeletionGracePeriodSeconds *int64           `json:"deletionGracePeriodSeconds,omitzero"`
	ManagedFields              []map[string]any `json:"managedFields,omitzero"`
	SelfLink                   string           `json:"selfLink,omitzero"`
}

// OwnerReference names an object whose deletion also deletes this one.
type OwnerReference struct {
	APIVersion         string `json:"apiVersion,omitzero"`
	Kind               string `json:"kind,omitzero"`
	Name               string `json:"name,omitzero"`
	UID                string `json:"uid,omitzero"`
	Controller         *bool  `json:"controller,omitzero"`
	BlockOwnerDeletion *bool  `json:"blockOwnerDeletion,omitzero"`
}
