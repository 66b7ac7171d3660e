// What a value can do off the wire: be copied and compared.

package wiretypes

import (
	"bytes"
	"maps"
	"reflect"
	"slices"
)

// Clone returns a deep copy.
func (v UnknownVariant) Clone() UnknownVariant { return UnknownVariant{bytes.Clone(v.Raw)} }

// Equal reports whether both are the same JSON value.
func (v UnknownVariant) Equal(other UnknownVariant) bool { return equalModels(v, other) }

func cloneModel(value any) any { return deepCopy(reflect.ValueOf(value)).Interface() }

func deepCopy(v reflect.Value) reflect.Value {
	out := reflect.New(v.Type()).Elem()
	out.Set(v)
	unshare(out)
	return out
}

// unshare replaces whatever a value points to with a copy. Nil stays nil, as it means absent.
func unshare(v reflect.Value) {
	switch kind := v.Kind(); {
	case !v.CanSet() || v.IsZero():
	case kind == reflect.Struct:
		for i := range v.NumField() {
			unshare(v.Field(i))
		}
	case v.Type() == rawType:
		v.SetBytes(bytes.Clone(v.Bytes()))
	case kind == reflect.Pointer:
		v.Set(deepCopy(v.Elem()).Addr())
	case kind == reflect.Interface:
		v.Set(deepCopy(v.Elem()))
	case kind == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			unshare(v.Index(i))
		}
	case kind == reflect.Map:
		entries := v.MapRange()
		out := reflect.MakeMapWithSize(v.Type(), v.Len())
		for entries.Next() {
			out.SetMapIndex(entries.Key(), deepCopy(entries.Value()))
		}
		v.Set(out)
	}
}

// equalModels compares JSON, or else the Go values of those that have none.
func equalModels(a, b any) bool {
	left, leftErr := Marshal(a)
	right, rightErr := Marshal(b)
	if leftErr != nil || rightErr != nil {
		return reflect.DeepEqual(a, b)
	}
	return bytes.Equal(left, right) || sameJSON((&parser{data: left}).value(), (&parser{data: right}).value())
}

func sameJSON(a, b node) bool {
	switch {
	case a.kind != b.kind:
		return false
	case a.kind == kindObject:
		return maps.EqualFunc(membersOf(a), membersOf(b), sameJSON)
	case a.kind == kindArray:
		return slices.EqualFunc(a.children, b.children, sameJSON)
	case a.kind == kindString:
		return unquote(a.raw) == unquote(b.raw)
	}
	return bytes.Equal(a.raw, b.raw)
}

func membersOf(object node) map[string]node {
	members := make(map[string]node, len(object.children))
	for _, member := range object.children {
		members[member.key] = member
	}
	return members
}
