package child

import (
	"runtime/debug"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/limits"
	"github.com/tezling/tezling/umbilical"
	"github.com/tezling/tezling/yarn"
)

// meter holds what the attempt's status is measured against.
type meter struct {
	began      time.Time
	cpu, gc    time.Duration // the container's, when the attempt began
	ticks      uint64        // of all parts, at the last status
	perIO      bool
	writeLimit int64
}

func newMeter(settings *conf.Conf) *meter {
	return &meter{
		began:      time.Now(),
		cpu:        yarn.ReadUsage().CPU,
		gc:         gcPauses(),
		perIO:      settings.Bool("tez.task.generate.counters.per.io", false),
		writeLimit: settings.Int64("tez.task.local-fs.write-limit.bytes", -1),
	}
}

func gcPauses() time.Duration {
	var stats debug.GCStats
	debug.ReadGCStats(&stats)
	return stats.PauseTotal
}

// status is called for each heartbeat, one call at a time.
func (a *attempt) status(full bool) umbilical.Status {
	var ticks uint64
	for _, p := range a.parts {
		ticks += p.context.Progress.Ticks()
	}
	usage := yarn.ReadUsage()
	status := umbilical.Status{Progress: a.progress(), Alive: ticks != a.meter.ticks, UsedMemory: usage.Resident}
	a.meter.ticks = ticks
	if !full {
		return status
	}
	a.checkWriteLimit()
	status.Counters = a.sumCounters()
	a.meter.count(status.Counters, usage)
	if a.accepted {
		status.Counters.Get(ipo.TezlingCounters, "NATIVE_TASKS").Set(1)
	}
	if a.accepted && a.guard != nil {
		status.Counters.Get(ipo.TezlingCounters, "PEAK_MEMORY_BYTES").Set(max(a.guard.Peak(), usage.Resident))
		status.Counters.Get(ipo.TezlingCounters, "PRESSURE_SPILLS").Set(a.account.ForcedSpills())
	}
	for _, p := range a.parts {
		if p.id.Role != umbilical.Processor {
			bytes, records := p.context.Progress.Size()
			status.Statistics = append(status.Statistics, umbilical.Statistic{Name: p.id.Edge, Bytes: bytes, Records: records})
		}
	}
	return status
}

// progress is the processor's own figure, or else the mean of its inputs'.
func (a *attempt) progress() float32 {
	if a.processor == nil {
		return 0
	}
	done := a.processor.context.Progress.Fraction()
	if done == 0 {
		for _, in := range a.inputs {
			done += in.context.Progress.Fraction() / float64(len(a.inputs))
		}
	}
	if !(done > 0) { // NaN too
		return 0
	}
	return float32(min(done, 1))
}

// count adds the counters that describe the process.
func (m *meter) count(counters *ipo.Counters, usage yarn.Usage) {
	set := func(name string, value int64) { counters.Get(ipo.TaskCounters, name).Set(value) }
	set("GC_TIME_MILLIS", (gcPauses() - m.gc).Milliseconds())
	set("CPU_MILLISECONDS", (usage.CPU - m.cpu).Milliseconds())
	set("WALL_CLOCK_MILLISECONDS", time.Since(m.began).Milliseconds())
	set("PHYSICAL_MEMORY_BYTES", usage.Resident)
	set("VIRTUAL_MEMORY_BYTES", usage.Virtual)
	set("COMMITTED_HEAP_BYTES", limits.HeldHeap())
}
