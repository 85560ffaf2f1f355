package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/check/gate"
	"github.com/purlin/purlin/internal/kinds/impact"
)

const (
	red    = "\x1b[31m"
	green  = "\x1b[32m"
	yellow = "\x1b[33m"
	alarm  = "\x1b[1;31m"
	reset  = "\x1b[0m"

	// maxValue is how much of a value is shown.
	maxValue = 200
)

var marks = map[Action]struct{ sign, colour string }{Add: {"+", green}, Remove: {"-", red}, Update: {"~", yellow}}

// Printable keeps users' text on one line, and control codes off the terminal.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// values returns both sides, cut to the part where they start to differ.
func (f Field) values() (before, after string) {
	a, b := []rune(f.Old), []rune(f.New)
	start := 0
	for max(len(a), len(b)) > maxValue && start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	start = max(0, start-maxValue/5)
	cut := func(value []rune) string {
		if len(value) == 0 {
			return "(unset)"
		}
		text := Printable(string(value[start:min(len(value), start+maxValue)]))
		if start > 0 {
			text = "..." + text
		}
		if len(value) > start+maxValue {
			text += "..."
		}
		return text
	}
	return cut(a), cut(b)
}

// Summary counts the changes in one line.
func Summary(changes []Change) string {
	if len(changes) == 0 {
		return "No differences."
	}
	actions, risks, allowed := map[Action]int{}, map[impact.Risk]int{}, 0
	for _, change := range changes {
		actions[change.Action]++
		risks[change.Risk]++
		if change.IsAllowed {
			allowed++
		}
	}
	text := fmt.Sprintf("%d to add, %d to change, %d to remove", actions[Add], actions[Update], actions[Remove])
	for risk := impact.Destroys; risk > impact.None; risk-- {
		if risks[risk] > 0 {
			text += fmt.Sprintf("; %d rated %s", risks[risk], risk)
		}
	}
	if allowed > 0 {
		text += fmt.Sprintf("; %d allowed", allowed)
	}
	return text + "."
}

// section is a part of the overview with which a report starts.
type section struct {
	title string
	lines []string
}

var titles = map[impact.Risk]string{
	impact.Destroys: "Lost", impact.Unknown: "May be lost", impact.Immutable: "Refused, or without effect",
	impact.Disrupts: "Disrupted", impact.Access: "Access",
}

// overview says what is lost, what is disrupted, and who gains or loses which role on what.
func overview(changes []Change) []section {
	lines := map[impact.Risk][]string{}
	for _, change := range changes {
		suffix := ""
		if change.Stack != "" {
			suffix = " in " + change.Stack
		}
		if change.IsAllowed {
			suffix += " (allowed)"
		}
		if change.Risk > impact.Access || len(change.Access) == 0 {
			lines[change.Risk] = append(lines[change.Risk], Printable(change.ID.String()+pastTenses[change.Action]+suffix))
		}
		for _, sentence := range change.Access {
			if change.IsAllowed {
				sentence += " (allowed)"
			}
			lines[impact.Access] = append(lines[impact.Access], Printable(sentence))
		}
	}
	var sections []section
	for risk := impact.Destroys; risk > impact.None; risk-- {
		if slices.Sort(lines[risk]); len(lines[risk]) > 0 {
			sections = append(sections, section{titles[risk], lines[risk]})
		}
	}
	return sections
}

var pastTenses = map[Action]string{Add: ", added", Remove: ", removed", Update: ", changed"}

