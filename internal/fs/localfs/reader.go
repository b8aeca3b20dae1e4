package localfs

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/fs/vfs"
)

type reader struct {
	ctx   context.Context
	path  vfs.Path
	file  *os.File
	size  int64
	next  int64 // the offset of the next read of file
	count *ipo.Counter
	err   error

	account   *memory.Account
	wantsSums bool // and has not looked for them yet

	// These are set only for a file that has checksums.
	sumsFile  *os.File
	sums      *bufio.Reader
	chunkSize int
	buffer    *memory.Buffer // for reads that are not of whole chunks
	skip      int            // the bytes of the first chunk that precede the offset
	checked   []byte         // the part of buffer that is yet to be delivered
}

func (l *fileSystem) Open(ctx context.Context, p vfs.Path, offset, _ int64) (vfs.Reader, error) {
	r := &reader{ctx: ctx, path: p, account: l.account, wantsSums: l.verify, count: vfs.BytesRead.Counter(l.counters, p.Scheme)}
	err := r.open()
	if err == nil {
		err = r.place(offset)
	}
	if err != nil {
		return nil, p.Error("open", errors.Join(err, r.Close()))
	}
	return r, nil
}

func (r *reader) open() (err error) {
	if err := r.ctx.Err(); err != nil {
		return err
	}
	if r.file, err = os.Open(r.path.Path); err != nil {
		return errors.Unwrap(err)
	}
	info, err := r.file.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		return syscall.EISDIR
	}
	r.size = info.Size()
	return nil
}

func (r *reader) MoveTo(offset, _ int64) error {
	if r.err != nil && !errors.Is(r.err, io.EOF) {
		return r.err
	}
	r.err = r.path.Error("read", r.place(offset))
	return r.err
}

// place stands the reader at the start of the chunk that holds a byte.
func (r *reader) place(offset int64) error {
	if err := vfs.CheckOffset(offset, r.size); err != nil {
		return err
	}
	r.next, r.skip, r.checked = offset, 0, nil
	if offset == r.size {
		return nil
	}
	if r.wantsSums {
		r.wantsSums = false
		if err := r.openSums(); err != nil {
			return err
		}
	}
	if r.sums == nil {
		return nil
	}
	chunk := offset / int64(r.chunkSize)
	r.next = chunk * int64(r.chunkSize)
	r.skip = int(offset - r.next)
	r.sums.Reset(r.sumsFile)
	_, err := r.sumsFile.Seek(sumsHeader+chunk*sumSize, io.SeekStart)
	return err
}

// openSums leaves the file unchecked, as Hadoop does, if its checksum file
// cannot be opened or is none.
func (r *reader) openSums() (err error) {
	if r.sumsFile, err = os.Open(sumsPath(r.path)); isMissing(err) || errors.Is(err, fs.ErrPermission) {
		return nil
	} else if err != nil {
		return err
	}
	var header [sumsHeader]byte
	if n, _ := r.sumsFile.ReadAt(header[:], 0); n < sumsHeader || string(header[:4]) != sumsMagic {
		return nil
	}
	r.count.Add(sumsHeader)
	size := int64(binary.BigEndian.Uint32(header[4:]))
	if size == 0 || size > maxChunkSize {
		return fmt.Errorf("%s is corrupt: it names a chunk size of %d; delete it to read the file unchecked", r.sumsFile.Name(), size)
	}
	r.chunkSize, r.sums = int(size), bufio.NewReader(r.sumsFile)
	r.buffer, err = r.account.Alloc(memory.Files, max(r.chunkSize, 32<<10))
	return err
}

func (r *reader) Size() int64 { return r.size }

func (r *reader) Read(p []byte) (int, error) {
	if len(r.checked) == 0 && len(p) > 0 {
		if r.sums == nil || r.skip == 0 && len(p) >= len(r.buffer.B) {
			return r.fill(p)
		}
		n, err := r.fill(r.buffer.B)
		if err != nil {
			return 0, err
		}
		r.checked, r.skip = r.buffer.B[r.skip:n], 0
	}
	n := copy(p, r.checked)
	r.checked = r.checked[n:]
	return n, nil
}

func (r *reader) fill(p []byte) (int, error) {
	if r.err == nil && r.next == r.size {
		r.err = io.EOF
	}
	if r.err != nil {
		return 0, r.err
	}
	if r.sums != nil {
		p = p[:len(p)-len(p)%r.chunkSize]
	}
	p = p[:min(int64(len(p)), r.size-r.next)]
	r.err = r.path.Error("read", r.readChecked(p))
	if r.err != nil {
		return 0, r.err
	}
	return len(p), nil
}

func (r *reader) readChecked(p []byte) error {
	if err := r.ctx.Err(); err != nil {
		return err
	}
	if n, err := r.file.ReadAt(p, r.next); errors.Is(err, io.EOF) {
		return fmt.Errorf("the file shrank from %d to %d bytes: %w", r.size, r.next+int64(n), io.ErrUnexpectedEOF)
	} else if err != nil {
		return err
	}
	counted := len(p)
	for at := 0; r.sums != nil && at < len(p); at += r.chunkSize {
		sum, err := r.sums.Peek(sumSize)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if err != nil || binary.BigEndian.Uint32(sum) != crc32.ChecksumIEEE(p[at:min(at+r.chunkSize, len(p))]) {
			return fmt.Errorf("%w at byte %d; if the file was changed on purpose, delete %s", vfs.ErrChecksum, r.next+int64(at), r.sumsFile.Name())
		}
		_, _ = r.sums.Discard(sumSize) // they were just peeked
		counted += sumSize
	}
	r.next += int64(len(p))
	r.count.Add(int64(counted))
	return nil
}

func (r *reader) Close() error {
	r.buffer.Free()
	err := closeFiles(r.file, r.sumsFile)
	*r = reader{path: r.path, size: r.size, err: r.path.Error("read", fs.ErrClosed)}
	return r.path.Error("close", err)
}

func closeFiles(files ...*os.File) (err error) {
	for _, f := range files {
		if f != nil {
			err = errors.Join(err, f.Close())
		}
	}
	return err
}
