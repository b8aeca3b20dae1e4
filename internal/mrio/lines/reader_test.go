package lines

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/shuffletest"
)

const unlimited = math.MaxInt32

// javaReadSize is the oracle's io.file.buffer.size.
const javaReadSize = 4096

type record struct {
	Offset int64
	Line   string
}

func (r record) String() string { return fmt.Sprintf("%d:%.40q", r.Offset, r.Line) }

func newReader(t testing.TB, options Options, bufferSize int, limit int64) *Reader {
	account := memory.NewLedger(limit).Open()
	r := NewReader(account, options, bufferSize)
	t.Cleanup(func() {
		r.Close()
		if account.Held() != 0 {
			t.Errorf("%d bytes were not freed", account.Held())
		}
	})
	return r
}

// drain overwrites each record after use, which a reader must not mind.
func drain(r *Reader) (records []record) {
	for key, value, ok := r.Next(); ok; key, value, ok = r.Next() {
		d := writable.NewDecoder(value)
		records = append(records, record{int64(binary.BigEndian.Uint64(key)), d.Text() + string(d.Rest())})
		clear(value)
	}
	return records
}

func readRange(r *Reader, text string, start, end int) []record {
	r.Reset(strings.NewReader(text[start:]), int64(start), int64(end))
	if r.options.ReadsMatter() {
		r.FollowReads(javaReadSize)
	}
	return drain(r)
}

type javaCase struct {
	text, delimiter string
	maxLength       int
	ranges          [][2]int
}

func (c javaCase) options(newAPI bool) Options {
	o := Options{MaxLength: c.maxLength, NewAPI: newAPI}
	if c.delimiter != "" {
		o.Delimiter = []byte(c.delimiter)
	}
	return o
}

