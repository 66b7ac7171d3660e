// The codecs of types that list their values: enums, bitsets and literals.

package wiretypes

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// choices are values in the form of node.scalar.
type choices []any

func choicesOf(values ...any) choices {
	for i, value := range values {
		if v := reflect.ValueOf(value); v.CanInt() {
			values[i] = v.Int()
		} else if v.Kind() == reflect.String && v.Type() != numberType {
			values[i] = v.String()
		}
	}
	return values
}

// choicesIn reads JSON values with commas between them.
func choicesIn(list string) (c choices) {
	for _, value := range (&parser{data: []byte("[" + list + "]")}).value().children {
		c = append(c, value.scalar())
	}
	return c
}

func (c choices) String() string {
	const most = 8
	var shown []string
	for _, value := range c[:min(len(c), most)] {
		text, _ := json.Marshal(value)
		shown = append(shown, string(text))
	}
	if len(c) > most {
		shown = append(shown, fmt.Sprintf("%d more", len(c)-most))
	} else if len(c) == 0 {
		shown = append(shown, "no value")
	}
	return strings.Join(shown, " or ")
}

func (c choices) refuse(n *node) *failure {
	if n.kind == kindArray || n.kind == kindObject {
		return mismatch(c.String(), n)
	}
	return expected(c.String(), fmt.Sprintf("%.60s", n.raw))
}

type enumCodec struct {
	codec
	known choices
	open  bool
}

func openEnum(values ...any) shape   { return enumCodec{known: choicesOf(values...), open: true} }
func closedEnum(values ...any) shape { return enumCodec{known: choicesOf(values...)} }

func (c enumCodec) compile(t reflect.Type) codec {
	c.codec = byKind(t, nil)
	return c
}

func (c enumCodec) decode(d *decoder, n *node, out reflect.Value) *failure {
	value := n.scalar()
	if slices.Contains(c.known, value) {
		d.score++
	} else if !c.open {
		return c.known.refuse(n)
	} else if _, ok := value.(float64); ok && out.CanInt() {
		return expected("an integer", "another number")
	}
	return c.codec.decode(d, n, out)
}

func (c enumCodec) encode(e *encoder, v reflect.Value) *failure {
	start := e.Len()
	f := c.codec.encode(e, v)
	if f == nil && !c.open && !slices.Contains(c.known, e.since(start).scalar()) {
		return c.known.refuse(e.since(start))
	}
	return f
}

func isKnown(value any) bool {
	return slices.Contains(codecOf(reflect.TypeOf(value))().(enumCodec).known, choicesOf(value)[0])
}

type bitset struct{}

func (c bitset) compile(reflect.Type) codec { return c }

func (bitset) decode(d *decoder, n *node, out reflect.Value) *failure {
	bits, err := strconv.ParseUint(string(n.raw), 10, 64)
	if n.kind != kindNumber {
		return mismatch("an integer of flags", n)
	} else if err != nil && string(n.raw) != "-0" {
		return expected("an unsigned 64-bit integer", "another number")
	}
	d.score++
	out.SetUint(bits)
	return nil
}

func (bitset) encode(e *encoder, v reflect.Value) *failure {
	e.Write(strconv.AppendUint(e.AvailableBuffer(), v.Uint(), 10))
	return nil
}

// literal is the shape of an empty struct that stands for one value.
type literal struct{ value any }

func (c literal) compile(reflect.Type) codec { return literal{choicesOf(c.value)[0]} }

func (c literal) decode(_ *decoder, n *node, _ reflect.Value) *failure {
	if n.scalar() != c.value {
		return choices{c.value}.refuse(n)
	}
	return nil
}

func (c literal) encode(e *encoder, _ reflect.Value) *failure {
	switch value := c.value.(type) {
	case string:
		return e.quote(value)
	case float64:
		text := strconv.FormatFloat(value, 'g', -1, 64)
		if e.WriteString(text); !strings.ContainsAny(text, ".e") {
			e.WriteString(".0")
		}
	case nil:
		e.WriteString("null")
	default:
		fmt.Fprint(e, value)
	}
	return nil
}

// narrowed allows some values of a wider type.
type narrowed struct {
	codec
	allowed choices
	enum    enumCodec // if it is open, the values that it does not know are allowed too
}

// narrow applies a `const` or `among` tag to the scalar inside a type's containers.
func narrow(t reflect.Type, tag reflect.StructTag) codec {
	exact, among := tag.Get("const"), tag.Get("among")
	if exact+among == "" {
		return codecOf(t)
	}
	if k := t.Kind(); k == reflect.Pointer || k == reflect.Slice || k == reflect.Map {
		return byKind(t, func(item reflect.Type) codec { return narrow(item, tag) })
	}
	c := narrowed{codec: codecOf(t), allowed: choicesIn(exact + among)}
	if among != "" {
		c.enum, _ = codecOf(t)().(enumCodec)
	}
	return c
}

// only is the shape of a type that takes some of its underlying type's values.
func (c converted) only(tag reflect.StructTag) shape { return converted{c.base, narrow(c.base, tag)} }

func (c narrowed) check(n *node) *failure {
	value := n.scalar()
	if slices.Contains(c.allowed, value) || c.enum.open && !slices.Contains(c.enum.known, value) {
		return nil
	}
	return c.allowed.refuse(n)
}

func (c narrowed) decode(d *decoder, n *node, out reflect.Value) *failure {
	if f := c.check(n); f != nil {
		return f
	}
	if c.enum.codec == nil {
		d = new(decoder) // a literal adds nothing to the score
	}
	return c.codec.decode(d, n, out)
}

func (c narrowed) encode(e *encoder, v reflect.Value) *failure {
	start := e.Len()
	if f := c.codec.encode(e, v); f != nil {
		return f
	}
	return c.check(e.since(start))
}

// bigInteger spells a literal past 64 bits.
type bigInteger = json.Number
