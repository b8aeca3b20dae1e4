package literal

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/tezling/tezling/internal/base/murmur"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/columnar"
)

const topBits = 0x8080808080808080

// IsASCII reports whether no byte is above 127.
func IsASCII(text []byte) bool {
	if len(text) < 8 {
		return murmur.Word(text)&topBits == 0
	}
	all := binary.LittleEndian.Uint64(text[len(text)-8:])
	for ; len(text) > 8; text = text[8:] {
		all |= binary.LittleEndian.Uint64(text)
	}
	return all&topBits == 0
}

// AreValid reports whether some rows are all UTF-8 or NULL.
func AreValid(v *columnar.Vector, rows []columnar.Row) bool {
	if v.ASCII {
		return true
	}
	for _, row := range rows {
		if !v.IsNull(row) && !IsASCII(columnar.Bytes(v.Strings[row])) && !utf8.ValidString(v.Strings[row]) {
			return false
		}
	}
	return true
}

// Length counts the bytes that start a character. For valid UTF-8, those are the code points.
func Length(text string) (n int) {
	for ; len(text) >= 8; text = text[8:] {
		// A byte goes on a character if its top bit is set and the next is not.
		word := binary.LittleEndian.Uint64(columnar.Bytes(text))
		n += 8 - bits.OnesCount64(word&^(word<<1)&topBits)
	}
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			n++
		}
	}
	return n
}

// Offset returns where the character after the first n starts, counted as by [Length], or the end.
func Offset(text string, n int) int {
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			if n == 0 {
				return i
			}
			n--
		}
	}
	return len(text)
}

// Cut fits a text to a CHAR or a VARCHAR, and leaves it alone for other types.
func Cut(text string, t columnar.Type) string {
	if t.Length > 0 && len(text) > t.Length {
		text = text[:Offset(text, t.Length)]
	}
	for t.Kind == columnar.Char && text != "" && text[len(text)-1] == ' ' {
		text = text[:len(text)-1]
	}
	return text
}

// AppendRepaired appends a text as it is after a trip through a Java string: with U+FFFD for each
// run of bytes that begins a character and does not finish it, and for each stray byte.
func AppendRepaired(dst []byte, text string) []byte {
	return writable.AppendDecoded(dst, columnar.Bytes(text))
}

// Unpadded returns a CHAR as it is once Hive has padded and stripped it, which takes zero bytes off its end too.
func Unpadded(text string, length int) string {
	if strings.HasSuffix(text, "\x00") && Length(text) < length {
		return strings.TrimRight(text, " \x00")
	}
	return text
}
