// JSON text. encoding/json checks the syntax, but it matches keys in any case and replaces lone
// surrogates, so values are read and written here.

package wiretypes

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
)

// maxDepth is the nesting that encoding/json allows. On encoding, it also stops a cyclic value.
const maxDepth = 10000

type kind uint8

const (
	kindNull kind = iota
	kindBoolean
	kindNumber
	kindString
	kindArray
	kindObject
)

func (k kind) String() string {
	return [...]string{"null", "a boolean", "a number", "a string", "an array", "an object"}[k]
}

// node is a parsed value. Parsing once keeps the cost of nested unions linear.
type node struct {
	kind     kind
	raw      []byte
	key      string // in its parent, if that is an object
	children []node
}

func parse(data []byte) (*node, error) {
	if !json.Valid(data) {
		return nil, json.Unmarshal(data, new(json.RawMessage))
	}
	if !utf8.Valid(data) {
		return nil, &DecodeError{Path: "$", Reason: "expected UTF-8, got other bytes"}
	}
	p := parsers.Get().(*parser)
	p.data, p.at = data, 0
	root := p.value()
	p.data = nil
	parsers.Put(p)
	return &root, nil
}

// parsers keep their stacks, which would be half of what a small message allocates.
var parsers = sync.Pool{New: func() any { return new(parser) }}

// parser reads text that is known to be valid.
type parser struct {
	data    []byte
	at      int
	pending []node // the children of every open container
}

// next skips to the next token, and returns its first byte.
func (p *parser) next() byte {
	for p.data[p.at] <= ' ' || p.data[p.at] == ',' || p.data[p.at] == ':' {
		p.at++
	}
	return p.data[p.at]
}

func (p *parser) value() (n node) {
	first := p.next()
	start := p.at
	p.at++
	switch first {
	case '{':
		n.kind, n.children = kindObject, p.children('}')
	case '[':
		n.kind, n.children = kindArray, p.children(']')
	case '"':
		for n.kind = kindString; p.data[p.at] != '"'; p.at++ {
			if p.data[p.at] == '\\' {
				p.at++
			}
		}
		p.at++
	case 'n':
		n.kind, p.at = kindNull, start+len("null")
	case 't':
		n.kind, p.at = kindBoolean, start+len("true")
	case 'f':
		n.kind, p.at = kindBoolean, start+len("false")
	default:
		n.kind = kindNumber
		for p.at < len(p.data) && strings.IndexByte("0123456789+-.eE", p.data[p.at]) >= 0 {
			p.at++
		}
	}
	n.raw = p.data[start:p.at]
	return n
}

func (p *parser) children(end byte) []node {
	base := len(p.pending)
	for p.next() != end {
		var key string
		if end == '}' {
			key = unquote(p.value().raw)
		}
		child := p.value()
		child.key = key
		p.pending = append(p.pending, child)
	}
	p.at++
	children := append([]node(nil), p.pending[base:]...)
	clear(p.pending[base:])
	p.pending = p.pending[:base]
	return children
}

// member finds a key of an object. The last of a repeated key counts.
func (n *node) member(key string) *node {
	for i := len(n.children) - 1; i >= 0; i-- {
		if n.children[i].key == key {
			return &n.children[i]
		}
	}
	return nil
}

// scalar is the value in a form for comparing, in which 1, 1.0 and true all differ.
func (n *node) scalar() any {
	switch n.kind {
	case kindNull:
		return nil
	case kindBoolean:
		return n.raw[0] == 't'
	case kindString:
		return unquote(n.raw)
	case kindNumber:
		if bytes.ContainsAny(n.raw, ".eE") {
			return floatOf(string(n.raw))
		}
		if value, err := strconv.ParseInt(string(n.raw), 10, 64); err == nil {
			return value
		}
		return json.Number(n.raw)
	}
	return n.kind
}

// floatOf is the float64 that is written back as the same number. Where there is none it is NaN,
// which equals no literal.
func floatOf(text string) float64 {
	value, err := strconv.ParseFloat(text, 64)
	digits, zeros := scaled(text)
	heldDigits, heldZeros := scaled(strconv.FormatFloat(value, 'e', -1, 64))
	if err != nil || digits != heldDigits || zeros != heldZeros {
		return math.NaN()
	}
	return value
}

