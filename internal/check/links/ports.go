package links

import (
	"slices"
	"strconv"
	"strings"

	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/check/cursor"
	"github.com/purlin/purlin/internal/check/gate"
)

// checkTargetPorts checks a Service against the containers of the workloads that it selects.
func checkTargetPorts(o *gate.Object, selected []*workload) {
	var names []string
	var numbers []int64
	for _, w := range selected {
		for container := range w.containers() {
			if container.Field("ports").HoldsExpression() {
				return
			}
			for _, port := range container.Field("ports").Items() {
				number, _ := port.Field("containerPort").Int()
				numbers = append(numbers, number)
				if name := port.Field("name").Name(); name != "" {
					names = append(names, name)
				}
			}
		}
	}
	var undeclared []cursor.Cursor
	spec := o.Field("spec")
	for _, port := range spec.Field("ports").Items() {
		target := port.Field("targetPort")
		if number, _ := target.Int(); number == 0 && target.Name() == "" {
			target = port.Field("port")
		}
		if name, isNamed := target.Text(); isNamed && !slices.Contains(names, name) {
			target.Warn(finding.NoMatch, "no container of %s has a port named %q, so nothing is served on it%s",
				selected[0].object.ID, name, offer(name, names))
		} else if number, isNumber := target.Int(); isNumber && !slices.Contains(numbers, number) {
			undeclared = append(undeclared, target)
		}
	}
	// A container may listen on a port that it does not declare, and a headless Service's ports are often unused. So a
	// number counts only where the containers declare ports, and the Service reaches none of them.
	if len(numbers) > 0 && len(undeclared) == spec.Field("ports").Len() && !spec.Field("clusterIP").Is("None") {
		var declared []string
		for _, number := range slices.Compact(numbers[:min(len(numbers), maxListed)]) {
			declared = append(declared, strconv.FormatInt(number, 10))
		}
		for _, target := range undeclared {
			target.Warn(finding.NoMatch, "no container of %s declares port %s; set targetPort to one that it has: %s",
				selected[0].object.ID, target.Show(), strings.Join(declared, ", "))
		}
	}
}
