package ifile

import "unsafe"

// Batch is records on their way to an output. They lie in one buffer, each key just before its value.
type Batch struct {
	Bytes                 []byte
	Starts, KeyEnds, Ends []int
	Partitions            []uint32
	// Repeats is a hint that a record has the key and the partition of the one before it.
	Repeats []bool
}

// At returns a record.
func (b *Batch) At(i int) (key, value []byte) {
	return b.Bytes[b.Starts[i]:b.KeyEnds[i]], b.Bytes[b.KeyEnds[i]:b.Ends[i]]
}

const (
	// fullCopies ends a batch of long records early.
	fullCopies = 256 << 10
	copiesStep = 8 << 10
)

// Copies is records on their way from an input, which outlast their readers' windows.
type Copies struct {
	// Keys and Values have a place for each record.
	Keys, Values []string
	// Take returns memory that lasts as long as the records must.
	Take func(n int) ([]byte, error)

	count, taken int
	room         []byte
	err          error
}

// Reset begins a new batch.
func (c *Copies) Reset() { c.count, c.taken, c.room = 0, 0, nil }

// Len returns the number of records.
func (c *Copies) Len() int { return c.count }

// Full reports whether no further record should be added.
func (c *Copies) Full() bool { return c.count == len(c.Keys) || c.taken > fullCopies || c.err != nil }

// Err returns the error of Take, after which the records are wrong.
func (c *Copies) Err() error { return c.err }

// Add copies a record.
func (c *Copies) Add(key, value []byte) {
	room := c.reserve(len(key) + len(value))
	if c.err == nil {
		copy(room[copy(room, key):], value)
		c.Keys[c.count], c.Values[c.count] = borrow(room[:len(key)]), borrow(room[len(key):])
		c.count++
	}
}

// AddValue copies a record that has the key of the last.
func (c *Copies) AddValue(value []byte) {
	room := c.reserve(len(value))
	copy(room, value)
	c.Keys[c.count], c.Values[c.count] = c.Keys[c.count-1], borrow(room)
	c.count++
}

func (c *Copies) reserve(n int) []byte {
	if n > len(c.room) && !c.grow(n) {
		return nil
	}
	room := c.room[:n]
	c.room = c.room[n:]
	return room
}

func (c *Copies) grow(n int) bool {
	c.room, c.err = c.Take(max(n, copiesStep))
	c.taken += len(c.room)
	return c.err == nil
}

func borrow(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
