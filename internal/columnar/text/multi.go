package text

import (
	"strings"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/packed"
)

// MultiDelimited is MultiDelimitSerDe: delimited text whose fields end in a string, which no escape hides.
type MultiDelimited struct {
	FieldParser
	Between string

	fields []string
}

// Split implements [RowParser].
func (m *MultiDelimited) Split(line string) error {
	m.fields = m.fields[:0]
	for field := range strings.SplitSeq(line, m.Between) {
		if len(m.fields) == m.Columns {
			break
		}
		m.fields = append(m.fields, field)
	}
	return nil
}

// Append implements [RowParser].
func (m *MultiDelimited) Append(dst []byte, field columnar.Field) ([]byte, error) {
	if field.Position >= len(m.fields) {
		return packed.Null.Append(dst), nil
	}
	return m.FieldParser.Append(dst, field.Type, m.fields[field.Position]), nil
}
