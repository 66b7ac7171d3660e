// The codecs of scalars and containers, and the choice of a codec for a Go type.

package wiretypes

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// codec reads and writes one Go type. It decodes into a zero value.
type codec interface {
	decode(d *decoder, n *node, out reflect.Value) *failure
	encode(e *encoder, v reflect.Value) *failure
}

// shape is what a generated type says of itself, beyond what reflection shows.
type shape interface {
	compile(t reflect.Type) codec
}

var (
	codecs      sync.Map
	rawType     = reflect.TypeFor[json.RawMessage]()
	numberType  = reflect.TypeFor[json.Number]()
	packagePath = reflect.TypeFor[Null]().PkgPath()
)

func codecOf(t reflect.Type) lazyCodec {
	found, ok := codecs.Load(t)
	if !ok {
		found, _ = codecs.LoadOrStore(t, lazyCodec(sync.OnceValue(func() codec { return compile(t) })))
	}
	return found.(lazyCodec)
}

// lazyCodec is compiled on first use, which lets a type refer to itself.
type lazyCodec func() codec

func (c lazyCodec) decode(d *decoder, n *node, out reflect.Value) *failure {
	return c().decode(d, n, out)
}

func (c lazyCodec) encode(e *encoder, v reflect.Value) *failure { return c().encode(e, v) }

func compile(t reflect.Type) codec {
	switch {
	case t == rawType:
		return rawCodec{}
	case t == numberType:
		return scalarCodec(kindNumber)
	case t.PkgPath() != packagePath && (t.PkgPath() != "" || t.Kind() == reflect.Struct):
		return foreignCodec{}
	}
	if described, ok := reflect.New(t).Interface().(interface{ shape() shape }); ok {
		return described.shape().compile(t)
	}
	return byKind(t, func(item reflect.Type) codec { return codecOf(item) })
}

func byKind(t reflect.Type, codecOfItem func(reflect.Type) codec) codec {
	switch t.Kind() {
	case reflect.Bool:
		return scalarCodec(kindBoolean)
	case reflect.String:
		return scalarCodec(kindString)
	case reflect.Int64:
		return scalarCodec(kindNumber)
	case reflect.Pointer:
		return pointerCodec{codecOfItem(t.Elem()), true}
	case reflect.Slice:
		return sliceCodec{codecOfItem(t.Elem())}
	case reflect.Map:
		if t.Key() == reflect.TypeFor[string]() {
			return mapCodec{codecOfItem(t.Elem())}
		}
	}
	return foreignCodec{}
}

// mismatch names the value's type alone: the value could be a secret.
func mismatch(what string, n *node) *failure { return expected(what, n.kind.String()) }

type foreignCodec struct{}

func (c foreignCodec) decode(_ *decoder, _ *node, out reflect.Value) *failure {
	return c.encode(nil, out)
}

func (foreignCodec) encode(_ *encoder, v reflect.Value) *failure {
	return expected("a type of this protocol", v.Type().String())
}

type neverCodec struct{}

func (c neverCodec) compile(reflect.Type) codec { return c }

func (neverCodec) decode(_ *decoder, n *node, _ reflect.Value) *failure {
	return mismatch("no value", n)
}

func (neverCodec) encode(*encoder, reflect.Value) *failure { return expected("no value", "one") }

type rawCodec struct{}

func (rawCodec) decode(_ *decoder, n *node, out reflect.Value) *failure {
	out.SetBytes(bytes.Clone(n.raw))
	return nil
}

func (rawCodec) encode(e *encoder, v reflect.Value) *failure {
	if v.IsNil() {
		return e.raw([]byte("null"))
	}
	return e.raw(v.Bytes())
}

// scalarCodec is for bool, string, int64 and json.Number.
type scalarCodec kind

func (c scalarCodec) decode(_ *decoder, n *node, out reflect.Value) *failure {
	switch {
	case n.kind != kind(c):
		return mismatch(kind(c).String(), n)
	case n.kind == kindBoolean:
		out.SetBool(n.raw[0] == 't')
	case n.kind == kindString:
		out.SetString(unquote(n.raw))
	case out.CanInt():
		value, ok := wholeNumber(string(n.raw))
		if !ok {
			return expected("a 64-bit integer", "another number")
		}
		out.SetInt(value)
	default:
		out.SetString(string(n.raw))
	}
	return nil
}

func (c scalarCodec) encode(e *encoder, v reflect.Value) *failure {
	switch {
	case kind(c) == kindBoolean:
		e.WriteString(strconv.FormatBool(v.Bool()))
	case kind(c) == kindString:
		return e.quote(v.String())
	case v.CanInt():
		e.Write(strconv.AppendInt(e.AvailableBuffer(), v.Int(), 10))
	case isWhole(v.String()):
		e.WriteString(v.String())
	default:
		text, err := json.Marshal(json.Number(v.String()))
		if err != nil {
			return expected("a number", "other text")
		}
		e.Write(text)
	}
	return nil
}

