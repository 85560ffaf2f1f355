package jsonvalue

import (
	"fmt"
	"slices"
	"strconv"
)

// Get returns the value at path. One that lies within a packed part is returned packed.
func Get(value any, path Path) (any, bool) {
	for i, step := range path {
		switch v := value.(type) {
		case Packed:
			found := v.Get(path[i:])
			return found, found != ""
		case map[string]any:
			child, found := v[step.Key]
			if !found || step.IsIndex {
				return nil, false
			}
			value = child
		case []any:
			index, ok := step.asIndex()
			if !ok || index >= len(v) {
				return nil, false
			}
			value = v[index]
		default:
			return nil, false
		}
	}
	return value, true
}

// Get returns the value at a path, or "".
func (p Packed) Get(path Path) Packed {
	for _, step := range path {
		if p.IsObject() && !step.IsIndex {
			p = p.Field(step.Key)
			continue
		}
		i, isIndex := step.asIndex()
		if !isIndex {
			return ""
		}
		p = p.Index(i)
	}
	return p
}

// asIndex also takes a key of digits, so that a.0.b works on a list.
func (s Step) asIndex() (int, bool) {
	if s.IsIndex {
		return s.Index, true
	}
	// Few keys are numbers, and ParseUint would make an error for each of the others.
	if s.Key == "" || s.Key[0] > '9' {
		return 0, false
	}
	i, err := strconv.ParseUint(s.Key, 10, 31)
	return int(i), err == nil
}

// Open unpacks the top level of a packed value, and leaves its members packed. It returns any other value as it is.
func Open(value any) any {
	packed, isPacked := value.(Packed)
	switch {
	case !isPacked:
		return value
	case packed.IsObject():
		return packed.OpenIn(make(map[string]any, packed.Len()))
	case packed.IsList():
		list := make([]any, packed.Len())
		for i, member := range packed.Items() {
			list[i] = member
		}
		return list
	}
	return packed.Unpack()
}

// OpenIn is Open for an object. It fills a map of the caller's, and returns that.
func (p Packed) OpenIn(object map[string]any) map[string]any {
	for key, member := range p.Entries() {
		object[key] = member
	}
	return object
}

// Set stores value at path, creating missing parents and opening packed ones. An index just past the end of a list
// appends.
func Set(root map[string]any, path Path, value any) error {
	_, err := set(root, path, 0, value)
	return err
}

func set(parent any, path Path, depth int, value any) (any, error) {
	if depth == len(path) {
		return value, nil
	}
	parent, step := Open(parent), path[depth]
	if parent == nil && step.IsIndex {
		parent = []any{}
	} else if parent == nil {
		parent = map[string]any{}
	}
	if object, ok := parent.(map[string]any); ok && !step.IsIndex {
		child, err := set(object[step.Key], path, depth+1, value)
		if err == nil {
			object[step.Key] = child
		}
		return object, err
	}
	list, isList := parent.([]any)
	i, isIndex := step.asIndex()
	switch {
	case !isList || !isIndex:
		return nil, fmt.Errorf("%s is %s, which has no %s", describePath(path[:depth]), Describe(parent), path[depth:depth+1])
	case i > len(list):
		return nil, fmt.Errorf("%s has length %d, so index %d is out of range", path[:depth], len(list), i)
	case i == len(list):
		list = append(list, nil)
	}
	child, err := set(list[i], path, depth+1, value)
	if err == nil {
		list[i] = child
	}
	return list, err
}

func describePath(path Path) string {
	if len(path) == 0 {
		return "the root"
	}
	return path.String()
}

// Delete removes the key or list item at path, and reports whether it was there.
func Delete(root map[string]any, path Path) bool {
	if _, found := Get(root, path); !found {
		return false
	}
	above, last := path[:len(path)-1], path[len(path)-1]
	parent, _ := Get(root, above)
	parent = Open(parent)
	if list, isList := parent.([]any); isList {
		i, _ := last.asIndex()
		parent = slices.Delete(list, i, i+1)
	} else {
		delete(Object(parent), last.Key)
	}
	return Set(root, above, parent) == nil
}
