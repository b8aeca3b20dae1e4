package e2e

import (
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

const mb = 1 << 20

// The job as a user submits it: Tez's own client, and an AM of its own.
func TestOrderedWordCountOnTwoNodes(t *testing.T) {
	minicluster.Alone(t)
	compare(t, example{
		name:     "many splits",
		class:    minicluster.OrderedWordCount,
		settings: splits(mb/8, 8),
		input:    upload(t, map[string]string{"a": zipfText(t, 1, 6*mb), "b": zipfText(t, 2, 2*mb)}),
		reducers: 3,
		check: func(t *testing.T, o outcome) {
			wantAtLeast(t, "tasks", o.tasks(), 8+3+1)
			wantAtLeast(t, "bytes fetched by HTTP", fetchedByHTTP(o), 1)
			wantAtLeast(t, "bytes read in place", o.counter("SHUFFLE_BYTES_DISK_DIRECT"), 1)
			nodes := map[int]bool{}
			for _, c := range o.containers {
				nodes[c.Node] = true
			}
			wantAtLeast(t, "nodes", int64(len(nodes)), 2)
		},
	})
}

func TestShuffleAndCommit(t *testing.T) {
	large := upload(t, map[string]string{"words": zipfText(t, 3, 4*mb)})
	small := upload(t, map[string]string{"words": zipfText(t, 4, mb/8)})
	noLocalFetch := settings{"tez.runtime.optimize.local.fetch": "false"}
	commit := func(version string) example {
		return example{
			name:     "commit algorithm " + version,
			class:    minicluster.WordCount,
			settings: settings{"mapreduce.fileoutputcommitter.algorithm.version": version},
			input:    small,
			reducers: 3,
			check:    func(t *testing.T, o outcome) { wantAtLeast(t, "files", int64(len(o.files)), 3+1) },
		}
	}
	halves := upload(t, map[string]string{"left": zipfText(t, 7, mb/16), "right": zipfText(t, 8, mb/16)})
	group := func(class string) example {
		return example{
			name: class, class: "tezling.session.GroupWordCount", input: halves, reducers: 2,
			settings: settings{"merged.input": "org.apache.tez.runtime.library.input." + class},
		}
	}
	compare(t,
		group("OrderedGroupedMergedKVInput"),
		group("ConcatenatedMergedKeyValuesInput"),
		example{
			name: "spills", class: minicluster.WordCount, settings: splits(mb, 2), input: large, reducers: 4,
			check: func(t *testing.T, o outcome) {
				wantAtLeast(t, "additional spills", o.counter("ADDITIONAL_SPILL_COUNT"), 1)
			},
		},
		example{
			name: "no local fetch", class: minicluster.OrderedWordCount, input: small, reducers: 3,
			settings: jobtest.Merge(splits(mb/32, 4), noLocalFetch),
			check: func(t *testing.T, o outcome) {
				if got, want := fetchedByHTTP(o), o.counter("SHUFFLE_BYTES"); got != want || got == 0 {
					t.Errorf("%d of %d bytes were fetched by HTTP", got, want)
				}
			},
		},
		example{
			name: "merges on disk", class: minicluster.WordCount, input: large, reducers: 2,
			settings: jobtest.Merge(splits(mb/2, 8), noLocalFetch, settings{
				"tez.runtime.shuffle.fetch.buffer.percent": "0.0001",
				"tez.runtime.io.sort.factor":               "3",
			}),
			check: func(t *testing.T, o outcome) {
				wantAtLeast(t, "bytes fetched to disk", o.counter("SHUFFLE_BYTES_TO_DISK"), 1)
			},
		},
		commit("1"),
		commit("2"),
	)
}

func fetchedByHTTP(o outcome) int64 {
	return o.counter("SHUFFLE_BYTES_TO_MEM") + o.counter("SHUFFLE_BYTES_TO_DISK")
}
