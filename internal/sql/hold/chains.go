package hold

import "encoding/binary"

// Chains keeps a growing string for each of many groups. A string lies in pieces, each of which is its
// size, where the next begins, and its bytes. What a group adds several times in a row makes one piece.
type Chains struct {
	pieces Array[byte]
	ends   Array[chainEnds]
	size   int
}

// A piece's position counts from 1 here, so that 0 is none.
type chainEnds struct{ first, last int }

const (
	nextAt     = 4
	pieceHead  = nextAt + 8
	largePiece = 1 << 30
)

// Reserve makes room for so many groups in all, and for more additions of so many bytes.
func (c *Chains) Reserve(alloc Alloc, groups, additions, bytes int) error {
	err := c.ends.Pad(alloc, groups)
	if err != nil {
		return err
	}
	return c.pieces.Reserve(alloc, pieceHead*additions+bytes)
}

// Size returns the bytes of all strings.
func (c *Chains) Size() int { return c.size }

// Add appends to a group's string. There must be room for that.
func (c *Chains) Add(group int32, text string) {
	ends := &c.ends.Items[group]
	if ends.last == 0 || !c.canGrow(ends.last) {
		start := len(c.pieces.Items) + 1
		c.pieces.Items = append(c.pieces.Items, make([]byte, pieceHead)...)
		if ends.last == 0 {
			ends.first = start
		} else {
			binary.LittleEndian.PutUint64(c.from(ends.last)[nextAt:], uint64(start))
		}
		ends.last = start
	}
	c.pieces.Items = append(c.pieces.Items, text...)
	binary.LittleEndian.PutUint32(c.from(ends.last), uint32(len(c.from(ends.last))-pieceHead))
	c.size += len(text)
}

func (c *Chains) from(piece int) []byte { return c.pieces.Items[piece-1:] }

func (c *Chains) sizeOf(piece int) int { return int(binary.LittleEndian.Uint32(c.from(piece))) }

func (c *Chains) canGrow(piece int) bool {
	return pieceHead+c.sizeOf(piece) == len(c.from(piece)) && c.sizeOf(piece) < largePiece
}

// Append appends a group's string.
func (c *Chains) Append(dst []byte, group int) []byte {
	for at := c.ends.Items[group].first; at != 0; at = int(binary.LittleEndian.Uint64(c.from(at)[nextAt:])) {
		dst = append(dst, c.from(at)[pieceHead:][:c.sizeOf(at)]...)
	}
	return dst
}

// Reset forgets the groups, and keeps the memory.
func (c *Chains) Reset() {
	c.pieces.Reset()
	c.ends.Reset()
	c.size = 0
}

// Free forgets the groups, and gives the memory back.
func (c *Chains) Free() {
	c.pieces.Free()
	c.ends.Free()
	c.size = 0
}
