package jsonvalue

import (
	"encoding/binary"
	"slices"
	"sync"
	"unsafe"
)

// Editor is an object that is being changed. It splices the usual few changes into the packed bytes, and unpacks the
// object for any other.
type Editor struct {
	packed, scratch Packer
	splices         int
	// plain takes the place of packed once it is set.
	plain map[string]any
	// shelved is the editor's own buffer, while it works in that of a [Paused] object.
	shelved []byte
}

// maxSplices keeps the work linear, since each splice moves all that lies behind it.
const maxSplices = 200

var editors = sync.Pool{New: func() any { return new(Editor) }}

// Edit starts to change the object that write gives. Any other value counts as an empty one.
func Edit(write func(*Packer) error) (*Editor, error) {
	e := editors.Get().(*Editor)
	if err := write(&e.packed); err != nil {
		return nil, err
	}
	if len(e.packed.out) == 0 || Shape(e.packed.out[0]) != ObjectShape {
		e.packed.Undo(0)
		e.packed.packed(EmptyObject)
	}
	return e, nil
}

// EditPacked starts to change a copy of an object.
func EditPacked(object Packed) *Editor {
	e, _ := Edit(func(p *Packer) error { // This cannot fail.
		p.packed(object)
		return nil
	})
	return e
}

// EditPlain changes an object in place.
func EditPlain(object map[string]any) *Editor { return &Editor{plain: object} }

// Finish returns the changed object. The editor must not be used again.
func (e *Editor) Finish() Packed {
	defer e.release()
	switch data := e.packed.out; {
	case e.plain != nil:
		return Pack(e.plain)
	case e.shelved != nil:
		// Nothing else has these bytes, so they become the string, as in a strings.Builder.
		return Packed(unsafe.String(unsafe.SliceData(data), len(data)))
	default:
		return Packed(data)
	}
}

func (e *Editor) release() {
	if e.shelved != nil {
		e.packed.out = e.shelved
	}
	e.packed.Undo(0)
	e.splices, e.plain, e.shelved = 0, nil, nil
	editors.Put(e)
}

// Paused is an object that waits for further changes, with some room for them.
type Paused struct{ data []byte }

// Pause is Finish for an object that is to be changed again. Thousands of editors would take far more memory.
func (e *Editor) Pause() *Paused {
	defer e.release()
	if e.plain != nil {
		e.packed.Value(e.plain)
	}
	// The room is enough for a selector and a few late strings.
	size := len(e.packed.out)
	return &Paused{append(make([]byte, 0, size+size/8+64), e.packed.out...)}
}

// Resume changes the object in place. It may be called only once.
func (p *Paused) Resume() *Editor {
	e := editors.Get().(*Editor)
	e.shelved, e.packed.out, p.data = slices.Grow(e.packed.out, 1), p.data, nil
	return e
}

// Plain returns the object as maps, which the caller may change.
func (e *Editor) Plain() map[string]any {
	if e.plain == nil {
		e.plain = e.packed.Cut(0).Object()
	}
	return e.plain
}

// spot is as far as a path leads into the packed bytes.
type spot struct {
	// member is that of the last step taken. If that is a missing key, it is empty, and lies where the key belongs.
	member
	// isFound is false where only maps will do: for what is too wide to scan, and for a step that does not fit its value.
	isFound bool
	// groups has the start of each list and object that a step was taken in.
	groups [12]int32
	steps  int
}

// locate follows a path up to its first missing key or null.
func (e *Editor) locate(path Path) (at spot) {
	if e.plain != nil || len(path) > len(at.groups) {
		return at
	}
	data := e.packed.out
	at.end = len(data)
	for _, step := range path {
		if at.middle == at.end || Shape(data[at.middle]) == NullShape {
			break
		}
		shape := ObjectShape
		if step.IsIndex {
			shape = ListShape
		}
		group := at.middle
		if Shape(data[group]) != shape {
			return at
		}
		count := wordAt(data, group+textHeadSize)
		if count >= maxScanned || step.IsIndex && step.Index >= count {
			return at
		}
		at.groups[at.steps], at.steps = int32(group), at.steps+1
		at.member = findMember(data[:at.end], group+groupHeadSize, step)
	}
	at.isFound = true
	return at
}

func findMember(data []byte, at int, step Step) member {
	if step.IsIndex {
		for range step.Index {
			at = endOf(data, at)
		}
		return member{at, at, endOf(data, at)}
	}
	for at < len(data) {
		middle := endOf(data, at)
		key := textOf(data[at:middle])
		if string(key) == step.Key {
			return member{at, middle, endOf(data, middle)}
		}
		if string(key) > step.Key {
			break
		}
		at = endOf(data, middle)
	}
	return member{at, at, at}
}

