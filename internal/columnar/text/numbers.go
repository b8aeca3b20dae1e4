package text

import (
	"encoding/binary"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

const zeroDigits = '0' * everyByte

// takesShortNumbers reports whether a column's plain digits mean a number, and nothing else.
func (s *Scanner) takesShortNumbers(t columnar.Type, position int) bool {
	f := s.format
	isNumber := t.Kind == columnar.Int || t.Kind == columnar.BigInt || t.Kind == columnar.Decimal && t.Scale < 7
	isPlain := !f.Escaped && !f.LastTakesRest && (f.Columns == 0 || position < f.Columns)
	return isNumber && isPlain && (f.Null == "" || f.Null[0]-'0' > 9 && f.Null[0] != '.')
}

// parseShortNumbers reads the fields of up to eight bytes that have no sign, and a decimal's whole scale. It
// takes each as one word, with no branch on its length. It returns the other rows.
func (s *Scanner) parseShortNumbers(v *columnar.Vector, rows []columnar.Row, position int) []columnar.Row {
	limit := uint64(1e8)
	if v.Type.Kind == columnar.Decimal && v.Type.Precision < 8 {
		limit = decimal.Pow10[v.Type.Precision].Lo
	}
	// These pick the bytes of the point and of the whole digits, in a word that ends with the field.
	var point, whole uint64
	scale := v.Type.Scale
	if scale > 0 {
		point, whole = 0xff<<(8*(7-scale)), 1<<(8*(7-scale))-1
	}
	want, fraction := zeroDigits&^point|'.'*everyByte&point, ^(point | whole)
	lines, known, starts, width, ints := s.lines, s.known, s.starts[position:], s.width, v.Ints
	others, n := s.others[:len(rows)], 0
	for _, row := range rows {
		others[n] = row
		if int(known[row]) <= position {
			n++
			continue
		}
		start := int(starts[int(row)*width])
		length := int(starts[int(row)*width+1]) - 1 - start
		spare := uint(64-8*length) & 63
		// The padding lets the load pass the end of the line.
		digits := (binary.LittleEndian.Uint64(lines[row][start:]) << spare) ^ (want >> spare << spare)
		// A digit is now 0 to 9, and the point 0. The sum carries into the top bit of any other byte.
		odd := ((digits+0x76*everyByte)|digits)&^lowBits | digits&point
		x := fromDigits(digits&fraction | (digits&whole)<<8)
		ints[row] = int64(x)
		n += columnar.OneIf(odd != 0) | columnar.OneIf(x >= limit) | columnar.OneIf(uint(length-1-scale) > uint(7-scale))
	}
	return others[:n]
}

// fromDigits joins eight digits, of which the lowest byte is the first: in pairs, then in fours, then all.
func fromDigits(word uint64) uint64 {
	word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
	word = (word*100 + word>>16) & 0x0000ffff0000ffff
	return (word*10000 + word>>32) & 0xffffffff
}
