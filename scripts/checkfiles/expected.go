package main

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/convert"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/packed"
)

// expected yields the rows that a file should have. A nil one accepts any.
type expected struct {
	rows       *json.Decoder
	byPosition bool // a row is an array of its fields
}

// bareWord finds strings, to step over them, and the numbers that Python writes although JSON has none such.
var bareWord = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`)

func openExpected(path string) (*expected, error) {
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	for _, suffix := range []string{".jsn.gz", ".pyarrow.jsonl.gz"} {
		zipped, err := os.ReadFile(filepath.Join(filepath.Dir(path), "expected", name+suffix))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		unzipped, err := gzip.NewReader(bytes.NewReader(zipped))
		if err != nil {
			return nil, err
		}
		text, err := io.ReadAll(unzipped)
		if err != nil {
			return nil, err
		}
		text = bareWord.ReplaceAllFunc(text, func(word []byte) []byte {
			if word[0] == '"' {
				return word
			}
			return strconv.AppendQuote(nil, string(word))
		})
		rows := json.NewDecoder(bytes.NewReader(text))
		rows.UseNumber()
		return &expected{rows: rows}, nil
	}
	return openCSV(filepath.Join(filepath.Dir(path), "expected", name+"_expect.csv"))
}

// openCSV turns each row after the heading into an array of JSON. An empty field is NULL.
func openCSV(path string) (*expected, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	records, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil {
		return nil, err
	}
	var lines bytes.Buffer
	for _, record := range records[min(len(records), 1):] {
		row := make([]any, len(record))
		for i, field := range record {
			if field != "" {
				row[i] = field
			}
		}
		_ = json.NewEncoder(&lines).Encode(row) // strings always encode
	}
	return &expected{json.NewDecoder(&lines), true}, nil
}

func (e *expected) finish() error {
	if e != nil && e.rows.More() {
		return errors.New("more rows are expected")
	}
	return nil
}

func (e *expected) compare(fields []columnar.Field, vectors []*columnar.Vector, row columnar.Row) error {
	if e == nil {
		return nil
	}
	var line any
	if err := e.rows.Decode(&line); err != nil {
		return fmt.Errorf("reading the expected row: %w", err)
	}
	for i, field := range fields {
		want, found := line, true // a file whose rows are not structs has bare values
		if object, ok := line.(map[string]any); ok {
			want, found = object[field.Name]
		}
		if array, ok := line.([]any); ok && e.byPosition && field.Position < len(array) {
			want = array[field.Position]
		}
		if got := vectors[i].Value(row); !found || !equal(field.Type, got, want) {
			return fmt.Errorf("%s, of type %v, is %+v and not %v", field.Name, field.Type, got, want)
		}
	}
	return nil
}

func equal(t columnar.Type, got columnar.Value, want any) bool {
	if got.Null || want == nil {
		return got.Null && want == nil
	}
	text := fmt.Sprint(want)
	switch t.Kind {
	case columnar.Array, columnar.Map, columnar.Struct:
		return equalItems(t, got.String, itemsOf(t, want))
	case columnar.Boolean:
		return want == !got.Int.IsZero()
	case columnar.Float, columnar.Double:
		return equalFloats(t.Kind, got.Float, text)
	case columnar.String, columnar.Varchar:
		return got.String == text
	case columnar.Char:
		return got.String == strings.TrimRight(text, " ")
	case columnar.Binary:
		return fmt.Sprintf("%d", []byte(got.String)) == text
	case columnar.Date:
		day, err := time.Parse(time.DateOnly, text)
		return err == nil && got.Int == decimal.From(day.Unix()/convert.SecondsPerDay)
	case columnar.Timestamp:
		clock, err := time.Parse(time.DateTime, text)
		return err == nil && got.Int == convert.Timestamp(clock.Unix(), int64(clock.Nanosecond()))
	}
	// Hive 0.11 gave decimals no scale. Java reads ten places of them, and ORC's tools print six.
	if t.Precision == 38 && t.Scale == 10 {
		places := string(got.Int.Append(nil, t.Scale))
		if places[:len(places)-4] == text {
			return true
		}
	}
	number, ok := new(big.Rat).SetString(text)
	power := decimal.Pow10[t.Scale].Big(new(big.Int))
	return ok && number.Cmp(new(big.Rat).SetFrac(got.Int.Big(new(big.Int)), power)) == 0
}

// itemsOf lists the parts of a nested value of JSON. A map's entries are pairs, or objects of a key and a value.
func itemsOf(t columnar.Type, value any) (items []any) {
	object, _ := value.(map[string]any)
	list, _ := value.([]any)
	if t.Kind == columnar.Array {
		return list
	}
	for _, name := range t.FieldNames() {
		items = append(items, object[name])
	}
	for _, entry := range list {
		pair, _ := entry.([]any)
		if named, ok := entry.(map[string]any); ok {
			pair = []any{named["key"], named["value"]}
		}
		items = append(items, pair...)
	}
	return items
}

func equalItems(t columnar.Type, got string, want []any) bool {
	var cell packed.Cell
	for i, item := range packed.All(got) {
		if i >= len(want) || !equal(t.Part(i), cell.With(t.Part(i), item).Value(0), want[i]) {
			return false
		}
	}
	return packed.Count(got) == len(want)
}

// equalFloats also accepts the 7 and 14 digits to which ORC's tools round.
func equalFloats(kind columnar.Kind, got float64, text string) bool {
	want, err := strconv.ParseFloat(text, 64)
	digits := 14
	if kind == columnar.Float {
		digits = 7
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(got, 'g', digits, 64), 64)
	return err == nil && (got == want || rounded == want || math.IsNaN(got) && math.IsNaN(want))
}
