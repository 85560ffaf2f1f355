package manifest

import (
	"errors"

	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/app/tree"
	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/kinds/schema"
)

// Reading is one call of a derive hook, or of a late string's function.
type Reading struct {
	run *Run
	// draft is nil for a late string.
	draft    *Draft
	site     tree.Site
	findings finding.List
}

// Reading returns a way to read objects outside a hook. What it finds wrong is left for synthesis to report.
func (r *Run) Reading() *Reading { return &Reading{run: r} }

// Report adds a finding about the object that is being derived, or that holds the late string.
func (r *Reading) Report(f finding.Finding) { r.findings = append(r.findings, f) }

// Fail reports a mistake in the user's function, at the line that made it.
func (r *Reading) Fail(code finding.Code, format string, args ...any) {
	f := tree.Here().Locate(finding.Errorf(code, "", format, args...))
	if f.File == "" {
		f = r.site.Locate(f)
	}
	r.Report(f)
}

// Read returns a field of an object as it will be written, or "". An empty path is the whole object. The object that is
// being derived is read as it stands.
func (r *Reading) Read(s *State, text string) jsonvalue.Packed {
	var object interface {
		Get(jsonvalue.Path) jsonvalue.Packed
	}
	if r.draft != nil && r.draft.state == s && r.draft.body != nil {
		object = r.draft.body
	} else if err := r.run.ringThrough(step{state: s}); err != nil {
		r.Fail(finding.Cycle, "%v", err)
		return ""
	} else {
		object = &r.run.rendering(s).Object
	}
	var path jsonvalue.Path
	if text != "" {
		f := r.run.fieldOf(s.finalRoot(), text)
		if f.unreadable != nil {
			r.Fail(finding.InvalidValue, "cannot read %s: %v", s.Node.PathText(), f.unreadable)
			return ""
		}
		path = f.path
	}
	value, findings := r.run.resolvePacked(object.Get(path))
	r.reportHere(findings)
	return value
}

// Resolve returns a plain value with its late strings worked out.
func (r *Reading) Resolve(value any) any {
	value, findings := r.run.Resolve(value)
	r.reportHere(findings)
	return value
}

// reportHere takes over findings about what was read, whose fields are not this object's.
func (r *Reading) reportHere(findings finding.List) {
	for _, f := range findings {
		f.Field = ""
		r.Report(f)
	}
}

// field is a path as a user wrote it, read against a schema. Its users share it, and must not change it.
type field struct {
	// path is nil if the text is not a path.
	path jsonvalue.Path
	// unreadable says why it is not, or why the schema rules it out.
	unreadable error
}

type fieldKey struct {
	root *schema.Node
	text string
}

func parseField(root *schema.Node, text string) *field {
	path, err := jsonvalue.ParsePath(text)
	if err != nil {
		return &field{unreadable: err}
	}
	f := &field{path: schema.JoinDottedKey(root, path)}
	if key := f.path[0].Key; root != nil && !jsonvalue.IsLeading(key) {
		_, f.unreadable = root.Lookup(f.path)
	}
	return f
}

func (r *Run) fieldOf(root *schema.Node, text string) *field {
	f := r.fields[fieldKey{root, text}]
	if f == nil {
		f = parseField(root, text)
		r.fields[fieldKey{root, text}] = f
	}
	return f
}

// finalRoot returns the schema of the kind that the object has once it is overridden, or nil.
func (s *State) finalRoot() *schema.Node {
	h := s.Content.Header()
	if s.editsHeader {
		h = s.Header()
	}
	return s.SchemaAs(h.APIVersion, h.Kind).Root()
}

// PathOf parses the path of a field, and refuses one that the object's schema rules out.
func (s *State) PathOf(text string) (jsonvalue.Path, error) {
	f := parseField(s.finalRoot(), text)
	return f.path, f.unreadable
}

// Set changes the object that is being derived, as an override would. With keep, a value that is there stays.
func (r *Reading) Set(text string, value any, keep bool) {
	d := r.draft
	if d == nil || d.body == nil {
		panic("purlin: a Draft can be changed only while its hook runs")
	}
	f := r.run.fieldOf(d.Schema.Root(), text)
	if err := d.set(f, value, keep); err != nil {
		// The call is still in progress, so only one that fails need pay for its site.
		r.Report(Edit{site: tree.Here(), path: f.path}.failure(err, d.body, d.Schema.Root()))
	}
}

func (d *Draft) set(f *field, value any, keep bool) error {
	if f.path == nil {
		return f.unreadable
	}
	// A copy, so that the references of a value that is not taken order nothing.
	encoder := d.encoder
	encoder.DropBlank = false
	packed, err := encoder.Pack(value)
	switch {
	case err != nil:
		return err
	case Edit{path: f.path}.touchesHeader():
		return errors.New("a derive hook cannot change which object this is; set the name on the manifest, with a late string if need be")
	case keep && d.body.Has(f.path):
		return nil
	}
	d.encoder.Targets = encoder.Targets
	return override(d.body, d.Schema.Root(), f.path, packed)
}
