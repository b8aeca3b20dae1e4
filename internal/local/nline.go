package local

import (
	"bufio"
	"errors"
	"io"
	"os"
)

// cutLines makes the splits of NLineInputFormat. An empty file has none.
func cutLines(files []file, lines int) (splits []split, _ error) {
	for _, f := range files {
		ends, err := lineEnds(f, max(lines, 1))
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

// lineEnds returns the offset after every n-th line, and after the last.
func lineEnds(f file, n int) (ends []int64, _ error) {
	source, err := os.Open(f.path)
	if err != nil {
		return nil, err
	}
	defer source.Close()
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
			if lines++; lines%n == 0 {
				ends = append(ends, offset)
			}
		}
		last = c
	}
}
