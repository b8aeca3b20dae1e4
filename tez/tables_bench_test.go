package tez_test

import (
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/testkit/shuffletest"
	"github.com/tezling/tezling/tez"
)

type SumOrders struct {
	Orders tez.In[tez.Nothing, struct {
		Key            int64
		Customer       uint32
		Price          float64
		Discount       *float64
		Urgent         bool
		Status, Remark string
	}]
}

func (p *SumOrders) Run(t *tez.Task) error {
	var sum int64
	for _, o := range p.Orders.All() {
		sum += o.Key + int64(o.Customer) + int64(o.Price) + int64(len(o.Status)+len(o.Remark))
		if o.Discount != nil && o.Urgent {
			sum += int64(*o.Discount)
		}
	}
	t.Counter("test", "sum").Add(sum)
	return nil
}

// BenchmarkAgainstParquetGo sets a whole local job against that library's reader alone, on a file that it wrote.
func BenchmarkAgainstParquetGo(b *testing.B) {
	const rows, rounds = 4_000_000, 5
	peer, file := filepath.Join(b.TempDir(), "peer"), filepath.Join(b.TempDir(), "orders")
	run := func(args ...string) string {
		output, err := exec.Command(args[0], args[1:]...).CombinedOutput()
		if err != nil {
			b.Fatalf("%v\n%s", err, output)
		}
		return string(output)
	}
	run("go", "build", "-C", "../tools", "-o", peer, "./parquetpeer")
	run(peer, "write", file, fmt.Sprint(rows))
	p, dag := new(SumOrders), tez.NewDAG("sum")
	tez.Init(p)
	dag.Vertex("Sum", p)
	tez.ReadParquet(dag, &p.Orders, file)
	var ours, theirs []time.Duration
	var before, after runtime.MemStats
	for b.Loop() {
		for range rounds {
			var cpu time.Duration
			var sum int64
			_, err := fmt.Sscan(run(peer, "read", file), &cpu, &sum)
			must(b, err)
			runtime.ReadMemStats(&before)
			theirs, ours = append(theirs, cpu), append(ours, shuffletest.CPU(func() {
				result, err := tez.Run(b.Context(), dag, tez.Local(true), tez.ReportTo(io.Discard))
				if got := result.Counters["test"]["sum"]; got != sum {
					b.Fatalf("the sum is %d, not %d: %v", got, sum, err)
				}
			}))
			runtime.ReadMemStats(&after)
		}
	}
	slices.Sort(ours)
	slices.Sort(theirs)
	b.ReportMetric(float64(ours[len(ours)/2])/rows, "tezling-cpu-ns/row")
	b.ReportMetric(float64(theirs[len(ours)/2])/rows, "parquet-go-cpu-ns/row")
	b.ReportMetric(float64(after.Mallocs-before.Mallocs)/rows, "allocs/row")
}
