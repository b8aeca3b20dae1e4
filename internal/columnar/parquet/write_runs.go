package parquet

import "encoding/binary"

// appendRuns appends levels or codes: repeats where there are enough, and else groups of eight in so many bits each.
func appendRuns[T uint8 | uint32](dst []byte, values []T, width int) []byte {
	const group = 8
	repeatsAt := func(at int) int {
		n := 1
		for at+n < len(values) && values[at+n] == values[at] {
			n++
		}
		return n
	}
	for at := 0; at < len(values); {
		if n := repeatsAt(at); n >= group {
			dst = binary.LittleEndian.AppendUint32(binary.AppendUvarint(dst, uint64(n)<<1), uint32(values[at]))
			dst, at = dst[:len(dst)-4+(width+7)/8], at+n
			continue
		}
		end := at + group
		for end < len(values) && repeatsAt(end) < group {
			end += group
		}
		dst = binary.AppendUvarint(dst, uint64(end-at)/group<<1|1)
		dst, at = appendBits(dst, values[at:min(end, len(values))], width, (end-at)/group*width), end
	}
	return dst
}

// appendBits appends so many bytes, with the lowest bits first.
func appendBits[T uint8 | uint32](dst []byte, values []T, width, size int) []byte {
	end := len(dst) + size
	var word uint64
	used := 0
	for _, n := range values {
		word |= uint64(n) << used
		used += width
		if used >= 32 {
			dst = binary.LittleEndian.AppendUint32(dst, uint32(word))
			word, used = word>>32, used-32
		}
	}
	for ; len(dst) < end; word >>= 8 {
		dst = append(dst, byte(word))
	}
	return dst
}
