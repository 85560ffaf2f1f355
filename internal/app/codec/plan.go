// Package codec moves values between Go types and JSON values by reflection, and
// copies them. It reads json tags as encoding/json does, and differs from it
// where a manifest needs it to: references keep their links, keys match by exact
// case, any property name can be expressed, and bad text is an error.
package codec

import (
	"encoding"
	"encoding/json"
	"net/url"
	"reflect"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/purlin/purlin/internal/app/reference"
	"github.com/purlin/purlin/internal/kinds/schema"
)

// Model is implemented by every generated kind.
type Model interface{ PurlinKind() *Kind }

// expression is a Terraform expression, which encodes as its token.
type expression interface {
	String() string
	IsExpression()
}

// handle is implemented by constructs, which are never copied or encoded.
type handle interface{ Node() constructs.Node }

// role says how the values of a type are treated.
type role int

const (
	byKind role = iota
	asModel
	asReference
	asExpression
	asHandle
	// asJSON leaves the type to encoding/json.
	asJSON
)

type field struct {
	name  string
	index []int

	omitZero, omitEmpty, quoted  bool
	rest, noAPIVersion, replaced bool
	// isHeader marks the apiVersion or the kind that a type implies. No Go field holds it.
	isHeader bool
	plan     *link
	extent   extent
	// omitsBlank is set if the tags alone leave out the zero value.
	omitsBlank bool
	// isScalar is set for a string, a number or a boolean, or a pointer to one, which is encoded without its schema.
	isScalar bool
	// isBare is set for such a field if neither its type nor its tags give it an encoding of its own.
	isBare bool
}

// link leads to the plan of a type. It is followed on first use, since types may refer to themselves.
type link struct {
	to   reflect.Type
	plan atomic.Pointer[plan]
}

func (l *link) follow() *plan {
	if p := l.plan.Load(); p != nil {
		return p
	}
	return l.find()
}

func (l *link) find() *plan {
	p := planOf(l.to)
	l.plan.Store(p)
	return p
}

// of returns the field of a struct. It reports false if the field lies in an embedded pointer that is nil.
func (f *field) of(v reflect.Value) (reflect.Value, bool) {
	if len(f.index) == 1 {
		return v.Field(f.index[0]), true
	}
	value, err := v.FieldByIndexErr(f.index)
	return value, err == nil
}

func (f *field) omitsZeroOf(kind reflect.Kind) bool {
	return kind != reflect.Array && (f.omitZero || f.omitEmpty && kind != reflect.Struct)
}

// plan is what reflection found out about a type.
type plan struct {
	role role
	// shape is the type in package reference that a reference converts to.
	shape reflect.Type
	// element is what a pointer, a list or a map holds.
	element link
	// fields are as declared. written has them in the order of their names, and of two with one name the winner first.
	fields, written []field
	// apiVersion and kind are set for an object type of k8s.io/api.
	apiVersion, kind string
	byName           map[string]*field
	// restField holds undeclared keys, if the type keeps them.
	restField *field
	// fromKubernetes is set for the types of k8s.io, whose zero structs and nulls mean unset.
	fromKubernetes bool
	// isPort is set for IntOrString, and isQuantity for Quantity.
	isPort, isQuantity bool
	// isSelector is set for a label selector, and hasSelector for a struct that holds one by value.
	isSelector, hasSelector bool
	// sharers are the fields that a plain assignment of the struct would leave shared.
	sharers []sharer
}

// plans caches *plan by reflect.Type.
var plans sync.Map

func planOf(t reflect.Type) *plan {
	found, cached := plans.Load(t)
	if !cached {
		found, _ = plans.LoadOrStore(t, newPlan(t))
	}
	return found.(*plan)
}

func newPlan(t reflect.Type) *plan {
	p := &plan{fromKubernetes: strings.HasPrefix(t.PkgPath(), "k8s.io/")}
	p.isPort = t.Name() == "IntOrString" && t.PkgPath() == "k8s.io/apimachinery/pkg/util/intstr"
	p.isQuantity = t.Name() == "Quantity" && p.fromKubernetes
	pointer := reflect.PointerTo(t)
	switch {
	case t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface:
	case t.Implements(reflect.TypeFor[Model]()):
		p.role = asModel
	case pointer.Implements(reflect.TypeFor[expression]()):
		p.role = asExpression
	case pointer.Implements(reflect.TypeFor[handle]()):
		p.role = asHandle
	case pointer.Implements(reflect.TypeFor[json.Marshaler]()), pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]()),
		t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		p.role = asJSON
	}
	if slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map}, t.Kind()) {
		p.element.to = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return p
	}
	for _, shape := range []reflect.Type{
		reflect.TypeFor[reference.Named](), reflect.TypeFor[reference.Kinded](), reflect.TypeFor[reference.Resource](),
	} {
		if t.ConvertibleTo(shape) {
			p.role, p.shape = asReference, shape
		}
	}
	p.addFields(t)
	p.sortFields(t)
	p.isSelector, p.hasSelector = isSelector(t), slices.ContainsFunc(p.fields, func(f field) bool { return isSelector(f.plan.to) })
	p.sharers = sharersOf(t, t, nil)
	return p
}

