// The codecs of objects and tuples, which follow these struct tags:
//
//	json:"key"           a required key
//	json:"key,omitzero"  an optional one
//	json:"-"             the keys or items that no other field takes
//	key:"..."            a key that the json tag cannot spell
//	const:"..."          the only value allowed, as JSON
//	among:"..."          the members of an enum that are allowed, as JSON
//	tags:"..."           the values by which a union chooses the struct, as JSON
//	boxed:"true"         a pointer that only breaks a cycle, and so is never null
//	secret:"true"        masked by fmt

package wiretypes

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// field is the struct field at the same index.
type field struct {
	codec
	key        string
	optional   bool
	holdsNulls bool
	// tags are the values by which a union chooses the struct, if the field's type does not say.
	tags choices
}

// fieldsOf returns the fields before the one for the rest, and that one's codec if there is one.
func fieldsOf(t reflect.Type) (fields []field, rest codec) {
	for i := range t.NumField() {
		source := t.Field(i)
		key, options, _ := strings.Cut(source.Tag.Get("json"), ",")
		if key == "-" {
			return fields, narrow(source.Type.Elem(), source.Tag)
		}
		f := field{key: key + source.Tag.Get("key"), optional: options != ""}
		switch {
		case f.optional && source.Type.Kind() == reflect.Struct:
			f.codec, f.holdsNulls = optionalCodec{narrow(source.Type.Field(0).Type, source.Tag)}, true
		case source.Type.Kind() == reflect.Pointer && (f.optional || source.Tag.Get("boxed") != ""):
			f.codec = pointerCodec{narrow(source.Type.Elem(), source.Tag), false}
		default:
			f.codec, f.holdsNulls = narrow(source.Type, source.Tag), source.Type == rawType
		}
		f.holdsNulls = f.holdsNulls || source.Tag.Get("forbidden") != ""
		f.tags = choicesIn(source.Tag.Get("tags"))
		fields = append(fields, f)
	}
	return fields, nil
}

func (f *field) isAbsent(v reflect.Value) bool {
	if f.optional && v.Kind() == reflect.Struct {
		return !v.Field(1).Bool()
	}
	return f.optional && v.IsNil()
}

func (f *field) lacksTag(v reflect.Value) bool { return f.tags != nil && v.IsZero() }

func (f *field) fillTag(e *encoder) *failure {
	if len(f.tags) > 1 {
		return expected(f.tags.String(), "no tag").at(f.key)
	}
	return e.member(f.key, literal{f.tags[0]}, reflect.Value{})
}

// optionalCodec is for an Optional that is present.
type optionalCodec struct{ value codec }

func (c optionalCodec) decode(d *decoder, n *node, out reflect.Value) *failure {
	out.Field(1).SetBool(true)
	return c.value.decode(d, n, out.Field(0))
}

func (c optionalCodec) encode(e *encoder, v reflect.Value) *failure {
	return c.value.encode(e, v.Field(0))
}

// object is the shape of a struct: the keys with a fixed value, which have no field.
type object []fixed

type fixed struct {
	key   string
	value any
}

type objectCodec struct {
	tags   []field
	fields []field
	// declared maps a key to its field's index, or to -1 for a tag.
	declared map[string]int
	extra    mapCodec
	// nulls is the index of the field that notes nulls, and noTag that of NoTag if there is one.
	nulls, noTag int
}

func (o object) compile(t reflect.Type) codec {
	c := &objectCodec{declared: map[string]int{}}
	c.fields, c.extra.value = fieldsOf(t)
	c.nulls = t.NumField() - 1
	if slices.ContainsFunc(c.fields, func(f field) bool { return f.tags != nil }) {
		c.noTag = t.NumField() - 1
		c.nulls--
	}
	for _, tag := range o {
		c.tags = append(c.tags, field{codec: literal{tag.value}.compile(nil), key: tag.key})
		c.declared[tag.key] = -1
	}
	for i, f := range c.fields {
		c.declared[f.key] = i
	}
	return c
}

// The nulls of optional fields are kept in ExtraFields, or, where an index signature gives that
// another type, in the NullFields after it.
func (c *objectCodec) keepNull(key string, out reflect.Value) {
	switch holder := out.Field(c.nulls).Addr().Interface().(type) {
	case *[]string:
		*holder = append(*holder, key)
	case *map[string]json.RawMessage:
		if *holder == nil {
			*holder = map[string]json.RawMessage{}
		}
		(*holder)[key] = json.RawMessage("null")
	}
}

func (c *objectCodec) keptNull(key string, v reflect.Value) bool {
	if last := v.Field(c.nulls); !last.IsNil() {
		switch holder := last.Interface().(type) {
		case []string:
			return slices.Contains(holder, key)
		case map[string]json.RawMessage:
			return string(holder[key]) == "null"
		}
	}
	return false
}

