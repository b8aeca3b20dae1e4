package stock

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
)

// generating is JoinDataGen's GenDataProcessor.
func generating(c *ipo.Context) (ipo.Processor, error) {
	if len(c.Payload) < 16 {
		return nil, fmt.Errorf("the payload of GenDataProcessor has %d bytes, too few for its two sizes", len(c.Payload))
	}
	payload := writable.NewDecoder(c.Payload)
	sizes := joinSizes{task: c.Attempt.Task, stream: payload.Int64(), hash: payload.Int64()}
	return Committing(sizes.generate)(c)
}

// joinSizes holds about how many bytes one task writes to each side of a join.
type joinSizes struct {
	task         int
	stream, hash int64
}

// periods says every how many streamed keys the hash side gets the same key, and
// every how many one of its own, if ever. The arithmetic is Java's, in floats.
func (s joinSizes) periods() (shared, extra int64, err error) {
	const overlap float32 = 0.2
	inverse := func(f float32) int64 { return int64(min(float64(1/f), math.MaxInt32)) }
	switch fraction := float32(s.hash) / float32(s.stream); {
	case fraction > overlap && fraction <= 1:
		return inverse(overlap), inverse(fraction - overlap), nil
	case fraction > 0 && fraction <= overlap:
		return inverse(fraction), 0, nil
	}
	return 0, 0, fmt.Errorf("a task's hash side must have from 1 byte to the %d of its streamed side, not %d", s.stream, s.hash)
}

func (s joinSizes) generate(_ context.Context, edges *ipo.Edges) error {
	w := wire(edges, 0, 3)
	stream, hash, expected := w.writer("streamoutput", bareKeys), w.writer("hashoutput", bareKeys), w.writer("expectedoutput", bareKeys)
	if w.err != nil {
		return w.err
	}
	shared, extra, err := s.periods()
	key, infix := make([]byte, 0, 64), fmt.Sprintf("_%d_", s.task)
	write := func(out ipo.Writer) {
		if err == nil {
			err = out.Write(key, nil)
		}
	}
	for count, size := int64(0), int64(0); size < s.stream && err == nil; count++ {
		key = randomKey(key, 'a', infix, count)
		size += int64(len(key) - 1)
		write(stream)
		if count%shared == 0 {
			write(hash)
			write(expected)
		}
		if extra != 0 && count%extra == 0 {
			key = randomKey(key, 'A', infix, count)
			write(hash)
		}
	}
	return err
}

// randomKey overwrites buffer with a Text: 13 letters, the infix and the count.
func randomKey(buffer []byte, alphabet byte, infix string, count int64) []byte {
	const letters, combinations = 13, 2481152873203736576 // 26^13
	key := append(buffer[:0], 0)
	random := rand.Uint64N(combinations)
	for range letters {
		key = append(key, alphabet+byte(random%26))
		random /= 26
	}
	key = strconv.AppendInt(append(key, infix...), count, 10)
	key[0] = byte(len(key) - 1)
	return key
}
