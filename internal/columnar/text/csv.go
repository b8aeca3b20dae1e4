package text

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/packed"
)

var errOpenQuote = errors.New("a line of CSV ends within quotes; Hive does not read line breaks in fields")

// CSV is OpenCSVSerde, whose columns are all strings. Its rules are looser than those of package csv.
type CSV struct {
	Separator, Quote, Escape byte

	text []byte // the fields, one after the other
	ends []int
}

// Split implements [RowParser].
func (c *CSV) Split(line string) error {
	c.text, c.ends = c.text[:0], c.ends[:0]
	if line == "" {
		return nil
	}
	start := 0 // of the present field in the text
	quoted, inField := false, false
	for i := 0; i < len(line); i++ {
		b, hasNext := line[i], i+1 < len(line)
		switch {
		case b == c.Escape:
			inField = true
			if hasNext && (line[i+1] == c.Quote || line[i+1] == c.Escape || line[i+1] == c.Separator) {
				i++
				c.text = append(c.text, line[i])
			}
		case b == c.Quote && hasNext && line[i+1] == c.Quote && (quoted || inField):
			i++
			c.text, inField = append(c.text, b), !inField
		case b == c.Quote:
			quoted, inField = !quoted, !inField
			if c.isStrayQuote(line, i) {
				c.keepQuote(start)
			}
		case b == c.Separator && !quoted:
			c.ends, start, inField = append(c.ends, len(c.text)), len(c.text), false
		default:
			c.text, inField = append(c.text, b), true
		}
	}
	if quoted {
		return errOpenQuote
	}
	c.ends = append(c.ends, len(c.text))
	return nil
}

// isStrayQuote reports whether a quote touches no separator and neither end of the line, which begins with three characters.
func (c *CSV) isStrayQuote(line string, at int) bool {
	const beginning = 3
	if at == 0 || at+1 == len(line) || line[at-1] == c.Separator || line[at+1] == c.Separator {
		return false
	}
	units := 0
	for _, r := range line[:min(at, beginning*utf8.UTFMax)] {
		units += 1 + utf8.RuneLen(r)/utf8.UTFMax
	}
	return units >= beginning
}

// keepQuote makes a quote a part of its field, unless only spaces come before it. Those are then dropped.
func (c *CSV) keepQuote(start int) {
	if len(c.text) > start && strings.TrimLeftFunc(columnar.Borrow(c.text[start:]), isJavaSpace) == "" {
		c.text = c.text[:start]
	} else {
		c.text = append(c.text, c.Quote)
	}
}

func isJavaSpace(r rune) bool {
	return '\x1c' <= r && r <= ' ' || unicode.IsSpace(r) && !strings.ContainsRune("\u0085\u00a0\u2007\u202f", r)
}

// Append implements [RowParser].
func (c *CSV) Append(dst []byte, field columnar.Field) ([]byte, error) {
	if field.Position >= len(c.ends) {
		return packed.Null.Append(dst), nil
	}
	start := 0
	if field.Position > 0 {
		start = c.ends[field.Position-1]
	}
	return packed.AppendString(dst, columnar.Borrow(c.text[start:c.ends[field.Position]])), nil
}
