package writable

import (
	"encoding/hex"
	"errors"
	"io"
	"math"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestVIntBytes(t *testing.T) {
	for value, want := range map[int64]string{
		0: "00", 127: "7f", -112: "90", 128: "8f80", -113: "8770", 256: "8e0100", -257: "860100",
		math.MaxInt64: "887fffffffffffffff", math.MinInt64: "807fffffffffffffff",
	} {
		b := AppendVInt(nil, value)
		back, size := VInt(b)
		if hex.EncodeToString(b) != want || back != value || size != len(b) || SizeVInt(value) != size {
			t.Errorf("%d is %x, want %s; read back as %d in %d bytes", value, b, want, back, size)
		}
	}
}

func TestModifiedUTF8(t *testing.T) {
	if got := hex.EncodeToString(AppendUTF(nil, "a\x00é😀")); got != "000b61c080c3a9eda0bdedb880" {
		t.Errorf("got %s", got)
	}
	if got := NewDecoder(AppendUTF(nil, strings.Repeat("é", 40000))).UTF(); got != strings.Repeat("é", 32767) {
		t.Errorf("a string past the format's limit came back with %d bytes", len(got))
	}
}

func TestFirstErrorSticks(t *testing.T) {
	d := NewDecoder(AppendInt32(AppendInt32(nil, math.MaxInt32), 7))
	if d.Bytes() != nil || d.Int32() != 0 || !errors.Is(d.Err(), io.ErrUnexpectedEOF) {
		t.Errorf("after a length beyond the input: %v", d.Err())
	}
}

func FuzzDecoder(f *testing.F) {
	f.Add([]byte("\x00\x03\xed\xa0\xbd\x8f\x80"), "a\x00😀", int64(-113))
	f.Fuzz(func(t *testing.T, junk []byte, s string, n int64) {
		d := NewDecoder(junk)
		d.UTF()
		d.Text()
		if count := d.Count(d.VInt()); count > len(junk) {
			t.Errorf("a count of %d from %d bytes", count, len(junk))
		}
		if !utf8.Valid(AppendDecoded(nil, junk)) {
			t.Errorf("%x is still malformed after decoding", junk)
		}
		if !utf8.ValidString(s) || len(s) > 10000 {
			return
		}
		d = NewDecoder(AppendInt64(AppendText(AppendVInt(AppendUTF(nil, s), n), s), n))
		if d.UTF() != s || d.VInt() != n || d.Text() != s || d.Int64() != n || d.Err() != nil || len(d.Rest()) != 0 {
			t.Errorf("%q and %d did not come back: %v", s, n, d.Err())
		}
	})
}
