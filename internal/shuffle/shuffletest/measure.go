package shuffletest

import (
	"syscall"
	"testing"
	"time"
)

// CPU returns the time, user and system, that the process spends during a call.
// Other load on the machine disturbs it less than the clock.
func CPU(t testing.TB, call func()) time.Duration {
	spent := func() time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			t.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	start := spent()
	call()
	return spent() - start
}

// Measure runs a benchmark whose every round handles n records. It reports the CPU
// time of a record, and how many cores were busy on average.
func Measure(b *testing.B, n int, round func()) {
	cpu := CPU(b, func() {
		for b.Loop() {
			round()
		}
	})
	b.ReportMetric(float64(cpu)/float64(b.N*n), "cpu-ns/record")
	b.ReportMetric(float64(cpu)/float64(b.Elapsed()), "cores")
}
