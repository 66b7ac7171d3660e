// Printing and logging a value without its secrets.

package wiretypes

import (
	"fmt"
	"log/slog"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

const redacted = "<redacted>"

// Each is compared with a name's words, in lower case and with a space around each.
var secretParts = []string{"{secret parts}"}

var publicEndings = []string{"{public endings}"}

var secretKeys = []string{"{secret keys}"}

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

var betweenWords = regexp.MustCompile(`[^A-Za-z]+`)

// isSecretName is true for DB_PASSWORD and privateKey, but not for maxTokens or TOKEN_TTL.
func isSecretName(name string) bool {
	if slices.Contains(secretKeys, name) {
		return true
	}
	words := strings.ToLower(betweenWords.ReplaceAllString(" "+wordStart.ReplaceAllString(name, "$1 $2")+" ", " "))
	isSecret := slices.ContainsFunc(secretParts, func(part string) bool { return strings.Contains(words, part) })
	return isSecret && !slices.ContainsFunc(publicEndings, func(end string) bool { return strings.HasSuffix(words, end) })
}

// Format prints the JSON, with its secrets masked.
func (v UnknownVariant) Format(state fmt.State, verb rune) {
	fmt.Fprintf(state, "UnknownVariant(%s)", maskedJSON(reflect.Value{}, v.Raw))
}

// LogValue masks the secrets, at any depth.
func (v UnknownVariant) LogValue() slog.Value { return logMasked(v) }

// formatUnion prints a union as the member that it holds, behind that member's name.
func formatUnion(state fmt.State, verb rune, union, member any) {
	v := reflect.Indirect(reflect.ValueOf(member))
	if verb == 'v' && state.Flag('#') {
		fmt.Fprintf(state, "%T{Value:%#v}", union, member)
	} else if !v.IsValid() {
		fmt.Fprint(state, "<nil>")
	} else if unknown, ok := v.Interface().(UnknownVariant); ok {
		unknown.Format(state, verb)
	} else if text := fmt.Sprintf(fmt.FormatString(state, verb), v.Interface()); v.Kind() == reflect.Struct && strings.HasPrefix(text, "{") {
		fmt.Fprint(state, v.Type().Name(), text)
	} else {
		fmt.Fprintf(state, "%s(%s)", v.Type().Name(), text)
	}
}

// formatMasked prints a struct, a slice or a map as %+v does, without its secrets.
func formatMasked(state fmt.State, verb rune, value any) {
	if verb == 'v' && state.Flag('#') {
		fmt.Fprintf(state, "%T", value)
	}
	fmt.Fprint(state, formatParts(fmt.FormatString(state, verb), reflect.ValueOf(value)))
}

func formatParts(format string, v reflect.Value) string {
	var parts []string
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			field := v.Type().Field(i)
			parts = append(parts, field.Name+":"+formatPart(format, v.Field(i), field.Tag.Get("secret") != ""))
		}
		return "{" + strings.Join(parts, " ") + "}"
	case reflect.Map:
		for entries := v.MapRange(); entries.Next(); {
			key := entries.Key().String()
			parts = append(parts, key+":"+formatPart(format, entries.Value(), isSecretName(key)))
		}
		slices.Sort(parts)
		return "map[" + strings.Join(parts, " ") + "]"
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, formatPart(format, v.Index(i), false))
		}
		return "[" + strings.Join(parts, " ") + "]"
	}
	return fmt.Sprintf(format, v.Interface())
}

func formatPart(format string, v reflect.Value, isSecret bool) string {
	if isSecret {
		return redacted
	}
	for v.Kind() == reflect.Pointer && !v.IsNil() {
		v = v.Elem()
	}
	if _, masksItself := v.Interface().(fmt.Formatter); masksItself {
		return fmt.Sprintf(format, v.Interface())
	}
	if v.Type() == rawType {
		return string(maskedJSON(reflect.Value{}, v.Bytes()))
	}
	return formatParts(format, v)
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
	return maskedJSON(reflect.ValueOf(l()), data), nil
}

// maskedJSON replaces each secret in the JSON of a value, which is the zero Value for raw JSON.
func maskedJSON(v reflect.Value, data []byte) []byte {
	if len(data) == 0 {
		return data
	}
	root, err := parse(data)
	if err != nil {
		return []byte("<invalid JSON>")
	}
	var masked []byte
	copied := 0
	findSecrets(v, *root, func(secret []byte) {
		start := cap(data) - cap(secret)
		masked = append(append(masked, data[copied:start]...), `"`+redacted+`"`...)
		copied = start + len(secret)
	})
	return append(masked, data[copied:]...)
}

// findSecrets walks a value beside its JSON, and reports each secret's part of that text in order.
func findSecrets(v reflect.Value, n node, found func([]byte)) {
	for v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if len(n.children) == 0 {
		return
	}
	if v.Kind() != reflect.Struct {
		for i, child := range n.children {
			findInEntry(v, i, child, found)
		}
		return
	}
	switch c := codecOf(v.Type())().(type) {
	case *objectCodec:
		for _, child := range n.children {
			if i, ok := c.declared[child.key]; !ok {
				findInEntry(v.Field(len(c.fields)), 0, child, found)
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

// findInEntry is for a part of a map, a slice or raw JSON, where only a key's name can tell.
func findInEntry(container reflect.Value, index int, entry node, found func([]byte)) {
	switch {
	case entry.key != "" && isSecretName(entry.key):
		found(entry.raw)
	case !container.IsValid() || container.Type() == rawType:
		findSecrets(reflect.Value{}, entry, found)
	case container.Kind() == reflect.Map:
		findSecrets(container.MapIndex(reflect.ValueOf(entry.key)), entry, found)
	default:
		findSecrets(container.Index(index), entry, found)
	}
}
