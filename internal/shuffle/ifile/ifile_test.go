package ifile_test

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"flag"
	"hash/crc32"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/internal/testkit/shuffletest"
)

type record = shuffletest.Record

func init() { _ = flag.Set("rapid.seed", "1") } // the command line may still choose another

// codecs returns nil, for no compression, and then every codec.
func codecs() []*codec.Codec {
	all := []*codec.Codec{nil}
	for i := range codec.All {
		all = append(all, &codec.All[i])
	}
	return all
}

func readFile(t testing.TB, file []byte, e ifile.Extent, c *codec.Codec) ([]record, error) {
	account := memory.NewLedger(64 << 20).Open()
	r := ifile.NewReader(account, c)
	r.Reset("the.file", bytes.NewReader(file), e)
	records := shuffletest.ReadAll(r)
	r.Free()
	if account.Held() != 0 {
		t.Errorf("the reader keeps %d bytes", account.Held())
	}
	return records, r.Err()
}

func readLoaded(file []byte, e ifile.Extent, c *codec.Codec) ([]record, error) {
	body := make([]byte, e.BodySize())
	if err := ifile.Load(body, bytes.NewReader(file[e.Offset:]), e, c); err != nil {
		return nil, err
	}
	var r ifile.Reader
	r.ResetBody("the.body", body)
	records := shuffletest.ReadAll(&r)
	return records, r.Err()
}

func TestWritesJavasBytes(t *testing.T) {
	a := record{Key: shuffletest.Text("a"), Value: []byte{0, 0, 0, 1}}
	file, index := shuffletest.File(t, nil, []record{}, []record{a, a})
	const want = "54494600ffffffff0000" + "544946000204016100000001fe0400000001fdffffeff1709f"
	if got := hex.EncodeToString(file); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if want := []ifile.Extent{{Raw: 6, Part: 10}, {Offset: 10, Raw: 21, Part: 25}}; !slices.Equal(index, want) {
		t.Errorf("got the index %v, want %v", index, want)
	}
}

func TestRoundTrip(t *testing.T) {
	noise := bytes.Repeat([]byte("\xfe\xfd\xff0123456789\x04"), 30_000)
	field := rapid.Custom(func(t *rapid.T) []byte {
		size := rapid.SampledFrom([]int{0, 1, 4, 4, 4, 4, 4, 9, 9, 127, 128, 300, 65_530, 131_060, 262_140}).Draw(t, "size")
		return noise[rapid.IntRange(0, 13).Draw(t, "start"):][:size+rapid.IntRange(0, size/1000).Draw(t, "extra")]
	})
	rapid.Check(t, func(rt *rapid.T) {
		c := rapid.SampledFrom(append(codecs(), nil, nil, nil)).Draw(rt, "codec")
		var file bytes.Buffer
		newWriter := ifile.NewWriter
		if rapid.Bool().Draw(rt, "behind") {
			newWriter = ifile.NewWriterBehind
		}
		w, err := newWriter(memory.Unlimited(), io.Discard, c)
		if err != nil {
			rt.Fatal(err)
		}
		defer w.Free()
		w.Append(noise, noise[:1]) // for Reset to drop
		w.Reset(&file)

		want := make([][]record, rapid.IntRange(1, 3).Draw(rt, "partitions"))
		index := make([]ifile.Extent, len(want))
		for p := range want {
			for range rapid.IntRange(0, 5).Draw(rt, "keys") {
				key := field.Draw(rt, "key")
				var run []byte
				for _, value := range rapid.SliceOfN(field, 1, 4).Draw(rt, "values") {
					for range 1 + rapid.SampledFrom([]int{0, 1, 9000}).Draw(rt, "copies")/(1+len(value)) {
						run = append(writable.AppendVInt(run, int64(len(value))), value...)
						want[p] = append(want[p], record{Key: key, Value: value})
					}
				}
				length, n := writable.VInt(run)
				w.Append(key, run[n:][:length])
				w.RepeatRun(run[n:][length:])
			}
			index[p], _ = w.Close()
		}
		if err := w.Flush(); err != nil || w.Offset() != int64(file.Len()) {
			rt.Fatalf("Flush: %v, at offset %d of %d bytes", err, w.Offset(), file.Len())
		}
		for p, e := range index {
			if got, err := readFile(t, file.Bytes(), e, c); err != nil || !shuffletest.Equal(got, want[p]) {
				rt.Fatalf("from the file: %d of %d records, %v", len(got), len(want[p]), err)
			}
			if got, err := readLoaded(file.Bytes(), e, c); err != nil || !shuffletest.Equal(got, want[p]) {
				rt.Fatalf("from memory: %d of %d records, %v", len(got), len(want[p]), err)
			}
		}
	})
}

