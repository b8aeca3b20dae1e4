package tez

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/submit/local"
	"github.com/tezling/tezling/internal/submit/plan"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/yarn"
)

// The edges have the names that Tez's WordCount gives them.
type typedTokenizer struct {
	Lines In[int64, Text]  `tez:"Input"`
	Words Out[Text, int32] `tez:"Summation"`
}

func (p *typedTokenizer) Run(*Task) error {
	for _, line := range p.Lines.All() {
		for word := range line.Words() {
			p.Words.Write(word, 1)
		}
	}
	return nil
}

type typedSummation struct {
	Words  Groups[Text, int32] `tez:"Tokenizer"`
	Totals Out[Text, int32]    `tez:"Output"`
}

func (p *typedSummation) Run(*Task) error {
	for word, counts := range p.Words.All() {
		var total int32
		for n := range counts.All() {
			total += n
		}
		p.Totals.Write(word, total)
	}
	return nil
}

// wordCountRig runs word counts through real containers, files and shuffle.
type wordCountRig struct {
	testing.TB
	runner *local.Runner
	dir    string
	runs   int
}

func newWordCountRig(t testing.TB, size int64, types ...any) *wordCountRig {
	known, err := registry{}.with(append(types, new(typedTokenizer), new(typedSummation)))
	if err != nil {
		t.Fatal(err)
	}
	r := &wordCountRig{TB: t, dir: t.TempDir()}
	if r.runner, err = local.New(local.Options{Catalog: known.catalog(), Containers: 1}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.runner.Close() })
	text, _ := io.ReadAll(minicluster.ZipfText(1, size))
	if err := os.WriteFile(filepath.Join(r.dir, "in"), text, 0o600); err != nil {
		t.Fatal(err)
	}
	return r
}

// wordCount returns a plan with a new output directory.
func (r *wordCountRig) wordCount(typed bool, edge map[string]string, reducers int) (dag *plan.DAG, out string) {
	r.runs++
	out = filepath.Join(r.dir, strconv.Itoa(r.runs))
	tokenizer, summation := "org.apache.tez.examples.WordCount$TokenProcessor", "org.apache.tez.examples.WordCount$SumProcessor"
	if typed {
		tokenizer, summation = className(typedTokenizer{}), className(typedSummation{})
	}
	source, err := plan.Site{}.FileSource("Input", plan.TextInput, []string{"file:" + filepath.Join(r.dir, "in")}, nil)
	if err != nil {
		r.Fatal(err)
	}
	sink := plan.Site{}.FileSink("Output", plan.TextOutput, "file:"+out, writable.Text.Class, writable.Int.Class, nil)
	return &plan.DAG{
		Name: "wordcount",
		Vertices: []*plan.Vertex{
			{Name: "Tokenizer", Processor: plan.Descriptor{Class: tokenizer}, Parallelism: plan.Undecided, Sources: []plan.Source{source}},
			{Name: "Summation", Processor: plan.Descriptor{Class: summation}, Parallelism: reducers, Sinks: []plan.Sink{sink}},
		},
		Edges: []plan.Edge{plan.Shuffle{Key: writable.Text.Class, Value: writable.Int.Class, Settings: edge}.Ordered("Tokenizer", "Summation")},
	}, out
}

// cost returns the CPU time and the allocations of one word count.
func (r *wordCountRig) cost(typed bool) (cpu time.Duration, allocations int64) {
	dag, _ := r.wordCount(typed, nil, 2)
	read := func() (time.Duration, int64) {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return yarn.ReadUsage().CPU, int64(stats.Mallocs)
	}
	cpuBefore, allocationsBefore := read()
	if _, err := r.runner.Run(r.Context(), dag, nil); err != nil {
		r.Fatal(err)
	}
	cpu, allocations = read()
	return cpu - cpuBefore, allocations - allocationsBefore
}

// BenchmarkTypedWordCount runs the built-in twin and the typed word count in turns.
func BenchmarkTypedWordCount(b *testing.B) {
	r := newWordCountRig(b, 128<<20)
	var builtIn, typed time.Duration
	var extra int64
	for b.Loop() {
		cpu, allocations := r.cost(false)
		builtIn, extra = builtIn+cpu, extra-allocations
		cpu, allocations = r.cost(true)
		typed, extra = typed+cpu, extra+allocations
	}
	b.ReportMetric(builtIn.Seconds()*1000/float64(b.N), "builtin-cpu-ms")
	b.ReportMetric(typed.Seconds()*1000/float64(b.N), "typed-cpu-ms")
	b.ReportMetric(typed.Seconds()/builtIn.Seconds(), "typed/builtin")
	b.ReportMetric(float64(extra)/float64(b.N), "extra-allocs")
}
