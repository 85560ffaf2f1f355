package constructs

import "time"

// Options are a manifest's settings beyond its content. DependsOn orders every
// format; the rest are the arguments of Terraform's kubernetes_manifest, and
// mean nothing in YAML or JSON.
type Options struct {
	// DependsOn orders the object after everything in these constructs.
	// References and namespaces do so by themselves.
	DependsOn []IConstruct
	// Provider picks one of the stack's aliased providers, from tf.NewProvider.
	Provider  Provider
	Lifecycle Lifecycle
	// Wait holds the apply until the object is in some state. By default nothing
	// waits. gcp.WaitForReady sets it, with timeouts, for a whole scope.
	Wait         Wait
	Timeouts     Timeouts
	FieldManager FieldManager
	// ComputedFields lists paths, such as "spec.rules[0].id", that the cluster
	// may change. They are added to metadata.annotations and metadata.labels.
	ComputedFields []string

	// LogicalID is the resource's name, in place of <kind>_<namespace>_<name>.
	// Changing it deletes the object, unless MovedFrom holds the former one.
	LogicalID string
	// MovedFrom lists the resource's former names or addresses, oldest first.
	MovedFrom []string
	// Import adopts the object, which must already be in the cluster.
	Import bool
}

// Lifecycle is Terraform's lifecycle block.
type Lifecycle struct {
	// PreventDestroy fails any plan that would replace or destroy the resource,
	// for as long as the resource stays in the configuration under its address.
	PreventDestroy bool
	// CreateBeforeDestroy works only for a replacement that changes the object's name.
	CreateBeforeDestroy bool
	// IgnoreChanges lists paths in the object, such as "spec.shardCount", or is just "all".
	IgnoreChanges []string
	// ReplaceTriggeredBy replaces the resource, and so deletes the object, when one of these changes.
	ReplaceTriggeredBy []Expression
	// Preconditions are checked before the resource is planned, and Postconditions after.
	Preconditions, Postconditions []Condition
}

// Condition stops Terraform with a message when an expression is false.
type Condition struct {
	Condition    Expression
	ErrorMessage string
}

// Wait takes one of its three kinds.
type Wait struct {
	// Conditions must all appear in status.conditions.
	Conditions []WaitCondition
	// Fields maps paths to regular expressions, which are not anchored.
	Fields map[string]string
	// Rollout waits for a Deployment, StatefulSet or DaemonSet.
	Rollout bool
}

// WaitCondition is an entry of status.conditions, such as Ready and True.
type WaitCondition struct{ Type, Status string }

// Timeouts bound each operation and its wait. Zero leaves the provider's ten minutes.
type Timeouts struct{ Create, Update, Delete time.Duration }

// FieldManager configures server-side apply.
type FieldManager struct {
	// Name defaults to "Terraform". Changing it later leaves fields with the old owner.
	Name string
	// ForceConflicts overwrites what other writers set, where the apply would otherwise fail.
	ForceConflicts bool
}

// Provider is a Terraform provider configuration, from package tf.
type Provider interface {
	IConstruct
	// ProviderAddress returns its name and alias, such as "kubernetes.east".
	ProviderAddress() string
}

// Expression is a value that Terraform works out, from package tf.
type Expression interface {
	// String returns text that stands for the value in any string field, and
	// that may be joined to other text.
	String() string
	// IsExpression marks the type.
	IsExpression()
}
