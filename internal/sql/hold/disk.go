package hold

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"unsafe"
)

// File is a scratch file that is gone once it is closed.
type File interface {
	io.WriteCloser
	io.ReaderAt
}

// Disk is what the tapes of one task share. It belongs to one goroutine, and must be freed. A block in
// a file is, for each array of each column, its number of items and then its memory.
type Disk struct {
	Alloc  Alloc
	Create func() (File, error)
	Check  func() error // is called for each block that is read, and its error stops the reading

	buffer Array[byte]
}

// place is where a block lies in a file.
type place struct {
	offset      int64
	size, count int
	checksum    uint32
}

var errDamagedSpill = errors.New("a spill file has changed since it was written; check this node's disks")

// Free gives the memory back.
func (d *Disk) Free() { d.buffer.Free() }

func (d *Disk) write(file File, offset int64, rows *Rows) (place, error) {
	const arrays, lengthSize = 4, 8
	d.buffer.Reset()
	err := d.buffer.Reserve(d.Alloc, int(rows.Size())+len(rows.columns)*arrays*lengthSize)
	if err != nil {
		return place{}, err
	}
	b := d.buffer.Items
	for i := range rows.columns {
		c := &rows.columns[i]
		b = c.text.appendTo(c.nulls.appendTo(c.high.appendTo(c.words.appendTo(b))))
	}
	_, err = file.Write(b)
	if err != nil {
		return place{}, fmt.Errorf("spilling rows: %w", err)
	}
	return place{offset, len(b), rows.Len(), crc32.ChecksumIEEE(b)}, nil
}

func (d *Disk) read(file File, at place, into *Rows) error {
	into.count = 0
	d.buffer.Reset()
	b, err := d.buffer.Extend(d.Alloc, at.size)
	err = errors.Join(err, d.Check())
	if err != nil {
		return err
	}
	_, err = file.ReadAt(b, at.offset)
	if err != nil {
		return fmt.Errorf("reading spilled rows: %w", err)
	}
	if crc32.ChecksumIEEE(b) != at.checksum {
		return errDamagedSpill
	}
	for i := range into.columns {
		c := &into.columns[i]
		err = errors.Join(c.words.takeFrom(d.Alloc, &b), c.high.takeFrom(d.Alloc, &b), c.nulls.takeFrom(d.Alloc, &b), c.text.takeFrom(d.Alloc, &b))
		if err != nil {
			return err
		}
	}
	into.count = at.count
	return nil
}

func (a *Array[T]) bytes() []byte {
	var item T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(a.Items))), uintptr(len(a.Items))*unsafe.Sizeof(item))
}

func (a *Array[T]) appendTo(b []byte) []byte {
	return append(binary.NativeEndian.AppendUint64(b, uint64(len(a.Items))), a.bytes()...)
}

// takeFrom undoes appendTo, and moves past the array even if there is no room for it.
func (a *Array[T]) takeFrom(alloc Alloc, b *[]byte) error {
	var item T
	n := int(binary.NativeEndian.Uint64(*b))
	content := (*b)[8:]
	*b = content[n*int(unsafe.Sizeof(item)):]
	a.Reset()
	_, err := a.Extend(alloc, n)
	copy(a.bytes(), content)
	return err
}
