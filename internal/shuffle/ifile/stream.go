package ifile

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"

	"github.com/tezling/tezling/internal/base/codec"
)

// Load reads one segment from src, checks it, and puts its uncompressed body in
// dst, which must have e.BodySize bytes. The result suits [Reader.ResetBody].
func Load(dst []byte, src io.Reader, e Extent, c *codec.Codec) error {
	var b body
	defer b.close()
	if err := b.open(src, e, c); err != nil {
		return err
	}
	return b.fill(dst)
}

// Check reads one segment from src through scratch, and checks its header and
// checksum without decompressing it.
func Check(src io.Reader, e Extent, scratch []byte) error {
	var s stored
	if _, err := s.open(src, e); err != nil {
		return err
	}
	return s.skip(scratch)
}

// stored yields a segment's body as it is stored. The read that reaches the end
// fails if the checksum does.
type stored struct {
	src  io.Reader
	left int64
	crc  uint32
	err  error
	word [4]byte
}

func (s *stored) open(src io.Reader, e Extent) (compressed bool, err error) {
	*s = stored{src: src, left: e.Part - headerSize - checksumSize}
	if e.Part <= headerSize+checksumSize || e.Raw < headerSize+endSize {
		return false, corruptf("a segment cannot have %d bytes, and %d uncompressed", e.Part, e.Raw)
	}
	if err := s.readFull(s.word[:]); err != nil {
		return false, err
	}
	flag := s.word[len(magic)]
	if string(s.word[:len(magic)]) != magic || flag > 1 {
		return false, corruptf("the segment starts with %x, which is no IFile header", s.word)
	}
	if flag == 0 && s.left != e.BodySize() {
		return false, corruptf("the lengths %d and %d do not fit an uncompressed segment", e.Part, e.Raw)
	}
	return flag == 1, nil
}

func (s *stored) readFull(p []byte) error {
	_, err := io.ReadFull(s.src, p)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return corruptf("the segment is cut short")
	}
	return err
}

func (s *stored) Read(p []byte) (int, error) {
	if s.err != nil {
		return 0, s.err
	}
	if s.left == 0 {
		return 0, io.EOF
	}
	p = p[:min(int64(len(p)), s.left)]
	s.err = s.readFull(p)
	if s.err != nil {
		return 0, s.err
	}
	s.crc = crc32.Update(s.crc, crc32.IEEETable, p)
	s.left -= int64(len(p))
	if s.left == 0 {
		s.err = s.readFull(s.word[:])
		if s.err == nil && binary.BigEndian.Uint32(s.word[:]) != s.crc {
			s.err = corruptf("the segment fails its checksum")
		}
		if s.err != nil {
			return 0, s.err
		}
	}
	return len(p), nil
}

func (s *stored) skip(scratch []byte) error {
	for s.left > 0 && s.err == nil {
		_, _ = s.Read(scratch) // the error sticks
	}
	return s.err
}

// body yields a segment's uncompressed body, and holds it to its exact length.
type body struct {
	stored       stored
	decompressor io.ReadCloser
	left         int64
}

func (b *body) open(src io.Reader, e Extent, c *codec.Codec) error {
	compressed, err := b.stored.open(src, e)
	if err != nil {
		return err
	}
	if compressed {
		if c == nil {
			return corruptf("the segment is compressed, but the edge has no codec")
		}
		b.decompressor = c.NewReader(&b.stored)
	}
	b.left = e.BodySize()
	return nil
}

// fill reads all of p, which must not be longer than what is left.
func (b *body) fill(p []byte) error {
	b.left -= int64(len(p))
	if b.decompressor == nil {
		_, err := b.stored.Read(p)
		return err
	}
	if _, err := io.ReadFull(b.decompressor, p); err != nil {
		return b.blame(err)
	}
	if b.left > 0 {
		return nil
	}
	var surplus [16]byte
	switch n, err := io.ReadFull(b.decompressor, surplus[:1]); {
	case n > 0:
		return corruptf("the segment is longer than its stated length")
	case !errors.Is(err, io.EOF):
		return b.blame(err)
	}
	return b.stored.skip(surplus[:])
}

// blame prefers the error that the decompressor was given to what it made of it.
func (b *body) blame(err error) error {
	if b.stored.err != nil {
		return b.stored.err
	}
	return corruptf("the segment does not decompress to its stated length: %v", err)
}

func (b *body) close() {
	if b.decompressor != nil {
		_ = b.decompressor.Close() // fill has seen any error in the data
	}
	b.decompressor, b.left = nil, 0
}
