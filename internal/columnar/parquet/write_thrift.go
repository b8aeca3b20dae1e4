package parquet

import "encoding/binary"

// record is a struct of Thrift's compact protocol, which is being written. Its fields must come in rising
// order, less than 16 apart.
type record struct {
	bytes []byte
	last  int
}

func (r *record) field(id int, wireType byte) {
	r.bytes = append(r.bytes, byte(id-r.last)<<4|wireType)
	r.last = id
}

func (r *record) number(id int, wireType byte, n int64) *record {
	r.field(id, wireType)
	r.bytes = binary.AppendVarint(r.bytes, n)
	return r
}

func (r *record) int(id, n int) *record { return r.number(id, wireI32, int64(n)) }

func (r *record) int64(id int, n int64) *record { return r.number(id, wireI64, n) }

func encodeText(text string) []byte {
	return append(binary.AppendUvarint(nil, uint64(len(text))), text...)
}

func (r *record) text(id int, text string) *record {
	r.field(id, wireBytes)
	r.bytes = append(r.bytes, encodeText(text)...)
	return r
}

func (r *record) inner(id int, inner *record) *record {
	r.field(id, wireStruct)
	r.bytes = append(r.bytes, inner.end()...)
	return r
}

// list takes elements that are encoded.
func (r *record) list(id int, wireType byte, elements [][]byte) *record {
	const longList = 15
	r.field(id, wireList)
	r.bytes = append(r.bytes, byte(min(len(elements), longList))<<4|wireType)
	if len(elements) >= longList {
		r.bytes = binary.AppendUvarint(r.bytes, uint64(len(elements)))
	}
	for _, element := range elements {
		r.bytes = append(r.bytes, element...)
	}
	return r
}

func (r *record) end() []byte { return append(r.bytes, 0) }
