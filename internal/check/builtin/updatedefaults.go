package builtin

import (
	"github.com/purlin/purlin/internal/check/cursor"
	"github.com/purlin/purlin/internal/check/gate"
	"github.com/purlin/purlin/internal/kinds/kube"
)

// refuseKeptDefaults finds a new value that contradicts a default which the server filled in. No applier owns such a default,
// so a server-side apply leaves it in place. It goes with the next apply once one has written it out.
func refuseKeptDefaults(u *gate.Update) {
	refuse := func(at cursor.Cursor, written string) {
		u.Refuse(at, gate.Admission, "a server-side apply keeps the default that this rules out; "+
			"first apply the old version with %s, and then make this change", written)
	}
	switch u.ID.GroupKind {
	case kube.Deployment:
		before, after := u.Old.At("spec", "strategy"), u.New.At("spec", "strategy", "type")
		if after.Is("Recreate") && before.Field("type").Or("RollingUpdate").Is("RollingUpdate", "") && !before.Field("rollingUpdate").IsSet() {
			refuse(after, "rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}")
		}
	case kube.StatefulSet:
		// Here the server fills in rollingUpdate only together with the type.
		before, after := u.Old.At("spec", "updateStrategy"), u.New.At("spec", "updateStrategy", "type")
		if after.Is("OnDelete") && before.Field("type").Or("").Is("") && !before.Field("rollingUpdate").IsSet() {
			refuse(after, "rollingUpdate: {partition: 0}")
		}
	}
	keys, isWorkload := u.ID.PodTemplate()
	if !isWorkload {
		return
	}
	wasEmptyByDefault := map[string]bool{}
	for _, volume := range u.Old.At(keys...).At("spec", "volumes").Items() {
		wasEmptyByDefault[volume.Field("name").Name()] = volume.IsObject() && sourceOf(volume) == ""
	}
	for _, volume := range u.New.At(keys...).At("spec", "volumes").Items() {
		if source := sourceOf(volume); source != "" && source != "emptyDir" && wasEmptyByDefault[volume.Field("name").Name()] {
			refuse(volume.Field(source), "emptyDir: {}")
		}
	}
}

// sourceOf returns the key of a volume's source, or "".
func sourceOf(volume cursor.Cursor) string {
	for key, value := range volume.Entries() {
		if key != "name" && value.IsSet() {
			return key
		}
	}
	return ""
}
