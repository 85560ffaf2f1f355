package codec

import (
	"reflect"
	"unsafe"
)

const wordSize = unsafe.Sizeof(uintptr(0))

// extent is where a field lies in its struct, in words. Most fields of a Kubernetes type are unset, and a look at their
// memory tells that several times faster than reflection does. The zero extent stands for a field that only reflection
// can reach, and is never blank.
type extent struct{ offset, words uintptr }

// extentOf takes an index as reflect.Type.FieldByIndex does.
func extentOf(t reflect.Type, index []int) extent {
	var offset uintptr
	for _, i := range index {
		if t.Kind() != reflect.Struct {
			return extent{}
		}
		offset, t = offset+t.Field(i).Offset, t.Field(i).Type
	}
	if uintptr(t.Align()) != wordSize {
		return extent{}
	}
	return extent{offset, t.Size() / wordSize}
}

// startOf returns the address of a struct, or nil if it has none.
func startOf(v reflect.Value) unsafe.Pointer {
	if !v.CanAddr() {
		return nil
	}
	return unsafe.Pointer(v.UnsafeAddr())
}

// isBlankIn reports whether the field is all zero bits in the struct at start. Such a field is its type's zero value.
// One that is not may still be, as an empty string that was cut from a longer one is.
func (x extent) isBlankIn(start unsafe.Pointer) bool {
	if start == nil || x.words == 0 {
		return false
	}
	for i := range x.words {
		if *(*uintptr)(unsafe.Add(start, x.offset+i*wordSize)) != 0 {
			return false
		}
	}
	return true
}

// scalarDetacher points a field that is not nil, of the struct at start, at a copy of its value.
type scalarDetacher func(field extent, start unsafe.Pointer)

// detacherOf returns nil for most types.
func detacherOf(t reflect.Type) scalarDetacher {
	switch t {
	case reflect.TypeFor[*string]():
		return detachScalar[string]
	case reflect.TypeFor[*int]():
		return detachScalar[int]
	case reflect.TypeFor[*bool]():
		return detachScalar[bool]
	}
	return nil
}

func detachScalar[T any](field extent, start unsafe.Pointer) {
	pointer := (**T)(unsafe.Add(start, field.offset))
	*pointer = new(**pointer)
}

// IsZero reports whether what pointer points to is its type's zero value.
func IsZero[T any](pointer *T) bool {
	v := reflect.ValueOf(pointer).Elem()
	return extentOf(v.Type(), nil).isBlankIn(startOf(v)) || v.IsZero()
}