// Reasons returns why a change has its risk, the worst first, and who gains or loses a role by it.
func (c Change) Reasons() []string {
	effects := slices.Clone(c.Effects)
	for i, effect := range effects {
		switch {
		case effect.Field == "":
		case c.Action == Add || strings.HasPrefix(effect.Text, "is "):
			effects[i].Text = effect.Field + " " + effect.Text
		default:
			effects[i].Text = "the change to " + effect.Field + " " + effect.Text
		}
	}
	for _, refusal := range c.Refusals {
		when := "is refused at apply"
		if refusal.By == gate.Controller {
			when = "is refused later, by its controller"
		}
		what := "the change to " + cmp.Or(refusal.Field, "the object")
		if c.Action == Remove {
			what = "deleting it"
		}
		text := fmt.Sprintf("%s %s: %s", what, when, refusal.Reason)
		effects = append(effects, impact.Effect{Risk: impact.Immutable, Text: text})
	}
	for _, sentence := range c.Access {
		effects = append(effects, impact.Effect{Risk: impact.Access, Text: sentence})
	}
	slices.SortStableFunc(effects, func(a, b impact.Effect) int { return cmp.Compare(b.Risk, a.Risk) })
	reasons := make([]string, len(effects))
	for i, effect := range effects {
		reasons[i] = Printable(effect.Text)
	}
	return reasons
}

// label is a change's risk as a report shows it.
func (c Change) label() string {
	if c.IsAllowed {
		return c.Risk.String() + ", allowed"
	}
	return c.Risk.String()
}

// Text writes changes for a person to read: an overview of the risks, and then the changes of each stack.
func Text(changes []Change, inColour bool) string {
	var parts, names []string
	var lead strings.Builder
	for _, s := range overview(changes) {
		lead.WriteString(s.title + ":\n  " + strings.Join(s.lines, "\n  ") + "\n")
	}
	if lead.Len() > 0 {
		parts = append(parts, lead.String())
	}
	byStack := map[string][]Change{}
	for _, change := range changes {
		if byStack[change.Stack] == nil {
			names = append(names, change.Stack)
		}
		byStack[change.Stack] = append(byStack[change.Stack], change)
	}
	for _, name := range names {
		part := textOfStack(byStack[name], inColour)
		if name != "" || len(names) > 1 {
			part = fmt.Sprintf("Stack %s: %s\n%s", Printable(cmp.Or(name, ".")), Summary(byStack[name]), part)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "\n")
}

func textOfStack(changes []Change, inColour bool) string {
	paint := func(colour, text string) string {
		if inColour {
			return colour + text + reset
		}
		return text
	}
	var out strings.Builder
	for _, change := range changes {
		mark := marks[change.Action]
		out.WriteString(paint(mark.colour, mark.sign+" "+Printable(change.ID.String())))
		if change.Risk > impact.None || change.IsAllowed {
			out.WriteString("  " + paint(alarm, "["+change.label()+"]"))
		}
		for _, reason := range change.Reasons() {
			out.WriteString("\n    " + reason)
		}
		for _, f := range change.Fields {
			before, after := f.values()
			out.WriteString("\n    " + f.Path + ": ")
			if change.Action != Add || f.Old != "" {
				out.WriteString(paint(red, before) + " -> ")
			}
			out.WriteString(paint(green, after))
			if f.IsImmutable {
				out.WriteString("  " + paint(alarm, "[immutable]"))
			}
		}
		out.WriteByte('\n')
	}
	return out.String()
}

// JSON writes changes as one array.
func JSON(changes []Change) string {
	entries := make([]any, len(changes))
	for i, change := range changes {
		paths := make([]any, len(change.Fields))
		for j, f := range change.Fields {
			paths[j] = f.Path
		}
		entry := map[string]any{
			"object": change.ID.String(), "action": string(change.Action), "risk": change.Risk.String(), "fields": paths,
		}
		if reasons := change.Reasons(); len(reasons) > 0 {
			entry["reasons"] = jsonvalue.List(reasons)
		}
		if change.IsAllowed {
			entry["allowed"] = true
		}
		if change.Stack != "" {
			entry["stack"] = change.Stack
		}
		if by := change.RefusedBy(); by != "" {
			entry["refusedBy"] = string(by)
		}
		entries[i] = entry
	}
	return string(jsonvalue.JSONWriter{Indent: true}.Append(nil, entries, 0)) + "\n"
}
