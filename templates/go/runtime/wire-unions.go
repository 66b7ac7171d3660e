// The codecs of unions, which choose a member by JSON type, by tag and by best fit.

package wiretypes

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

type decoder struct {
	// score counts the declared keys and known enum values read so far.
	score int
	// outcomes holds what each best fit made of each value. Without it, nested untagged unions
	// would take time exponential in their depth.
	outcomes map[attempt]outcome
}

type attempt struct {
	fit   *fit
	value *node
}

type outcome struct {
	member  reflect.Value
	score   int
	failure *failure
}

// dispatch decodes a value as one of a union's members.
type dispatch func(d *decoder, n *node) (reflect.Value, *failure)

// union is the shape of a struct whose only field holds a member.
type union []route

type route struct {
	kind     kind
	dispatch dispatch
}

func (u union) compile(reflect.Type) codec { return u }

func (u union) decode(d *decoder, n *node, out reflect.Value) *failure {
	for _, route := range u {
		if route.kind == n.kind {
			member, f := route.dispatch(d, n)
			if f == nil {
				out.Field(0).Set(member)
			}
			return f
		}
	}
	kinds := make([]string, len(u))
	for i, route := range u {
		kinds[i] = route.kind.String()
	}
	return mismatch(strings.Join(kinds, " or "), n)
}

func (u union) encode(e *encoder, v reflect.Value) *failure {
	member := reflect.Indirect(v.Field(0).Elem())
	if !member.IsValid() {
		return expected("a member of "+v.Type().Name(), "nil")
	}
	return codecOf(member.Type()).encode(e, member)
}

func pick[T any]() dispatch { return pickType(reflect.TypeFor[T]()) }

func pickType(t reflect.Type) dispatch {
	byPointer := t.Kind() == reflect.Pointer
	if byPointer {
		t = t.Elem()
	}
	c := codecOf(t)
	return func(d *decoder, n *node) (reflect.Value, *failure) {
		member := reflect.New(t)
		f := c.decode(d, n, member.Elem())
		if byPointer {
			return member, f
		}
		return member.Elem(), f
	}
}

type fit struct{ members []dispatch }

// bestFit keeps the member that understands the most, or else the failure that got the furthest.
func bestFit(members ...dispatch) dispatch { return (&fit{members}).choose }

func (b *fit) choose(d *decoder, n *node) (reflect.Value, *failure) {
	before := d.score
	best, tried := d.outcomes[attempt{b, n}]
	if !tried {
		for i, decode := range b.members {
			d.score = 0
			member, f := decode(d, n)
			if next := (outcome{member, d.score, f}); i == 0 || next.beats(best) {
				best = next
			}
		}
		if f := best.failure; f != nil && f.depth == missing("").depth {
			lacks := fmt.Sprintf("each lacks a required key, such as %q", f.step)
			best.failure = expected("a member of the union", "an object that no member fits, as "+lacks)
		}
		if d.outcomes == nil {
			d.outcomes = map[attempt]outcome{}
		}
		d.outcomes[attempt{b, n}] = best
	}
	d.score = before + best.score
	return best.member, best.failure
}

func (o outcome) beats(other outcome) bool {
	if o.failure == nil {
		return other.failure != nil || o.score > other.score
	}
	return other.failure != nil && o.failure.depth > other.failure.depth
}

// outline is a member, the keys that must all be there, and those of which one may be missing.
type outline struct {
	member     dispatch
	keys, most []string
}

// byKeys chooses in an open union with no tag, by the members that an object resembles.
func byKeys(several dispatch, outlines ...outline) dispatch {
	return func(d *decoder, n *node) (reflect.Value, *failure) {
		var to dispatch
		for _, each := range outlines {
			if n.lacking(each.keys) > 0 || n.lacking(each.most) > 1 {
				continue
			} else if to != nil {
				return several(d, n)
			}
			to = each.member
		}
		if to == nil {
			to = pick[*UnknownVariant]()
		}
		return to(d, n)
	}
}

func (n *node) lacking(keys []string) (count int) {
	for _, key := range keys {
		if n.member(key) == nil {
			count++
		}
	}
	return count
}

type tagSwitch struct {
	key       string
	tags      choices
	cases     map[any]dispatch
	unknown   []kind
	absent    dispatch
	otherwise dispatch
}

type clause func(*tagSwitch)

func when(tag any, to dispatch) clause {
	tag = choicesOf(tag)[0]
	return func(s *tagSwitch) { s.tags, s.cases[tag] = append(s.tags, tag), to }
}

func unknownTags(kinds ...kind) clause { return func(s *tagSwitch) { s.unknown = kinds } }
func absent(to dispatch) clause        { return func(s *tagSwitch) { s.absent = to } }
func otherwise(to dispatch) clause     { return func(s *tagSwitch) { s.otherwise = to } }

func byTag(key string, clauses ...clause) dispatch {
	s := &tagSwitch{key: key, cases: map[any]dispatch{}}
	for _, apply := range clauses {
		apply(s)
	}
	return s.choose
}

func (s *tagSwitch) choose(d *decoder, n *node) (reflect.Value, *failure) {
	tag, to := n.member(s.key), s.absent
	if tag != nil && tag.kind != kindNull {
		value := tag.scalar()
		// 1.0 is the known tag 1 in a malformed body, and not an unknown tag.
		if _, ok := value.(float64); ok && s.cases[value] == nil {
			if whole, ok := wholeNumber(string(tag.raw)); ok {
				value = whole
			}
		}
		if to = s.cases[value]; to == nil && slices.Contains(s.unknown, tag.kind) {
			to = pick[*UnknownVariant]()
		} else if to == nil {
			to = s.otherwise
		}
	}
	switch {
	case to != nil:
		return to(d, n)
	case tag == nil:
		return reflect.Value{}, missing(s.key)
	}
	return reflect.Value{}, s.tags.refuse(tag).at(s.key)
}

type unknownCodec struct{}

func (c unknownCodec) compile(reflect.Type) codec { return c }

func (unknownCodec) decode(d *decoder, n *node, out reflect.Value) *failure {
	if n.kind != kindObject {
		return mismatch("an object", n)
	}
	return rawCodec{}.decode(d, n, out.Field(0))
}

func (unknownCodec) encode(e *encoder, v reflect.Value) *failure {
	start := e.Len()
	f := rawCodec{}.encode(e, v.Field(0))
	if f == nil && e.Bytes()[start] != '{' {
		return mismatch("an object", e.since(start))
	}
	return f
}

// tagOf is the string under a key of a union's member, or "".
func tagOf(member any, key string) string {
	if t := reflect.TypeOf(member); t != nil && t.Kind() == reflect.Pointer {
		if c, ok := codecOf(t.Elem())().(*objectCodec); ok {
			for _, tag := range c.tags {
				if text, ok := tag.codec.(literal).value.(string); ok && tag.key == key {
					return text
				}
			}
		}
	}
	if data, err := Marshal(member); err == nil && data[0] == '{' {
		root := (&parser{data: data}).value()
		if tag := root.member(key); tag != nil && tag.kind == kindString {
			return unquote(tag.raw)
		}
	}
	return ""
}
