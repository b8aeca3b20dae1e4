package expr

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	endian "encoding/binary"
	"encoding/hex"
	"errors"
	"math"
	"math/bits"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tezling/tezling/internal/columnar"
)

var (
	binForms = forms(takes(inRadix(2), plainTexts, integers))
	hexForms = forms(
		takes(inRadix(16), plainTexts, integers),
		onRows(rewriting(compiler.asBytes, appendHex), plainTexts, texts|binaries))

	unhexForms    = forms(onRows(newUnhex, binaries, texts|integers))
	base64Forms   = forms(onRows(rewriting(asItIs, appendBase64), plainTexts, binaries))
	unbase64Forms = forms(onRows(rewriting(compiler.asBytes, appendUnbase64), binaries, texts))
	convForms     = forms(onRows(newConv, plainTexts, texts|integers, upToInts, upToInts).failing())
	chrForms      = forms(onRows(newChr, plainTexts, integers|floats|doubles))
	uuidForms     = forms(takes(newUUID, plainTexts))

	encodeForms = forms(onRows(newEncode, binaries, texts).andText(charsets).failing())
	decodeForms = forms(onRows(newDecode, plainTexts, binaries).andText(charsets).failing())
)

func toUpperASCII(digits []byte) []byte {
	for i, b := range digits {
		if b >= 'a' {
			digits[i] = b - ('a' - 'A')
		}
	}
	return digits
}

func inRadix(radix int) builder {
	return func(c compiler, result columnar.Type, args []operand) Expr {
		return c.strict(result, c.writing(func(dst []byte, in []*columnar.Vector, row columnar.Row) []byte {
			return toUpperASCII(strconv.AppendUint(dst, uint64(in[0].Ints[row]), radix))
		}), args[0])
	}
}

func appendHex(dst []byte, text string) ([]byte, bool) {
	return toUpperASCII(hex.AppendEncode(dst, columnar.Bytes(text))), true
}

// digitOf is Java's Character.digit in the largest radix. It is larger than that for what is no digit.
func digitOf(r rune) int {
	const fullWidth = 'Ａ' - 'A'
	if r >= 'Ａ' {
		r -= fullWidth
	}
	if folded := r | 0x20; 'a' <= folded && folded <= 'z' {
		return int(folded-'a') + 10
	}
	if !unicode.IsDigit(r) {
		return math.MaxInt8
	}
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return int(r-zero) % 10
}

// newUnhex parses pairs of characters as numbers, so that the first may be a sign.
func newUnhex(c compiler, result columnar.Type, args []operand) Expr {
	var units []uint16
	return rewriting(compiler.asBytes, func(dst []byte, text string) ([]byte, bool) {
		units = toUnits(units, text)
		for i := -(len(text) % 2); i+1 < len(units); i += 2 {
			high, low := 0, digitOf(rune(units[i+1]))
			if i >= 0 && units[i] != '+' && units[i] != '-' {
				high = digitOf(rune(units[i]))
			}
			if high >= 16 || low >= 16 {
				return dst, false
			}
			if i >= 0 && units[i] == '-' {
				low = -low
			}
			dst = append(dst, byte(high<<4+low))
		}
		return dst, (len(units)+len(text))%2 == 0
	})(c, result, args)
}

func appendBase64(dst []byte, text string) ([]byte, bool) {
	return base64.StdEncoding.AppendEncode(dst, columnar.Bytes(text)), true
}

// appendUnbase64 takes both alphabets, skips what is in neither, and stops at the first equals sign.
func appendUnbase64(dst []byte, text string) ([]byte, bool) {
	text, _, _ = strings.Cut(text, "=")
	for _, b := range columnar.Bytes(text) {
		if at := strings.IndexByte("+/-_", b); at >= 0 {
			dst = append(dst, "+/"[at%2])
		} else if b < utf8.RuneSelf && digitOf(rune(b)) < 36 {
			dst = append(dst, b)
		}
	}
	kept := len(dst)
	dst, _ = base64.RawStdEncoding.AppendDecode(dst, dst[:kept-columnar.OneIf(kept%4 == 1)])
	return dst[:copy(dst, dst[kept:])], true
}

var errLongNumber = errors.New("conv has a number of more than 64 digits")

// newConv reads an unsigned number of 64 bits. It writes a sign only for a negative radix.
func newConv(c compiler, result columnar.Type, args []operand) Expr {
	return c.strict(result, c.composing(func(dst []byte, in []*columnar.Vector, row columnar.Row) ([]byte, error) {
		from, to := in[1].Ints[row], in[2].Ints[row]
		digits, negative := strings.CutPrefix(in[0].Strings[row], "-")
		if radix := max(to, -to); from < 2 || from > 36 || radix < 2 || radix > 36 {
			return nil, errNull
		}
		if len(digits) > 64 {
			return nil, errLongNumber
		}
		n := int64(parseUnsigned(digits, uint64(from)))
		switch {
		case to > 0 && negative && n < 0:
			n = -1
		case to > 0 && negative:
			n = -n
		case to < 0 && (negative || n < 0):
			dst, n = append(dst, '-'), max(n, -n)
		}
		return toUpperASCII(strconv.AppendUint(dst, uint64(n), int(max(to, -to)))), nil
	}), c.asBytes(args[0]), args[1], args[2])
}

