package jsonvalue

import (
	"bytes"
	"encoding/json"
	"strconv"
)

// JSONWriter writes plain values with their keys in the order of OrderedKeys,
// which encoding/json cannot do.
type JSONWriter struct {
	// Indent turns on line breaks and two-space indentation.
	Indent bool
	// Text, if set, rewrites the keys and strings that have an opening brace, or anything that JSON escapes or ASCII lacks.
	Text func(string) string
}

// Deferred is a value that writes itself, so that parts of one document can differ in their JSONWriter.
type Deferred func(out []byte, depth int) []byte

// JSON returns value as compact JSON.
func JSON(value any) string { return string(JSONWriter{}.Append(nil, value, 0)) }

// Append appends value, indented as if nested depth levels.
func (w JSONWriter) Append(out []byte, value any, depth int) []byte {
	switch v := value.(type) {
	case Deferred:
		return v(out, depth)
	case Packed:
		return w.AppendPacked(out, v, depth)
	case string:
		return w.appendText(out, v)
	case map[string]any:
		out = append(out, '{')
		var buffer [16]string
		for i, key := range OrderedKeys(buffer[:0], v) {
			out = w.Append(w.AppendKey(out, key, i, depth+1), v[key], depth+1)
		}
		return w.Close(out, '}', len(v), depth)
	case []any:
		out = append(out, '[')
		for i, item := range v {
			out = w.Append(w.Separate(out, i, depth+1), item, depth+1)
		}
		return w.Close(out, ']', len(v), depth)
	}
	return AppendScalar(out, value)
}

// AppendPacked is Append for a packed value.
func (w JSONWriter) AppendPacked(out []byte, value Packed, depth int) []byte {
	members, count := value.MembersToWrite(), 0
	switch value.Shape() {
	case TextShape:
		return w.appendText(out, value.Text())
	case ObjectShape:
		for out = append(out, '{'); members != ""; count++ {
			key, member := members.NextEntry()
			out = w.AppendPacked(w.AppendKey(out, key, count, depth+1), member, depth+1)
		}
		return w.Close(out, '}', count, depth)
	case ListShape:
		for out = append(out, '['); members != ""; count++ {
			out = w.AppendPacked(w.Separate(out, count, depth+1), members.Next(), depth+1)
		}
		return w.Close(out, ']', count, depth)
	case IntegerShape:
		return strconv.AppendInt(out, value.Integer(), 10)
	}
	return AppendScalar(out, value.Unpack())
}

// AppendKey starts the member with index i of an object.
func (w JSONWriter) AppendKey(out []byte, key string, i, depth int) []byte {
	out = append(w.appendText(w.Separate(out, i, depth), key), ':')
	if w.Indent {
		out = append(out, ' ')
	}
	return out
}

// Separate starts the member with index i of an object or list.
func (w JSONWriter) Separate(out []byte, i, depth int) []byte {
	if i > 0 {
		out = append(out, ',')
	}
	if w.Indent {
		out = AppendIndent(append(out, '\n'), depth)
	}
	return out
}

// AppendIndent appends two spaces for each level.
func AppendIndent(out []byte, depth int) []byte {
	const spaces = "                                "
	for ; 2*depth > len(spaces); depth -= len(spaces) / 2 {
		out = append(out, spaces...)
	}
	// Go copies a constant without a call.
	return append(out, spaces...)[:len(out)+2*max(0, depth)]
}

// Close ends an object or list of count members.
func (w JSONWriter) Close(out []byte, bracket byte, count, depth int) []byte {
	if count > 0 {
		out = w.Separate(out, 0, depth)
	}
	return append(out, bracket)
}

// isSpecial marks the bytes that keep a text from being written as it is.
var isSpecial = func() (marks [256]byte) {
	for c := range marks {
		if c < ' ' || c > '~' || c == '"' || c == '\\' || c == '{' {
			marks[c] = 1
		}
	}
	return marks
}()

func (w JSONWriter) appendText(out []byte, text string) []byte {
	var special byte
	for i := range len(text) {
		special |= isSpecial[text[i]]
	}
	if special == 0 {
		return append(append(append(out, '"'), text...), '"')
	}
	if w.Text != nil {
		text = w.Text(text)
	}
	return AppendString(out, text)
}

// AppendString appends text as a JSON string.
func AppendString(out []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return appendEncoded(out, text)
		}
	}
	return append(append(append(out, '"'), text...), '"')
}

// AppendScalar appends a number, a boolean or null.
func AppendScalar(out []byte, value any) []byte {
	switch v := value.(type) {
	case int64:
		return strconv.AppendInt(out, v, 10)
	case bool:
		return strconv.AppendBool(out, v)
	case float64:
		if v >= 1<<63 || v <= -(1<<63) {
			// With an exponent, so that no reader takes it for an exact integer.
			return strconv.AppendFloat(out, v, 'e', -1, 64)
		}
		return appendEncoded(out, v)
	}
	return append(out, "null"...)
}

func appendEncoded[T string | float64](out []byte, value T) []byte {
	buffer := bytes.NewBuffer(out)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Only NaN and infinities fail, and no plain value holds them.
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}
