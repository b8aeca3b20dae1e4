package local

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/tezling/tezling/internal/submit/plan"
)

const linesKey = "mapreduce.input.lineinputformat.linespermap"

// cutLines makes the splits of NLineInputFormat. An empty file has none.
func cutLines(ctx context.Context, files []file, lines int) (splits []split, _ error) {
	for _, f := range files {
		ends, err := lineEnds(ctx, f, max(lines, 1), plan.MaxTasks-len(splits))
		if err != nil {
			return nil, err
		}
		// A reader skips the line that its split starts in, and finishes the one
		// that it ends in, so each bound lies on the last byte of a line.
		var start int64
		for _, end := range ends {
			splits = append(splits, split{f.path, start, end - 1 - start})
			start = end - 1
		}
	}
	return splits, nil
}

// lineEnds returns the offset after every n-th line, and after the last. It fails
// if there are more than limit.
func lineEnds(ctx context.Context, f file, n, limit int) (ends []int64, _ error) {
	source, release, err := openWhile(ctx, f.path)
	if err != nil {
		return nil, err
	}
	defer release()
	r := bufio.NewReader(source)
	lines, last := 0, byte(0)
	for offset := int64(0); ; offset++ {
		c, err := r.ReadByte()
		if errors.Is(err, io.EOF) {
			if offset > 0 {
				ends = append(ends, offset)
			}
			return ends, nil
		} else if err != nil {
			return nil, err
		}
		if last == '\n' || last == '\r' && c != '\n' {
			lines++
			if lines%n == 0 {
				ends = append(ends, offset)
			}
		}
		if len(ends) == limit { // and this byte starts one more
			return nil, tooManySplits(linesKey)
		}
		last = c
	}
}
