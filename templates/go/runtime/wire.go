// Package wiretypes holds a protocol's wire types.
//
// They work with [encoding/json], and whatever decodes is encoded again as the same JSON value.
// Keys that a struct does not declare are kept in its ExtraFields. A union is a struct whose Value
// holds one of its members, for a type switch to tell apart.
package wiretypes

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

// Unmarshal decodes into a pointer to a type of this package, or to a slice, map or pointer built
// from them. It replaces the whole value, and leaves it alone on an error.
//
// Unlike [json.Unmarshal], it also applies the wire rules to types without methods, such as an
// alias of string.
func Unmarshal(data []byte, v any) error {
	target := reflect.ValueOf(v)
	if target.Kind() != reflect.Pointer || target.IsNil() {
		return &json.InvalidUnmarshalError{Type: reflect.TypeOf(v)}
	}
	root, err := parse(data)
	if err != nil {
		return err
	}
	fresh := reflect.New(target.Type().Elem()).Elem()
	if f := codecOf(fresh.Type()).decode(new(decoder), root, fresh); f != nil {
		path, reason := f.report()
		return &DecodeError{Path: path, Reason: reason}
	}
	target.Elem().Set(fresh)
	return nil
}

// Marshal encodes whatever [Unmarshal] can decode.
func Marshal(v any) ([]byte, error) {
	if v == nil {
		return []byte("null"), nil
	}
	var e encoder
	e.Grow(256) // most messages then need no second buffer
	if f := codecOf(reflect.TypeOf(v)).encode(&e, reflect.ValueOf(v)); f != nil {
		path, reason := f.report()
		return nil, &EncodeError{Path: path, Reason: reason}
	}
	return e.Bytes(), nil
}

// DecodeError reports JSON that breaks the protocol.
type DecodeError struct {
	// Path locates the fault, as in $.turns[0].id.
	Path string
	// Reason says what was expected and what came.
	Reason string
}

func (e *DecodeError) Error() string { return e.Path + ": " + e.Reason }

// EncodeError reports a value that has no valid JSON, such as a union that holds nothing.
type EncodeError struct {
	// Path locates the fault in the JSON that was being written.
	Path string
	// Reason says what was expected and what came.
	Reason string
}

func (e *EncodeError) Error() string { return e.Path + ": " + e.Reason }

// Optional is a field in which absent and null differ. Its zero value is absent.
type Optional[T any] struct {
	Value   T
	Present bool
}

// Some returns a field that is present. With a nil pointer, it is written as null.
func Some[T any](value T) Optional[T] { return Optional[T]{value, true} }

// Ptr returns a pointer to a copy of value, for filling an optional field.
func Ptr[T any](value T) *T { return &value }

// Null is the type whose only value is null.
type Null struct{}

func (v Null) MarshalJSON() ([]byte, error)     { return Marshal(v) }
func (v *Null) UnmarshalJSON(data []byte) error { return Unmarshal(data, v) }
func (*Null) shape() shape                      { return literal{nil} }

// Never is the type that has no valid value.
type Never struct{}

func (v Never) MarshalJSON() ([]byte, error)     { return Marshal(v) }
func (v *Never) UnmarshalJSON(data []byte) error { return Unmarshal(data, v) }
func (*Never) shape() shape                      { return neverCodec{} }

// UnknownVariant is a union's member that this package does not know.
type UnknownVariant struct {
	// Raw is the whole object, which is written back as it came.
	Raw json.RawMessage
}

func (v UnknownVariant) MarshalJSON() ([]byte, error)     { return Marshal(v) }
func (v *UnknownVariant) UnmarshalJSON(data []byte) error { return Unmarshal(data, v) }
func (*UnknownVariant) shape() shape                      { return unknownCodec{} }

// failure is an error on its way out. It is immutable, since best fits share their outcomes.
type failure struct {
	reason string
	step   any // the key or index under which inner happened
	inner  *failure
	depth  int
}

func expected(what, got string) *failure {
	return &failure{reason: "expected " + what + ", got " + got}
}

// missing ranks below any other failure in the same object, as it suggests the wrong member.
func missing(key string) *failure {
	f := expected("a required key", "an object without it").at(key)
	f.depth--
	return f
}

func (f *failure) at(step any) *failure {
	return &failure{step: step, inner: f, depth: f.depth + 2}
}

var plainKey = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func (f *failure) report() (path, reason string) {
	var text strings.Builder
	for ; f.inner != nil; f = f.inner {
		switch key, isKey := f.step.(string); {
		case !isKey:
			fmt.Fprintf(&text, "[%d]", f.step)
		case plainKey.MatchString(key):
			text.WriteString("." + key)
		default:
			text.WriteString("[" + strconv.Quote(key) + "]")
		}
	}
	return "$" + text.String(), f.reason
}
