package manifest

import (
	"slices"
	"sync"

	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/app/codec"
	"github.com/purlin/purlin/internal/app/reference"
	"github.com/purlin/purlin/internal/app/tree"
	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/kinds/catalog"
	"github.com/purlin/purlin/internal/kinds/kube"
)

// Default fills in what an object has left unset.
type Default func(*Draft)

var defaults tree.Inherited[Default]

// AddDefault has fill called for each object at or below a scope.
func AddDefault(scope *tree.Node, fill Default) { defaults.Add(scope, fill) }

// Draft is an object on its way through the defaults and the derive hooks.
type Draft struct {
	Kind   kube.GroupKind
	Schema catalog.Entry

	state   *State
	encoder codec.Encoder
	after   []*tree.Node
	// body is nil once the draft is finished, and for content that could not be encoded.
	body *jsonvalue.Editor
	// parked takes the place of body while the draft waits for its hooks.
	parked  *jsonvalue.Paused
	failure finding.List
}

// Node returns the manifest's node.
func (d *Draft) Node() *tree.Node { return d.state.Node }

// After orders the object after another, as a reference to that one would.
func (d *Draft) After(other *tree.Node) { d.after = append(d.after, other) }

// Set sets a field. If something other than an object is in the way, it leaves that mistake for the gates to report.
func (d *Draft) Set(value string, keys ...string) {
	_ = d.body.SetText(jsonvalue.NewPath(keys...), value)
}

// Fill sets an entry of the labels or annotations, unless it is there.
func (d *Draft) Fill(section, key, value string) {
	d.body.FillText(jsonvalue.Path{{Key: "metadata"}, {Key: section}, {Key: key}}, value)
}

// Holds reports whether some key or string of the object is a text.
func (d *Draft) Holds(text string) bool {
	return d.body.Get(nil).AnyText(func(other string) bool { return other == text })
}

// Sets reports whether the object has a field, or will once it is overridden.
func (d *Draft) Sets(keys ...string) bool {
	path := jsonvalue.NewPath(keys...)
	if d.body.Has(path) {
		return true
	}
	return slices.ContainsFunc(d.state.edits, func(e Edit) bool {
		return e.value != nil && jsonvalue.Within(e.Field(d.Schema.Root()), path.String())
	})
}

// Annotation returns an annotation as it will be once the object is overridden, or "".
func (d *Draft) Annotation(key string) string {
	path := jsonvalue.NewPath("metadata", "annotations", key)
	var touching []Edit
	for _, e := range d.state.edits {
		if jsonvalue.Within(path.String(), e.Field(nil)) {
			touching = append(touching, e)
		}
	}
	if len(touching) == 0 {
		return d.body.Get(path).Text()
	}
	// An edit that fails is reported when all of them are made.
	body, _ := Apply(touching, d.body.Get(nil).Object(), nil, &codec.Encoder{IgnoreLinks: true})
	value, _ := kube.Annotation(body, key)
	return value
}

// Rendering is a finished object.
type Rendering struct {
	// Object is empty if the content could not be encoded.
	Object jsonvalue.Packed
	Schema catalog.Entry
	// HasExpressions is set if Object holds a Terraform expression.
	HasExpressions bool
	// Targets are the constructs that its references were linked to.
	Targets []reference.Target
	// After lists the manifests that its defaults put first.
	After    []*tree.Node
	Findings finding.List
}

// Body returns the object as maps of the caller's own, or nil.
func (r Rendering) Body() map[string]any { return r.Object.Object() }

// render makes the object, with its late strings still in it. It calls no derive hook. ignoreLinks leaves
// references as they were made, since following one may lead back here.
func (s *State) render(ignoreLinks bool) Rendering {
	// No hook can keep this draft, so the next object may have it.
	d := spareDrafts.Get().(*Draft)
	defer spareDrafts.Put(d)
	return d.start(s, ignoreLinks).finish(nil)
}

var spareDrafts = sync.Pool{New: func() any { return new(Draft) }}

// start encodes the content and applies the defaults. It calls none of the user's hooks.
func (d *Draft) start(s *State, ignoreLinks bool) *Draft {
	*d = Draft{state: s}
	if s.Unusable {
		return d
	}
	written := s.Content.Header()
	d.Schema = s.SchemaAs(written.APIVersion, written.Kind)
	h := s.withDefaults(written, d.Schema.Kind)
	d.Kind = kube.KindOf(h.APIVersion, h.Kind)
	d.encoder = codec.Encoder{Namespace: h.Namespace, DropBlank: true, IgnoreLinks: ignoreLinks}
	if !ignoreLinks && s.editsHeader {
		d.encoder.Namespace = s.Header().Namespace
	}
	body, err := jsonvalue.Edit(func(out *jsonvalue.Packer) error { return s.Content.Write(&d.encoder, out, d.Schema.Root()) })
	if err != nil {
		d.failure = finding.List{EncodingFinding(err)}
		return d
	}
	d.body = body
	d.dropServerFields()
	d.setIdentity(written, h)
	for fill := range defaults.Covering(s.Node) {
		fill(d)
	}
	return d
}

var (
	statusPath    = jsonvalue.Path{{Key: "status"}}
	metadataPath  = jsonvalue.Path{{Key: "metadata"}}
	namePath      = jsonvalue.Path{{Key: "metadata"}, {Key: "name"}}
	namespacePath = jsonvalue.Path{{Key: "metadata"}, {Key: "namespace"}}
)

func (d *Draft) dropServerFields() {
	d.body.Delete(statusPath)
	d.body.DeleteKeys(metadataPath, kube.ServerMetadata)
}

// setIdentity gives the object its metadata, with the name and the namespace that it is to have.
func (d *Draft) setIdentity(written, h Header) {
	if h.Name == "" && !d.body.Has(metadataPath) {
		_ = d.body.Set(metadataPath, jsonvalue.EmptyObject) // The root takes any key.
	}
	d.setName(namePath, written.Name, h.Name)
	d.setName(namespacePath, written.Namespace, h.Namespace)
}

// setName changes a key of the metadata, or deletes it for "". A value that is no string stays, so that the gates refuse it.
func (d *Draft) setName(path jsonvalue.Path, written, value string) {
	if value != "" && (value == written || d.body.FillText(path, value)) {
		return
	}
	switch held := d.body.Get(path); {
	case !held.IsText() && !held.IsNull():
	case value == "":
		d.body.Delete(path)
	default:
		_ = d.body.SetText(path, value) // As for Set.
	}
}

// park hands the editor on to the next draft, which spares that one the buffers.
func (d *Draft) park() *Draft {
	if d.body != nil {
		d.parked, d.body = d.body.Pause(), nil
	}
	return d
}

// finish applies the derive hooks and the overrides.
func (d *Draft) finish(run *Run) Rendering {
	if d.parked != nil {
		d.parked, d.body = nil, d.parked.Resume()
	}
	if d.body == nil {
		return Rendering{Findings: d.failure}
	}
	s := d.state
	var findings finding.List
	if run != nil && s.hooks != nil {
		findings = run.derive(d)
	}
	body := d.body
	d.body = nil
	findings = append(findings, applyTo(body, s.edits, d.Schema.Root(), &d.encoder)...)
	if s.hooks != nil || len(s.edits) > 0 {
		body.Delete(statusPath)
	}
	if s.IsClusterScoped(d.Kind, d.Schema.Kind) {
		body.Delete(namespacePath)
	}
	return Rendering{Object: body.Finish(), Schema: d.Schema, Targets: d.encoder.Targets, After: d.after, Findings: findings}
}
