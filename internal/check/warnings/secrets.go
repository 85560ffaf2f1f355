package warnings

import (
	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/check/gate"
	"github.com/purlin/purlin/internal/kinds/kube"
	"github.com/purlin/purlin/internal/kinds/secret"
)

// checkSecrets warns of secrets in plain text.
func checkSecrets(o *gate.Object) {
	const problem = "is a secret in plain text, readable by anyone who has the source or the output"
	isSecret := o.ID.GroupKind == kube.Secret
	if !isSecret && !o.HoldsSecretPair {
		return
	}
	for _, value := range secret.Literals(jsonvalue.Object(o.JSON()), o.Schema.Root()) {
		if !isSecret {
			o.Add(finding.Warnf(finding.LiteralSecret, value.Field, "%s; use valueFrom.secretKeyRef", problem))
			continue
		}
		// One remedy serves for all the keys of a Secret, so only the first that the user has not accepted warns.
		warning := finding.Warnf(finding.LiteralSecret, value.Field, "%s; create the Secret by other means", problem)
		if !o.Accepts(warning) {
			o.Add(warning)
			return
		}
	}
}
