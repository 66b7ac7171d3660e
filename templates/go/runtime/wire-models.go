// What a value can do off the wire: be copied, compared, printed and logged.

package wiretypes

import (
	"bytes"
	"fmt"
	"log/slog"
	"maps"
	"reflect"
	"slices"
	"strings"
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

// formatUnion prints a union as the member that it holds, behind that member's name.
func formatUnion(state fmt.State, verb rune, union, member any) {
	v := reflect.Indirect(reflect.ValueOf(member))
	if verb == 'v' && state.Flag('#') {
		fmt.Fprintf(state, "%T{Value:%#v}", union, member)
	} else if !v.IsValid() {
		fmt.Fprint(state, "<nil>")
	} else if unknown, ok := v.Interface().(UnknownVariant); ok {
		fmt.Fprintf(state, "UnknownVariant(%s)", unknown.Raw)
	} else if text := fmt.Sprintf(fmt.FormatString(state, verb), v.Interface()); v.Kind() == reflect.Struct && strings.HasPrefix(text, "{") {
		fmt.Fprint(state, v.Type().Name(), text)
	} else {
		fmt.Fprintf(state, "%s(%s)", v.Type().Name(), text)
	}
}

// logged is a value that has no secrets in its JSON or in its text.
type logged func() any

func logMasked(value any) slog.Value { return slog.AnyValue(logged(func() any { return value })) }

func (l logged) Format(state fmt.State, verb rune) {
	fmt.Fprintf(state, fmt.FormatString(state, verb), l())
}

func (l logged) MarshalJSON() ([]byte, error) {
	data, err := Marshal(l())
	if err != nil {
		return nil, err
	}
	var masked []byte
	copied := 0
	findSecrets(reflect.ValueOf(l()), (&parser{data: data}).value(), func(secret []byte) {
		start := cap(data) - cap(secret)
		masked = append(append(masked, data[copied:start]...), `"<redacted>"`...)
		copied = start + len(secret)
	})
	return append(masked, data[copied:]...), nil
}

// findSecrets walks a value beside its JSON, and reports each secret's part of that text in order.
func findSecrets(v reflect.Value, n node, found func([]byte)) {
	for v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if len(n.children) == 0 || v.Type() == rawType {
		return
	}
	if v.Kind() != reflect.Struct {
		for i, child := range n.children {
			if v.Kind() == reflect.Map {
				findSecrets(v.MapIndex(reflect.ValueOf(child.key)), child, found)
			} else {
				findSecrets(v.Index(i), child, found)
			}
		}
		return
	}
	switch c := codecOf(v.Type())().(type) {
	case *objectCodec:
		for _, child := range n.children {
			if i, ok := c.declared[child.key]; !ok {
				findSecrets(v.Field(len(c.fields)).MapIndex(reflect.ValueOf(child.key)), child, found)
			} else if i >= 0 && v.Type().Field(i).Tag.Get("secret") != "" {
				found(child.raw)
			} else if i >= 0 {
				findSecrets(v.Field(i), child, found)
			}
		}
	case tuple:
		for i, child := range n.children {
			if count := len(c.items); i < count {
				findSecrets(v.Field(i), child, found)
			} else {
				findSecrets(v.Field(count).Index(i-count), child, found)
			}
		}
	default: // a union, an Optional or an UnknownVariant
		findSecrets(v.Field(0), n, found)
	}
}
