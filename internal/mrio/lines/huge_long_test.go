//go:build long

package lines

import (
	"io"
	"slices"
	"strings"
	"testing"
)

type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

func TestLineAboveTwoGiBIsReported(t *testing.T) {
	const size = 1<<31 + 5
	var skipped []int64
	options := Options{MaxLength: unlimited, Skipped: func(offset, size int64) { skipped = append(skipped, offset, size) }}
	r := newReader(t, options, 1<<20, 1<<40)
	r.Reset(io.MultiReader(strings.NewReader("a\n"), io.LimitReader(zeros{}, size), strings.NewReader("\nb")), 0, ToEOF)
	got := drain(r)
	if !slices.Equal(got, []record{{0, "a"}, {size + 3, "b"}}) || !slices.Equal(skipped, []int64{2, size + 1}) || r.Err() != nil {
		t.Errorf("got %v, %v, and skipped %v", got, r.Err(), skipped)
	}
}
