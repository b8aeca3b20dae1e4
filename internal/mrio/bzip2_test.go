package mrio

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/mrio/splits"
)

// bzipped returns one stream for each text, with blocks of 100 kB.
func bzipped(t *testing.T, texts ...string) (file []byte) {
	for _, text := range texts {
		cmd := exec.CommandContext(t.Context(), "bzip2", "-1")
		cmd.Stdin = strings.NewReader(text)
		stream, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		file = append(file, stream...)
	}
	return file
}

// aroundMarkers returns the offsets next to those at which a block starts.
func aroundMarkers(file []byte) (cuts []int64) {
	var window uint64
	for bit := range int64(len(file)) * 8 {
		window = window<<1 | uint64(file[bit/8]>>(7-bit%8)&1)
		if at := (bit - 47) / 8; window&(1<<48-1) == 0x314159265359 {
			cuts = append(cuts, at-1, at, at+1)
		}
	}
	return cuts
}

func TestBzip2SplitsEqualJavas(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for text.Len() < 320_000 {
		fmt.Fprintf(&text, "%x\t%s%s", random.Uint64(), strings.Repeat("é ", random.IntN(40)), []string{"\n", "\r\n", "\r"}[random.IntN(3)])
	}
	blocks := bzipped(t, text.String())
	// Each stream is a block, so these put every kind of line end at a block's end.
	edges := bzipped(t, "\xEF\xBB\xBFa\tb\n", "c\r", "\nd\r", "e\r\n", "\n", "", "f;", "g", "h\r", "\r", "\n", "a long line;", "\r\ni\n", "j\r")
	big, small := saveFile(t, dir, "blocks.bz2", blocks), saveFile(t, dir, "edges.BZ2", append(edges, 0, 0, 0))
	if n := len(aroundMarkers(blocks)); n < 9 {
		t.Fatalf("only %d blocks", n/3)
	}
	near := append(aroundMarkers(edges), 1, 2)
	var middles [][2]int64
	for i, start := range near {
		for _, end := range near[i:min(i+7, len(near))] {
			if end >= start {
				middles = append(middles, [2]int64{start, end - start})
			}
		}
	}
	const oldText, newText = "mapred.TextInputFormat", "mapreduce.lib.input.TextInputFormat"
	compareReads(t, []readCase{
		{format: oldText, file: big, cuts: aroundMarkers(blocks)},
		{format: oldText, file: small, cuts: near, middles: middles},
		{format: newText, file: big, cuts: []int64{big.Length / 2, big.Length - 5}},
		{format: newText, file: small, cuts: slices.Concat(near, everyOffset(small)[:60], everyOffset(small)[small.Length-20:])},
		{format: newText, file: small, cuts: near, settings: map[string]string{"textinputformat.record.delimiter": ";"}},
		{format: oldText, file: small, cuts: near, settings: map[string]string{"mapreduce.input.linerecordreader.line.maxlength": "4"}},
		{format: "mapred.KeyValueTextInputFormat", file: small, cuts: near[:9]},
		{format: "mapreduce.lib.input.NLineInputFormat", file: small, cuts: near[:9]},
		{format: "mapreduce.lib.input.CombineTextInputFormat", file: small, cuts: near[:9]},
		{format: oldText, file: saveFile(t, dir, "empty.bz2", nil)},
		{format: oldText, file: saveFile(t, dir, "blank.bz2", bzipped(t, "")), cuts: []int64{2, 6}},
	})
}

func TestBzip2SettingsThatHandOver(t *testing.T) {
	event := groupEvent(newNames.defaultInput, splits.Range{Path: saveFile(t, t.TempDir(), "a.bz2", nil).Path})
	const key = "mapreduce.input.linerecordreader.line.maxlength"
	p := textPart(t, inputPayload(true, map[string]string{key: "9", "mapred.mapper.new-api": "true"}))
	wantCause(t, inspectInput(newFiles("user"), p, event), true, key)
}

func TestBzip2AmongOtherFiles(t *testing.T) {
	dir := t.TempDir()
	packed := saveFile(t, dir, "a.bz2", bzipped(t, "a\n"))
	event := groupEvent(oldNames.defaultInput, packed, packed, saveFile(t, dir, "b.gz", compress(".gz", "b")), packed, saveFile(t, dir, "c", []byte("c")))
	var got []byte
	err := runInput(newFiles("user"), textPart(t, inputPayload(true, nil)), func(_, value []byte) { got = append(got, value[1:]...) }, event)
	if err != nil || !bytes.Equal(got, []byte("aabac")) {
		t.Errorf("got %q, %v", got, err)
	}
}
