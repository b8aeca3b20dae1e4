package mrio

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/mrio/splits"
)

// readCut returns the keys and values of a file that is read as two splits.
func readCut(t *testing.T, format string, content []byte, cut uint16) (texts []string, err error) {
	first := saveFile(t, t.TempDir(), "file", content)
	ranges := []splits.Range{first}
	if at := int64(cut); at > 0 && at < first.Length {
		ranges = []splits.Range{{Path: first.Path, Length: at}, {Path: first.Path, Start: at, Length: first.Length - at}}
	}
	err = runInput(newFiles("user"), textPart(t, inputPayload(true, nil)), func(key, value []byte) {
		texts = append(texts, writable.NewDecoder(key).Text(), writable.NewDecoder(value).Text())
	}, groupEvent(hadoop+format, ranges...))
	return texts, err
}

func FuzzTeraInput(f *testing.F) {
	f.Add(randomBytes(300), uint16(101))
	f.Add(randomBytes(250), uint16(100))
	f.Fuzz(func(t *testing.T, content []byte, cut uint16) {
		var want []string
		for record := range slices.Chunk(content[:len(content)/100*100], 100) {
			want = append(want, string(record[:10]), string(record[10:]))
		}
		got, err := readCut(t, "examples.terasort.TeraInputFormat", content, cut)
		if !slices.Equal(got, want) || (err == nil) != (len(content)%100 == 0) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	})
}

func FuzzKeyValueInput(f *testing.F) {
	f.Add([]byte("k\tv\tw\r\n\tv\rk\t\n\nno tab"), uint16(6))
	f.Add([]byte("\t"+strings.Repeat("v", 300)+"\n"+strings.Repeat("k", 200)+"\tv"), uint16(302))
	f.Fuzz(func(t *testing.T, content []byte, cut uint16) {
		var want []string
		for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(bytes.TrimPrefix(content, []byte("\xEF\xBB\xBF"))))) {
			key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
			want = append(want, key, value)
		}
		if got, err := readCut(t, "mapred.KeyValueTextInputFormat", content, cut); err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	})
}
