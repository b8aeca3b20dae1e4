package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxTitleRows is how many rows may come before a header.
const maxTitleRows = 50

// header is the row that names the columns of a CSV file.
type header struct {
	names     []string // nil if the file has only empty rows
	width     int      // without the unnamed columns at its end
	positions []int    // of each field's column, or -1
	size      int64    // the offset after it
	padded    bool     // its names have spaces beside each separator, so the cells have too
	aligned   bool     // the parser alone does not drop them
}

// headRow is one of a file's first rows.
type headRow struct {
	cells      []string
	fault      *csv.ParseError // if it is not nil, there are no cells
	start, end int64
}

// headRows passes over rows that are no CSV, as a title may be.
func (t *text) headRows(separator rune, visit func(headRow) (more bool)) error {
	stream, err := t.moveTo(0)
	if err != nil {
		return err
	}
	stream.bound(0)
	parser := newParser(stream, separator, true)
	for rows := 0; rows <= maxTitleRows; {
		skipEmptyLines(stream)
		start := stream.offset()
		cells, err := parser.Read()
		fault, malformed := errors.AsType[*csv.ParseError](err)
		if malformed {
			cells = nil
		}
		switch {
		case isEnd(err):
			return nil
		case err != nil && !malformed:
			return err
		case err == nil && isEmptyRow(cells):
			continue
		case !visit(headRow{slices.Clone(cells), fault, start, stream.offset()}):
			return nil
		}
		rows++
	}
	return nil
}

// search returns the first row that has all columns, or else the one that has most, with the rows before it.
func (t *text) search(separator rune) (best headRow, before []headRow, score int, err error) {
	var rows []headRow
	score = -1
	err = t.headRows(separator, func(row headRow) bool {
		named := 0
		for _, f := range t.row.fields {
			named += min(len(closest(row.cells, f.likeness)), 1)
		}
		if named > score {
			best, before, score = row, rows, named
		}
		rows = append(rows, row)
		_, lacking := t.row.match(row.cells, t.given)
		if lacking != nil || named == 0 {
			return true
		}
		best, before, score = row, rows[:len(rows)-1], named
		return false
	})
	return best, before, score, err
}

func (t *text) findHeader() (h header, _ error) {
	row, titles, score, err := t.search(t.spec.separator())
	if err != nil || score < 0 {
		return h, err
	}
	h.positions, err = t.row.match(row.cells, t.given)
	if err != nil || score == 0 {
		if cause := t.diagnose(row, score); cause != nil {
			return h, cause
		}
	}
	if err != nil {
		return h, err
	}
	h.names, h.size, h.width = row.cells, row.end, len(row.cells)
	h.padded, h.aligned = t.padding(row)
	for trim(h.names[h.width-1]) == "" && h.width > 1 {
		h.width--
	}
	for _, title := range titles {
		if t.mayBeData(title.cells, h) {
			return h, t.refuseAt(title.start, 0, errors.New("the row may be data, but comes before the header; remove it, or move the header up"))
		}
	}
	return h, nil
}

// mayBeData reports whether a row is full, or fills several cells in a way that suits the struct.
func (t *text) mayBeData(cells []string, h header) bool {
	if len(cells) < h.width {
		return false
	}
	filled := len(slices.DeleteFunc(slices.Clone(cells[:h.width]), func(cell string) bool { return trim(cell) == "" }))
	suits := filled > 1
	for i, f := range t.row.fields {
		if at := h.positions[i]; at >= 0 && newCells(t.spec).set(f.shape, reflect.New(f.goType).UnsafePointer(), cells[at]) != nil {
			suits = false
		}
	}
	return suits || filled == h.width
}

// diagnose looks for why no row names all columns.
func (t *text) diagnose(best headRow, score int) error {
	if actual := identify(t.file); actual != "" {
		return wrongFormat(actual)
	}
	for _, other := range ",;\t|" {
		row, _, named, err := t.search(other)
		if err == nil && (named > score || best.fault != nil && len(row.cells) > 1 && row.start == best.start) {
			return refusef("its header has %q between the columns, not %q; set the option tez.Separator(%[1]q)", other, t.spec.separator())
		}
	}
	switch start := bytes.TrimLeftFunc(t.head, isPadding); {
	case bytes.HasPrefix(start, []byte("PK\x03\x04")), bytes.HasPrefix(start, []byte("\xD0\xCF\x11\xE0")):
		return refusef("it is a workbook or an archive; save it as CSV")
	case score == 0 && (bytes.HasPrefix(start, []byte("{")) || bytes.HasPrefix(start, []byte("["))):
		return wrongFormat(JSON)
	case !utf8.ValidString(strings.Join(best.cells, "")) || strings.Contains(strings.Join(best.cells, ""), "\x00"):
		return refusef("its header is not UTF-8; save the file as UTF-8")
	case best.fault != nil:
		return t.refuseQuote(best.start, best.fault)
	}
	return nil
}

// padding looks for a space before each of a row's separators, or after each.
func (t *text) padding(row headRow) (padded, aligned bool) {
	raw := string(t.head[min(row.start, int64(len(t.head))):min(row.end, int64(len(t.head)))])
	separator := string(t.spec.separator())
	n := strings.Count(raw, separator)
	before, after := n > 0 && strings.Count(raw, " "+separator) == n, n > 0 && strings.Count(raw, separator+" ") == n
	return before || after, before || after && isPadding(t.spec.separator())
}

// isRepeatedIn reports whether a row is the header again, as where files were joined.
func (h *header) isRepeatedIn(cells []string) bool {
	return h.width > 1 && slices.EqualFunc(cells, h.names, func(cell, name string) bool { return trim(cell) == trim(name) })
}
