package tez

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/submit/plan"
)

type addCounts struct{ Panic bool }

func (c addCounts) Combine(_ Text, counts *Values[int32]) (total int32) {
	if c.Panic {
		panic("on purpose")
	}
	for n := range counts.All() {
		total += n
	}
	return total
}

type byWordLength struct{ Offset int }

func (p byWordLength) Partition(word Text, partitions int) int {
	return len(word)%partitions + p.Offset
}

// parts runs a plan, and returns the lines of each part file.
func (r *wordCountRig) parts(dag *plan.DAG, out string) (parts [][]string, result plan.Result) {
	r.Helper()
	result, err := r.runner.Run(r.Context(), dag, nil)
	if err != nil {
		r.Fatal(err)
	}
	names, _ := filepath.Glob(filepath.Join(out, "part*"))
	for _, name := range names {
		text, _ := os.ReadFile(name)
		parts = append(parts, strings.FieldsFunc(string(text), func(c rune) bool { return c == '\n' }))
	}
	return parts, result
}

func TestTypedEdges(t *testing.T) {
	r := newWordCountRig(t, 200<<10, addCounts{}, byWordLength{}, new(byLength), new(longestFirst))
	want, _ := r.parts(r.wordCount(false, nil, 3))
	all := slices.Sorted(slices.Values(slices.Concat(want...)))
	if len(all) < 1000 {
		t.Fatalf("only %d words", len(all))
	}

	t.Run("the twin's files, with a combiner too", func(t *testing.T) {
		combining, _ := combinerSettings(addCounts{})
		for _, settings := range []map[string]string{nil, combining} {
			got, result := r.parts(r.wordCount(true, settings, 3))
			if !slices.EqualFunc(got, want, slices.Equal) {
				t.Errorf("the files differ with %v", settings)
			}
			if n := result.Counters["org.apache.hadoop.mapreduce.TaskCounter"]["COMBINE_OUTPUT_RECORDS"]; settings != nil && n < int64(len(all)) {
				t.Errorf("the combiner wrote %d records", n)
			}
		}
	})
	t.Run("partitioner", func(t *testing.T) {
		settings, _ := partitionerSettings(byWordLength{})
		got, _ := r.parts(r.wordCount(true, settings, 3))
		for i, lines := range got {
			if slices.ContainsFunc(lines, func(line string) bool { return strings.Index(line, "\t")%3 != i }) {
				t.Errorf("part %d has a stray word", i)
			}
		}
		if !slices.Equal(slices.Sorted(slices.Values(slices.Concat(got...))), all) {
			t.Error("the counts differ")
		}
	})
	t.Run("secondary sort", func(t *testing.T) {
		dag, out := r.wordCount(true, nil, 3)
		dag.Vertices[0].Processor.Class, dag.Vertices[1].Processor.Class = className(byLength{}), className(longestFirst{})
		edge := plan.Shuffle{Key: writable.Bytes.Class, Value: writable.Null.Class, Settings: new(longestFirst).Words.partitioning()}
		dag.Edges[0] = edge.Ordered("Tokenizer", "Summation")
		dag.Vertices[1].Sinks[0] = plan.Site{}.FileSink("Output", plan.TextOutput, "file:"+out, writable.Text.Class, writable.Double.Class, nil)
		longest := make(map[string]int)
		for _, line := range all {
			longest[line[:1]] = max(longest[line[:1]], strings.Index(line, "\t"))
		}
		var want []string
		for _, initial := range slices.Sorted(maps.Keys(longest)) {
			want = append(want, fmt.Sprintf("%s\t%d.0", initial, longest[initial]))
		}
		got, _ := r.parts(dag, out)
		if lines := slices.Sorted(slices.Values(slices.Concat(got...))); !slices.Equal(lines, want) || len(got[0]) == len(want) {
			t.Errorf("got %q, want %q spread over the parts", got, want)
		}
	})
	t.Run("faults", func(t *testing.T) {
		panicking, _ := combinerSettings(addCounts{Panic: true})
		astray, _ := partitionerSettings(byWordLength{Offset: 3})
		for want, settings := range map[string]map[string]string{`panic at \S*typed_edges_test.go:\d+: on purpose`: panicking, "partition": astray} {
			dag, _ := r.wordCount(true, settings, 3)
			if _, err := r.runner.Run(t.Context(), dag, nil); err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	})
}

type descendingLength struct {
	Length int `tez:"desc"`
}

type byLength struct {
	Lines In[int64, Text]                            `tez:"Input"`
	Words Out[Pair[Text, descendingLength], Nothing] `tez:"Summation"`
}

func (p *byLength) Run(*Task) error {
	for _, line := range p.Lines.All() {
		for word := range line.Words() {
			p.Words.Write(Pair[Text, descendingLength]{word[:1], descendingLength{len(word)}}, Nothing{})
		}
	}
	return nil
}

type longestFirst struct {
	Words   SortedGroups[Text, descendingLength, Nothing] `tez:"Tokenizer"`
	Longest Out[Text, float64]                            `tez:"Output"`
}

func (p *longestFirst) Run(*Task) error {
	for initial, words := range p.Words.All() {
		for word := range words.All() {
			p.Longest.Write(initial, float64(word.Length))
			break
		}
	}
	return nil
}
