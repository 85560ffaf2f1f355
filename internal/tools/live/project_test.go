package live_test

import (
	"fmt"
	"testing"

	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/dev/testenv"
	"github.com/purlin/purlin/internal/kinds/catalog"
	"github.com/purlin/purlin/internal/tools/live"
)

func TestProject(t *testing.T) {
	applied := func(manager, spec string) string {
		return fmt.Sprintf("{manager: %s, operation: Apply, fieldsV1: {f:spec: %s}}", manager, spec)
	}
	for name, c := range map[string]struct{ metadata, stored, wanted, want string }{
		"what nobody applied": {"", "{hostname: a, nodeName: b}", "{hostname: z}", "{hostname: a}"},
		"dropped from the record": {
			`annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"spec": {"subdomain": "b", "dnsPolicy": "ClusterFirst"}}'}`,
			"{hostname: a, subdomain: b, nodeName: c, dnsPolicy: ClusterFirst}", "{hostname: a}", "{hostname: a, subdomain: b}",
		},
		"dropped by its manager alone": {
			"managedFields: [" + applied("ci", "{f:hostname: {}, f:subdomain: {}, f:priority: {}}") + "," +
				applied("operator", "{f:nodeName: {}, f:priority: {}}") + "]",
			"{hostname: a, subdomain: b, nodeName: c, priority: 1}", "{hostname: a}", "{hostname: a, subdomain: b}",
		},
		"items of others": {
			"managedFields: [" + applied("kubectl", `{f:containers: {'k:{"name":"a"}': {f:name: {}}, 'k:{"name":"b"}': {f:name: {}}}}`) + "]",
			"{containers: [{name: sidecar}, {name: a, image: x}, {name: b}]}", "{containers: [{name: a}]}", "{containers: [{name: a}, {name: b}]}",
		},
		"an empty struct that was applied": {
			"managedFields: [" + applied("kubectl", `{f:volumes: {'k:{"name":"a"}': {f:name: {}, f:emptyDir: {}}}}`) + "]",
			"{volumes: [{name: a, emptyDir: {}}]}", "{volumes: [{name: a, secret: {}}]}", "{volumes: [{name: a, emptyDir: {}}]}",
		},
		"another spelling": {"", `{overhead: {cpu: "1", memory: 1Gi}}`,
			"{hostPID: false, enableServiceLinks: false, overhead: {cpu: 1000m, memory: 1G}}",
			"{hostPID: false, overhead: {cpu: 1000m, memory: 1Gi}}"},
	} {
		t.Run(name, func(t *testing.T) {
			pod := func(metadata, spec string) map[string]any {
				return jsonvalue.Object(testenv.YAML(fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {%s}, spec: %s}", metadata, spec)))
			}
			wanted := pod("", c.wanted)
			testenv.Equal(t, live.Project(pod(c.metadata, c.stored), wanted, catalog.Set(nil).EntryOf(wanted)), pod("", c.want))
		})
	}
}
