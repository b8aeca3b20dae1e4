package minicluster

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
)

// CompareWordCounts returns an error unless two outputs of [WordCount] or
// [OrderedWordCount] hold the same files with the same lines. The order must be
// the same too, except among neighbouring words with equal counts: for those,
// OrderedWordCount's order depends on which reducer's output arrives first.
func CompareWordCounts(want, got map[string][]byte) error {
	names := slices.Sorted(maps.Keys(want))
	if gotNames := slices.Sorted(maps.Keys(got)); !slices.Equal(names, gotNames) {
		return fmt.Errorf("the files are %q, want %q", gotNames, names)
	}
	for _, name := range names {
		w, g := sortTies(want[name]), sortTies(got[name])
		for i := range min(len(w), len(g)) {
			if !bytes.Equal(w[i], g[i]) {
				return fmt.Errorf("%s: line %d is %.100q, want %.100q", name, i+1, g[i], w[i])
			}
		}
		if len(w) != len(g) {
			return fmt.Errorf("%s has %d lines, want %d", name, len(g), len(w))
		}
	}
	return nil
}

// sortTies splits "word<tab>count" lines, and sorts each run of equal counts.
func sortTies(text []byte) [][]byte {
	count := func(line []byte) []byte { return line[bytes.LastIndexByte(line, '\t')+1:] }
	lines := slices.Collect(bytes.Lines(text))
	start := 0
	for end := 1; end <= len(lines); end++ {
		if end == len(lines) || !bytes.Equal(count(lines[start]), count(lines[end])) {
			slices.SortFunc(lines[start:end], bytes.Compare)
			start = end
		}
	}
	return lines
}
