package patterns_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/purlin/purlin/constructs/patterns/bucket"
	"github.com/purlin/purlin/constructs/patterns/cloudsql"
	"github.com/purlin/purlin/constructs/patterns/gke"
	"github.com/purlin/purlin/constructs/patterns/network"
	"github.com/purlin/purlin/constructs/patterns/project"
	"github.com/purlin/purlin/constructs/patterns/queue"
	"github.com/purlin/purlin/constructs/patterns/redis"
	"github.com/purlin/purlin/constructs/patterns/workload"
	"github.com/purlin/purlin/internal/dev/testenv"
	"github.com/purlin/purlin/internal/dev/testenv/fixture"
)

func TestABadIDIsOneFindingWithAnIDThatWorks(t *testing.T) {
	for name, add := range map[string]func(e *estate, id string){
		"project": func(e *estate, id string) {
			project.New(e.cloud, id, &project.Config{Folder: "1", BillingAccount: "0A0A0A-0B0B0B-0C0C0C", MonthlyBudget: 1})
		},
		"network": func(e *estate, id string) {
			network.New(e.project, id, &network.Config{Region: "europe-west1", CIDR: "10.8.0.0/16"})
		},
		"subnet":  func(e *estate, id string) { e.net.AddSubnet(id, &network.SubnetConfig{CIDR: "10.8.0.0/16"}) },
		"cluster": func(e *estate, id string) { gke.New(e.project, id, &gke.Config{Network: e.net}) },
		"database": func(e *estate, id string) {
			cloudsql.New(e.project, id, &cloudsql.Config{Network: e.net, Version: "POSTGRES_17", Databases: []string{"a"}}).GrantConnect(e.web)
		},
		"cache":        func(e *estate, id string) { redis.New(e.project, id, &redis.Config{Network: e.net}) },
		"bucket":       func(e *estate, id string) { bucket.New(e.project, id, &bucket.Config{Location: "EU"}).GrantRead(e.web) },
		"queue":        func(e *estate, id string) { queue.New(e.project, id, nil).AddSubscription("mail") },
		"subscription": func(e *estate, id string) { e.jobs.AddSubscription(id).GrantSubscribe(e.web) },
		"server": func(e *estate, id string) {
			server := workload.NewServer(e.shop, id, &workload.ServerConfig{Image: "a:1", Port: 80})
			server.AllowFrom(e.web)
			e.assets.GrantRead(server)
		},
		"worker": func(e *estate, id string) { workload.NewWorker(e.shop, id, &workload.WorkerConfig{Image: "a:1"}) },
		"stateful set": func(e *estate, id string) {
			workload.NewStatefulSet(e.shop, id, &workload.StatefulSetConfig{Image: "a:1", Port: 80, Storage: "1Gi"})
		},
		"cron job": func(e *estate, id string) {
			workload.NewCronJob(e.shop, id, &workload.CronJobConfig{Image: "a:1", Schedule: "@daily"})
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, id := range []string{"My_Thing", "my thing-", "my..thing", "my-thing" + strings.Repeat("-", 60)} {
				e := newEstate(nil)
				add(e, id)
				findings := fixture.Findings(e.app)
				fixture.Reports(t, findings, fmt.Sprintf("the id %q cannot name the parts", id))
				testenv.Contains(t, findings.Error(), "ids_test.go:", `as in "my-thing"`)
			}
			e := newEstate(nil)
			add(e, "my-thing")
			fixture.Reports(t, fixture.Findings(e.app))
		})
	}
}