// addFields adds a struct's fields to the plan. It goes level by level, so that an outer field hides an embedded one.
func (p *plan) addFields(t reflect.Type) {
	type embedded struct {
		t     reflect.Type
		index []int
	}
	seen, taken := map[reflect.Type]bool{t: true}, map[string]bool{}
	for queue := []embedded{{t: t}}; len(queue) > 0; queue = queue[1:] {
		for declared := range queue[0].t.Fields() {
			f, named := readTags(declared)
			f.index, f.plan = slices.Concat(queue[0].index, declared.Index), &link{to: declared.Type}
			f.extent, f.omitsBlank = extentOf(t, f.index), f.omitsZeroOf(declared.Type.Kind())
			inner := declared.Type
			if inner.Kind() == reflect.Pointer {
				inner = inner.Elem()
			}
			f.isScalar = inner.Kind() == reflect.String || inner.Kind() < reflect.Array
			f.isBare = f.isScalar && !f.quoted && planOf(inner).role == byKind
			switch {
			case declared.Tag.Get("json") == "-" && declared.Tag.Get(schema.Tag) == "":
			case declared.Anonymous && !named && inner.Kind() == reflect.Struct:
				if !seen[inner] {
					seen[inner] = true
					queue = append(queue, embedded{inner, f.index})
				}
			case declared.IsExported() && (f.rest || f.replaced || !taken[f.name]):
				taken[f.name] = taken[f.name] || !f.rest && !f.replaced
				p.fields = append(p.fields, f)
			}
		}
	}
	p.byName = map[string]*field{}
	for i, f := range p.fields {
		if f.rest {
			p.restField = &p.fields[i]
		} else if !f.replaced {
			p.byName[f.name] = &p.fields[i]
		}
	}
}

// sortFields lists what is written, with the TypeMeta that a model has none of, and that users of k8s.io/api leave empty.
func (p *plan) sortFields(t reflect.Type) {
	if p.fromKubernetes {
		p.apiVersion, p.kind, _ = KindOfType(t)
	}
	p.written = slices.DeleteFunc(slices.Clone(p.fields), func(f field) bool { return f.rest })
	slices.Reverse(p.written)
	if p.role == asModel || p.kind != "" {
		p.written = append(p.written, field{name: "apiVersion", isHeader: true}, field{name: "kind", isHeader: true})
	}
	sort.SliceStable(p.written, func(i, j int) bool { return p.written[i].name < p.written[j].name })
}

func readTags(declared reflect.StructField) (f field, named bool) {
	options := strings.Split(declared.Tag.Get("json"), ",")
	f.name, named = options[0], options[0] != ""
	if !named {
		f.name = declared.Name
	}
	for _, option := range slices.Concat(options[1:], strings.Split(declared.Tag.Get(schema.Tag), ",")) {
		switch option {
		case "omitzero":
			f.omitZero = true
		case "omitempty":
			f.omitEmpty = true
		case "string":
			f.quoted = true
		case schema.TagRest:
			f.rest = true
		case schema.TagNoAPIVersion:
			f.noAPIVersion = true
		case schema.TagReplaced:
			f.replaced = true
		}
		if escaped, found := strings.CutPrefix(option, schema.TagName); found {
			f.name, _ = url.QueryUnescape(escaped) // The generator escaped it.
		}
	}
	return f, named
}

// asResource reads a value whose role is asReference.
func (p *plan) asResource(v reflect.Value) reference.Resource {
	// Converting would copy the value to the heap, and compare the two types again.
	switch r := reflect.NewAt(p.shape, reflect.ValueOf(addressOf(v)).UnsafePointer()).Interface().(type) {
	case *reference.Named:
		return r.Resource()
	case *reference.Kinded:
		return r.Resource()
	default:
		return *r.(*reference.Resource)
	}
}
