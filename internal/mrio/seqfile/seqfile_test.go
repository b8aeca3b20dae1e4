package seqfile

import (
	"bytes"
	"slices"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/codec"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/mrio/buffers"
)

const sampleRecords = 30

// samples returns a file for each codec and kind of compression.
func samples(t testing.TB) (files [][]byte) {
	headers := []Header{{}}
	for _, c := range codec.All {
		headers = append(headers, Header{Codec: c.Class}, Header{Codec: c.Class, Blocks: true})
	}
	for _, h := range headers {
		h.Schema = ipo.Schema{Key: writable.Int.Class, Value: writable.Text.Class}
		var file bytes.Buffer
		w := NewWriter(memory.Unlimited(), &file, h, codecOf(h), 50)
		for i := range sampleRecords {
			_ = w.Write(writable.AppendInt32(nil, int32(i)), writable.AppendText(nil, "value"))
		}
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
		files = append(files, file.Bytes())
	}
	return files
}

func codecOf(h Header) *codec.Codec {
	if i := slices.IndexFunc(codec.All, func(c codec.Codec) bool { return c.Class == h.Codec }); i >= 0 {
		return &codec.All[i]
	}
	return nil
}

// count reads a split within a small ledger, and checks that all memory comes back.
func count(t *testing.T, file []byte, start, end int) (n int, err error) {
	account := memory.NewLedger(16 << 20).Open()
	var w buffers.Window
	var r Reader
	defer func() {
		r.Close()
		w.Close()
		if account.Held() != 0 {
			t.Errorf("%d bytes are still held", account.Held())
		}
	}()
	w.Reset(account, bytes.NewReader(file), 0, 0)
	h, err := ReadHeader(&w)
	if err != nil || h.Codec != "" && codecOf(h) == nil {
		return 0, err
	}
	w.Reset(account, bytes.NewReader(file[start:]), int64(start), int64(end))
	r.Reset(account, &w, h, codecOf(h), Split{Start: int64(start), End: int64(end), FileSize: int64(len(file))})
	for _, _, ok := r.Next(); ok; _, _, ok = r.Next() {
		n++
	}
	return n, r.Err()
}

func TestEachRecordIsInOneSplit(t *testing.T) {
	for i, file := range samples(t) {
		for cut := 0; cut <= len(file); cut += 7 {
			first, err1 := count(t, file, 0, cut)
			second, err2 := count(t, file, cut, len(file))
			if first+second != sampleRecords || err1 != nil || err2 != nil {
				t.Fatalf("file %d, cut at %d: %d + %d records, %v, %v", i, cut, first, second, err1, err2)
			}
		}
	}
}

func TestCutInTheLastValueIsAnError(t *testing.T) {
	for i, file := range samples(t) {
		if _, err := count(t, file[:len(file)-1], 0, len(file)-1); err == nil {
			t.Errorf("file %d was read without its last byte", i)
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, file := range samples(f) {
		f.Add(file, uint16(0))
		f.Add(file, uint16(200))
	}
	f.Fuzz(func(t *testing.T, file []byte, start uint16) {
		_, _ = count(t, file, min(int(start), len(file)), len(file))
	})
}
