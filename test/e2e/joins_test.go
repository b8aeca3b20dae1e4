package e2e

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

// everyJoinSetting asks for each codec in each setup, not for one of them.
var everyJoinSetting bool

// Small buffers make every task spill, and so give pipelining something to do.
var joinSettings = settings{
	"tez.runtime.io.sort.mb":                      "1",
	"tez.runtime.unordered.output.buffer.size-mb": "1",
	"tez.grouping.split-count":                    "2",
}

// joinData holds the directories that JoinDataGen fills.
type joinData struct{ stream, hash, expected string }

func newJoinData(dir string) joinData {
	return joinData{path.Join(dir, "stream"), path.Join(dir, "hash"), path.Join(dir, "expected")}
}

func (d joinData) generate() minicluster.Job {
	return tezExample("JoinDataGen", nil, d.stream, strconv.Itoa(3*mb), d.hash, strconv.Itoa(mb), d.expected, "2")
}

// A joinKind makes a job over some data. All but joinvalidate write to output.
type joinKind struct {
	name string
	job  func(d joinData, s settings, output string) minicluster.Job
}

var (
	hashJoin = joinKind{"hashjoin", func(d joinData, s settings, output string) minicluster.Job {
		return tezExample("HashJoinExample", s, d.stream, d.hash, "3", output)
	}}
	joinKinds = []joinKind{
		hashJoin,
		{"broadcast hashjoin", func(d joinData, s settings, output string) minicluster.Job {
			return tezExample("HashJoinExample", s, d.stream, d.hash, "3", output, "doBroadcast")
		}},
		{"sortmergejoin", func(d joinData, s settings, output string) minicluster.Job {
			return tezExample("SortMergeJoinExample", s, d.stream, d.hash, "3", output)
		}},
		{"joinvalidate", func(d joinData, s settings, _ string) minicluster.Job { return validate(s, d.stream, d.stream) }},
	}
)

func validate(s settings, left, right string) minicluster.Job {
	return tezExample("JoinValidate", s, left, right, "2")
}

func missingKeys(dag minicluster.DAG) int64 {
	return dag.Counters["JOIN_VALIDATE"]["MISSING_KEY_EXISTS"]
}

// The sessions feed each other: Java checks tezling's data, and tezling Java's.
func TestJoins(t *testing.T) {
	c := minicluster.Shared(t)
	dir := c.TempDir(t)
	ours, javas := newJoinData(path.Join(dir, "tezling")), newJoinData(path.Join(dir, "java"))
	joined := path.Join(dir, "joined")

	var generated minicluster.DAG
	if !t.Run("tezling generates", func(t *testing.T) {
		var b batch
		b.add("joindatagen", ours.generate(), func(t *testing.T, dag minicluster.DAG) {
			generated = dag
			wantJVMTasks(t, dag, 0)
		})
		b.add("hashjoin", hashJoin.job(ours, nil, joined), func(t *testing.T, dag minicluster.DAG) { wantJVMTasks(t, dag, 0) })
		addMixedJoin(t, &b, ours, path.Join(dir, "mixed"))
		// A container that has become a JVM must not take the tasks after it.
		b.run(t, minicluster.Tezling, jobtest.Merge(joinSettings, settings{"tez.am.container.reuse.enabled": "false", "tez.task.resource.memory.mb": "512"}))
	}) {
		return
	}

	var reference batch
	onJVM := map[string]minicluster.DAG{}
	keep := func(name string, job minicluster.Job) {
		reference.add(name, job, func(_ *testing.T, dag minicluster.DAG) { onJVM[name] = dag })
	}
	reference.add("joindatagen", javas.generate(), func(t *testing.T, dag minicluster.DAG) {
		if err := minicluster.CompareRecordCounters(dag, generated); err != nil {
			t.Error(err)
		}
		wantSameShape(t, javas, ours)
	})
	reference.add("joinvalidate", validate(nil, ours.expected, joined), func(t *testing.T, dag minicluster.DAG) {
		wantAtLeast(t, "keys compared", dag.Counters[minicluster.TaskCounters]["REDUCE_INPUT_GROUPS"], 10_000)
		if n := missingKeys(dag); n != 0 {
			t.Errorf("Java finds %d keys missing from tezling's join", n)
		}
	})
	unequal := validate(nil, javas.expected, javas.hash)
	keep("unequal", unequal)
	keep(hashJoin.name, hashJoin.job(javas, nil, path.Join(dir, "java-join")))
	products := newProducts(t)
	products.add(&reference, minicluster.JVM)
	if !t.Run("JVM", func(t *testing.T) { reference.runOnly(t, minicluster.JVM, joinSettings) }) {
		return
	}

	var native batch
	native.add("unequal", unequal, func(t *testing.T, dag minicluster.DAG) {
		if got, want := missingKeys(dag), missingKeys(onJVM["unequal"]); got != want || got == 0 {
			t.Errorf("%d keys are missing, want %d", got, want)
		}
	})
	products.add(&native, minicluster.Tezling)
	addJoinMatrix(&native, javas, sortedLines(t, javas.expected), dir, onJVM)
	t.Run("tezling", func(t *testing.T) { native.runOnly(t, minicluster.Tezling, joinSettings) })
}

