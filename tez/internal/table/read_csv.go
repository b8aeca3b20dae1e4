package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/tezling/tezling/internal/fs/vfs"
)

type csvRows struct {
	*text
	header
	cells    *cells
	template *template
	parser   *csv.Reader // nil once the range has no further record
	value    reflect.Value
	offset   int64 // of the latest record
}

func openCSV(in *input) (rowSource, error) {
	t, err := openText(in)
	if err != nil {
		return nil, err
	}
	c := &csvRows{text: t, cells: newCells(in.spec), value: reflect.New(in.row.goType).Elem()}
	if err := c.begin(); err != nil {
		t.close()
		return nil, err
	}
	return c, nil
}

func (c *csvRows) begin() (err error) {
	if c.header, err = c.findHeader(); err != nil || c.names == nil {
		return err
	}
	if c.template, err = c.input.template(c.positions); err != nil {
		return err
	}
	if c.sequential && c.Start > 0 {
		return nil
	}
	if c.offset, err = c.boundary(c.start); err != nil {
		return err
	}
	return c.parseFrom(c.offset)
}

func (c *csvRows) parseFrom(offset int64) error {
	stream, err := c.moveTo(offset)
	if err == nil {
		c.parser = newParser(stream, c.spec.separator(), c.padded)
	}
	return err
}

// newParser shares the stream's buffer, so the stream's offset is the parser's.
func newParser(stream *textStream, separator rune, padded bool) *csv.Reader {
	parser := csv.NewReader(stream.Reader)
	parser.Comma, parser.FieldsPerRecord, parser.ReuseRecord = separator, -1, true
	parser.TrimLeadingSpace = padded && !isPadding(separator)
	return parser
}

// skipEmptyLines does what the parser would, so that the offset is that of a record's first byte.
func skipEmptyLines(stream *textStream) {
	for {
		switch next, _ := stream.Peek(2); { // an error sticks
		case len(next) > 0 && next[0] == '\n':
			_, _ = stream.Discard(1)
		case string(next) == "\r\n":
			_, _ = stream.Discard(2)
		default:
			return
		}
	}
}

func isEmptyRow(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return trim(cell) != "" })
}

func (c *csvRows) next() (unsafe.Pointer, error) {
	for c.parser != nil {
		before := c.main.offset()
		c.skipToRecord()
		if c.offset >= c.end {
			err := c.checkEnd(before, c.offset)
			c.parser = nil
			return nil, err
		}
		switch cells, err := c.read(); {
		case isEnd(err):
			c.parser = nil
		case err != nil:
			return nil, err
		case !isEmptyRow(cells) && !c.isRepeatedIn(cells):
			return c.fill(cells)
		}
	}
	return nil, nil
}

func (c *csvRows) skipToRecord() {
	c.main.bound(vfs.Far)
	skipEmptyLines(c.main)
	c.offset = c.main.offset()
	c.main.bound(c.offset)
}

func (c *csvRows) read() ([]string, error) {
	cells, err := c.parser.Read()
	if c.main.offset()-c.offset > maxRecord {
		err = errLongRecord
	}
	if err != nil {
		return nil, c.explain(err)
	}
	return cells, nil
}

func (c *csvRows) explain(err error) error {
	if errors.Is(err, errLongRecord) {
		return c.refuseAt(c.offset, 0, errLongRecord)
	}
	if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
		return c.refuseQuote(c.offset, syntax)
	}
	return err
}

func (t *text) refuseQuote(offset int64, syntax *csv.ParseError) error {
	if errors.Is(syntax, csv.ErrBareQuote) {
		return t.refuseAt(offset, syntax.Line-syntax.StartLine, errors.New("a cell has a quote but does not start with one; quote the cell, and double the quotes in it"))
	}
	return t.refuseAt(offset, 0, errors.New("a quote is not closed, or a space or more follows the closing one; a quote within a cell must be doubled"))
}

func (c *csvRows) fill(cells []string) (unsafe.Pointer, error) {
	if len(cells) < c.width || len(cells) > c.width && !isEmptyRow(cells[c.width:]) {
		problem := fmt.Errorf("the row has %d cells, but the header names %d", len(cells), c.width)
		return nil, c.badRow(c.offset, 0, "", problem, c.join(cells))
	}
	last := &cells[len(cells)-1]
	*last = strings.TrimRight(*last, "\r") // Python on Windows ends lines with CR CR LF
	p := c.template.start(c.value)
	for i, f := range c.row.fields {
		at := c.positions[i]
		if at < 0 {
			continue
		}
		cell := cells[at]
		if c.aligned {
			cell = trim(cell)
		}
		if err := c.cells.set(f.shape, unsafe.Add(p, f.offset), cell); err != nil {
			first, _ := c.parser.FieldPos(0)
			own, _ := c.parser.FieldPos(at)
			return nil, c.badRow(c.offset, own-first, f.column, err, c.join(cells))
		}
	}
	return p, nil
}

// join returns a record as a line of CSV.
func (c *csvRows) join(cells []string) string {
	var line strings.Builder
	w := csv.NewWriter(&line)
	w.Comma = c.parser.Comma
	_ = w.WriteAll([][]string{cells}) // a builder takes all
	return strings.TrimSuffix(line.String(), "\n")
}

func (c *csvRows) place() string { return c.placeAt(c.offset) }