// isWhole spots the commonest valid numbers, which spares a call of json.Marshal.
func isWhole(text string) bool {
	return text != "" && text[0] != '0' && strings.Trim(text, "0123456789") == ""
}

// wholeNumber reads 1000, 1000.0 or 1e3 exactly, where a float64 would round.
func wholeNumber(text string) (int64, bool) {
	if value, err := strconv.ParseInt(text, 10, 64); err == nil {
		return value, true
	}
	digits, zeros := scaled(text)
	if zeros < 0 || zeros > 18 {
		return 0, false
	}
	value, err := strconv.ParseInt(digits+strings.Repeat("0", int(zeros)), 10, 64)
	return value, err == nil
}

type pointerCodec struct {
	target   codec
	nullable bool
}

func (c pointerCodec) decode(d *decoder, n *node, out reflect.Value) *failure {
	if n.kind == kindNull && c.nullable {
		return nil
	}
	out.Set(reflect.New(out.Type().Elem()))
	return c.target.decode(d, n, out.Elem())
}

func (c pointerCodec) encode(e *encoder, v reflect.Value) *failure {
	if !v.IsNil() {
		return c.target.encode(e, v.Elem())
	}
	if !c.nullable {
		return expected("a value", "nil")
	}
	e.WriteString("null")
	return nil
}

type sliceCodec struct{ item codec }

func (c sliceCodec) decode(d *decoder, n *node, out reflect.Value) *failure {
	if n.kind != kindArray {
		return mismatch("an array", n)
	}
	return c.decodeItems(d, n.children, 0, out)
}

// decodeItems reads the items of an array from a position on.
func (c sliceCodec) decodeItems(d *decoder, items []node, from int, out reflect.Value) *failure {
	out.Set(reflect.MakeSlice(out.Type(), len(items)-from, len(items)-from))
	for i := from; i < len(items); i++ {
		if f := c.item.decode(d, &items[i], out.Index(i-from)); f != nil {
			return f.at(i)
		}
	}
	return nil
}

func (c sliceCodec) encode(e *encoder, v reflect.Value) *failure {
	if f := e.open('['); f != nil {
		return f
	}
	defer e.close(']')
	return c.encodeItems(e, 0, v)
}

func (c sliceCodec) encodeItems(e *encoder, from int, v reflect.Value) *failure {
	for i := range v.Len() {
		e.separate()
		if f := c.item.encode(e, v.Index(i)); f != nil {
			return f.at(from + i)
		}
	}
	return nil
}

type mapCodec struct{ value codec }

func (c mapCodec) decode(d *decoder, n *node, out reflect.Value) *failure {
	if n.kind != kindObject {
		return mismatch("an object", n)
	}
	out.Set(reflect.MakeMapWithSize(out.Type(), len(n.children)))
	// Backward, since the last of a repeated key counts.
	for i := len(n.children) - 1; i >= 0; i-- {
		if f := c.decodeEntry(d, &n.children[i], out); f != nil {
			return f
		}
	}
	return nil
}

// decodeEntry adds an object's member to a map, unless its key is there already.
func (c mapCodec) decodeEntry(d *decoder, member *node, out reflect.Value) *failure {
	key := reflect.ValueOf(member.key)
	if out.IsNil() {
		out.Set(reflect.MakeMap(out.Type()))
	} else if out.MapIndex(key).IsValid() {
		return nil
	}
	value := reflect.New(out.Type().Elem()).Elem()
	if f := c.value.decode(d, member, value); f != nil {
		return f.at(member.key)
	}
	out.SetMapIndex(key, value)
	return nil
}

func (c mapCodec) encode(e *encoder, v reflect.Value) *failure {
	if f := e.open('{'); f != nil {
		return f
	}
	defer e.close('}')
	for _, key := range sortedKeys(v) {
		if f := e.member(key.String(), c.value, v.MapIndex(key)); f != nil {
			return f
		}
	}
	return nil
}

func sortedKeys(v reflect.Value) []reflect.Value {
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	return keys
}

func (e *encoder) member(key string, c codec, v reflect.Value) *failure {
	f := e.key(key)
	if f == nil {
		f = c.encode(e, v)
	}
	if f != nil {
		return f.at(key)
	}
	return nil
}

// like is the shape of a type that is written as its underlying type T is.
func like[T any]() converted {
	return converted{reflect.TypeFor[T](), codecOf(reflect.TypeFor[T]())}
}

type converted struct {
	base  reflect.Type
	codec codec
}

func (c converted) compile(reflect.Type) codec { return c }

func (c converted) decode(d *decoder, n *node, out reflect.Value) *failure {
	return c.codec.decode(d, n, out.Addr().Convert(reflect.PointerTo(c.base)).Elem())
}

func (c converted) encode(e *encoder, v reflect.Value) *failure {
	return c.codec.encode(e, v.Convert(c.base))
}