// scaled gives a number's digits with no zero at either end, and the power of ten that they lack.
func scaled(text string) (digits string, zeros int64) {
	mantissa, power, _ := strings.Cut(strings.ToLower(text), "e")
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(mantissa, "-"), ".")
	digits = strings.TrimRight(whole+fraction, "0")
	if digits == "" {
		return "0", 0
	}
	exponent, _ := strconv.ParseInt(power, 10, 32) // 0 if absent, and clamped if huge
	zeros = exponent + int64(len(whole)-len(digits))
	digits = strings.TrimLeft(digits, "0")
	if text[0] == '-' {
		digits = "-" + digits
	}
	return digits, zeros
}

// unquote reads a string. A lone surrogate takes three bytes, as in WTF-8.
func unquote(raw []byte) string {
	rest := raw[1 : len(raw)-1]
	if bytes.IndexByte(rest, '\\') < 0 {
		return string(rest)
	}
	text := make([]byte, 0, len(rest))
	for {
		plain, escape, found := bytes.Cut(rest, []byte{'\\'})
		if text = append(text, plain...); !found {
			return string(text)
		}
		if escape[0] != 'u' {
			text = append(text, "\"\\/\b\f\n\r\t"[strings.IndexByte(`"\/bfnrt`, escape[0])])
			rest = escape[1:]
			continue
		}
		char := hexRune(escape[1:5])
		if rest = escape[5:]; bytes.HasPrefix(rest, []byte(`\u`)) {
			if pair := utf16.DecodeRune(char, hexRune(rest[2:6])); pair != utf8.RuneError {
				char, rest = pair, rest[6:]
			}
		}
		if utf16.IsSurrogate(char) {
			text = append(text, 0xED, 0x80|byte(char>>6)&0x3F, 0x80|byte(char)&0x3F)
		} else {
			text = utf8.AppendRune(text, char)
		}
	}
}

func hexRune(digits []byte) rune {
	value, _ := strconv.ParseUint(string(digits), 16, 16)
	return rune(value)
}

type encoder struct {
	bytes.Buffer
	depth int
}

// open starts an array or an object.
func (e *encoder) open(bracket byte) *failure {
	if e.depth++; e.depth > maxDepth {
		return expected(fmt.Sprintf("at most %d levels", maxDepth), "a deeper or cyclic value")
	}
	e.WriteByte(bracket)
	return nil
}

func (e *encoder) close(bracket byte) {
	e.depth--
	e.WriteByte(bracket)
}

// separate writes a comma, unless a container has only just been opened.
func (e *encoder) separate() {
	if last := e.Bytes()[e.Len()-1]; last != '[' && last != '{' {
		e.WriteByte(',')
	}
}

func (e *encoder) key(key string) *failure {
	e.separate()
	f := e.quote(key)
	e.WriteByte(':')
	return f
}

func (e *encoder) quote(text string) *failure {
	e.WriteByte('"')
	start := 0
	for i := 0; i < len(text); {
		if b := text[i]; b >= ' ' && b < utf8.RuneSelf && b != '"' && b != '\\' {
			i++
			continue
		}
		char, size := utf8.DecodeRuneInString(text[i:])
		if char == utf8.RuneError && size == 1 {
			if i+2 >= len(text) || text[i] != 0xED || text[i+1]&0xE0 != 0xA0 || text[i+2]&0xC0 != 0x80 {
				return expected("UTF-8", "other bytes")
			}
			char, size = 0xD000|rune(text[i+1]&0x3F)<<6|rune(text[i+2]&0x3F), 3
		} else if char >= utf8.RuneSelf {
			i += size
			continue
		}
		e.WriteString(text[start:i])
		if short := strings.IndexRune("\"\\\n\r\t", char); short >= 0 {
			e.Write([]byte{'\\', `"\nrt`[short]})
		} else {
			fmt.Fprintf(e, `\u%04x`, char)
		}
		i += size
		start = i
	}
	e.WriteString(text[start:])
	e.WriteByte('"')
	return nil
}

func (e *encoder) raw(text []byte) *failure {
	if !utf8.Valid(text) || json.Compact(&e.Buffer, text) != nil {
		return expected("JSON", "other text")
	}
	return nil
}

// since is the value that was written from an offset on.
func (e *encoder) since(start int) *node {
	written := (&parser{data: e.Bytes()[start:]}).value()
	return &written
}
