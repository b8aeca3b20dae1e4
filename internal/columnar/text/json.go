package text

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/jsontree"
	"github.com/tezling/tezling/internal/columnar/literal"
	"github.com/tezling/tezling/internal/columnar/packed"
)

var (
	errNoObject  = errors.New("a line is no JSON object")
	errEmptyLine = errors.New("a line of JSON is empty; set the table property text.null.empty.line to read it as NULLs")
)

// JSON is Hive's JsonSerDe: an object on each line, whose keys name columns in any letter case.
type JSON struct {
	EmptyLinesAreNull bool

	parser        jsontree.Parser
	row           jsontree.Value
	text, rebuilt []byte
	unique        packed.UniqueKeys
}

// Split implements [RowParser].
func (j *JSON) Split(line string) error {
	j.row = jsontree.Value{}
	if line == "" && j.EmptyLinesAreNull {
		return nil
	}
	if line == "" {
		return errEmptyLine
	}
	row, ok := j.parser.Parse(strings.TrimPrefix(line, "\ufeff"))
	if !ok || row.Kind != jsontree.Object {
		return errNoObject
	}
	j.row = row
	return nil
}

// Append implements [RowParser].
func (j *JSON) Append(dst []byte, field columnar.Field) ([]byte, error) {
	start := len(dst)
	dst, ok := j.append(dst, field.Type, member(j.row, field.Name, field.Position))
	if !ok {
		return dst, fmt.Errorf("a line has a value for the column %s that is no %v", field.Name, field.Type)
	}
	if item := packed.At(columnar.Borrow(dst[start:]), 0); !item.Null && field.Type.Kind.IsNested() {
		j.rebuilt = j.unique.Append(j.rebuilt[:0], field.Type, item.Body)
		dst = packed.AppendString(dst[:start], columnar.Borrow(j.rebuilt))
	}
	return dst, nil
}

// member finds a field by its name, or by its position: as a number, or as Hive names columns within a query.
func member(object jsontree.Value, name string, position int) jsontree.Value {
	for i := len(object.Items) - 2; i >= 0; i -= 2 {
		key := object.Items[i].Text
		number := strings.TrimPrefix(key, "_col")
		if strings.EqualFold(key, name) || number != "" && number[0]-'0' <= 9 && number == strconv.Itoa(position) {
			return object.Items[i+1]
		}
	}
	return jsontree.Value{}
}

func (j *JSON) append(dst []byte, t columnar.Type, v jsontree.Value) (_ []byte, ok bool) {
	switch {
	case v.Kind == jsontree.Null:
		return packed.Null.Append(dst), true
	case t.Kind == columnar.String:
		dst, start := packed.Open(dst)
		return packed.Close(v.AppendExactText(dst), start), true
	case !t.Kind.IsNested():
		return j.appendScalar(dst, t, v)
	case v.Kind < jsontree.Array || (v.Kind == jsontree.Array) != (t.Kind == columnar.Array):
		return dst, false
	}
	dst, start := packed.Open(dst)
	ok = true
	if t.Kind == columnar.Struct {
		for i := 0; i < len(t.Parts()) && ok; i++ {
			dst, ok = j.append(dst, t.Part(i), member(v, t.FieldNames()[i], i))
		}
	}
	for i := 0; i < len(v.Items) && ok && t.Kind != columnar.Struct; i++ {
		dst, ok = j.append(dst, t.Part(i), v.Items[i])
	}
	return packed.Close(dst, start), ok
}

func (j *JSON) appendScalar(dst []byte, t columnar.Type, v jsontree.Value) (_ []byte, ok bool) {
	if v.Kind >= jsontree.Array {
		return dst, false
	}
	switch t.Kind {
	case columnar.TinyInt, columnar.SmallInt, columnar.Int, columnar.BigInt:
		return packed.AppendInt(dst, literal.Wrap(asInteger(v, t.Kind == columnar.BigInt), t.Kind)), true
	case columnar.Float:
		return packed.AppendFloat(dst, float64(float32(asDouble(v)))), true
	case columnar.Double:
		return packed.AppendFloat(dst, asDouble(v)), true
	}
	j.text = v.AppendExactText(j.text[:0])
	return appendParsed(dst, t, v.Kind, columnar.Borrow(j.text))
}

// appendParsed converts a scalar by way of its text.
func appendParsed(dst []byte, t columnar.Type, from jsontree.Kind, text string) (_ []byte, ok bool) {
	x := columnar.Value{}
	switch t.Kind {
	case columnar.Boolean:
		if strings.EqualFold(text, "false") || javalang.Trim(text) == "false" || from == jsontree.Integer && text == "0" {
			return packed.AppendInt(dst, 0), true
		}
		return packed.AppendInt(dst, 1), true
	case columnar.Date:
		days, ok := literal.ParseDate(text)
		return packed.AppendInt(dst, days), ok
	case columnar.Timestamp:
		x.Int, ok = literal.ParseTimestamp(text)
	case columnar.Decimal:
		x.Int, ok = literal.ParseDecimal(text, t)
	case columnar.Binary:
		decoded, err := base64.StdEncoding.DecodeString(text)
		if err == nil && from == jsontree.String && !strings.ContainsAny(text, "\r\n") {
			text = columnar.Borrow(decoded)
		}
		return packed.AppendString(dst, text), true
	default:
		return packed.AppendString(dst, literal.Cut(text, t)), true
	}
	if !ok {
		return packed.Null.Append(dst), true
	}
	return packed.AppendInt128(dst, x.Int), true
}

// asDouble is 0 for a string that is no number. A number has no negative zero.
func asDouble(v jsontree.Value) float64 {
	if v.Kind == jsontree.Boolean {
		return float64(strings.Count(v.Text, "true"))
	}
	x, ok := literal.ParseDouble(v.Text)
	if !ok || x == 0 && v.Kind != jsontree.String {
		return 0
	}
	return x
}

// asInteger keeps the low bits of a number. Of a string it takes the nearest that fits, or 0 if that has only digits.
func asInteger(v jsontree.Value, long bool) int64 {
	text, limit := javalang.Trim(v.Text), int64(math.MaxInt32)
	if long {
		limit = math.MaxInt64
	}
	n, err := strconv.ParseInt(text, 10, 64)
	switch {
	case v.Kind == jsontree.String && (err == nil || errors.Is(err, strconv.ErrRange) && strings.Trim(text[1:], "0123456789") == ""):
		if err != nil || n > limit || n < -limit-1 {
			return 0
		}
		return n
	case err == nil:
		return n
	case v.Kind == jsontree.Integer || v.Kind == jsontree.Fraction:
		return lowBitsOf(v)
	}
	x := asDouble(v)
	switch {
	case math.IsNaN(x):
		return 0
	case math.Abs(x) >= float64(limit):
		return limit ^ int64(math.Float64bits(x))>>63
	}
	return int64(x)
}

// lowBitsOf drops a number's fraction.
func lowBitsOf(v jsontree.Value) int64 {
	digits, scale := v.Digits()
	// So many zeros leave no low bit set.
	const zeros = 64
	whole := digits[:max(len(digits)-max(scale, 0), 0)] + strings.Repeat("0", min(max(-scale, 0), zeros))
	n, _ := new(big.Int).SetString("0"+whole, 10)
	low := int64(n.And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64())
	if v.Text[0] == '-' {
		return -low
	}
	return low
}
