package shuffletest

import (
	"testing"
	"time"

	"github.com/tezling/tezling/yarn"
)

// CPU returns the time, user and system, that the process spends during a call.
// Other load on the machine disturbs it less than the clock.
func CPU(call func()) time.Duration {
	start := yarn.ReadUsage().CPU
	call()
	return yarn.ReadUsage().CPU - start
}

// Measure runs a benchmark whose every round handles n records. It reports the CPU
// time of a record, and how many cores were busy on average.
func Measure(b *testing.B, n int, round func()) {
	cpu := CPU(func() {
		for b.Loop() {
			round()
		}
	})
	b.ReportMetric(float64(cpu)/float64(b.N*n), "cpu-ns/record")
	b.ReportMetric(float64(cpu)/float64(b.Elapsed()), "cores")
}
