package text

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/literal"
	"github.com/tezling/tezling/internal/columnar/packed"
)

// Levels returns how many separators a column of a type needs, beside that between columns.
func Levels(t columnar.Type) (levels int) {
	for _, part := range t.Parts() {
		levels = max(levels, 1+Levels(part))
	}
	if t.Kind == columnar.Map {
		levels++
	}
	return levels
}

// FieldParser reads one field of any type as an item. It is for nested and binary columns, and is slow for others.
type FieldParser struct {
	Format

	cell          packed.Cell
	text, entries []byte
	keys          packed.Entries
}

// Append appends the item of a field that is not unescaped yet.
func (p *FieldParser) Append(dst []byte, t columnar.Type, field string) []byte {
	return p.append(dst, t, field, p.Inner)
}

func (p *FieldParser) append(dst []byte, t columnar.Type, field string, separators []byte) []byte {
	switch {
	case field == p.Null:
		return packed.Null.Append(dst)
	case !t.Kind.IsNested():
		return p.appendFlat(dst, t, field)
	}
	dst, start := packed.Open(dst)
	switch t.Kind {
	case columnar.Array:
		dst = p.appendElements(dst, t.Part(0), field, separators)
	case columnar.Struct:
		dst = p.appendFields(dst, t, field, separators)
	case columnar.Map:
		dst = p.appendEntries(dst, t, field, separators)
	}
	return packed.Close(dst, start)
}

func (p *FieldParser) appendFlat(dst []byte, t columnar.Type, field string) []byte {
	if t.Kind == columnar.Binary {
		return p.appendBinary(dst, field)
	}
	if p.Escaped && t.Kind.Layout() == columnar.InStrings {
		p.text = appendUnescaped(p.text[:0], field, p.Escape)
		field = columnar.Borrow(p.text)
	}
	if p.ByRows && t.Length > 0 && !utf8.ValidString(field) {
		field = string(literal.AppendRepaired(nil, field))
	}
	v := p.cell.As(t)
	if p.ByRows {
		literal.Parse(v, 0, field)
	} else {
		literal.ParseVectorized(v, 0, field)
	}
	return packed.Append(dst, v, 0)
}

// appendBinary takes what is not Base64 for the bytes themselves, or in the vectorized engine for NULL.
func (p *FieldParser) appendBinary(dst []byte, field string) []byte {
	encoding := base64.RawStdEncoding
	if strings.HasSuffix(field, "=") {
		encoding = base64.StdEncoding
	}
	decoded, err := encoding.AppendDecode(p.text[:0], columnar.Bytes(field))
	p.text = decoded
	switch {
	case err == nil && !strings.ContainsAny(field, "\r\n"):
		return packed.AppendString(dst, columnar.Borrow(decoded))
	case p.ByRows:
		return packed.AppendString(dst, field)
	}
	return packed.Null.Append(dst)
}

// cut is [strings.Cut] for a separator that may be escaped.
func (p *FieldParser) cut(text string, separator byte) (before, after string, found bool) {
	for i := 0; i < len(text); i++ {
		if text[i] == separator {
			return text[:i], text[i+1:], true
		}
		if p.Escaped && text[i] == p.Escape {
			i++
		}
	}
	return text, "", false
}

// appendElements differs between the engines in what is empty. By rows, only an empty field has no
// element. The vectorized engine sees an empty last element if, and only if, the elements are texts.
func (p *FieldParser) appendElements(dst []byte, t columnar.Type, field string, separators []byte) []byte {
	isText := t.Kind == columnar.String || t.Length > 0
	for more := field != "" || isText && !p.ByRows; more; more = more && (field != "" || isText || p.ByRows) {
		var element string
		element, field, more = p.cut(field, separators[0])
		dst = p.append(dst, t, element, separators[1:])
	}
	return dst
}

func (p *FieldParser) appendFields(dst []byte, t columnar.Type, field string, separators []byte) []byte {
	more := true
	for _, part := range t.Parts() {
		if !more {
			dst = packed.Null.Append(dst)
			continue
		}
		var member string
		member, field, more = p.cut(field, separators[0])
		dst = p.append(dst, part, member, separators[1:])
	}
	return dst
}

// appendEntries keeps every entry in the vectorized engine, whose keys reach to the next separator of keys.
// By rows, an entry is dropped if its key is NULL or has been seen.
func (p *FieldParser) appendEntries(dst []byte, t columnar.Type, field string, separators []byte) []byte {
	start := len(dst)
	for more := field != ""; more; more = more && (field != "" || p.ByRows) {
		var key, value string
		var hasValue bool
		if p.ByRows {
			key, field, more = p.cut(field, separators[0])
			key, value, hasValue = p.cut(key, separators[1])
		} else {
			key, field, hasValue = p.cut(field, separators[1])
			value, field, more = p.cut(field, separators[0])
		}
		if !hasValue {
			value = p.Null
		}
		dst = p.append(dst, t.Part(0), key, nil)
		dst = p.append(dst, t.Part(1), value, separators[2:])
	}
	if !p.ByRows {
		return dst
	}
	p.entries = append(p.entries[:0], dst[start:]...)
	p.keys.Reset()
	for rest := columnar.Borrow(p.entries); rest != ""; rest = packed.Skip(rest, 2) {
		if key := packed.At(rest, 0); !key.Null {
			p.keys.Add(key, packed.At(rest, 1))
		}
	}
	return p.keys.Append(dst[:start])
}
