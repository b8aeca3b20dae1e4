package hold

import (
	"cmp"
	"slices"

	"github.com/tezling/tezling/internal/columnar"
)

// blockBytes ends a block of long rows early.
const blockBytes = 64 << 10

// blockOverhead lets even blocks of no columns count.
const blockOverhead = 256

// Tape is a sequence of rows, numbered from 0, that may be longer than memory. It keeps blocks of up
// to a batch of rows, and moves the oldest to a file when they take more than its budget.
type Tape struct {
	// Spilled, unless it is nil, is called when a block has gone to disk.
	Spilled func()

	disk    *Disk
	columns int
	budget  int64

	blocks   []block
	onDisk   int   // how many of the first blocks are
	resident int64 // the bytes of the others, less the open one
	open     bool  // the last block takes more rows
	spare    *Rows
	count    int64
	text     int64
	version  int // changes when a block leaves memory

	file    File
	written int64
}

type block struct {
	first int64
	rows  *Rows // nil once it is on disk
	place
}

// NewTape returns an empty tape that must be freed.
func (d *Disk) NewTape(columns int, budget int64) *Tape {
	return &Tape{disk: d, columns: columns, budget: budget}
}

// Len returns how many rows were ever appended.
func (t *Tape) Len() int64 { return t.count }

// TextSize returns the bytes of all strings that were ever appended.
func (t *Tape) TextSize() int64 { return t.text }

// Append copies some rows of a vector for each column. After an error, only Free may be called.
func (t *Tape) Append(vectors []*columnar.Vector, rows []columnar.Row) error {
	for len(rows) > 0 {
		if !t.open {
			if t.spare == nil {
				t.spare = NewRows(t.disk.Alloc, t.columns)
			}
			t.blocks = append(t.blocks, block{first: t.count, rows: t.spare})
			t.open, t.spare = true, nil
		}
		last := t.blocks[len(t.blocks)-1].rows
		n := rowsWithin(blockBytes-last.Size(), vectors, rows[:min(len(rows), columnar.BatchSize-last.Len())])
		before := last.TextSize()
		err := last.Append(vectors, rows[:n])
		if err != nil {
			return err
		}
		rows = rows[n:]
		t.count += int64(n)
		t.text += last.TextSize() - before
		if last.Len() == columnar.BatchSize || last.Size() >= blockBytes {
			err = t.Seal()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// rowsWithin returns how many of the first rows it takes to fill so many bytes, or else all.
func rowsWithin(room int64, vectors []*columnar.Vector, rows []columnar.Row) int {
	words := int64(8 * len(vectors))
	size := words * int64(len(rows))
	for _, v := range vectors {
		if v.Strings != nil {
			size += int64(TextSize(v, rows))
		}
	}
	if size <= room {
		return len(rows)
	}
	n := 0
	for ; room > 0; n++ {
		room -= words
		for _, v := range vectors {
			if v.Strings != nil && !v.IsNull(rows[n]) {
				room -= int64(len(v.Strings[rows[n]]))
			}
		}
	}
	return n
}

// AppendHeld copies held rows, by way of a vector for each column.
func (t *Tape) AppendHeld(held *Rows, through []*columnar.Vector) error {
	var at [columnar.BatchSize]int32
	for first := 0; first < held.Len(); first += columnar.BatchSize {
		rows := columnar.FirstRows(min(held.Len()-first, columnar.BatchSize))
		for _, row := range rows {
			at[row] = int32(first) + int32(row)
		}
		for i, v := range through {
			held.Gather(i, at[:], rows, v)
		}
		err := t.Append(through, rows)
		if err != nil {
			return err
		}
	}
	return nil
}

// Seal ends the last block, so that it too can go to disk.
func (t *Tape) Seal() error {
	if t.open {
		t.open = false
		t.resident += t.blocks[len(t.blocks)-1].rows.Size() + blockOverhead
	}
	for t.resident > t.budget && t.onDisk < len(t.blocks) {
		err := t.evict(&t.blocks[t.onDisk])
		if err != nil {
			return err
		}
		t.onDisk++
	}
	return nil
}

// Rest seals the tape, and frees what only appending needs.
func (t *Tape) Rest() error {
	err := t.Seal()
	t.freeSpare()
	return err
}

func (t *Tape) evict(b *block) (err error) {
	if t.file == nil {
		t.file, err = t.disk.Create()
		if err != nil {
			return err
		}
	}
	b.place, err = t.disk.write(t.file, t.written, b.rows)
	if err != nil {
		return err
	}
	t.written += int64(b.size)
	t.release(b)
	if t.Spilled != nil {
		t.Spilled()
	}
	return nil
}

func (t *Tape) release(b *block) {
	t.freeSpare()
	t.resident -= b.rows.Size() + blockOverhead
	t.spare, b.rows = b.rows, nil
	t.spare.DropFirst(t.spare.Len())
	t.version++
}

func (t *Tape) freeSpare() {
	if t.spare != nil {
		t.spare.Free()
		t.spare = nil
	}
}

// DropBefore lets go of the blocks that end at or before a row, apart from the last.
func (t *Tape) DropBefore(row int64) {
	n := 0
	for ; n+1 < len(t.blocks) && t.blocks[n+1].first <= row; n++ {
		if t.blocks[n].rows != nil {
			t.release(&t.blocks[n])
		}
	}
	t.blocks, t.onDisk = t.blocks[n:], max(t.onDisk-n, 0)
	if t.onDisk == 0 {
		t.closeFile()
	}
}

func (t *Tape) closeFile() {
	if t.file != nil {
		_ = t.file.Close() // nothing in it is needed any more
		t.file, t.written = nil, 0
	}
}

// Free gives all memory and the file back. It does nothing on nil.
func (t *Tape) Free() {
	if t == nil {
		return
	}
	for _, b := range t.blocks[t.onDisk:] {
		b.rows.Free()
	}
	t.freeSpare()
	t.closeFile()
	t.blocks, t.onDisk = nil, 0
	t.version++
}

// Cursor reads a tape at any row that was not dropped. It is quick while it stays in a block.
type Cursor struct {
	tape    *Tape
	version int
	first   int64
	rows    *Rows
	own     *Rows // for blocks from disk
}

// Cursor returns a cursor that must be freed.
func (t *Tape) Cursor() *Cursor { return &Cursor{tape: t, own: NewRows(t.disk.Alloc, t.columns)} }

// At returns the block of a row, and the row's number there. The block lasts until the next call,
// or until the tape changes.
func (c *Cursor) At(row int64) (*Rows, int, error) {
	valid := c.rows == c.own || c.rows != nil && c.version == c.tape.version
	if valid && uint64(row-c.first) < uint64(c.rows.Len()) {
		return c.rows, int(row - c.first), nil
	}
	blocks := c.tape.blocks
	i, exact := slices.BinarySearchFunc(blocks, row, func(b block, row int64) int { return cmp.Compare(b.first, row) })
	if !exact {
		i--
	}
	c.first, c.rows, c.version = blocks[i].first, blocks[i].rows, c.tape.version
	if c.rows == nil {
		err := c.tape.disk.read(c.tape.file, blocks[i].place, c.own)
		if err != nil {
			return nil, 0, err
		}
		c.rows = c.own
	}
	return c.rows, int(row - c.first), nil
}

// Free gives the cursor's own memory back.
func (c *Cursor) Free() { c.own.Free() }
