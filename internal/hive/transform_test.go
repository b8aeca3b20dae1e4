package hive

import (
	"regexp"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/sql/hold"
)

func FuzzOutputLines(f *testing.F) {
	for size := range uint8(4) {
		f.Add("a\nbb\r\n\r\rccc\n\nd", size)
		f.Add("a\r", size)
	}
	lineEnd := regexp.MustCompile("\r\n|\r|\n")
	f.Fuzz(func(t *testing.T, output string, size uint8) {
		if !utf8.ValidString(output) {
			t.Skip()
		}
		lines := outputLines{alloc: hold.From(memory.Unlimited(), memory.Pipes)}
		defer lines.held.Free()
		var got []string
		drain := func() {
			for line, ok := lines.Next(); ok; line, ok = lines.Next() {
				got = append(got, string(line))
			}
		}
		for piece := range slices.Chunk([]byte(output), int(size)+1) {
			if err := lines.add(piece); err != nil {
				t.Fatal(err)
			}
			drain()
		}
		lines.ended = true
		drain()
		want := lineEnd.Split(output, -1)
		if want[len(want)-1] == "" {
			want = want[:len(want)-1]
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
