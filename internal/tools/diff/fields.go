package diff

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/base/token"
	"github.com/purlin/purlin/internal/check/gate"
	"github.com/purlin/purlin/internal/kinds/schema"
	"github.com/purlin/purlin/internal/kinds/secret"
)

// hidden is written without quotes, so that it cannot pass for a value.
var hidden = jsonvalue.Deferred(func(out []byte, _ int) []byte { return append(out, "(hidden)"...) })

// view is a value beside the copy of it that may be shown.
type view struct{ value, shown any }

func hide(object map[string]any, secrets []secret.Value) view {
	if object == nil {
		return view{}
	}
	shown := object
	if len(secrets) > 0 {
		shown = jsonvalue.Copy(object)
	}
	for _, found := range secrets {
		if _, isThere := jsonvalue.Get(shown, found.Path()); isThere {
			_ = jsonvalue.Set(shown, found.Path(), hidden) // The path is there.
		}
	}
	return view{object, shown}
}

// minQuoted is the length from which a secret is looked for in a message. A shorter one would match ordinary words.
const minQuoted = 5

// hideSecrets takes secrets out of the reason for a refusal, since a CRD's rule or a policy may quote any field in its message.
func hideSecrets(reason string, secrets []secret.Value) string {
	var texts []string
	for _, found := range secrets {
		if text := jsonvalue.At[string](found.Value); len(text) >= minQuoted {
			texts = append(texts, text)
		}
	}
	// The longest go first, since one may hold another.
	slices.SortFunc(texts, func(a, b string) int { return len(b) - len(a) })
	for _, text := range texts {
		reason = strings.ReplaceAll(reason, text, "(hidden)")
	}
	return reason
}

func (v view) at(step jsonvalue.Step) view {
	child := view{shown: v.shown}
	child.value, _ = jsonvalue.Get(v.value, jsonvalue.Path{step})
	if _, isHidden := v.shown.(jsonvalue.Deferred); !isHidden {
		child.shown, _ = jsonvalue.Get(v.shown, jsonvalue.Path{step})
	}
	return child
}

func (v view) key(key string) view { return v.at(jsonvalue.Step{Key: key}) }
func (v view) item(i int) view     { return v.at(jsonvalue.Step{Index: i, IsIndex: true}) }

func (v view) String() string {
	if v.value == nil {
		return ""
	}
	return string(jsonvalue.JSONWriter{Text: token.Display}.Append(nil, v.shown, 0))
}

type comparison struct{ fields []Field }

func compareFields(root *schema.Node, before, after view) []Field {
	var c comparison
	c.compare(root, before, after, jsonvalue.NewPath())
	return c.fields
}

func (c *comparison) compare(n *schema.Node, before, after view, path jsonvalue.Path) {
	oldObject, newObject := jsonvalue.Object(before.value), jsonvalue.Object(after.value)
	areObjects := (before.value == nil || oldObject != nil) && (after.value == nil || newObject != nil)
	switch {
	case reflect.DeepEqual(before.value, after.value):
	case areObjects && len(oldObject)+len(newObject) > 0:
		keys := slices.AppendSeq(jsonvalue.Keys(oldObject), maps.Keys(newObject))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			c.compare(n.Child(key), before.key(key), after.key(key), path.Key(token.Display(key)))
		}
	case len(jsonvalue.At[[]any](before.value)) > 0 && len(jsonvalue.At[[]any](after.value)) > 0:
		c.compareLists(n, before, after, path)
	default:
		c.note(path, before, after)
	}
}

// compareLists gives an item the index that it has on the new side, and a removed one the index that it had.
func (c *comparison) compareLists(n *schema.Node, before, after view, path jsonvalue.Path) {
	oldItems, newItems := jsonvalue.At[[]any](before.value), jsonvalue.At[[]any](after.value)
	origins := MatchItems(n, oldItems, newItems)
	stays := make([]bool, len(oldItems))
	var order []int
	for i, origin := range origins {
		if origin < 0 {
			c.note(path.Index(i), view{}, after.item(i))
			continue
		}
		stays[origin], order = true, append(order, origin)
		c.compare(n.Item(), before.item(origin), after.item(i), path.Index(i))
	}
	for i := range oldItems {
		if !stays[i] {
			c.note(path.Index(i), before.item(i), view{})
		}
	}
	// Order has a meaning in many lists that have keys, such as env and initContainers.
	if !slices.IsSorted(order) {
		key := keysOf(n, oldItems, newItems)[0]
		c.note(path, before.column(key), after.column(key))
	}
}

// column returns one key of each item of a list.
func (v view) column(key string) view {
	var shown []any
	for i := range jsonvalue.At[[]any](v.value) {
		shown = append(shown, v.item(i).key(key).shown)
	}
	return view{v.value, shown}
}

func (c *comparison) note(path jsonvalue.Path, before, after view) {
	c.fields = append(c.fields, Field{Path: path.String(), Old: before.String(), New: after.String()})
}

// markRefused marks the fields that lie at, below or above a refusal.
func markRefused(fields []Field, refusals []gate.Refusal) {
	refused, aboveRefused := map[string]bool{}, map[string]bool{}
	for _, refusal := range refusals {
		refused[refusal.Field] = true
		for _, outer := range outerPaths(refusal.Field) {
			aboveRefused[outer] = true
		}
	}
	for i, f := range fields {
		fields[i].IsImmutable = aboveRefused[f.Path] || slices.ContainsFunc(outerPaths(f.Path), func(outer string) bool { return refused[outer] })
	}
}

// outerPaths returns a field and all that lie above it.
func outerPaths(field string) []string {
	path, _ := jsonvalue.ParsePath(field) // It was written from a path.
	outer := make([]string, len(path))
	for i := range path {
		outer[i] = path[:i+1].String()
	}
	return outer
}
