// Package jsontree reads and writes JSON as Jackson does for Hive: it keeps the order of keys, tells
// whole numbers from others, and ignores what follows the first value. Texts must be valid UTF-8.
package jsontree

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tezling/tezling/internal/columnar"
)

// Kind is what a value is.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Boolean
	Integer
	Fraction
	String
	Array
	Object
)

// Jackson takes no document beyond these limits.
const (
	maxDepth  = 1000
	maxDigits = 1000
)

// Value is a node of a tree. It lasts until its [Parser] is used again.
type Value struct {
	Kind Kind
	Text string // of a scalar; that of a string has no quotes and escapes
	// Items has an array's elements, or an object's keys and values in turn. Keys may repeat.
	Items []Value
}

// Get returns an object's last value for a key.
func (v Value) Get(key string) Value {
	for i := len(v.Items) - 2; i >= 0 && v.Kind == Object; i -= 2 {
		if v.Items[i].Text == key {
			return v.Items[i+1]
		}
	}
	return Value{}
}

// Parser reuses its memory for each document.
type Parser struct {
	// Lenient lets strings have control characters, and a backslash before any character.
	Lenient bool

	rest        string
	open, nodes []Value // the items of the containers that are being read, and of those that are done
	unescaped   []byte
}

// Parse reads the first value in a text, and reports whether it is valid.
func (p *Parser) Parse(text string) (Value, bool) {
	p.rest, p.open, p.nodes, p.unescaped = text, p.open[:0], p.nodes[:0], p.unescaped[:0]
	return p.value(1)
}

// peek skips spaces. It returns 0 at the end.
func (p *Parser) peek() byte {
	for ; p.rest != ""; p.rest = p.rest[1:] {
		if b := p.rest[0]; b != ' ' && b != '\n' && b != '\r' && b != '\t' {
			return b
		}
	}
	return 0
}

func (p *Parser) skip(b byte) bool {
	found := p.peek() == b
	if found {
		p.rest = p.rest[1:]
	}
	return found
}

func (p *Parser) value(depth int) (Value, bool) {
	switch p.peek() {
	case '"':
		return p.text()
	case '[':
		return p.container(Array, ']', depth)
	case '{':
		return p.container(Object, '}', depth)
	case 't':
		return p.word(Boolean, "true")
	case 'f':
		return p.word(Boolean, "false")
	case 'n':
		return p.word(Null, "null")
	}
	return p.number()
}

func (p *Parser) word(kind Kind, word string) (_ Value, found bool) {
	p.rest, found = strings.CutPrefix(p.rest, word)
	return Value{Kind: kind, Text: word}, found
}

func (p *Parser) container(kind Kind, end byte, depth int) (Value, bool) {
	p.rest = p.rest[1:]
	first := len(p.open)
	for !p.skip(end) {
		if depth > maxDepth || len(p.open) > first && !p.skip(',') {
			return Value{}, false
		}
		if kind == Object {
			key, ok := p.value(depth + 1)
			if !ok || key.Kind != String || !p.skip(':') {
				return Value{}, false
			}
			p.open = append(p.open, key)
		}
		item, ok := p.value(depth + 1)
		if !ok {
			return Value{}, false
		}
		p.open = append(p.open, item)
	}
	start := len(p.nodes)
	p.nodes, p.open = append(p.nodes, p.open[first:]...), p.open[:first]
	return Value{Kind: kind, Items: slices.Clip(p.nodes[start:])}, depth <= maxDepth
}

func (p *Parser) digits() (count int) {
	for count < len(p.rest) && p.rest[count]-'0' <= 9 {
		count++
	}
	p.rest = p.rest[count:]
	return count
}

// take consumes the next byte if it is one of some.
func (p *Parser) take(some string) bool {
	found := p.rest != "" && strings.IndexByte(some, p.rest[0]) >= 0
	if found {
		p.rest = p.rest[1:]
	}
	return found
}

func (p *Parser) number() (Value, bool) {
	whole, kind := p.rest, Integer
	p.take("-")
	leadingZero := strings.HasPrefix(p.rest, "0")
	count := p.digits()
	ok := count == 1 || count > 1 && !leadingZero
	if p.take(".") {
		places := p.digits()
		kind, count, ok = Fraction, count+places, ok && places > 0
	}
	if p.take("eE") {
		p.take("+-")
		places := p.digits()
		kind, count, ok = Fraction, count+places, ok && places > 0
	}
	return Value{Kind: kind, Text: whole[:len(whole)-len(p.rest)]}, ok && count <= maxDigits
}

func (p *Parser) text() (Value, bool) {
	body := p.rest[1:]
	escaped := false
	for i := 0; i < len(body); i++ {
		switch b := body[i]; {
		case b == '\\':
			escaped = true
			i++
		case b < ' ' && !p.Lenient:
			return Value{}, false
		case b == '"' && escaped:
			p.rest = body[i+1:]
			return p.unescape(body[:i])
		case b == '"':
			p.rest = body[i+1:]
			return Value{Kind: String, Text: body[:i]}, true
		}
	}
	return Value{}, false
}

// unescape writes half of a surrogate pair as a question mark, as Java would encode it later.
func (p *Parser) unescape(body string) (Value, bool) {
	start := len(p.unescaped)
	for {
		plain, rest, found := strings.Cut(body, `\`)
		p.unescaped = append(p.unescaped, plain...)
		if !found {
			return Value{Kind: String, Text: columnar.Borrow(p.unescaped[start:])}, true
		}
		r, size, ok := p.escape(rest)
		if !ok {
			return Value{}, false
		}
		p.unescaped, body = utf8.AppendRune(p.unescaped, r), rest[size:]
	}
}

func (p *Parser) escape(text string) (r rune, size int, ok bool) {
	if known := strings.IndexByte(`"\/bfnrt`, text[0]); known >= 0 {
		return rune("\"\\/\b\f\n\r\t"[known]), 1, true
	}
	if text[0] != 'u' {
		r, size = utf8.DecodeRuneInString(text)
		return r, size, p.Lenient
	}
	r, ok = unit(text)
	if !utf16.IsSurrogate(r) {
		return r, 5, ok
	}
	if low, ok := unit(strings.TrimPrefix(text[5:], `\`)); ok && text[5] == '\\' && utf16.DecodeRune(r, low) != utf8.RuneError {
		return utf16.DecodeRune(r, low), 11, true
	}
	return '?', 5, true
}

// unit reads u and four hexadecimal digits.
func unit(text string) (rune, bool) {
	if len(text) < 5 || text[0] != 'u' {
		return 0, false
	}
	n, err := strconv.ParseUint(text[1:5], 16, 16)
	return rune(n), err == nil
}
