package codec

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"unicode/utf8"

	"github.com/purlin/purlin/internal/app/reference"
	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/kinds/schema"
)

var errNotUTF8 = errors.New("is not valid UTF-8; put binary data in a base64 field")

// Encoder turns Go values into JSON ones.
type Encoder struct {
	// Namespace is that of the object being encoded, which references are relative to.
	Namespace string
	// DropBlank leaves out a model's required strings that are empty, so that they fail as missing.
	DropBlank bool
	// KeepLinks has Encode leave linked references as Go values, to be encoded again later.
	KeepLinks bool
	// IgnoreLinks writes references as they stand, without asking their targets.
	IgnoreLinks bool
	// Targets collects the constructs that references were linked to.
	Targets []reference.Target
}

// writer is one call of an Encoder.
type writer struct {
	*Encoder
	out *jsonvalue.Packer
	// kept holds the references that KeepLinks leaves.
	kept []reference.Resource
}

// keptKey is the only key of the object that stands in for a kept reference. No value can imitate it, as it is not UTF-8.
const keptKey = "\xff"

// context is what a value inherits from the fields above it.
type context struct {
	depth                 int
	inModel, noAPIVersion bool
	zeros                 zeroPolicy
	// node is the value's schema under dropAllZeros. It may be nil.
	node *schema.Node
}

// at returns the context of the value at a key.
func (c context) at(key string) context {
	c.node = c.node.Child(key)
	return c
}

// Write writes value as packed JSON.
func (e *Encoder) Write(out *jsonvalue.Packer, value any) error {
	return (&writer{Encoder: e, out: out}).encode(nil, reflect.ValueOf(value), context{})
}

// Pack returns value as packed JSON.
func (e *Encoder) Pack(value any) (jsonvalue.Packed, error) {
	return jsonvalue.Build(func(out *jsonvalue.Packer) error { return e.Write(out, value) })
}

// Encode returns value as plain JSON that shares nothing with it.
func (e *Encoder) Encode(value any) (any, error) {
	call := &writer{Encoder: e}
	packed, err := jsonvalue.Build(func(out *jsonvalue.Packer) error {
		call.out = out
		return call.encode(nil, reflect.ValueOf(value), context{})
	})
	if len(call.kept) > 0 {
		return call.restoreLinks(packed.Unpack()), err
	}
	return packed.Unpack(), err
}

// Encode encodes a value that belongs to no object.
func Encode(value any) (any, error) { return new(Encoder).Encode(value) }

func (e *writer) restoreLinks(value any) any {
	switch v := value.(type) {
	case map[string]any:
		if i, isKept := v[keptKey].(int64); isKept {
			return e.kept[i]
		}
		for key, item := range v {
			v[key] = e.restoreLinks(item)
		}
	case []any:
		for i, item := range v {
			v[i] = e.restoreLinks(item)
		}
	}
	return value
}

// encode writes a value. p is the plan of its type, or nil if the caller does not know that.
func (e *writer) encode(p *plan, v reflect.Value, c context) error {
	for hops := 0; v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface; hops++ {
		if hops > jsonvalue.MaxDepth {
			return jsonvalue.ErrTooDeep
		}
		if v.Kind() == reflect.Interface {
			c.inModel, p = false, nil
		} else if p != nil {
			p = p.element()
		}
		v = v.Elem()
	}
	if !v.IsValid() {
		e.out.Null()
		return nil
	}
	c.depth++
	if c.depth > jsonvalue.MaxDepth {
		return jsonvalue.ErrTooDeep
	}
	if p == nil {
		p = planOf(v.Type())
	}
	switch p.role {
	case asReference:
		return e.encodeReference(p, v, c)
	case asExpression:
		e.out.Text(addressOf(v).(expression).String())
		return nil
	case asHandle:
		return errors.New("is a construct, not a value; use its Ref or Name method")
	case asJSON:
		// A port is too common to go through JSON. Its fields are a flag for text, the number and the text.
		if p.isBuiltin && v.Type().Name() == "IntOrString" && v.Field(0).Int() <= 1 {
			return e.encodeScalar(v.Field(1+int(v.Field(0).Int())), c)
		}
		return e.encodeByJSON(v, c)
	case asModel, byKind:
	}
	switch v.Kind() {
	case reflect.Struct:
		return e.encodeStruct(p, v, c)
	case reflect.Map, reflect.Slice, reflect.Array:
		return e.encodeGroup(p, v, c)
	}
	return e.encodeScalar(v, c)
}

// addressOf returns a pointer to v, or to a copy, so that every method can be called.
func addressOf(v reflect.Value) any {
	if v.CanAddr() {
		return v.Addr().Interface()
	}
	pointer := reflect.New(v.Type())
	pointer.Elem().Set(v)
	return pointer.Interface()
}

// encodeByJSON leaves a value to encoding/json.
func (e *writer) encodeByJSON(v reflect.Value, c context) error {
	if !v.CanInterface() {
		return fmt.Errorf("is the unexported type %s, whose methods cannot be called", v.Type())
	}
	subject := v.Interface()
	// In a map or an interface, encoding/json does not call the methods of the pointer type.
	if _, byValue := subject.(json.Marshaler); !byValue && (v.CanAddr() || c.zeros != keepZeros) {
		subject = addressOf(v)
	}
	data, err := marshal(subject)
	if err != nil {
		return err
	}
	// Most such values are quantities, which are not worth a decoder.
	if data[0] == '"' && !bytes.ContainsRune(data, '\\') && utf8.Valid(data) {
		e.out.Text(string(data[1 : len(data)-1]))
		return nil
	}
	value, err := jsonvalue.FromJSON(data)
	e.out.Value(value)
	return err
}

