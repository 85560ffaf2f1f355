// Package check is the one door to the gates. Synthesis, a model's Validate method, and the commands validate, import and
// diff all judge objects here, so they cannot disagree.
//
//	judge := check.Judge{Among: "in this app"}
//	object := gate.NewObject(packed, known.Entry(apiVersion, kind), origin)
//	judge.Create(object)
//	judge.Together([]*gate.Object{object})
//	return object.Findings
package check

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/check/apiserver"
	"github.com/purlin/purlin/internal/check/builtin"
	"github.com/purlin/purlin/internal/check/cursor"
	"github.com/purlin/purlin/internal/check/gate"
	"github.com/purlin/purlin/internal/check/warnings"
	"github.com/purlin/purlin/internal/check/webhook"
	"github.com/purlin/purlin/internal/kinds/catalog"
	"github.com/purlin/purlin/internal/kinds/kube"
	"github.com/purlin/purlin/internal/kinds/schema"
)

// The gates are the judges that a manifest meets: its schema, the API server's rules for a built-in kind, Config
// Connector's webhooks, and last a controller or Google's API. Each is called for every object, from several goroutines,
// and must not change it. There are two lists so that a program that compares nothing links only the first.
var (
	createGates = [...]func(*gate.Object){walkSchema, builtin.Create, webhook.Create, warnings.Create}
	updateGates = [...]func(*gate.Update){apiserver.Update, builtin.Update, webhook.Update, warnings.Update}
)

// walkSchema is the one walk of an object, which the first gate shares with the last.
func walkSchema(o *gate.Object) { apiserver.Create(o, warnings.Watch) }

// Judge holds the little that differs between callers. None of it changes a gate's verdict.
type Judge struct {
	// Among ends a message about a missing object, as in "in this app".
	Among string
	// NoSchemaRemedy says how this caller's user supplies a schema.
	NoSchemaRemedy string
	// TakesAnyKind spares the warning for a kind with no schema, unless the kind looks like a slip.
	TakesAnyKind bool
	// RepeatRemedy, if set, makes it an error for one unit to hold an object twice, and ends that message.
	RepeatRemedy string
}

// Create runs every gate on a new object. It leaves in the object the findings that are not acknowledged, with the
// errors first.
func (j Judge) Create(o *gate.Object) {
	// A mutating webhook runs before the schema, which therefore misses no parent that it fills in. The later gates judge
	// what the user wrote.
	written := o.Cursor
	if mutated := webhook.Mutate(o); mutated != nil {
		o.Cursor = cursor.New(jsonvalue.Pack(mutated), o.Schema.Root(), &o.Findings)
	}
	for _, judge := range createGates {
		judge(o)
		o.Cursor = written
	}
	j.noteMissingSchema(o)
	if len(o.Findings) > 0 {
		o.Findings = slices.DeleteFunc(o.Findings, o.Accepts)
		sayHowToAccept(o)
		Sort(o.Findings)
	}
}

// sayHowToAccept is for the warnings that go out of date, since Google adds values.
func sayHowToAccept(o *gate.Object) {
	for i, f := range o.Findings {
		if o.Origin != nil && (f.Code == finding.GoogleValue || f.Code == finding.NearValue) {
			o.Findings[i].Message += " (if Google takes it: " + o.Origin.HowToAcceptValue(f) + ")"
		}
	}
}

// Sort puts one object's findings in a fixed order: errors first, and then by field.
func Sort(findings finding.List) {
	sort.Slice(findings, func(i, j int) bool {
		a, b := &findings[i], &findings[j]
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), strings.Compare(a.Field, b.Field), strings.Compare(a.Message, b.Message)) < 0
	})
}

// Update is [UpdateWith] with no CEL engine. Of a CRD's transition rules it therefore judges only self == oldSelf.
func Update(before, after map[string]any, known catalog.Set) []gate.Refusal {
	return UpdateWith(nil, before, after, known)
}

// UpdateWith runs every gate on a change to an object. It returns the refusals in field order, one for each field, and of
// two for one field that which shows first.
func UpdateWith(rules schema.RuleEngine, before, after map[string]any, known catalog.Set) []gate.Refusal {
	var discarded finding.List
	entry := known.EntryOf(after)
	entry.Rules = rules
	before, after = webhook.AsApplied(before, after, entry)
	u := &gate.Update{
		Old: cursor.New(jsonvalue.Pack(before), cmp.Or(known.EntryOf(before).Root(), entry.Root()), &discarded),
		New: cursor.New(jsonvalue.Pack(after), entry.Root(), &discarded),
		ID:  kube.IdentityOf(after), Schema: entry,
	}
	for _, judge := range updateGates {
		judge(u)
	}
	slices.SortStableFunc(u.Refusals, func(a, b gate.Refusal) int {
		return cmp.Or(strings.Compare(a.Field, b.Field), cmp.Compare(a.By, b.By))
	})
	return dropUnreached(slices.CompactFunc(u.Refusals, func(a, b gate.Refusal) bool { return a.Field == b.Field }))
}

// dropUnreached removes a controller's refusal of a change that admission refuses at a field above or below it.
func dropUnreached(refusals []gate.Refusal) []gate.Refusal {
	var stopped []string
	for _, r := range refusals {
		if r.By == gate.Admission {
			stopped = append(stopped, r.Field)
		}
	}
	return slices.DeleteFunc(refusals, func(r gate.Refusal) bool {
		return r.By == gate.Controller && slices.ContainsFunc(stopped, func(field string) bool {
			return jsonvalue.Within(r.Field, field) || jsonvalue.Within(field, r.Field)
		})
	})
}

// Errors returns what the gates refuse in one object, judged by itself.
func Errors(body map[string]any, entry catalog.Entry) finding.List {
	o := gate.NewObject(jsonvalue.Pack(body), entry, nil)
	Judge{}.Create(o)
	return o.Findings.Only(finding.Error)
}