// javaCases has every range of many short texts, and some of long ones.
func javaCases() (cases []javaCase) {
	add := func(text, delimiter string, maxLength int) {
		c := javaCase{text: text, delimiter: delimiter, maxLength: maxLength}
		for start := range len(text) + 1 {
			for end := start; end <= len(text); end++ {
				c.ranges = append(c.ranges, [2]int{start, end})
			}
		}
		cases = append(cases, c)
	}
	for _, text := range []string{
		"", "\n", "\r", "\r\n", "a", "a\r\n\r\nb\r\rc\n\rd\r", "\xff\xc3\n\x00\xe4\xb8\r\n\x80",
		byteOrderMark, byteOrderMark + "\n", byteOrderMark + "ab\r\n" + byteOrderMark + "c", "\xEF\xBB\n\xBF",
		byteOrderMark + "abcdefg\nh\n", "abcdefgh\ni\njklmnop\r\nq",
	} {
		for _, maxLength := range []int{unlimited, 1, 4} {
			add(text, "", maxLength)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	compose := func(pieces ...string) string {
		var b strings.Builder
		for b.Len() < 12 {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		return b.String()
	}
	for i := range 12 {
		add(compose("a", "bc", "defg", "\n", "\r", "\r\n"), "", []int{unlimited, 2, 3, 5}[i%4])
		add(compose("a", "bc", "\n", ";"), ";", []int{unlimited, 3}[i%2])
	}
	for _, d := range []string{"\r\n", "++", "+++", "+|+", "abc", "abab"} {
		add(byteOrderMark+d+"x"+d, d, unlimited)
		for range 4 {
			add(compose("x", d, d, d[:1], d[:len(d)-1], d[1:]), d, unlimited)
		}
	}
	for _, d := range []string{"---\n", "aab", "abac", "ab"} {
		pieces := []string{"x", d, d, d[:1], d[:len(d)-1], d[1:]}
		for _, maxLength := range []int{unlimited, unlimited, 3, 6} {
			add(compose(pieces...), d, maxLength)
			// These have the ends of many reads in them.
			c := javaCase{delimiter: d, maxLength: maxLength}
			for len(c.text) < 5*javaReadSize {
				c.text += compose(pieces...)
			}
			for start := range 12 {
				c.ranges = append(c.ranges, [2]int{start, len(c.text) - start*1000})
			}
			cases = append(cases, c)
		}
	}

	long := strings.Repeat("x", 127) + "\n" + strings.Repeat("y", 128) + "\r\n" + strings.Repeat("z", 70_000) + "\r" + "end"
	for _, maxLength := range []int{unlimited, 128, 5000} {
		for _, size := range []int{4096, 30_000, len(long)} {
			c := javaCase{text: long, maxLength: maxLength}
			for start := 0; start < len(long); start += size {
				c.ranges = append(c.ranges, [2]int{start, min(start+size, len(long))})
			}
			cases = append(cases, c)
		}
	}
	return cases
}

func TestRecordsEqualJavas(t *testing.T) {
	cases := javaCases()
	in := writable.AppendVInt(nil, int64(len(cases)))
	for _, c := range cases {
		in = writable.AppendText(writable.AppendText(in, c.text), c.delimiter)
		in = writable.AppendVInt(writable.AppendVInt(in, int64(c.maxLength)), int64(len(c.ranges)))
		for _, r := range c.ranges {
			in = writable.AppendVInt(writable.AppendVInt(in, int64(r[0])), int64(r[1]-r[0]))
		}
	}
	java := writable.NewDecoder(minicluster.Java(t, in, "tezling.mrio.Lines", t.TempDir()))

	compared, failures := 0, 0
	for _, c := range cases {
		for _, span := range c.ranges {
			for _, newAPI := range []bool{false, true} {
				var want []record
				for java.Bool() {
					want = append(want, record{java.Int64(), java.Text()})
				}
				compared++
				for _, bufferSize := range []int{1, 1 << 16} {
					r := NewReader(memory.Unlimited(), c.options(newAPI), bufferSize)
					if got := readRange(r, c.text, span[0], span[1]); !slices.Equal(got, want) || r.Err() != nil {
						t.Errorf("%.40q%v with %+v, buffer %d:\n got %v, %v\nwant %v", c.text, span, r.options, bufferSize, got, r.Err(), want)
						failures++
						if failures == 10 {
							t.FailNow()
						}
					}
					r.Close()
				}
			}
		}
	}
	if java.Err() != nil || len(java.Rest()) > 0 {
		t.Fatalf("Java's answer does not fit the cases: %v, %d bytes left", java.Err(), len(java.Rest()))
	}
	t.Logf("compared %d splits", compared)
}

var terminator = regexp.MustCompile("\r\n|\r|\n")

// wholeFile is the plain definition of a file's lines.
func wholeFile(text, delimiter string) (records []record) {
	pattern := terminator
	if delimiter != "" {
		pattern = regexp.MustCompile(regexp.QuoteMeta(delimiter))
	}
	start := 0
	for _, at := range pattern.FindAllStringIndex(text, -1) {
		records = append(records, record{int64(start), text[start:at[0]]})
		start = at[1]
	}
	if start < len(text) && text != byteOrderMark {
		records = append(records, record{int64(start), text[start:]})
	}
	if len(records) > 0 {
		records[0].Line = strings.TrimPrefix(records[0].Line, byteOrderMark)
	}
	return records
}

func checkSplits(text, delimiter string, splitSize, bufferSize int, wrap func(io.Reader) io.Reader) error {
	r := NewReader(memory.NewLedger(1<<30).Open(), javaCase{delimiter: delimiter, maxLength: unlimited}.options(true), bufferSize)
	defer r.Close()
	var got []record
	for start := 0; start < len(text); start += splitSize {
		r.Reset(wrap(strings.NewReader(text[start:])), int64(start), int64(min(start+splitSize, len(text))))
		got = append(got, drain(r)...)
	}
	if want := wholeFile(text, delimiter); !slices.Equal(got, want) || r.Err() != nil {
		return fmt.Errorf("got %v, %v\nwant %v", got, r.Err(), want)
	}
	return nil
}

func TestSplitsYieldEachLineOnce(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		_ = seed.Value.Set("1")
	}
	piece := rapid.SampledFrom([]string{"a", "word ", "\n", "\r", "\r\n", "\xff", byteOrderMark, ";", "<", "</", "</p>", strings.Repeat("long", 70)})
	wraps := []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 0, 60).Draw(t, "text"), "")
		delimiter := rapid.SampledFrom([]string{"", "", ";", "\r\n", "</p>"}).Draw(t, "delimiter")
		splitSize := rapid.IntRange(1, len(text)+1).Draw(t, "split size")
		bufferSize := rapid.IntRange(1, 600).Draw(t, "buffer size")
		for _, wrap := range wraps {
			if err := checkSplits(text, delimiter, splitSize, bufferSize, wrap); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func FuzzSplits(f *testing.F) {
	f.Add(byteOrderMark+"a\r\nb\rc\n\nd", uint8(2), uint8(3), false)
	f.Add("a</p></</p>b<", uint8(1), uint8(0), true)
	f.Fuzz(func(t *testing.T, text string, splitSize, bufferSize uint8, custom bool) {
		delimiter := ""
		if custom {
			delimiter = "</p>"
		}
		if err := checkSplits(text, delimiter, int(splitSize)+1, int(bufferSize)+1, iotest.DataErrReader); err != nil {
			t.Fatal(err)
		}
	})
}

// Whatever the reads, a whole file's records and delimiters are all its bytes.
func FuzzSteps(f *testing.F) {
	f.Add("a----\nb---\n--", "---\n", uint8(2))
	f.Fuzz(func(t *testing.T, text, delimiter string, readSize uint8) {
		if delimiter == "" || strings.HasPrefix(text, byteOrderMark) {
			t.Skip()
		}
		r := newReader(t, Options{Delimiter: []byte(delimiter), MaxLength: unlimited}, 1, 1<<30)
		r.Reset(strings.NewReader(text), 0, int64(len(text)))
		r.FollowReads(int(readSize) + 1)
		var joined string
		for _, record := range drain(r) {
			joined += record.Line + delimiter
		}
		if joined != text && joined != text+delimiter || r.Err() != nil {
			t.Errorf("got %q, %v", joined, r.Err())
		}
	})
}

func TestCheck(t *testing.T) {
	for _, o := range []Options{
		{MaxLength: 0},
		{MaxLength: unlimited, Delimiter: []byte{}},
	} {
		if o.Check() == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
	for _, c := range javaCases() {
		if err := c.options(false).Check(); err != nil {
			t.Errorf("%+v: %v", c.options(false), err)
		}
	}
}

func TestBrokenInputYieldsNoPartialLine(t *testing.T) {
	lost := fmt.Errorf("connection lost: %w", io.EOF)
	for name, c := range map[string]struct {
		tail io.Reader
		want string
	}{
		"truncated":   {strings.NewReader(""), "ends 93 bytes before"},
		"wrapped EOF": {iotest.ErrReader(lost), "connection lost"},
		"huge line":   {bytes.NewReader(make([]byte, 1<<20)), "line.maxlength"},
	} {
		r := newReader(t, Options{MaxLength: unlimited}, 1024, 1<<16)
		r.Reset(io.MultiReader(strings.NewReader("one\ntwo"), c.tail), 0, 100)
		if got := drain(r); len(got) != 1 || r.Err() == nil || !strings.Contains(r.Err().Error(), c.want) {
			t.Errorf("%s: got %v, %v", name, got, r.Err())
		}
	}
}

func TestUnwantedLinesAreNotHeld(t *testing.T) {
	text := strings.Repeat("x", 1<<20) + "\nshort\n"
	want := []record{{1<<20 + 1, "short"}}
	if got := readRange(newReader(t, Options{MaxLength: 100}, 1024, 4096), text, 0, len(text)); !slices.Equal(got, want) {
		t.Errorf("skipping a long line gave %v", got)
	}
	r := newReader(t, Options{MaxLength: unlimited}, 1024, 4096)
	if got := readRange(r, text, 1, len(text)); !slices.Equal(got, want) {
		t.Errorf("starting inside a long line gave %v", got)
	}
	// A split that lies inside one line must not read on to that line's end.
	r.Reset(io.MultiReader(strings.NewReader(text[:8000]), iotest.ErrReader(errors.New("read too far"))), 1, 2000)
	if got := drain(r); got != nil || r.Err() != nil {
		t.Errorf("a split inside a line gave %v, %v", got, r.Err())
	}
}

func readAll(r *Reader, src *bytes.Reader, text []byte) (lines int) {
	src.Reset(text)
	r.Reset(src, 0, int64(len(text)))
	for _, _, ok := r.Next(); ok; _, _, ok = r.Next() {
		lines++
	}
	return lines
}

func sampleText(size int, terminator string) (text []byte) {
	random := rand.New(rand.NewPCG(3, 4))
	for len(text) < size {
		text = append(append(text, strings.Repeat("x", random.IntN(140))...), terminator...)
	}
	return text
}

func TestNothingIsAllocatedPerLine(t *testing.T) {
	text, src := sampleText(1<<18, "\r\n"), new(bytes.Reader)
	r := newReader(t, Options{MaxLength: unlimited}, 4096, 1<<20)
	if n := testing.AllocsPerRun(2, func() { readAll(r, src, text) }); n != 0 {
		t.Errorf("%v allocations per split", n)
	}
}

func BenchmarkLines(b *testing.B) {
	run := func(name, delimiter string, makeText func() []byte) {
		b.Run(name, func(b *testing.B) {
			text, src := makeText(), new(bytes.Reader)
			r := newReader(b, javaCase{delimiter: delimiter, maxLength: unlimited}.options(true), 256<<10, 1<<30)
			b.SetBytes(int64(len(text)))
			shuffletest.Measure(b, readAll(r, src, text), func() { readAll(r, src, text) })
		})
	}
	for _, shape := range shuffletest.Shapes {
		run(shape, "", func() []byte { return shuffletest.Lines(shape, 500_000) })
	}
	for _, c := range []struct{ name, terminator, delimiter string }{
		{"LF", "\n", ""}, {"CRLF", "\r\n", ""}, {"CR", "\r", ""}, {"custom", "</p>", "</p>"},
	} {
		run(c.name, c.delimiter, func() []byte { return sampleText(16<<20, c.terminator) })
	}
}
