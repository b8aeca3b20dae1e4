package table

import "unicode/utf8"

// firstRecord returns where the first record of a range starts, or an offset beyond the range.
//
// A line break ends a record only outside quotes, and a range does not know which side it starts on. So this
// notes the first line break for either case, and reads on until the text shows the side:
//
//	x"     a quote after plain text is within quotes
//	"x     plain text after a quote is within quotes
//	       the file ends outside quotes, and no quote stays open for more than a record's limit
//
// That is exact for a file that follows the rules of CSV. One that breaks them fails the task that reaches the fault.
func (c *csvRows) firstRecord() (int64, error) {
	stream, err := c.moveTo(c.start - 1)
	if err != nil {
		return 0, err
	}
	s := sides{separator: byte(c.spec.separator()), padded: c.padded, offset: c.start - 1, flipped: c.start, outside: unknown}
	for !s.isSettled(c.end) {
		b, err := stream.ReadByte()
		if isEnd(err) {
			return s.atEnd(), nil
		}
		if err != nil {
			return 0, err
		}
		s.take(b)
	}
	return s.first(), nil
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

// isSettled reports whether the first record is known, or known to start at or after an offset.
func (s *sides) isSettled(end int64) bool {
	if s.outside == unknown {
		return s.offset >= end && s.breaks == [2]int64{}
	}
	return s.offset >= end || s.breaks[s.outside] != 0
}

func (s *sides) atEnd() int64 {
	s.learn(s.side)
	return s.first()
}

func (s *sides) first() int64 {
	if s.outside == unknown || s.breaks[s.outside] == 0 {
		return s.offset
	}
	return s.breaks[s.outside]
}
