package text

import (
	"unicode/utf8"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/jsontree"
	"github.com/tezling/tezling/internal/columnar/literal"
	"github.com/tezling/tezling/internal/columnar/packed"
)

func (p *Printer) appendAsJSON(dst []byte, v *columnar.Vector, row columnar.Row) []byte {
	if v.IsNull(row) {
		return p.appendEscaped(dst, []byte(p.Null))
	}
	item := packed.Item{Body: v.Strings[row]}
	if v.Type.Kind.IsNested() {
		p.rebuilt = p.unique.Append(p.rebuilt[:0], v.Type, item.Body)
		item.Body = columnar.Borrow(p.rebuilt)
	}
	p.json = p.appendJSON(p.json[:0], v.Type, item)
	return p.appendEscaped(dst, p.json)
}

// appendJSON writes what Hive shows for a nested value. A map's keys keep their type, so it is not always valid JSON.
func (p *Printer) appendJSON(dst []byte, t columnar.Type, item packed.Item) []byte {
	switch {
	case item.Null:
		return append(dst, "null"...)
	case t.Kind == columnar.Array:
		return append(p.appendMembers(append(dst, '['), t, item.Body), ']')
	case t.Kind.IsNested():
		return append(p.appendMembers(append(dst, '{'), t, item.Body), '}')
	case t.Kind == columnar.Binary:
		return literal.AppendRepaired(dst, item.Body)
	case t.Kind == columnar.Decimal:
		digits, scale := item.Int128().Trim(t.Scale)
		return digits.Append(dst, scale)
	case t.Kind == columnar.Date, t.Kind == columnar.Timestamp, t.Kind.Layout() == columnar.InStrings:
		p.text = p.Style.Append(p.text[:0], p.cell.With(t, item), 0)
		return appendQuoted(dst, columnar.Borrow(p.text))
	}
	return p.Style.Append(dst, p.cell.With(t, item), 0)
}

func (p *Printer) appendMembers(dst []byte, t columnar.Type, items string) []byte {
	for i, item := range packed.All(items) {
		switch {
		case t.Kind == columnar.Map && i%2 == 1:
			dst = append(dst, ':')
		case i > 0:
			dst = append(dst, ',')
		}
		if t.Kind == columnar.Struct {
			dst = append(append(append(dst, '"'), t.FieldNames()[i]...), `":`...)
		}
		dst = p.appendJSON(dst, t.Part(i), item)
	}
	return dst
}

func appendQuoted(dst []byte, text string) []byte {
	if !utf8.ValidString(text) {
		text = string(literal.AppendRepaired(nil, text))
	}
	return jsontree.AppendQuoted(dst, text, jsontree.LowerHex)
}