// marshal is json.Marshal, but does not parse again what a quantity has written.
func marshal(value any) ([]byte, error) {
	t := reflect.TypeOf(value)
	if t.Name() == "Quantity" && planOf(t).isBuiltin {
		return value.(json.Marshaler).MarshalJSON()
	}
	return json.Marshal(value)
}

func (e *writer) encodeText(text string) error {
	if !utf8.ValidString(text) {
		return errNotUTF8
	}
	e.out.Text(text)
	return nil
}

func (e *writer) encodeScalar(v reflect.Value, c context) error {
	switch kind := v.Kind(); {
	case kind == reflect.String && v.Type() == reflect.TypeFor[json.Number]():
		return e.encodeByJSON(v, c)
	case kind == reflect.String:
		return e.encodeText(v.String())
	case kind == reflect.Bool:
		e.out.Bool(v.Bool())
	case v.CanInt():
		e.out.Integer(v.Int())
	case v.CanUint() && v.Uint() > math.MaxInt64:
		return errors.New("is past the largest integer that Kubernetes keeps exactly")
	case v.CanUint():
		e.out.Integer(int64(v.Uint()))
	case !v.CanFloat():
		return fmt.Errorf("is a %s, which JSON cannot express", v.Type())
	case math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0):
		return fmt.Errorf("is %v, which JSON cannot express", v.Float())
	case kind == reflect.Float32:
		return e.encodeByJSON(v, c) // For its shortest digits.
	default:
		e.out.Value(jsonvalue.Number(v.Float()))
	}
	return nil
}

// encodeGroup writes a map or a list.
func (e *writer) encodeGroup(p *plan, v reflect.Value, c context) error {
	if v.Kind() != reflect.Array && v.IsNil() {
		e.out.Null()
		return nil
	}
	if v.Kind() == reflect.Map {
		return e.finishObject(e.out.Open(jsonvalue.ObjectShape), p, v, c)
	}
	start, item := e.out.Open(jsonvalue.ListShape), p.element()
	c.node = c.node.Item()
	for i := range v.Len() {
		if err := e.encode(item, v.Index(i), c); err != nil {
			return below(jsonvalue.Step{Index: i, IsIndex: true}, err)
		}
	}
	e.out.Close(start)
	return nil
}

// finishObject writes a map's entries into an open object, and closes that. Keys that it already has keep their values.
func (e *writer) finishObject(start int, p *plan, v reflect.Value, c context) error {
	var err error
	// Labels and free-form JSON are the commonest maps, and need no reflection.
	switch v.Type() {
	case reflect.TypeFor[map[string]string]():
		texts, _ := reflect.TypeAssert[map[string]string](v)
		err = e.encodeTexts(texts)
	case reflect.TypeFor[map[string]any]():
		object, _ := reflect.TypeAssert[map[string]any](v)
		err = e.encodeObject(object, c)
	default:
		err = e.encodeEntries(p.element(), v, c)
	}
	if err == nil {
		e.out.Close(start)
	}
	return err
}

func (e *writer) encodeTexts(texts map[string]string) error {
	for key, text := range texts {
		if err := e.encodeText(key); err != nil {
			return fmt.Errorf("has a key that %w", err)
		}
		if err := e.encodeText(text); err != nil {
			return below(jsonvalue.Step{Key: key}, err)
		}
	}
	return nil
}

func (e *writer) encodeObject(object map[string]any, c context) error {
	var buffer [16]string
	c.inModel = false
	for _, key := range jsonvalue.AppendKeys(buffer[:0], object) {
		if err := e.encodeText(key); err != nil {
			return fmt.Errorf("has a key that %w", err)
		}
		if err := e.encode(nil, reflect.ValueOf(object[key]), c.at(key)); err != nil {
			return below(jsonvalue.Step{Key: key}, err)
		}
	}
	return nil
}

func (e *writer) encodeEntries(element *plan, v reflect.Value, c context) error {
	for entry := v.MapRange(); entry.Next(); {
		key, err := keyOf(entry.Key())
		if err == nil {
			err = e.encodeText(key)
		}
		if err != nil {
			return fmt.Errorf("has a key that %w", err)
		}
		if err := e.encode(element, entry.Value(), c.at(key)); err != nil {
			return below(jsonvalue.Step{Key: key}, err)
		}
	}
	return nil
}

// keyOf takes the keys that encoding/json takes, and also an expression, or an interface that holds any of those.
func keyOf(v reflect.Value) (string, error) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	switch {
	case v.Kind() == reflect.String:
		return v.String(), nil
	case !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil():
		return "", errors.New("is null")
	}
	switch key := v.Interface().(type) {
	case expression:
		return key.String(), nil
	case encoding.TextMarshaler:
		text, err := key.MarshalText()
		return string(text), err
	}
	switch {
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10), nil
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10), nil
	}
	return "", fmt.Errorf("is a %s, not a string or an integer", v.Type())
}
