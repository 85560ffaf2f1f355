// Package jsonout writes objects as JSON that kubectl applies.
package jsonout

import (
	"github.com/purlin/purlin/internal/plain"
)

// Document returns one object.
func Document(object map[string]any) []byte {
	return append(plain.JSONWriter{Indent: true}.Append(nil, object, 0), '\n')
}

// List returns the objects as a v1 List.
func List(objects []map[string]any) []byte {
	return Document(map[string]any{"apiVersion": "v1", "kind": "List", "items": plain.List(objects)})
}