// Headers, markers and checksums land on every alignment of the writer's buffer.
func TestManySmallSegments(t *testing.T) {
	partitions := make([][]record, 40_000)
	for i := range partitions {
		r := record{Key: make([]byte, i%23), Value: []byte{byte(i)}}
		partitions[i] = slices.Repeat([]record{r}, i%4)
	}
	for _, c := range []*codec.Codec{nil, &codec.All[4]} {
		file, index := shuffletest.File(t, c, partitions...)
		r := ifile.NewReader(memory.Unlimited(), c)
		for i, e := range index {
			r.Reset("file", bytes.NewReader(file), e)
			if got := shuffletest.ReadAll(r); r.Err() != nil || !shuffletest.Equal(got, partitions[i]) {
				t.Fatalf("partition %d: %v, %v", i, got, r.Err())
			}
		}
		r.Free()
	}
}

func TestNextSkipsRepeats(t *testing.T) {
	records := shuffletest.Sorted("zipf", 0, 50_000)
	file, index := shuffletest.File(t, nil, records)
	r := ifile.NewReader(memory.Unlimited(), nil)
	defer r.Free()
	r.Reset("file", bytes.NewReader(file), index[0])
	for _, want := range slices.CompactFunc(records, func(a, b record) bool { return bytes.Equal(a.Key, b.Key) }) {
		if !r.Next() || !bytes.Equal(r.Key, want.Key) {
			t.Fatalf("got the key %q, want %q; %v", r.Key, want.Key, r.Err())
		}
	}
	if r.Next() || r.Err() != nil || r.Records() != 50_000 || r.Left() != 0 {
		t.Errorf("ended with %v after %d records, with %d bytes left", r.Err(), r.Records(), r.Left())
	}
}

func TestEveryDamageIsNoticed(t *testing.T) {
	for _, c := range codecs() {
		file, index := shuffletest.File(t, c, shuffletest.Sorted("zipf", 0, 12))
		expectCorrupt := func(what string, at int, file []byte, e ifile.Extent) {
			_, err := readFile(t, file, e, c)
			if !errors.Is(err, ifile.ErrCorrupt) || !strings.Contains(err.Error(), "the.file") {
				t.Fatalf("%s at %d, from the file: %v", what, at, err)
			}
			if _, err := readLoaded(file, e, c); !errors.Is(err, ifile.ErrCorrupt) {
				t.Fatalf("%s at %d, from memory: %v", what, at, err)
			}
		}
		e := index[0]
		for at := range file {
			flipped := bytes.Clone(file)
			flipped[at] ^= 0x10
			for what, damaged := range map[string][]byte{"a flip": flipped, "a cut": file[:at]} {
				expectCorrupt(what, at, damaged, e)
				if err := ifile.Check(bytes.NewReader(damaged), e, make([]byte, 7)); !errors.Is(err, ifile.ErrCorrupt) {
					t.Fatalf("%s at %d passes Check: %v", what, at, err)
				}
			}
		}
		for _, off := range []int64{-1, 1} {
			expectCorrupt("a wrong raw length", 0, file, ifile.Extent{Raw: e.Raw + off, Part: e.Part})
			expectCorrupt("a wrong part length", 0, file, ifile.Extent{Raw: e.Raw, Part: e.Part + off})
		}
	}
}

func wrap(body []byte) ([]byte, ifile.Extent) {
	file := binary.BigEndian.AppendUint32(append([]byte("TIF\x00"), body...), crc32.ChecksumIEEE(body))
	return file, ifile.Extent{Raw: int64(len(body)) + 4, Part: int64(len(file))}
}

var malformedBodies = map[string]string{
	"no end marker":        "\x01\x01ab",
	"bytes after the end":  "\xff\xff\x00",
	"a repeat of nothing":  "\xfe\x01a\xfd\xff\xff",
	"an unended repeat":    "\x01\x01ab\xfe\x01c\xff\xff",
	"a negative length":    "\x01\xf0a\xff\xff",
	"a two-gigabyte value": "\x01\x8c\x7f\xff\xff\xffa\xff\xff",
}

