package splits

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
)

// Splits that Java wrote are read in the tests of mrio. These are broken ones.

const (
	fileSplit    = "org.apache.hadoop.mapred.FileSplit"
	groupedSplit = "org.apache.hadoop.mapred.split.TezGroupedSplit"
)

func member(start, length int64) []byte {
	return writable.AppendInt64(writable.AppendInt64(writable.AppendText(nil, "/a b%20"), start), length)
}

func group(class string, count int32, length int64, member []byte) []byte {
	b := writable.AppendInt32(writable.AppendText(writable.AppendText(nil, "Format"), class), count)
	b = writable.AppendInt64(append(b, member...), length)
	return writable.AppendText(writable.AppendInt32(b, 1), "host")
}

func TestEveryTruncationIsRefused(t *testing.T) {
	b := group(fileSplit, 1, 7, member(3, 7))
	want := Split{Format: "Format", Ranges: []Range{{Path: "/a b%20", Start: 3, Length: 7}}, Length: 7}
	if got, err := decode(new(ipo.Catalog), groupedSplit, writable.NewDecoder(b)); err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, %v", got, err)
	}
	for n := range b {
		if _, err := decode(new(ipo.Catalog), groupedSplit, writable.NewDecoder(b[:n])); err == nil {
			t.Errorf("the first %d bytes were accepted", n)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		class       string
		b           []byte
		want        string
		unsupported bool
	}{
		{"com.example.Split", nil, "com.example.Split", true},
		{groupedSplit, group("com.example.Member", 1, 0, []byte("?")), "com.example.Member", true},
		{groupedSplit, group(groupedSplit, 1, 0, group(fileSplit, 0, 0, nil)), groupedSplit, true},
		{groupedSplit, group(fileSplit, 1, 8, member(0, 7)), "a group of 8 bytes", false},
		{groupedSplit, group(fileSplit, 1<<30, 7, member(0, 7)), "a list of 1073741824", false},
		{fileSplit, member(-1, 7), "at offset -1", false},
		{fileSplit, member(1<<62, 1<<62), "no range", false},
	} {
		_, err := decode(new(ipo.Catalog), c.class, writable.NewDecoder(c.b))
		_, unsupported := errors.AsType[*ipo.Unsupported](err)
		if err == nil || !strings.Contains(err.Error(), c.want) || unsupported != c.unsupported {
			t.Errorf("got %v (unsupported: %t), want %q", err, unsupported, c.want)
		}
	}
}

func TestBrokenJobFilesAreNamed(t *testing.T) {
	for _, c := range []struct{ index, want string }{
		{"META-SPL\x02\x00", "job.splitmetainfo: it is not"},
		{indexMagic + "\x00", "job.splitmetainfo: its 0 splits leave none"},
		{indexMagic + "\x01\x00", "job.splitmetainfo: unexpected EOF"},
		{indexMagic + "\x01\x00\x7f\x00", "job.split: decoding"},
	} {
		dir := t.TempDir()
		if err := errors.Join(
			os.WriteFile(filepath.Join(dir, "job.splitmetainfo"), []byte(c.index), 0o600),
			os.WriteFile(filepath.Join(dir, "job.split"), []byte("SPL"), 0o600),
		); err != nil {
			t.Fatal(err)
		}
		if _, _, err := FromJobFiles(new(ipo.Catalog), dir, 0); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(group(fileSplit, 1, 7, member(3, 7)))
	combined := writable.AppendInt64(writable.AppendInt32(writable.AppendInt64(nil, 7), 1), 7)
	combined = writable.AppendText(writable.AppendInt32(combined, 1), "/a")
	combined = writable.AppendInt64(writable.AppendInt32(combined, 1), 3)
	f.Add(group("org.apache.hadoop.mapred.lib.CombineFileSplit", 1, 7, combined))
	f.Fuzz(func(t *testing.T, b []byte) {
		_, _ = FromProto(new(ipo.Catalog), b)
		s, _ := decode(new(ipo.Catalog), groupedSplit, writable.NewDecoder(b))
		left := s.Length
		for _, r := range s.Ranges {
			left -= r.Length
			if r.Start < 0 || r.Start+r.Length < r.Start || left < 0 {
				t.Fatalf("accepted %+v", s)
			}
		}
	})
}

func FuzzLocate(f *testing.F) {
	f.Add([]byte(indexMagic+"\x02\x01\x01h\x07\x05\x00\x20\x05"), uint8(0))
	f.Fuzz(func(t *testing.T, index []byte, task uint8) {
		if start, end, err := locate(index, int(task)); err == nil && (start < 0 || end < start) {
			t.Fatalf("got the range %d to %d", start, end)
		}
	})
}

func TestACatalogAddsClasses(t *testing.T) {
	catalog := new(ipo.Catalog)
	catalog.Add("Wrapper", Class(func(r *Reader) []Range {
		ranges := r.Ranges(r.Text())
		detail := r.Text()
		for i := range ranges {
			ranges[i].Detail = detail
		}
		return ranges
	}))
	file := Range{Path: "file:/a", Start: 3, Length: 4}
	wrapped := writable.AppendText(appendFile(writable.AppendText(nil, OldFile), file), "more")
	got, err := decode(catalog, "Wrapper", writable.NewDecoder(wrapped))
	file.Detail = "more"
	if err != nil || !reflect.DeepEqual(got, Split{Ranges: []Range{file}, Length: 4}) {
		t.Errorf("got %+v, %v", got, err)
	}
	endless := bytes.Repeat(writable.AppendText(nil, "Wrapper"), 1000)
	if _, err := decode(catalog, "Wrapper", writable.NewDecoder(endless)); err == nil || !strings.Contains(err.Error(), "nested") {
		t.Errorf("got %v", err)
	}
}
