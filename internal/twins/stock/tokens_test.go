package stock

import (
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/base/writable"
)

type writerFunc func(key, value []byte) error

func (f writerFunc) Write(key, value []byte) error { return f(key, value) }

func FuzzTokenizer(f *testing.F) {
	f.Add("")
	f.Add(" a\tb\nc\rd\fe\vf\x00g\u00a0h\x89\xa0\xe2\x82 i")
	for n := range 200 {
		f.Add(strings.Repeat("x", n) + " " + strings.Repeat("y", 2*n))
	}
	var words tokenizer
	f.Fuzz(func(t *testing.T, line string) {
		var got []string
		err := words.write([]byte(line), writerFunc(func(key, _ []byte) error {
			d := writable.NewDecoder(key)
			got = append(got, d.Text()+string(d.Rest()))
			return d.Err()
		}), nil)
		decoded := string(writable.AppendDecoded(nil, []byte(line)))
		want := strings.FieldsFunc(decoded, func(r rune) bool { return strings.ContainsRune(" \t\n\r\f", r) })
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gave %q, %v; want %q", line, got, err, want)
		}
	})
}

func BenchmarkTokenizer(b *testing.B) {
	line := []byte("It was the best of times, it was the worst of times, it was the age of wisdom")
	var words tokenizer
	discard := writerFunc(func(_, _ []byte) error { return nil })
	b.SetBytes(int64(len(line)))
	for b.Loop() {
		_ = words.write(line, discard, nil)
	}
}
