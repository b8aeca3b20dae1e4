package orc

import (
	"errors"
	"fmt"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/internal/base/codec/chunk"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar/buffers"
	"github.com/tezling/tezling/internal/fs/vfs"
)

const (
	chunkHeader = 3
	// plainChunk is how much of a stream with no codec is taken at a time.
	plainChunk = 64 << 10
	// wordSlack bytes follow a stream's content, so that its last bytes can be loaded as a word.
	wordSlack = 8
	// parsedGrowth is about how many times larger a message is once it is parsed.
	parsedGrowth = 16
)

var (
	errDamaged = errors.New("the ORC file is damaged")
	errEnded   = damaged("a stream ends too early")
)

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", errDamaged, fmt.Sprintf(format, args...))
}

// stream yields the content of an extent. It reads and decompresses nothing until that is needed.
type stream struct {
	*source
	extent
	data []byte // content that is ready and not consumed
	next int64  // where the chunk after it begins

	window      []byte // stored bytes
	windowStart int64
	chunk       []byte // the content of the last chunk, with which data ends
	chunkStart  int64

	stored, content buffers.Buffer
}

// open turns to another extent, and keeps the buffers.
func (s *stream) open(from *source, e extent) {
	s.source, s.extent, s.next = from, e, e.start
	s.data, s.window, s.chunk = nil, nil, nil
}

// planWindow makes room for the whole stream, and returns the range that the caller must then read.
func (s *stream) planWindow() (vfs.Range, error) {
	room, err := s.Reserve(&s.stored, int(s.size()), nil)
	if err != nil {
		return vfs.Range{}, err
	}
	s.window, s.windowStart = room[:s.size()], s.start
	return vfs.Range{Offset: s.start, Into: s.window}, nil
}

// fetch consumes n stored bytes.
func (s *stream) fetch(n int) ([]byte, error) {
	if int64(n) > s.end-s.next {
		return nil, errEnded
	}
	var have []byte
	if skipped := s.next - s.windowStart; skipped >= 0 && skipped < int64(len(s.window)) {
		have = s.window[skipped:]
	}
	if len(have) < n {
		size := int(min(int64(max(n+chunkHeader, len(have)+s.readAhead)), s.end-s.next))
		s.window = nil
		room, err := s.Reserve(&s.stored, size, have)
		if err != nil {
			return nil, err
		}
		err = vfs.ReadRanges(s.file, []vfs.Range{{Offset: s.next + int64(len(have)), Into: room[len(have):size]}})
		if err != nil {
			return nil, err
		}
		have = room[:size]
		s.window, s.windowStart = have, s.next
	}
	s.next += int64(n)
	return have[:n], nil
}

// nextChunk consumes a stored chunk.
func (s *stream) nextChunk() (stored []byte, plain bool, err error) {
	if s.next >= s.end {
		return nil, false, errEnded
	}
	if s.decompress == nil {
		stored, err = s.fetch(int(min(plainChunk, s.end-s.next)))
		return stored, true, err
	}
	header, err := s.fetch(chunkHeader)
	if err != nil {
		return nil, false, err
	}
	word := int(header[0]) | int(header[1])<<8 | int(header[2])<<16
	stored, err = s.fetch(word >> 1)
	return stored, word&1 == 1, err
}

// advance appends a chunk's content to data, which may move.
func (s *stream) advance() error {
	start := s.next
	stored, plain, err := s.nextChunk()
	if err != nil {
		return err
	}
	s.chunkStart = start
	if plain {
		return s.unpackChunk(stored, len(stored), copyPlain)
	}
	// A chunk does not state its content's size. A guess spares a small file buffers of whole blocks.
	if guess := 16*len(stored) + 1024; guess < s.blockSize && s.next == s.end {
		if err := s.unpackChunk(stored, guess, s.decompress); !errors.Is(err, errDamaged) {
			return err
		}
	}
	return s.unpackChunk(stored, s.blockSize, s.decompress)
}

