package orc

import (
	"bytes"
	"slices"

	"github.com/tezling/tezling/internal/base/codec/chunk"
)

// packer cuts streams into chunks. All files of a [Format] share one.
type packer struct {
	compress  chunk.Compressor // nil if there is no codec
	blockSize int
	scratch   []byte
	// spare has the buffers of streams that have ended. Growing new ones for each file kept the collector busy.
	spare     [][]byte
	spareSize int
}

const maxSpareSize = 4 << 20

func (p *packer) keep(buffer []byte) {
	if cap(buffer) >= p.blockSize/2 && p.spareSize+cap(buffer) <= maxSpareSize {
		p.spare, p.spareSize = append(p.spare, buffer[:0]), p.spareSize+cap(buffer)
	}
}

func (p *packer) chunk(content []byte) []byte {
	if p.compress == nil {
		return bytes.Clone(content)
	}
	p.scratch = p.compress(p.scratch, content)
	stored, header := p.scratch, len(p.scratch)<<1
	if len(stored) >= len(content) {
		stored, header = content, len(content)<<1|1
	}
	return append(append(make([]byte, 0, 3+len(stored)), byte(header), byte(header>>8), byte(header>>16)), stored...)
}

// outStream is a stream of the present stripe.
type outStream struct {
	*packer
	pending []byte // append to it, and then call pack
	chunks  [][]byte
	size    int // of the chunks
}

// pack makes chunks of the pending bytes, until at most so many are left.
func (s *outStream) pack(left int) {
	rest := s.pending
	for len(rest) > left {
		n := min(len(rest), s.blockSize)
		s.chunks = append(s.chunks, s.chunk(rest[:n]))
		s.size += len(s.chunks[len(s.chunks)-1])
		rest = rest[n:]
	}
	if len(rest) < len(s.pending) {
		s.pending = s.pending[:copy(s.pending, rest)]
	}
}

// packFull also moves a stream that is growing to a spare buffer.
func (s *outStream) packFull() {
	s.pack(s.blockSize - 1)
	if last := len(s.spare) - 1; last >= 0 && len(s.pending) >= s.blockSize/32 && cap(s.pending) < s.blockSize/2 {
		s.pending = append(s.spare[last], s.pending...)
		s.spareSize -= cap(s.spare[last])
		s.spare = slices.Delete(s.spare, last, last+1)
	}
}

func (s *outStream) held() int { return s.size + cap(s.pending) }

// appendPosition appends where the next byte will lie.
func (s *outStream) appendPosition(dst []uint64) []uint64 {
	s.packFull()
	if s.compress == nil {
		return append(dst, uint64(s.size+len(s.pending)))
	}
	return append(dst, uint64(s.size), uint64(len(s.pending)))
}

// take returns the whole stream, and leaves it empty.
func (s *outStream) take() (chunks [][]byte, size int) {
	s.pack(0)
	s.keep(s.pending)
	chunks, size = s.chunks, s.size
	*s = outStream{packer: s.packer}
	return chunks, size
}
