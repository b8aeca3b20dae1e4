package table

import (
	"bytes"
	"errors"
	"unicode/utf8"
)

// boundary returns where the first record at or after an offset starts, or the empty lines before it.
//
// A line break ends a record only outside quotes, and a range does not know which side it starts on. So this
// notes the first line break for either case, and reads on until the text shows the side:
//
//	x"     a quote after plain text is within quotes
//	"x     plain text after a quote is within quotes
//	       the file ends outside quotes, and no quote stays open for more than a record's limit
//
// That is exact for a file that follows the rules of CSV. For any other, see [csvRows.checkEnd].
func (c *csvRows) boundary(offset int64) (int64, error) {
	if offset <= c.size {
		return c.size, nil
	}
	stream, err := c.moveTo(offset - 1)
	if err != nil {
		return 0, err
	}
	s := sides{separator: byte(c.spec.separator()), padded: c.padded, offset: offset - 1, flipped: offset, outside: unknown}
	for s.outside == unknown || s.breaks[s.outside] == 0 {
		if s.run == 0 && s.breaks[s.side] != 0 {
			s.offset += skipToQuote(stream)
		}
		b, err := stream.ReadByte()
		if isEnd(err) {
			return s.atEnd(), nil
		}
		if err != nil {
			return 0, err
		}
		s.take(b)
	}
	return s.breaks[s.outside], nil
}

// skipToQuote passes over buffered bytes, but for the one before a quote or the buffer's end.
func skipToQuote(stream *textStream) int64 {
	buffered, _ := stream.Peek(stream.Buffered())
	plain, _, _ := bytes.Cut(buffered, []byte(`"`))
	n, _ := stream.Discard(max(len(plain)-1, 0))
	return int64(n)
}

// checkEnd makes sure that the next range will start where this one has stopped, which is anywhere in a
// stretch of empty lines. A stray quote further on can mislead it into passing over records, and over that quote.
func (c *csvRows) checkEnd(from, to int64) error {
	if c.sequential || c.Start+c.Length == c.file.Size() {
		return nil
	}
	next, err := c.boundary(c.end)
	if err != nil || from <= next && next <= to {
		return err
	}
	for err = c.parseFrom(to); err == nil; {
		c.skipToRecord()
		_, err = c.read()
	}
	if isEnd(err) {
		return c.refuseAt(to, 0, errors.New("the quotes after it do not pair up"))
	}
	return err
}

const unknown = -1

// sides follows the quotes of a text from some offset on. A side is the number of quotes so far, modulo 2.
type sides struct {
	separator byte
	padded    bool

	offset     int64
	side       int
	run        int // the quotes just before the offset
	afterPlain bool
	flipped    int64    // where an odd run last ended
	breaks     [2]int64 // the offset after the first line break on each side, or 0
	outside    int      // which side that is
}

func (s *sides) take(b byte) {
	s.offset++
	if b == '"' {
		if s.run == 0 && s.afterPlain {
			s.learn(s.side ^ 1)
		}
		s.run++
		s.side ^= 1
		return
	}
	mayBePadding := s.padded && (b <= ' ' || b >= utf8.RuneSelf)
	s.afterPlain = b != s.separator && b != '\n' && b != '\r' && !mayBePadding
	if s.run > 0 && s.afterPlain {
		s.learn(s.side ^ 1)
	}
	if s.run%2 == 1 {
		s.flipped = s.offset
	}
	s.run = 0
	if s.offset-s.flipped > maxRecord {
		s.learn(s.side)
	}
	if b == '\n' && s.breaks[s.side] == 0 {
		s.breaks[s.side] = s.offset
	}
}

func (s *sides) learn(outside int) {
	if s.outside == unknown {
		s.outside = outside
	}
}

func (s *sides) atEnd() int64 {
	s.learn(s.side)
	if s.breaks[s.outside] == 0 {
		return s.offset
	}
	return s.breaks[s.outside]
}