func copyPlain(dst, src []byte) (int, error) { return copy(dst, src), nil }

func (s *stream) unpackChunk(stored []byte, size int, decompress chunk.Decompressor) error {
	kept := len(s.data)
	s.chunk = nil
	// Room for the longest run that can be kept lets one buffer serve every chunk.
	room, err := s.Reserve(&s.content, max(kept, min(size, maxRunBytes))+size+wordSlack, s.data)
	if err != nil {
		return err
	}
	s.data = room[:kept]
	n, err := decompress(room[kept:kept+size], stored)
	if err != nil {
		return damaged("the chunk at offset %d: %v", s.chunkStart, err)
	}
	s.data, s.chunk = room[:kept+n], room[kept:kept+n]
	return nil
}

// need makes data hold at least n bytes, which are no more than a run takes.
func (s *stream) need(n int) error {
	for len(s.data) < n {
		if err := s.advance(); err != nil {
			return err
		}
	}
	return nil
}

// take consumes n bytes, as many as for need. They last until the stream is used again.
func (s *stream) take(n int) ([]byte, error) {
	if err := s.need(n); err != nil {
		return nil, err
	}
	taken := s.data[:n]
	s.data = s.data[n:]
	return taken, nil
}

// discard consumes any number of bytes.
func (s *stream) discard(n int64) error {
	for n > int64(len(s.data)) {
		n -= int64(len(s.data))
		s.data = nil
		if s.decompress == nil && n <= s.end-s.next {
			s.next += n
			return nil
		}
		if err := s.advance(); err != nil {
			return err
		}
	}
	s.data = s.data[n:]
	return nil
}

// appendTo consumes n bytes, and appends them to content in a buffer. That grows only as the bytes
// arrive, so a false n costs nothing.
func (s *stream) appendTo(b *buffers.Buffer, content []byte, n int64) (_ []byte, err error) {
	for n > 0 {
		if err = s.need(1); err != nil {
			return nil, err
		}
		part := min(n, int64(len(s.data)))
		content, err = s.extend(b, content, s.data[:part])
		if err != nil {
			return nil, err
		}
		s.data = s.data[part:]
		n -= part
	}
	return content, nil
}

// rest consumes all that is left, and returns it in one piece.
func (s *stream) rest() ([]byte, error) {
	for s.next < s.end {
		if err := s.advance(); err != nil {
			return nil, err
		}
	}
	return s.take(len(s.data))
}

// parse reads the rest of the stream as a message.
func (s *stream) parse(message proto.Message) error {
	content, err := s.rest()
	if err != nil {
		return err
	}
	if err = s.Account.Fits(memory.Scan, parsedGrowth*int64(len(content))); err != nil {
		return err
	}
	if err = unmarshal(content, message); err != nil {
		return damaged("the metadata at offset %d: %v", s.start, err)
	}
	return nil
}

var unmarshal = proto.UnmarshalOptions{DiscardUnknown: true}.Unmarshal

// positions is what is left of a row index entry. Each layer of each stream takes its numbers in turn.
type positions []uint64

func (p *positions) next() int64 {
	first := (*p)[0]
	*p = (*p)[1:]
	return int64(min(first, 1<<60))
}

// positionCount returns how many numbers [stream.seek] takes.
func (s *source) positionCount() int {
	if s.decompress == nil {
		return 1
	}
	return 2
}

func (s *stream) seek(p *positions) error {
	start := s.start + p.next()
	var skipped int64
	if s.decompress != nil {
		skipped = p.next()
	}
	switch {
	case start > s.end:
		return damaged("a row index points beyond its stream")
	case s.decompress != nil && s.chunk != nil && start == s.chunkStart:
		s.data = s.chunk
	default:
		s.data, s.chunk, s.next = nil, nil, start
	}
	return s.discard(skipped)
}