func addJoinMatrix(b *batch, data joinData, expected []string, dir string, onJVM map[string]minicluster.DAG) {
	codecs := []string{"", "Default", "Gzip", "Snappy", "Lz4", "ZStandard"}
	for k, kind := range joinKinds {
		for setup := range 4 {
			for i, codec := range codecs {
				if !everyJoinSetting && i != (4*k+setup)%len(codecs) {
					continue
				}
				pipelined, local := setup&1 != 0, setup&2 != 0
				s := settings{
					"tez.runtime.pipelined-shuffle.enabled":    strconv.FormatBool(pipelined),
					"tez.runtime.enable.final-merge.in.output": strconv.FormatBool(!pipelined),
					"tez.runtime.optimize.local.fetch":         strconv.FormatBool(local),
				}
				if codec != "" {
					s["tez.runtime.compress"], s["tez.runtime.compress.codec"] = "true", "org.apache.hadoop.io.compress."+codec+"Codec"
				}
				output := path.Join(dir, strconv.Itoa(len(*b)))
				name := fmt.Sprintf("%s codec=%s pipelined=%t local=%t", kind.name, codec, pipelined, local)
				b.add(name, kind.job(data, s, output), func(t *testing.T, dag minicluster.DAG) {
					wantEdgeSetup(t, outcome{DAG: dag}, codec != "", pipelined, local)
					if want, ok := onJVM[kind.name]; ok {
						if err := minicluster.CompareRecordCounters(want, dag); err != nil {
							t.Error(err)
						}
					}
					if kind.name != "joinvalidate" {
						wantLines(t, sortedLines(t, output), expected)
					} else if n := missingKeys(dag); n != 0 {
						t.Errorf("%d keys are missing from a copy", n)
					}
				})
			}
		}
	}
}

// wantEdgeSetup checks that a job took the paths that its settings ask for.
func wantEdgeSetup(t *testing.T, o outcome, compressed, pipelined, local bool) {
	t.Helper()
	if direct := o.counter("SHUFFLE_BYTES_DISK_DIRECT"); (direct > 0) != local {
		t.Errorf("%d bytes were read in place", direct)
	}
	if wire, raw := o.counter("SHUFFLE_BYTES"), o.counter("SHUFFLE_BYTES_DECOMPRESSED"); (wire < raw) != compressed {
		t.Errorf("%d bytes were shuffled as %d", raw, wire)
	}
	if merged := o.counter("ADDITIONAL_SPILL_COUNT"); (merged == 0) != pipelined {
		t.Errorf("%d spills were merged at the source", merged)
	}
}

// addMixedJoin sends records from Go to Java and back, all on unordered edges.
func addMixedJoin(t *testing.T, b *batch, data joinData, output string) {
	job := minicluster.Job{
		Class:    "tezling.session.MixedJoin",
		Settings: settings{"tez.grouping.split-count": "1", "tez.runtime.compress": "true", "tez.runtime.compress.codec": "org.apache.hadoop.io.compress.SnappyCodec"},
		Args:     []string{data.stream, data.hash, upload(t, map[string]string{"labels": "label\n"}), output},
	}
	b.add("Go to Java to Go", job, func(t *testing.T, dag minicluster.DAG) {
		wantJVMTasks(t, dag, 1)
		want := sortedLines(t, data.expected)
		for i, key := range want {
			want[i] = key + "\tlabel"
		}
		wantLines(t, sortedLines(t, output), want)
	})
}

func wantJVMTasks(t *testing.T, dag minicluster.DAG, want int64) {
	t.Helper()
	ours := dag.Counters[minicluster.TezlingCounters]
	if tasks := (outcome{DAG: dag}).tasks(); ours["JVM_TASKS"] != want || ours["NATIVE_TASKS"] != tasks-want {
		t.Errorf("the counters are %v, want %d of %d tasks on the JVM", ours, want, tasks)
	}
}

// wantSameShape compares generated files but for their random letters.
func wantSameShape(t *testing.T, want, got joinData) {
	t.Helper()
	shape := func(dir string) (lines []string) {
		for name, text := range jobtest.Files(t, dir) {
			masked := strings.Map(func(r rune) rune {
				switch {
				case 'a' <= r && r <= 'z':
					return 'a'
				case 'A' <= r && r <= 'Z':
					return 'A'
				}
				return r
			}, string(text))
			lines = append(lines, name+"\n"+masked)
		}
		slices.Sort(lines)
		return lines
	}
	wantLines(t, shape(got.stream), shape(want.stream))
	wantLines(t, shape(got.hash), shape(want.hash))
	wantLines(t, shape(got.expected), shape(want.expected))
}
