package ifile_test

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/internal/testkit/shuffletest"
)

// alignedFile counts the writes that do not start at a multiple of the buffer.
type alignedFile struct {
	bytes.Buffer
	unaligned int
}

const writeBuffer = 256 << 10

func (f *alignedFile) Write(p []byte) (int, error) {
	if f.Len()%writeBuffer != 0 {
		f.unaligned++
	}
	return f.Buffer.Write(p)
}

// The first value moves the buffer's end across all markers, lengths, checksums and headers that follow it.
func TestAnyByteMayEndTheBuffer(t *testing.T) {
	key, long := []byte("key"), bytes.Repeat([]byte{7}, 200)
	for short := range 480 {
		var file alignedFile
		w, err := ifile.NewWriter(memory.Unlimited(), &file, nil)
		if err != nil {
			t.Fatal(err)
		}
		want := [][]record{
			{{Key: key, Value: make([]byte, writeBuffer-short)}, {Key: key, Value: key}, {Key: long, Value: key}, {Key: long, Value: long}},
			{{Key: key, Value: key}},
		}
		var index []ifile.Extent
		for _, records := range want {
			for i, r := range records {
				if i%2 == 0 {
					w.Append(r.Key, r.Value)
				} else {
					w.Repeat(r.Value)
				}
			}
			extent, _ := w.Close()
			index = append(index, extent)
		}
		if err := w.Flush(); err != nil || file.unaligned > 0 {
			t.Fatalf("%d bytes short: %d unaligned writes, %v", short, file.unaligned, err)
		}
		w.Free()
		for p, extent := range index {
			if got, err := readFile(t, file.Bytes(), extent, nil); err != nil || !shuffletest.Equal(got, want[p]) {
				t.Fatalf("%d bytes short: segment %d has %d of %d records, %v", short, p, len(got), len(want[p]), err)
			}
		}
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestAFailureBehindReachesTheCaller(t *testing.T) {
	for want, dst := range map[string]writerFunc{
		io.ErrShortWrite.Error(): func([]byte) (int, error) { return 0, io.ErrShortWrite },
		"panic: broken":          func([]byte) (int, error) { panic("broken") },
	} {
		w, err := ifile.NewWriterBehind(memory.Unlimited(), dst, nil)
		if err != nil {
			t.Fatal(err)
		}
		for range 3 {
			w.Append(nil, make([]byte, writeBuffer))
		}
		early := w.Err()
		if _, err := w.Close(); early == nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Err gave %v and Close %v, want %q", early, err, want)
		}
		w.Free()
	}
}
