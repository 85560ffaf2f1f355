package gcp

import (
	"cmp"

	"github.com/purlin/purlin/constructs"
	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/app/codec"
	"github.com/purlin/purlin/internal/app/manifest"
	"github.com/purlin/purlin/internal/app/tree"
	"github.com/purlin/purlin/internal/base/jsonvalue"
)

// WorkloadIdentity names the two accounts of [BindWorkloadIdentity].
type WorkloadIdentity struct {
	// Kubernetes is a ServiceAccount, and Google is the IAMServiceAccount that it may act as.
	Kubernetes, Google constructs.Manifest
	// ClusterProject is the project of the GKE cluster. It defaults to the Google account's.
	ClusterProject string
}

// accountAnnotation tells GKE which Google account a Kubernetes one acts as.
const accountAnnotation = "iam.gke.io/gcp-service-account"

// boundAccounts holds, on a Kubernetes account, the Google accounts that it was bound to.
var boundAccounts tree.Own[constructs.Manifest]

// BindWorkloadIdentity lets a Kubernetes service account act as a Google one: it annotates the one, and grants
// roles/iam.workloadIdentityUser on the other. It returns the grant. The Google account needs a project, as from
// [SetProject].
//
// The grant is a Config Connector object, so scope decides which stack, and so which cluster, gets it. That is usually the
// Google account's.
func BindWorkloadIdentity(scope constructs.IConstruct, accounts WorkloadIdentity) constructs.Manifest {
	pods, google := accounts.Kubernetes, accounts.Google
	if tree.IsNil(pods) || tree.IsNil(google) || pods.Kind() != "ServiceAccount" || google.Kind() != "IAMServiceAccount" {
		return refuse(scope, "Workload Identity takes a ServiceAccount and an IAMServiceAccount, in that order")
	}
	if earlier := boundAccounts.Get(tree.Of(pods)); earlier != nil && earlier.Node() != google.Node() {
		tree.Of(pods).Note(tree.Here().Locate(finding.Warnf(finding.Grant, "",
			"is bound to %s and now to %s, but can act as only the last; bind it once, and grant all its roles to that account",
			*earlier.Node().Path(), *google.Node().Path())))
	}
	boundAccounts.Add(tree.Of(pods), google)
	email := Email(google)
	constructs.Derive(pods, func(d *constructs.Draft) {
		if !setsAnnotation(pods, accountAnnotation) {
			d.Set("metadata.annotations."+accountAnnotation, email)
		}
	})

	// The project is part of the grant's name, since one account may be bound in the clusters of several.
	grant := addGrant(scope, google, "roles/iam.workloadIdentityUser", boundMember{accounts.ClusterProject, pods}, map[string]any{
		"member": constructs.Late(scope, func(r constructs.Reader) string {
			if pods.Namespace() == "" {
				r.Report(finding.Errorf(finding.Validation, "",
					"the Kubernetes service account has no namespace; set its own, or StackConfig.Namespace"))
			}
			project := cmp.Or(accounts.ClusterProject, ProjectID(google))
			return "serviceAccount:" + project + ".svc.id.goog[" + pods.Namespace() + "/" + pods.Name() + "]"
		}),
	})
	return grant
}

// boundMember is a Kubernetes account as the member of a grant.
type boundMember struct {
	clusterProject string
	account        constructs.Manifest
}

func (boundMember) Kind() string { return Member("").Kind() }

func (m boundMember) Name() string {
	return m.clusterProject + ":" + m.account.Namespace() + "/" + m.account.Name()
}

// setsAnnotation reports whether the manifest itself has an annotation, as opposed to a scope or a hook.
func setsAnnotation(m constructs.Manifest, key string) bool {
	// Synthesis reports the error.
	content, _ := jsonvalue.Build(func(out *jsonvalue.Packer) error {
		return manifest.Of(tree.Of(m)).Content.Write(&codec.Encoder{IgnoreLinks: true}, out, nil)
	})
	return content.At("metadata", "annotations", key).IsText()
}

// refuse reports a bad call, and returns a manifest that stands for nothing.
func refuse(scope constructs.IConstruct, format string, args ...any) constructs.Manifest {
	tree.Native(scope).Fail(tree.Here(), finding.InvalidValue, format, args...)
	return constructs.NewManifest(constructs.NewApp(nil), "missing", nil)
}