func (c *objectCodec) decode(d *decoder, n *node, out reflect.Value) *failure {
	if n.kind != kindObject {
		return mismatch("an object", n)
	}
	// The cheap checks come first, so that a best fit soon drops the wrong members.
	for _, tag := range c.tags {
		if member := n.member(tag.key); member == nil {
			return missing(tag.key)
		} else if f := tag.decode(d, member, out); f != nil {
			return f.at(tag.key)
		}
		d.score++
	}
	members := make([]*node, 0, 32)
	for i := range c.fields {
		field := &c.fields[i]
		member := n.member(field.key)
		if member == nil && !field.optional {
			return missing(field.key)
		}
		members = append(members, member)
	}
	for i, member := range members {
		if member == nil {
			continue
		}
		field := &c.fields[i]
		if member.kind != kindNull {
			d.score++
		} else if field.optional && !field.holdsNulls {
			c.keepNull(field.key, out)
			continue
		}
		if f := field.decode(d, member, out.Field(i)); f != nil {
			return f.at(field.key)
		}
	}
	for i := len(n.children) - 1; i >= 0; i-- {
		if _, ok := c.declared[n.children[i].key]; !ok {
			if f := c.extra.decodeEntry(d, &n.children[i], out.Field(len(c.fields))); f != nil {
				return f
			}
		}
	}
	if c.noTag != 0 {
		for i := range c.fields {
			if c.fields[i].lacksTag(out.Field(i)) {
				out.Field(c.noTag).SetBool(true)
			}
		}
	}
	return nil
}

func (c *objectCodec) encode(e *encoder, v reflect.Value) *failure {
	if f := e.open('{'); f != nil {
		return f
	}
	defer e.close('}')
	for _, tag := range c.tags {
		if f := e.member(tag.key, tag.codec, v); f != nil {
			return f
		}
	}
	for i := range c.fields {
		var f *failure
		field, value := &c.fields[i], v.Field(i)
		if field.lacksTag(value) && !v.Field(c.noTag).Bool() {
			f = field.fillTag(e)
		} else if !field.isAbsent(value) {
			f = e.member(field.key, field.codec, value)
		} else if c.keptNull(field.key, v) {
			f = e.member(field.key, literal{nil}, v)
		}
		if f != nil {
			return f
		}
	}
	extra := v.Field(len(c.fields))
	for _, key := range sortedKeys(extra) {
		if i, ok := c.declared[key.String()]; !ok {
			if f := e.member(key.String(), c.extra.value, extra.MapIndex(key)); f != nil {
				return f
			}
		} else if i < 0 || !c.fields[i].optional || !c.keptNull(key.String(), v) {
			return expected("an undeclared key in ExtraFields", "a declared one").at(key.String())
		}
	}
	return nil
}

// tuple is the shape of a struct that is written as an array.
type tuple struct {
	items []field
	rest  sliceCodec
}

func (c tuple) compile(t reflect.Type) codec {
	c.items, c.rest.item = fieldsOf(t)
	return c
}

func (c tuple) decode(d *decoder, n *node, out reflect.Value) *failure {
	if n.kind != kindArray {
		return mismatch("an array", n)
	}
	for i, item := range c.items {
		if i == len(n.children) {
			if item.optional {
				return nil
			}
			return expected("an item", "the end of the array").at(i)
		}
		if f := item.decode(d, &n.children[i], out.Field(i)); f != nil {
			return f.at(i)
		}
	}
	if c.rest.item != nil {
		return c.rest.decodeItems(d, n.children, len(c.items), out.Field(len(c.items)))
	}
	if len(n.children) > len(c.items) {
		return expected(fmt.Sprintf("at most %d items", len(c.items)), fmt.Sprint(len(n.children)))
	}
	return nil
}

func (c tuple) encode(e *encoder, v reflect.Value) *failure {
	if f := e.open('['); f != nil {
		return f
	}
	defer e.close(']')
	count := len(c.items)
	hasRest := c.rest.item != nil && v.Field(count).Len() > 0
	for !hasRest && count > 0 && c.items[count-1].isAbsent(v.Field(count-1)) {
		count--
	}
	for i, item := range c.items[:count] {
		if item.isAbsent(v.Field(i)) {
			return expected("an item, as a later one is set", "none").at(i)
		}
		e.separate()
		if f := item.encode(e, v.Field(i)); f != nil {
			return f.at(i)
		}
	}
	if hasRest {
		return c.rest.encodeItems(e, count, v.Field(count))
	}
	return nil
}
