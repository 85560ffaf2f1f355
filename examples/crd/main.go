// Crd uses constructs that purlin gen made from an operator's CRD.
package main

import (
	"github.com/purlin/purlin/constructs"
	backup "github.com/purlin/purlin/examples/crd/crds/backup/v1"
	"github.com/purlin/purlin/synth"
)

//go:generate go tool purlin gen --out crds backupschedule.crd.yaml

func main() { synth.Main(newApp()) }

func newApp() *constructs.App {
	app := constructs.NewApp(nil)
	stack := constructs.NewStack(app, "backups", &constructs.StackConfig{Namespace: "shop"})

	backup.NewBackupScheduleManifest(stack, "nightly", &backup.BackupScheduleManifestConfig{
		Manifest: backup.BackupSchedule{
			Spec: backup.BackupScheduleSpec{
				Schedule:    "0 3 * * *",
				Compression: new(backup.BackupScheduleCompressionZstd),
				Keep:        constructs.String("30d"),
				Selector:    map[string]string{"app": "orders"},
				Destination: backup.BackupScheduleDestination{Bucket: "acme-backups", Prefix: new("orders")},
			},
		},
	})
	return app
}
