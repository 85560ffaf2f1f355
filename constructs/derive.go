package constructs

import (
	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/app/codec"
	"github.com/purlin/purlin/internal/app/manifest"
	"github.com/purlin/purlin/internal/app/tree"
	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/base/token"
)

// Reader is what a [Derive] hook or a [Late] string reads other objects with, through [Read]. It is valid only during
// that call.
type Reader interface {
	// Report adds a finding about the object that is being derived, or that holds the late string.
	Report(finding.Finding)
	// Resolve returns text with the value of each late string in it. A Terraform expression stays as it is.
	Resolve(text string) string
	// Checksum returns hex digits that change whenever a value does, as from [Read]. If the value holds a Terraform
	// expression, so does the result.
	Checksum(value any) string

	reading() *manifest.Reading
}

// Draft is a copy of an object on its way to being written. It is a [Reader].
type Draft struct{ call *manifest.Reading }

func (d *Draft) reading() *manifest.Reading { return d.call }

// Report adds a finding about the object.
func (d *Draft) Report(f finding.Finding) { d.call.Report(manifest.FromUser(f)) }

// Resolve replaces each late string in text with its value.
func (d *Draft) Resolve(text string) string { return jsonvalue.At[string](d.call.Resolve(text)) }

// Checksum returns hex digits that change whenever value does.
func (d *Draft) Checksum(value any) string {
	encoded, err := codec.Encode(value)
	if err != nil {
		d.call.Fail(finding.InvalidValue, "the value for a checksum %v", err)
	}
	return token.Checksum(d.call.Resolve(encoded))
}

// Set sets a field, with a path and a value as for [Object.Override]. What an override has set or removed stays so. It
// cannot change the object's kind, name or namespace.
func (d *Draft) Set(path string, value any) { d.call.Set(path, value, false) }

// Fill is Set for a field that nothing has set yet.
func (d *Draft) Fill(path string, value any) { d.call.Set(path, value, true) }

// Derive keeps a value of m in step with other objects. It has derive called at every synthesis, on a copy of m that has
// its defaults and overrides. The hooks of one manifest run in the order added. They may run more than once, so they must
// not change the tree. Hooks that read each other's objects are an error.
func Derive(m Manifest, derive func(*Draft)) {
	m.state().Derive(func(call *manifest.Reading) { derive(&Draft{call}) })
}

// Late returns text that stands for what resolve gives at synthesis. It goes into any string or []byte field of scope's
// app, in every format. It may be joined to other text, put through json.Marshal, or encoded whole in standard base64, but
// not otherwise changed or compared.
//
// The text is the same in every run. It depends on the scope's path, and on how many late strings the calling function
// has made for that scope before. For one that must not depend on even that, use [NamedLate].
func Late(scope IConstruct, resolve func(Reader) string) string { return NamedLate(scope, "", resolve) }

// NamedLate is [Late] for a property of a construct, such as a server's "address". Every call with one scope and name
// returns the same text, and only the first one's resolve is used.
func NamedLate(scope IConstruct, name string, resolve func(Reader) string) string {
	return manifest.Late(tree.Native(scope), name, func(call *manifest.Reading) string { return resolve(&Draft{call}) })
}

// IsKnown reports whether text is final: it holds no late string and no Terraform expression. Only such text can be
// compared, parsed or hashed.
func IsKnown(text string) bool { return !token.In(text) && !token.NeedsResolving(text) }

// Read returns a field of m as it will be written, with defaults, derived values and overrides. An empty path gives the
// whole object, and an unset field gives T's zero. In m's own hook it reads the draft as it stands. Synthesis fails if the
// path is misspelt or the value does not fit T.
func Read[T any](r Reader, m Manifest, path string) (value T) {
	call := r.reading()
	if tree.IsNil(m) {
		call.Fail(finding.InvalidValue, "cannot read %s of a nil manifest; make that one before synthesis, or test it for nil", path)
		return value
	}
	if err := codec.DecodeAny(call.Read(m.state(), path), &value, true); err != nil {
		call.Fail(finding.InvalidValue, "cannot read %s of %s: %v", path, *m.Node().Path(), err)
	}
	return value
}