// parseUnsigned stops at the first byte that is no digit, and saturates. Hive compares with signs,
// so a number that has reached 2⁶³ wraps around instead.
func parseUnsigned(digits string, radix uint64) (n uint64) {
	for _, b := range columnar.Bytes(digits) {
		digit := uint64(digitOf(rune(b)))
		if digit >= radix {
			break
		}
		high, low := bits.Mul64(n, radix)
		if int64(n) >= 0 && (high != 0 || low+digit < low) {
			return math.MaxUint64
		}
		n = low + digit
	}
	return n
}

// newChr keeps the low 16 bits, and of those that are not negative the low 8.
func newChr(c compiler, result columnar.Type, args []operand) Expr {
	return c.strict(result, c.writing(func(dst []byte, in []*columnar.Vector, row columnar.Row) []byte {
		x := in[0].Value(row)
		code := int16(x.Int.Lo) + int16(floorToInt(x.Float))
		if x.Int.Hi < 0 || x.Float < 0 || code < 0 {
			return dst
		}
		return utf8.AppendRune(dst, rune(code%256))
	}), args[0])
}

func newUUID(c compiler, result columnar.Type, _ []operand) Expr {
	return c.strict(result, c.writing(func(dst []byte, _ []*columnar.Vector, _ columnar.Row) []byte {
		var id [16]byte
		_, _ = rand.Read(id[:]) // it never fails
		const version, variant = 0x40, 0x80
		id[6], id[8] = id[6]&0x0f|version, id[8]&0x3f|variant
		for _, group := range [...][]byte{id[:4], id[4:6], id[6:8], id[8:10], id[10:]} {
			dst = append(hex.AppendEncode(dst, group), '-')
		}
		return bytes.TrimSuffix(dst, []byte("-"))
	}))
}

const charsets = `(?i)UTF-?8|US-ASCII|ISO-8859-1|UTF-16(?:BE|LE)?`

var errCharset = errors.New("a text does not fit the character set that is named for it")

// singleBytes has the last character of each set that takes one byte for each.
var singleBytes = map[string]rune{"US-ASCII": unicode.MaxASCII, "ISO-8859-1": unicode.MaxLatin1}

func newEncode(c compiler, result columnar.Type, args []operand) Expr {
	charset := strings.ToUpper(args[1].value.String)
	last := singleBytes[charset]
	var units []uint16
	return c.strict(result, c.composing(func(dst []byte, in []*columnar.Vector, row columnar.Row) ([]byte, error) {
		text := in[0].Strings[row]
		if strings.HasPrefix(charset, "UTF") && strings.HasSuffix(charset, "8") {
			return append(dst, text...), nil
		}
		if charset == "UTF-16" && text != "" {
			dst = append(dst, 0xfe, 0xff)
		}
		units = toUnits(units, text)
		for _, unit := range units {
			switch {
			case charset == "UTF-16LE":
				dst = endian.LittleEndian.AppendUint16(dst, unit)
			case last == 0:
				dst = endian.BigEndian.AppendUint16(dst, unit)
			case rune(unit) > last:
				return nil, errCharset
			default:
				dst = append(dst, byte(unit))
			}
		}
		return dst, nil
	}), c.asJavaString(args[0]))
}

func newDecode(c compiler, result columnar.Type, args []operand) Expr {
	charset := strings.ToUpper(args[1].value.String)
	return c.strict(result, c.composing(func(dst []byte, in []*columnar.Vector, row columnar.Row) ([]byte, error) {
		dst, ok := appendDecoded(dst, in[0].Strings[row], charset)
		if !ok {
			return nil, errCharset
		}
		return dst, nil
	}), args[0])
}

func appendDecoded(dst []byte, data, charset string) (_ []byte, ok bool) {
	if last, single := singleBytes[charset]; single {
		for _, b := range columnar.Bytes(data) {
			if rune(b) > last {
				return dst, false
			}
			dst = utf8.AppendRune(dst, rune(b))
		}
		return dst, true
	}
	if strings.HasSuffix(charset, "8") {
		return append(dst, data...), utf8.ValidString(data)
	}
	var order endian.ByteOrder = endian.BigEndian
	if charset == "UTF-16LE" || charset == "UTF-16" && strings.HasPrefix(data, "\xff\xfe") {
		order = endian.LittleEndian
	}
	rest := columnar.Bytes(data)
	if charset == "UTF-16" && len(rest) >= 2 && order.Uint16(rest) == 0xfeff {
		rest = rest[2:]
	}
	for ; len(rest) >= 2; rest = rest[2:] {
		r := rune(order.Uint16(rest))
		if utf16.IsSurrogate(r) {
			if len(rest) < 4 || utf16.DecodeRune(r, rune(order.Uint16(rest[2:]))) == utf8.RuneError {
				return dst, false
			}
			rest = rest[2:]
			r = utf16.DecodeRune(r, rune(order.Uint16(rest)))
		}
		dst = utf8.AppendRune(dst, r)
	}
	return dst, len(rest) == 0
}
