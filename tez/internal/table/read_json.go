package table

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/tezling/tezling/internal/columnar"
)

type jsonRows struct {
	*text
	values   *jsonValues
	template *template
	value    reflect.Value
	record   json.RawMessage
	offset   int64 // of the record

	// A file that has an array, or objects over several lines, is read whole by a decoder.
	decoder *json.Decoder
	inArray bool
}

func openJSON(in *input) (rowSource, error) {
	t, err := openText(in)
	if err != nil {
		return nil, err
	}
	j := &jsonRows{text: t, values: newJSONValues(in.spec), value: reflect.New(in.row.goType).Elem()}
	if err := j.begin(); err != nil {
		t.close()
		return nil, err
	}
	return j, nil
}

func (j *jsonRows) begin() (err error) {
	first, _, _ := bytes.Cut(bytes.TrimSpace(j.head), []byte("\n"))
	first = bytes.TrimSpace(first)
	if len(first) > 0 && first[0] != '{' && first[0] != '[' {
		if actual := identify(j.file); actual != "" {
			return wrongFormat(actual)
		}
	}
	if j.template, err = j.input.template(slices.Repeat([]int{-1}, len(j.row.fields))); err != nil {
		return err
	}
	isWhole := len(first) < len(bytes.TrimSpace(j.head)) // or else its last byte says nothing
	isDocument := len(first) > 0 && (first[0] == '[' || first[0] == '{' && isWhole && bytes.ContainsAny(first[len(first)-1:], "{[,:"))
	if isDocument {
		j.takeWhole()
	}
	stream, err := j.moveTo(max(j.start-1, 0))
	switch {
	case err != nil:
	case isDocument:
		j.decoder, j.inArray = json.NewDecoder(stream), first[0] == '['
		if j.inArray {
			_, err = j.decoder.Token()
		}
	case j.start > 0:
		stream.bound(j.start)
		err = j.readLine() // the range before owns it
	}
	if isEnd(err) {
		return nil
	}
	return err
}

func (j *jsonRows) readLine() error {
	j.record = j.record[:0]
	for {
		piece, err := j.main.ReadSlice('\n')
		j.record = append(j.record, piece...)
		if isEnd(err) && len(j.record) > 0 {
			return nil
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

// read returns the next record, or [io.EOF].
func (j *jsonRows) read() (record string, err error) {
	for record == "" && err == nil {
		if j.decoder != nil {
			err = j.decodeNext()
		} else {
			j.offset = j.main.offset()
			if j.offset >= j.end {
				return "", io.EOF
			}
			j.main.bound(j.offset)
			err = j.readLine()
		}
		record = trim(columnar.Borrow(j.record))
	}
	if errors.Is(err, errLongRecord) || len(j.record) > maxRecord {
		return "", j.refuseAt(j.offset, 0, fmt.Errorf("a record has more than the limit of %d MiB", maxRecord>>20))
	}
	return record, err
}

func (j *jsonRows) decodeNext() (err error) {
	if j.end == 0 {
		return io.EOF
	}
	j.main.bound(j.decoder.InputOffset())
	if j.inArray && !j.decoder.More() {
		j.inArray = false
		if _, err = j.decoder.Token(); isEnd(err) {
			err = io.ErrUnexpectedEOF
		}
	}
	if err == nil {
		j.decoder.More() // passes over the white space, so that the offset is on the record's line
		j.offset = j.decoder.InputOffset()
		err = j.decoder.Decode(&j.record)
	}
	_, malformed := errors.AsType[*json.SyntaxError](err)
	switch cutShort := isEnd(j.main.source.err) && (errors.Is(err, io.ErrUnexpectedEOF) || isEnd(err) && j.inArray); {
	case cutShort:
		return j.refuseAt(j.offset, 0, errors.New("the JSON is cut short"))
	case malformed:
		return j.refuseAt(j.offset, 0, fmt.Errorf("the JSON from here on is not valid: %w", err))
	case err == nil:
		j.offset = j.decoder.InputOffset() - int64(len(j.record))
	}
	return err
}

func (j *jsonRows) next() (unsafe.Pointer, error) {
	record, err := j.read()
	if isEnd(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	p := j.template.start(j.value)
	var column string
	if err = checkObject(record); err == nil {
		column, err = j.values.setRecord(j.row, p, record, j.given)
	}
	if err != nil {
		return nil, j.badRow(j.offset, 0, column, err, strings.Clone(record))
	}
	return p, nil
}

func checkObject(record string) error {
	switch {
	case !utf8.ValidString(record) || strings.Contains(record, "\x00"):
		return errNotUTF8
	case !json.Valid(columnar.Bytes(record)):
		return fmt.Errorf("it is not valid JSON: %w", json.Unmarshal(columnar.Bytes(record), new(json.RawMessage)))
	case record[0] != '{':
		return errors.New("it is not an object")
	}
	return nil
}

// checkColumns refuses a field that none of the first records names, since that is most likely a slip.
func (j *jsonRows) checkColumns() error {
	const sample = 1000
	var names []string
	for range sample {
		record, err := j.read()
		if err != nil {
			break // the task will meet it
		}
		if checkObject(record) != nil {
			continue
		}
		for key := range members(record) {
			if name := unquote(key); len(names) < sample && !slices.Contains(names, name) {
				names = append(names, strings.Clone(name))
			}
		}
	}
	var missing []string
	for i, f := range j.row.fields {
		if !f.optional && !j.given[i] && len(closest(names, f.likeness)) == 0 {
			missing = append(missing, f.column)
		}
	}
	if len(missing) > 0 && 0 < len(names) && len(names) < sample {
		return missingColumns(missing, names)
	}
	return nil
}

func (j *jsonRows) place() string { return j.placeAt(j.offset) }
