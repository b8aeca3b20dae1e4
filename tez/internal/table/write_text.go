package table

import (
	"bufio"
	"cmp"
	"encoding/base64"
	"encoding/csv"
	"io"
	"math"
	"strconv"
	"time"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/jsontree"
	"github.com/tezling/tezling/internal/columnar/packed"
)

// appendCell appends a value that is not nested, in a form that Hive and [cells] read. NULL is empty.
func appendCell(dst []byte, v *columnar.Vector, row columnar.Row) []byte {
	if v.IsNull(row) {
		return dst
	}
	switch v.Type.Kind {
	case columnar.Boolean:
		return strconv.AppendBool(dst, v.Ints[row] != 0)
	case columnar.Float:
		return appendFloat(dst, v.Floats[row], 32)
	case columnar.Double:
		return appendFloat(dst, v.Floats[row], 64)
	case columnar.Decimal:
		return v.Int128(row).Append(dst, v.Type.Scale)
	case columnar.String:
		return append(dst, v.Strings[row]...)
	case columnar.Binary:
		return base64.StdEncoding.AppendEncode(dst, columnar.Bytes(v.Strings[row]))
	case columnar.Date:
		return timeOf(v, row).AppendFormat(dst, time.DateOnly)
	case columnar.Timestamp:
		return timeOf(v, row).AppendFormat(dst, time.DateTime+".999999999")
	}
	return strconv.AppendInt(dst, v.Ints[row], 10)
}

func appendFloat(dst []byte, x float64, bits int) []byte {
	switch size := math.Abs(x); {
	case math.IsInf(x, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(x, -1):
		return append(dst, "-Infinity"...)
	case size != 0 && size < 1e-6 || size >= 1e21:
		return strconv.AppendFloat(dst, x, 'e', -1, bits)
	}
	return strconv.AppendFloat(dst, x, 'f', -1, bits)
}

// textWriter is the part of a [columnar.Writer] that CSV and JSON share. It holds no rows.
type textWriter struct {
	*bufio.Writer
	encoder io.Closer // of the codec; may be nil
	names   []string
	line    []byte
}

func (*textWriter) Held() int64    { return 0 }
func (*textWriter) RawSize() int64 { return 0 }

func (w *textWriter) Close() error {
	err := w.Flush()
	if w.encoder != nil {
		err = cmp.Or(err, w.encoder.Close())
	}
	return err
}

type csvWriter struct {
	*textWriter
	records *csv.Writer
	cells   []string
}

func newCSVWriter(w *textWriter, separator rune) *csvWriter {
	c := &csvWriter{textWriter: w, records: csv.NewWriter(w.Writer)}
	c.records.Comma = separator
	_ = c.records.Write(w.names) // an error sticks
	return c
}

func (c *csvWriter) Write(columns []*columnar.Vector, rows []columnar.Row) error {
	for _, row := range rows {
		c.line, c.cells = c.line[:0], c.cells[:0]
		for _, v := range columns {
			start := len(c.line)
			c.line = appendCell(c.line, v, row)
			c.cells = append(c.cells, columnar.Borrow(c.line[start:]))
		}
		if err := c.records.Write(c.cells); err != nil {
			return err
		}
	}
	return nil
}

type jsonWriter struct {
	*textWriter
	cell packed.Cell
	text []byte
}

func (j *jsonWriter) Write(columns []*columnar.Vector, rows []columnar.Row) error {
	for _, row := range rows {
		j.line = append(j.line[:0], '{')
		for i, v := range columns {
			j.line = append(appendQuoted(j.line, j.names[i]), ':')
			j.appendValue(v, row)
			j.line = append(j.line, ',')
		}
		j.end('}')
		j.line = append(j.line, '\n')
		if _, err := j.Writer.Write(j.line); err != nil {
			return err
		}
	}
	return nil
}

// end puts a closing bracket in the place of the last comma.
func (j *jsonWriter) end(bracket byte) {
	if j.line[len(j.line)-1] == ',' {
		j.line = j.line[:len(j.line)-1]
	}
	j.line = append(j.line, bracket)
}

func (j *jsonWriter) appendValue(v *columnar.Vector, row columnar.Row) {
	switch kind := v.Type.Kind; {
	case v.IsNull(row):
		j.line = append(j.line, "null"...)
	case kind.IsNested():
		j.appendItems(v.Type, v.Strings[row])
	case kind > columnar.Decimal || v.Floats != nil && v.Floats[row]-v.Floats[row] != 0: // JSON has no NaN or infinity
		j.appendString(v, row)
	default:
		j.line = appendCell(j.line, v, row)
	}
}

func (j *jsonWriter) appendString(v *columnar.Vector, row columnar.Row) {
	j.text = appendCell(j.text[:0], v, row)
	j.line = appendQuoted(j.line, columnar.Borrow(j.text))
}

func (j *jsonWriter) appendItems(t columnar.Type, items string) {
	brackets := "{}"
	if t.Kind == columnar.Array {
		brackets = "[]"
	}
	j.line = append(j.line, brackets[0])
	for i, item := range packed.All(items) {
		v := j.cell.With(t.Part(i), item)
		if t.Kind == columnar.Map && i%2 == 0 {
			j.appendString(v, 0)
			j.line = append(j.line, ':')
			continue
		}
		if t.Kind == columnar.Struct {
			j.line = append(appendQuoted(j.line, t.FieldNames()[i]), ':')
		}
		j.appendValue(v, 0)
		j.line = append(j.line, ',')
	}
	j.end(brackets[1])
}

// appendQuoted does without the allocation that encoding/json makes for each string.
func appendQuoted(dst []byte, text string) []byte {
	return jsontree.AppendQuoted(dst, text, jsontree.LowerHex)
}
