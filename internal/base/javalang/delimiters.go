package javalang

// Delimiters looks at the eight bytes of a little-endian word. It sets bit i if byte i is a default
// delimiter of StringTokenizer: a space, tab, LF, CR or FF.
func Delimiters(word uint64) uint64 {
	const eachByte, highBits = 0x0101010101010101, 0x8080808080808080
	low := word &^ highBits
	// Each of these leaves its answer in the high bit of every byte.
	notSpace := (low ^ ' '*eachByte) + 0x7F*eachByte
	notVerticalTab := (low ^ '\v'*eachByte) + 0x7F*eachByte
	tabToCR := (low + (0x80-'\t')*eachByte) &^ (low + (0x7F-'\r')*eachByte)
	found := (^notSpace | tabToCR&notVerticalTab) &^ word & highBits
	return found >> 7 * 0x0102040810204080 >> 56 // gathers the eight bits in the top byte
}
