package hold

import (
	"math"
	"math/bits"
)

// slots is the index of a hash table, probed linearly and at most half full. A slot holds 32 bits of
// its key's hash above the key's number plus one, so a miss seldom touches a key and growth never does.
type slots struct{ Array[uint64] }

func slot(hash uint32, id int) uint64 { return uint64(hash)<<32 | uint64(id+1) }

func idIn(slot uint64) int32 { return int32(slot) - 1 }

// fit makes room for so many keys in all.
func (s *slots) fit(alloc Alloc, keys int) error {
	if 2*keys <= len(s.Items) {
		return nil
	}
	if keys > math.MaxInt32 {
		return errTooMany
	}
	var grown Array[uint64]
	err := grown.Pad(alloc, 1<<bits.Len(uint(2*keys-1)))
	if err != nil {
		return err
	}
	items := grown.Items
	mask := uint64(len(items) - 1)
	for _, old := range s.Items {
		if old == 0 {
			continue
		}
		at := old >> 32 & mask
		for items[at] != 0 {
			at = (at + 1) & mask
		}
		items[at] = old
	}
	s.Free()
	s.Array = grown
	return nil
}
