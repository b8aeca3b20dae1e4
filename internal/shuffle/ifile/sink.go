package ifile

import (
	"hash/crc32"
	"io"
)

// sink is the file's end of a Writer. Only a compressor's output is pending here.
type sink struct {
	dst     io.Writer
	pending []byte
	written int64
	crc     uint32
	err     error
}

func (s *sink) Write(b []byte) (int, error) {
	s.crc = crc32.Update(s.crc, crc32.IEEETable, b)
	s.write(b)
	return len(b), s.err
}

func (s *sink) write(b []byte) { fill(&s.pending, b, s.flush) }

// fill appends b to a buffer, which drain empties whenever it is full to the byte.
func fill(buffer *[]byte, b []byte, drain func()) {
	for len(b) > cap(*buffer)-len(*buffer) {
		room := cap(*buffer) - len(*buffer)
		*buffer = append(*buffer, b[:room]...)
		b = b[room:]
		drain()
	}
	*buffer = append(*buffer, b...)
}

func (s *sink) flush() {
	s.send(s.pending)
	s.pending = s.pending[:0]
}

func (s *sink) send(b []byte) {
	s.written += int64(len(b))
	if s.err == nil && len(b) > 0 {
		_, s.err = s.dst.Write(b)
	}
}

func (s *sink) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}