func TestMalformedBodyWithGoodChecksum(t *testing.T) {
	for name, body := range malformedBodies {
		file, e := wrap([]byte(body))
		if _, err := readFile(t, file, e, nil); !errors.Is(err, ifile.ErrCorrupt) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestWriteErrorSticks(t *testing.T) {
	full := errors.New("disk full")
	for _, c := range codecs() {
		r, dst := io.Pipe()
		_ = r.CloseWithError(full)
		w, err := ifile.NewWriter(memory.Unlimited(), dst, c)
		if err != nil {
			t.Fatal(err)
		}
		shuffletest.Write(w, shuffletest.Sorted("unique", 0, 20_000))
		_, _ = w.Close()
		if err := w.Flush(); !errors.Is(err, full) {
			t.Errorf("got %v", err)
		}
		w.Free()
	}
}

func TestIndex(t *testing.T) {
	want := []ifile.Extent{{Raw: 1 << 40, Part: 1 << 33}, {Offset: 1 << 33}}
	file := ifile.AppendIndex(nil, want)
	read := func(b []byte, partition int) (ifile.Extent, error) {
		return ifile.ReadExtent(bytes.NewReader(b), int64(len(b)), partition)
	}
	for i := range want {
		if got, err := read(file, i); err != nil || got != want[i] {
			t.Errorf("partition %d: %v, %v", i, got, err)
		}
	}
	if _, err := read(file, 2); !errors.Is(err, ifile.ErrCorrupt) {
		t.Errorf("a partition beyond the index: %v", err)
	}
	for at := range file {
		flipped := bytes.Clone(file)
		flipped[at]++
		for _, damaged := range [][]byte{flipped, file[:at]} {
			if _, err := read(damaged, 0); !errors.Is(err, ifile.ErrCorrupt) {
				t.Errorf("damage at %d: %v", at, err)
			}
		}
	}
}

func FuzzBody(f *testing.F) {
	f.Add([]byte("\x01\x01ab\xfe\x01c\x01d\xfd\xff\xff"))
	for _, body := range malformedBodies {
		f.Add([]byte(body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		file, e := wrap(body)
		streamed, streamErr := readFile(t, file, e, nil)
		loaded, loadErr := readLoaded(file, e, nil)
		if (streamErr == nil) != (loadErr == nil) || !shuffletest.Equal(streamed, loaded) {
			t.Errorf("the readers disagree: %v, %v", streamErr, loadErr)
		}
	})
}

func FuzzSegment(f *testing.F) {
	all := codecs()
	for i, c := range all {
		file, index := shuffletest.File(f, c, shuffletest.Sorted("zipf", 0, 5))
		f.Add(file, index[0].Raw, uint8(i))
	}
	f.Fuzz(func(t *testing.T, file []byte, raw int64, c uint8) {
		e := ifile.Extent{Raw: raw, Part: int64(len(file))}
		if _, err := readFile(t, file, e, all[int(c)%len(all)]); err == nil && len(file) > 0 {
			if err := ifile.Check(bytes.NewReader(file), e, make([]byte, 16)); err != nil {
				t.Errorf("the reader accepts what Check does not: %v", err)
			}
		}
	})
}

func FuzzIndex(f *testing.F) {
	f.Add(ifile.AppendIndex(nil, []ifile.Extent{{Raw: 6, Part: 10}}))
	f.Fuzz(func(t *testing.T, file []byte) {
		if index, err := ifile.ParseIndex(file); err == nil && !bytes.Equal(ifile.AppendIndex(nil, index), file) {
			t.Errorf("%v is written differently", index)
		}
	})
}

const benchRecords = 200_000

func BenchmarkWrite(b *testing.B) {
	for _, shape := range shuffletest.Shapes {
		b.Run(shape, func(b *testing.B) {
			records := shuffletest.Sorted(shape, 0, benchRecords/100) // few enough to stay cached
			w, err := ifile.NewWriter(memory.Unlimited(), io.Discard, nil)
			if err != nil {
				b.Fatal(err)
			}
			defer w.Free()
			shuffletest.Measure(b, len(records), func() {
				shuffletest.Write(w, records)
				e, _ := w.Close()
				b.SetBytes(e.Raw)
			})
		})
	}
}

func BenchmarkRead(b *testing.B) {
	for _, shape := range shuffletest.Shapes {
		b.Run(shape, func(b *testing.B) {
			file, index := shuffletest.File(b, nil, shuffletest.Sorted(shape, 0, benchRecords))
			r := ifile.NewReader(memory.Unlimited(), nil)
			defer r.Free()
			b.SetBytes(int64(len(file)))
			shuffletest.Measure(b, benchRecords, func() {
				r.Reset("file", bytes.NewReader(file), index[0])
				for r.Next() {
				}
				if r.Records() != benchRecords {
					b.Fatal(r.Err())
				}
			})
		})
	}
}
