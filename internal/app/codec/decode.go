package codec

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/purlin/purlin/internal/base/jsonvalue"
	"github.com/purlin/purlin/internal/base/suggest"
	"github.com/purlin/purlin/internal/base/token"
)

// Decode replaces the model or Kubernetes object that into points to with a plain object of the same kind. A field that
// the type lacks is an error, so nothing is lost unnoticed, except under a model's status, where a newer controller may
// write more. On an error it is unchanged.
func Decode(object map[string]any, into any) error {
	apiVersion, kind, isKnown := KindOfType(reflect.TypeOf(into))
	for _, part := range [][2]string{{"kind", kind}, {"apiVersion", apiVersion}} {
		if found := object[part[0]]; isKnown && found != nil && found != part[1] {
			return fmt.Errorf("%s: is %s, not %q", part[0], jsonvalue.JSON(found), part[1])
		}
	}
	return DecodeAny(jsonvalue.Pack(object), into, false)
}

// DecodeAny replaces what into points to, a model or any Kubernetes Go type, with a value. If lenient, it passes
// over the fields that the type lacks. Its error is an [*Error], after which into is unchanged.
func DecodeAny(value jsonvalue.Packed, into any, lenient bool) error {
	target := reflect.ValueOf(into)
	if target.Kind() != reflect.Pointer || target.IsNil() {
		return &Error{Err: fmt.Errorf("cannot be decoded into %T, which points to nothing", into)}
	}
	decoded := reflect.New(target.Type().Elem()).Elem()
	if err := decode(value, decoded, lenient); err != nil {
		return asError(err)
	}
	target.Elem().Set(decoded)
	return nil
}

func decode(value jsonvalue.Packed, into reflect.Value, lenient bool) error {
	err := decodeValue(value, into, lenient)
	if err != nil && token.In(value.Text()) {
		return fmt.Errorf("is a Terraform expression, which does not fit %s", into.Type())
	}
	return err
}

func decodeValue(value jsonvalue.Packed, into reflect.Value, lenient bool) error {
	if value.IsNull() {
		return nil
	}
	for into.Kind() == reflect.Pointer {
		if !into.CanSet() {
			return errUnexportedPointer
		}
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	if into.Kind() == reflect.Interface && into.NumMethod() == 0 {
		into.Set(reflect.ValueOf(value.Unpack()))
		return nil
	}
	if isLeftToJSON(into.Type()) && into.CanInterface() {
		return json.Unmarshal([]byte(jsonvalue.JSON(value)), into.Addr().Interface())
	}
	switch kind := into.Kind(); {
	case value.IsObject() && kind == reflect.Struct:
		return decodeStruct(value, into, lenient)
	case value.IsObject() && kind == reflect.Map:
		return decodeMap(value, into, lenient)
	case value.IsList() && kind == reflect.Slice:
		return decodeList(value, into, lenient)
	case setScalar(value, into):
		return nil
	}
	return fmt.Errorf("is %s, which does not fit %s", jsonvalue.Describe(value), into.Type())
}

// isLeftToJSON reports whether encoding/json decodes a type: one with its own encoding, an array, or a map whose keys
// are not strings.
func isLeftToJSON(t reflect.Type) bool {
	if t.Kind() == reflect.Array || t.Kind() == reflect.Map && t.Key().Kind() != reflect.String {
		return true
	}
	return (t.PkgPath() != "" || t.Kind() == reflect.Slice) && planOf(t).role == asJSON
}

// setScalar reports false, and sets nothing, unless the value is a scalar that the type of into holds without loss.
func setScalar(value jsonvalue.Packed, into reflect.Value) bool {
	shape, whole := value.Shape(), value.Integer()
	switch isWhole := shape == jsonvalue.IntegerShape; {
	case value.IsText() && into.Kind() == reflect.String:
		into.SetString(value.Text())
	case (shape == jsonvalue.TrueShape || shape == jsonvalue.FalseShape) && into.Kind() == reflect.Bool:
		into.SetBool(shape == jsonvalue.TrueShape)
	case isWhole && into.CanInt() && !into.OverflowInt(whole):
		into.SetInt(whole)
	case isWhole && into.CanUint() && whole >= 0 && !into.OverflowUint(uint64(whole)):
		into.SetUint(uint64(whole))
	case (isWhole || shape == jsonvalue.FractionShape) && into.CanFloat() && !into.OverflowFloat(value.Float()):
		into.SetFloat(value.Float())
	default:
		return false
	}
	return true
}

func decodeList(list jsonvalue.Packed, into reflect.Value, lenient bool) error {
	into.Set(reflect.MakeSlice(into.Type(), list.Len(), list.Len()))
	for i, item := range list.Items() {
		err := decode(item, into.Index(i), lenient)
		if item.IsNull() && !holdsNull(into.Type().Elem()) {
			err = errors.New("is null")
		}
		if err != nil {
			return below(jsonvalue.Step{Index: i, IsIndex: true}, err)
		}
	}
	return nil
}

func holdsNull(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface || t.Kind() == reflect.Map || t.Kind() == reflect.Slice
}

func decodeMap(object jsonvalue.Packed, into reflect.Value, lenient bool) error {
	into.Set(reflect.MakeMapWithSize(into.Type(), object.Len()))
	name, item := reflect.New(into.Type().Key()).Elem(), reflect.New(into.Type().Elem()).Elem()
	for key, value := range object.Entries() {
		item.SetZero()
		if err := decode(value, item, lenient); err != nil {
			return below(jsonvalue.Step{Key: key}, err)
		}
		// The server drops a null that the schema does not allow.
		if !value.IsNull() || holdsNull(item.Type()) {
			name.SetString(key)
			into.SetMapIndex(name, item)
		}
	}
	return nil
}

func decodeStruct(object jsonvalue.Packed, into reflect.Value, lenient bool) error {
	p := planOf(into.Type())
	rest := map[string]any{}
	for key, value := range object.Entries() {
		var err error
		switch f := p.byName[key]; {
		case p.role == asModel && (key == "apiVersion" || key == "kind"):
		case f != nil:
			err = decodeField(value, into, f, lenient || p.role == asModel && key == "status")
		case p.restField != nil:
			rest[key] = value
		case !lenient:
			err = errors.New("unknown field" + suggest.DidYouMean(key, jsonvalue.Keys(p.byName)))
		}
		if err != nil {
			return below(jsonvalue.Step{Key: key}, err)
		}
	}
	if len(rest) > 0 {
		return decodeMap(jsonvalue.Pack(rest), into.FieldByIndex(p.restField.index), lenient)
	}
	return nil
}

var errUnexportedPointer = errors.New("lies behind an embedded pointer to an unexported type, which cannot be set")

// decodeField sets a field of the struct v, after making the embedded structs on the way to it that are nil pointers.
func decodeField(value jsonvalue.Packed, v reflect.Value, f *field, lenient bool) error {
	for _, i := range f.index {
		if v.Kind() == reflect.Pointer {
			if !v.CanSet() {
				return errUnexportedPointer
			}
			if v.IsNil() {
				v.Set(reflect.New(v.Type().Elem()))
			}
			v = v.Elem()
		}
		v = v.Field(i)
	}
	if value.IsText() && f.quoted {
		return json.Unmarshal([]byte(value.Text()), v.Addr().Interface())
	}
	return decode(value, v, lenient)
}
