package constructs

import (
	"cmp"

	"github.com/purlin/purlin/finding"
	"github.com/purlin/purlin/internal/app/codec"
	"github.com/purlin/purlin/internal/app/manifest"
	"github.com/purlin/purlin/internal/app/tree"
	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/kinds/kube"
	"github.com/purlin/purlin/internal/kinds/schema"
)

// ManifestConfig configures an [UntypedManifest].
type ManifestConfig struct {
	// Manifest is a map, or any Go value that encodes as a Kubernetes object.
	// The types of k8s.io/api may leave their TypeMeta empty.
	Manifest any
	Options  Options
	// ClusterScoped keeps the stack's namespace off an object whose kind Purlin
	// has no schema for. Built-in and Config Connector kinds do not need it.
	ClusterScoped bool
}

// UntypedManifest is an object of any kind, held as free-form JSON. It is
// checked like a typed one wherever Purlin has the kind's schema.
type UntypedManifest struct {
	_ tree.NoCopy
	*Object
	Manifest map[string]any
	Options  Options
}

// NewManifest adds an object of any kind.
func NewManifest(scope IConstruct, id string, config *ManifestConfig) *UntypedManifest {
	config = cmp.Or(config, &ManifestConfig{})
	m, state := newUntyped(scope, id)
	m.Options, state.ClusterScoped = codec.Clone(&config.Options), config.ClusterScoped

	encoded, err := (&codec.Encoder{KeepLinks: true, DropBlank: true}).Encode(config.Manifest)
	switch body := jsonvalue.Object(encoded); {
	case err != nil:
		state.Node.Note(manifest.EncodingFinding(err))
	case body == nil:
		state.Node.Fail(state.Node.Site, finding.InvalidValue,
			"Manifest is %s, not an object; for YAML or JSON text, use NewInclude", jsonvalue.Describe(encoded))
	default:
		if typed, ok := config.Manifest.(Model); ok {
			state.SetKind(typed.PurlinKind())
		}
		m.Manifest = body
		return m
	}
	state.Unusable = true
	return m
}

func newUntyped(scope IConstruct, id string) (*UntypedManifest, *manifest.State) {
	m := &UntypedManifest{Manifest: map[string]any{}}
	c, state := manifest.New(tree.Here(), m, scope, id, untypedContent{m}, &m.Options)
	m.Object = &Object{Construct: c}
	return m, state
}

type untypedContent struct{ m *UntypedManifest }

// metadata encodes again, since the user may have put a Go value there.
func (c untypedContent) metadata() map[string]any {
	encoded, _ := (&codec.Encoder{KeepLinks: true}).Encode(c.m.Manifest["metadata"]) // Synthesis reports the error.
	return jsonvalue.Object(encoded)
}

func (c untypedContent) Header() manifest.Header {
	metadata, _ := (&codec.Encoder{IgnoreLinks: true}).Pack(c.m.Manifest["metadata"]) // Synthesis reports the error.
	return manifest.HeaderOf(kube.APIVersion(c.m.Manifest), jsonvalue.At[string](c.m.Manifest, "kind"), metadata)
}

func (c untypedContent) Write(e *codec.Encoder, out *jsonvalue.Packer, _ *schema.Node) error {
	return e.Write(out, c.m.Manifest)
}
func (c untypedContent) SetLabel(key, value string)      { c.set("labels", key, value) }
func (c untypedContent) SetAnnotation(key, value string) { c.set("annotations", key, value) }

func (c untypedContent) set(section, key, value string) {
	if c.m.Manifest == nil {
		c.m.Manifest = map[string]any{}
	}
	if metadata := c.metadata(); metadata != nil {
		c.m.Manifest["metadata"] = metadata
	}
	jsonvalue.Ensure(c.m.Manifest, "metadata", section)[key] = value
}
