package expr

import (
	"unicode/utf16"
	"unicode/utf8"
)

// Java counts UTF-16 units, two for a character beyond U+FFFF. These functions take valid UTF-8.

func unitsOf(text string) (n int64) {
	for _, r := range text {
		n += int64(utf16.RuneLen(r))
	}
	return n
}

// appendUnits appends some units of a text. Half of a character becomes a question mark.
func appendUnits(dst []byte, text string, start, end int64) []byte {
	var at int64
	for _, r := range text {
		if at >= end {
			break
		}
		next := at + int64(utf16.RuneLen(r))
		switch inside := min(next, end) - max(at, start); {
		case inside == next-at:
			dst = utf8.AppendRune(dst, r)
		case inside > 0:
			dst = append(dst, '?')
		}
		at = next
	}
	return dst
}

// toUnits overwrites a buffer.
func toUnits(buffer []uint16, text string) []uint16 {
	buffer = buffer[:0]
	for _, r := range text {
		buffer = utf16.AppendRune(buffer, r)
	}
	return buffer
}

// appendFromUnits is the inverse of [toUnits], with a question mark for half of a character.
func appendFromUnits(dst []byte, units []uint16) []byte {
	for i := 0; i < len(units); i++ {
		r := rune(units[i])
		if utf16.IsSurrogate(r) {
			r = '?'
			if i+1 < len(units) && utf16.DecodeRune(rune(units[i]), rune(units[i+1])) != utf8.RuneError {
				r = utf16.DecodeRune(rune(units[i]), rune(units[i+1]))
				i++
			}
		}
		dst = utf8.AppendRune(dst, r)
	}
	return dst
}
