package codec

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/purlin/purlin/internal/base/jsonvalue"
)

// Detach makes what pointer points to a deep copy of itself. Constructs stay shared, and so does a value that refers to
// itself, which encoding reports.
//
// Reflection cannot set an unexported field. A struct whose JSON depends on one is copied by its DeepCopyInto method,
// or else through its JSON. If neither works, the struct is among those that Detach returns.
func Detach(pointer any) Uncopied {
	v, c := reflect.ValueOf(pointer).Elem(), copier{}
	c.detach(planOf(v.Type()), v, 0)
	return c.uncopied
}

// Clone returns a deep copy of a config, or the zero one for nil.
func Clone[T any](config *T) T {
	var clone T
	if config != nil {
		clone = *config
		Detach(&clone)
	}
	return clone
}

// Uncopied lists the structs whose unexported data a copy still shares with its original.
type Uncopied []snapshot

// snapshot is a struct that nothing but its shared data can change, and its JSON at the time of the copy.
type snapshot struct {
	pointer any
	was     jsonvalue.Packed
}

func (s snapshot) encode() jsonvalue.Packed {
	packed, _ := (&Encoder{IgnoreLinks: true}).Pack(s.pointer) // Synthesis reports the error.
	return packed
}

// Check fails if shared data has changed since the copy, since the change may have been meant for another object.
func (u Uncopied) Check() error {
	for _, s := range u {
		if s.encode() != s.was {
			return fmt.Errorf("%s keeps data in an unexported field, which cannot be copied, and that data changed after "+
				"the construct was made; export the field, or give the type a DeepCopyInto method", reflect.TypeOf(s.pointer).Elem())
		}
	}
	return nil
}

type fieldToCopy struct {
	index []int
	plan  func() *plan
}

// addFieldsToCopy adds the fields of t, which is the plan's struct, or lies at an index in that as an unexported struct.
func (p *plan) addFieldsToCopy(t reflect.Type, at []int) {
	for declared := range t.Fields() {
		switch kind, index := declared.Type.Kind(), slices.Concat(at, declared.Index); {
		case kind < reflect.Array || kind == reflect.String: // An assignment copies a scalar.
		case declared.IsExported():
			p.fieldsToCopy = append(p.fieldsToCopy, fieldToCopy{index, lazyPlanOf(declared.Type)})
		case declared.Anonymous && kind == reflect.Struct:
			p.addFieldsToCopy(declared.Type, index)
		case p.role == asJSON, p.role == byKind && declared.Anonymous && kind == reflect.Pointer:
			p.hasPrivateData = true
		}
	}
}

type copier struct {
	// isTooDeep ends the copy of a value that refers to itself.
	isTooDeep bool
	// skipsPrivateData is set while a snapshot is made.
	skipsPrivateData bool
	uncopied         Uncopied
}

// detach takes the plan of v's type.
func (c *copier) detach(p *plan, v reflect.Value, depth int) {
	// A pointer and an interface each add a level that JSON does not have.
	c.isTooDeep = c.isTooDeep || depth > 3*jsonvalue.MaxDepth
	if c.isTooDeep {
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		c.detachStruct(p, v, depth)
	case reflect.Pointer:
		if element := p.element(); !v.IsNil() && !element.isHandle(v.Elem()) {
			v.Set(c.duplicate(element, v.Elem(), depth))
		}
	case reflect.Interface:
		if held := v.Elem(); held.IsValid() && !planOf(held.Type()).isHandle(held) {
			v.Set(c.duplicate(planOf(held.Type()), held, depth).Elem())
		}
	case reflect.Slice:
		if !v.IsNil() {
			items := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
			reflect.Copy(items, v)
			v.Set(items)
		}
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			c.detach(p.element(), v.Index(i), depth+1)
		}
	case reflect.Map:
		c.detachMap(p.element(), v, depth)
	default:
	}
}

func (p *plan) isHandle(v reflect.Value) bool {
	return v.Kind() == reflect.Struct && (p.role == asHandle || p.role == asExpression)
}

// duplicate returns a pointer to a deep copy of v.
func (c *copier) duplicate(p *plan, v reflect.Value, depth int) reflect.Value {
	pointer := reflect.New(v.Type())
	pointer.Elem().Set(v)
	c.detach(p, pointer.Elem(), depth+1)
	return pointer
}

func (c *copier) detachStruct(p *plan, v reflect.Value, depth int) {
	if p.hasPrivateData && !c.skipsPrivateData && !v.IsZero() {
		if copied := copyByMethods(p, v); copied.IsValid() {
			v.Set(copied)
			return
		}
		shallow := copier{skipsPrivateData: true}
		s := snapshot{pointer: shallow.duplicate(p, v, depth).Interface()}
		s.was = s.encode()
		c.uncopied, c.isTooDeep = append(c.uncopied, s), shallow.isTooDeep
	}
	for _, f := range p.fieldsToCopy {
		if value := fieldAt(v, f.index); !isNil(value) {
			c.detach(f.plan(), value, depth+len(f.index))
		}
	}
}

func isNil(v reflect.Value) bool {
	return v.Kind() != reflect.Struct && v.Kind() != reflect.Array && v.IsNil()
}

// copyByMethods has a struct copy itself. It returns the zero Value if the struct's methods cannot make an equal one.
func copyByMethods(p *plan, v reflect.Value) reflect.Value {
	out := reflect.New(v.Type())
	// The method of an embedded struct takes another type.
	if method := v.Addr().MethodByName("DeepCopyInto"); method.IsValid() &&
		method.Type().NumIn() == 1 && method.Type().In(0) == out.Type() {
		method.Call([]reflect.Value{out})
		return out.Elem()
	}
	if p.role == asJSON {
		data, err := json.Marshal(v.Addr().Interface())
		if err == nil && json.Unmarshal(data, out.Interface()) == nil && reflect.DeepEqual(out.Interface(), v.Addr().Interface()) {
			return out.Elem()
		}
	}
	return reflect.Value{}
}

func (c *copier) detachMap(element *plan, v reflect.Value, depth int) {
	if v.IsNil() {
		return
	}
	if text, ok := v.Addr().Interface().(*map[string]string); ok {
		*text = maps.Clone(*text)
		return
	}
	out := reflect.MakeMapWithSize(v.Type(), v.Len())
	for entry := v.MapRange(); entry.Next(); {
		out.SetMapIndex(entry.Key(), c.duplicate(element, entry.Value(), depth).Elem())
	}
	v.Set(out)
}