// Get returns the value at a path as it stands, or "".
func (e *Editor) Get(path Path) Packed {
	if at := e.locate(path); at.isFound {
		if at.steps < len(path) {
			return ""
		}
		return Packed(e.packed.out[at.middle:at.end])
	}
	value, found := Get(e.Plain(), path)
	if !found {
		return ""
	}
	return Pack(value)
}

// Has reports whether there is a value at a path, other than null.
func (e *Editor) Has(path Path) bool {
	if at := e.locate(path); at.isFound {
		return at.middle < at.end && Shape(e.packed.out[at.middle]) != NullShape
	}
	value, _ := Get(e.Plain(), path)
	return value != nil
}

// Set is the function of that name, for this object.
func (e *Editor) Set(path Path, value Packed) error {
	return e.set(path, func(p *Packer) { p.packed(value) })
}

// SetText is Set for a string.
func (e *Editor) SetText(path Path, text string) error {
	return e.set(path, func(p *Packer) { p.Text(text) })
}

// FillText is SetText for a path that has no value yet, not even null. It reports whether it set one.
func (e *Editor) FillText(path Path, text string) bool {
	at := e.locate(path)
	if at.isFound && at.steps == len(path) && at.middle < at.end || !at.isFound && e.Get(path) != "" {
		return false
	}
	return e.setAt(&at, path, func(p *Packer) { p.Text(text) }) == nil
}

func (e *Editor) set(path Path, write func(*Packer)) error {
	at := e.locate(path)
	return e.setAt(&at, path, write)
}

func (e *Editor) setAt(at *spot, path Path, write func(*Packer)) error {
	p := &e.scratch
	if !at.isFound || e.splices >= maxSplices || slices.ContainsFunc(path[at.steps:], func(s Step) bool { return s.IsIndex }) {
		write(p)
		// The clone lets the caller's path stay on its stack.
		return Set(e.Plain(), slices.Clone(path), p.Cut(0).Unpack())
	}
	added := 0
	if at.start == at.end {
		p.Text(path[at.steps-1].Key)
		added = 1
	}
	writeBelow(p, path[at.steps:], write)
	e.splice(at, at.middle, added)
	return nil
}

// writeBelow writes a value within an object for each key.
func writeBelow(p *Packer, keys Path, write func(*Packer)) {
	if len(keys) == 0 {
		write(p)
		return
	}
	start := p.Open(ObjectShape)
	p.Text(keys[0].Key)
	writeBelow(p, keys[1:], write)
	p.Close(start)
}

// Delete is the function of that name, for this object.
func (e *Editor) Delete(path Path) bool {
	at := e.locate(path)
	if !at.isFound || e.splices >= maxSplices {
		return Delete(e.Plain(), slices.Clone(path))
	}
	isThere := at.steps == len(path) && at.start < at.end
	if isThere {
		e.splice(&at, at.start, -1)
	}
	return isThere
}

// DeleteKeys deletes some keys of the object at a path. It is quickest where that has none of them.
func (e *Editor) DeleteKeys(path Path, keys []string) {
	if at := e.locate(path); at.isFound && at.steps == len(path) && !hasAnyKey(e.packed.out[at.middle:at.end], keys) {
		return
	}
	for _, key := range keys {
		e.Delete(slices.Clip(path).Key(key))
	}
}

func hasAnyKey(value []byte, keys []string) bool {
	if len(value) == 0 || Shape(value[0]) != ObjectShape {
		return false
	}
	for at, left := groupHeadSize, wordAt(value, textHeadSize); left > 0; left-- {
		middle := endOf(value, at)
		if slices.Contains(keys, string(textOf(value[at:middle]))) {
			return true
		}
		at = endOf(value, middle)
	}
	return false
}

// splice puts the scratch bytes in place of a member's, from an offset on. added is the change in its holder's count.
func (e *Editor) splice(at *spot, from, added int) {
	data := slices.Replace(e.packed.out, from, at.end, e.scratch.out...)
	addTo := func(word, change int) { binary.LittleEndian.PutUint32(data[word:], uint32(wordAt(data, word)+change)) }
	for _, group := range at.groups[:at.steps] {
		addTo(int(group)+1, len(data)-len(e.packed.out))
	}
	addTo(int(at.groups[at.steps-1])+textHeadSize, added)
	e.packed.out = data
	e.scratch.Undo(0)
	e.splices++
}
