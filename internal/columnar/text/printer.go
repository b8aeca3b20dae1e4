package text

import (
	"encoding/base64"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/literal"
	"github.com/tezling/tezling/internal/columnar/packed"
)

// Printer writes rows as LazySimpleSerDe does.
type Printer struct {
	Format
	Style literal.Style
	// NeedsEscape flags the bytes of a string that get the escape before them.
	NeedsEscape [256]bool
	// NestedAsJSON makes it DelimitedJSONSerDe, which also writes a binary as it is.
	NestedAsJSON bool

	cell                packed.Cell
	unique              packed.UniqueKeys
	text, rebuilt, json []byte
}

// AppendRow appends a line without its end.
func (p *Printer) AppendRow(dst []byte, vectors []*columnar.Vector, row columnar.Row) []byte {
	for i, v := range vectors {
		if i > 0 {
			dst = append(dst, p.Delimiter)
		}
		if p.NestedAsJSON && (v.Type.Kind.IsNested() || v.Type.Kind == columnar.Binary) {
			dst = p.appendAsJSON(dst, v, row)
			continue
		}
		if v.IsNull(row) || !v.Type.Kind.IsNested() {
			dst = p.appendFlat(dst, v, row)
			continue
		}
		p.rebuilt = p.unique.Append(p.rebuilt[:0], v.Type, v.Strings[row])
		dst = p.appendItems(dst, v.Type, columnar.Borrow(p.rebuilt), p.Inner)
	}
	return dst
}

func (p *Printer) appendFlat(dst []byte, v *columnar.Vector, row columnar.Row) []byte {
	switch {
	case v.IsNull(row):
		return append(dst, p.Null...)
	case v.Type.Kind == columnar.Binary:
		return base64.RawStdEncoding.AppendEncode(dst, columnar.Bytes(v.Strings[row]))
	case v.Strings != nil:
		p.text = p.Style.Append(p.text[:0], v, row)
		return p.appendEscaped(dst, p.text)
	}
	return p.Style.Append(dst, v, row)
}

func (p *Printer) appendItems(dst []byte, t columnar.Type, items string, separators []byte) []byte {
	own := 1
	if t.Kind == columnar.Map {
		own = 2
	}
	for i, item := range packed.All(items) {
		if i > 0 {
			dst = append(dst, separators[i%own])
		}
		if part := t.Part(i); item.Null || !part.Kind.IsNested() {
			dst = p.appendFlat(dst, p.cell.With(part, item), 0)
		} else {
			dst = p.appendItems(dst, part, item.Body, separators[own:])
		}
	}
	return dst
}

func (p *Printer) appendEscaped(dst, text []byte) []byte {
	for _, b := range text {
		if p.NeedsEscape[b] {
			dst = append(dst, p.Escape)
			switch b {
			case '\r':
				b = 'r'
			case '\n':
				b = 'n'
			}
		}
		dst = append(dst, b)
	}
	return dst
}
