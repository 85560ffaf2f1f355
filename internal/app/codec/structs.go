package codec

import (
	"reflect"

	"github.com/purlin/purlin/internal/base/jsonvalue"
)

func (e *writer) encodeStruct(p *plan, v reflect.Value, c context) error {
	apiVersion, kind := p.headerOf(v, c)
	c.inModel = c.inModel || p.role == asModel
	start, memory := e.out.Open(jsonvalue.ObjectShape), startOf(v)
	for i := range p.written {
		f := &p.written[i]
		if f.omitsBlank && f.extent.isBlankIn(memory) {
			continue
		}
		if f.isHeader {
			e.encodeHeader(f.name, apiVersion, kind)
			continue
		}
		value, isThere := f.of(v)
		var err error
		switch scalar := f.scalarIn(value); {
		case scalar.IsValid() && c.depth < jsonvalue.MaxDepth:
			e.out.Text(f.name)
			err = e.encodeScalar(f.plan.follow(), scalar)
		case isThere && !e.omits(p, f, value, c):
			err = e.encodeField(p, f, value, c)
		}
		if err != nil {
			return below(jsonvalue.Step{Key: f.name}, err)
		}
	}
	if p.restField != nil {
		return e.finishObject(start, p.restField.plan.follow(), v.FieldByIndex(p.restField.index), c)
	}
	e.out.Close(start)
	return nil
}

// scalarIn returns what a bare field holds, unless that is nothing or a zero. Most fields are such, and no rule leaves them out.
func (f *field) scalarIn(v reflect.Value) reflect.Value {
	if f.isBare {
		if v = reflect.Indirect(v); v.IsValid() && !v.IsZero() {
			return v
		}
	}
	return reflect.Value{}
}

// headerOf returns what a struct's type implies, which for one of k8s.io/api holds only if it is the whole object.
func (p *plan) headerOf(v reflect.Value, c context) (apiVersion, kind string) {
	switch {
	case p.role == asModel:
		model := addressOf(v).(Model).PurlinKind()
		return model.APIVersion, model.Name
	case c.depth == 1:
		return p.apiVersion, p.kind
	}
	return "", ""
}

func (e *writer) encodeHeader(key, apiVersion, kind string) {
	value := apiVersion
	if key == "kind" {
		value = kind
	}
	if value != "" {
		e.out.Text(key)
		e.out.Text(value)
	}
}

func (e *writer) omits(p *plan, f *field, v reflect.Value, c context) bool {
	switch kind := v.Kind(); {
	case kind == reflect.Pointer:
		return (f.omitZero || f.omitEmpty) && v.IsNil()
	case f.omitEmpty && (kind == reflect.Map || kind == reflect.Slice || kind == reflect.Array):
		return v.Len() == 0
	case c.isTidy && kind == reflect.Struct:
		return v.IsZero() && (f.omitZero || !meansSomethingEmpty(p, f, c))
	case f.omitZero, f.omitEmpty && (kind != reflect.Struct || p.fromKubernetes):
		return v.IsZero()
	default:
		return kind == reflect.String && e.DropBlank && c.inModel && v.Len() == 0
	}
}

// encodeField writes a key and its value, and takes both back if they turn out to say nothing. c is the struct's context.
func (e *writer) encodeField(p *plan, f *field, v reflect.Value, c context) error {
	before := e.out.Mark()
	e.out.Text(f.name)
	mark, inner := e.out.Mark(), c
	if !f.isScalar {
		inner = c.at(f.name)
	}
	inner.noAPIVersion = f.noAPIVersion
	if err := e.encode(f.plan.follow(), v, inner); err != nil {
		return err
	}
	shape, isEmpty := e.out.Peek(mark)
	if f.quoted && shape != jsonvalue.NullShape {
		e.out.Text(jsonvalue.JSON(e.out.Cut(mark)))
		return nil
	}
	if shape == jsonvalue.NullShape && (c.isTidy || p.fromKubernetes) || c.isTidy && isEmpty && isNoise(p, f, shape, c) {
		e.out.Undo(before)
	}
	return nil
}

func (e *writer) encodeReference(p *plan, v reflect.Value, c context) error {
	r := p.asResource(v)
	target := r.Target()
	if target != nil && c.noAPIVersion {
		r.APIVersion = ""
	}
	if target != nil && !e.IgnoreLinks {
		if e.KeepLinks {
			e.out.Value(map[string]any{keptKey: int64(len(e.kept))})
			e.kept = append(e.kept, r)
			return nil
		}
		e.Targets = append(e.Targets, target)
		r = r.Resolve(e.Namespace)
	}
	start := e.out.Open(jsonvalue.ObjectShape)
	for _, part := range [...][2]string{
		{"apiVersion", r.APIVersion}, {"external", r.External}, {"kind", r.Kind}, {"name", r.Name}, {"namespace", r.Namespace},
	} {
		if part[1] == "" {
			continue
		}
		e.out.Text(part[0])
		if err := e.encodeText(part[1]); err != nil {
			return below(jsonvalue.Step{Key: part[0]}, err)
		}
	}
	e.out.Close(start)
	return nil
}
