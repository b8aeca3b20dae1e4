package hive

import (
	"sync"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/shuffle/disk"
	"github.com/tezling/tezling/internal/sql/exec"
	"github.com/tezling/tezling/internal/sql/hold"
)

// spillCounter counts the joins and windows that have put rows on disk.
const spillCounter = "OPERATOR_SPILLS"

func (p *processor) spills() exec.Spills {
	// A task that spills nothing has no counters of local files.
	dirs := sync.OnceValue(func() *disk.Dirs { return disk.New(p.LocalDirs, p.Counters) })
	return exec.Spills{
		Create: func() (hold.File, error) {
			file, err := dirs().CreateNameless(p.UniqueID + "_rows")
			if err != nil {
				return nil, err
			}
			return file, nil
		},
		Report: func(what string) {
			p.Counters.Get(ipo.TezlingCounters, spillCounter).Add(1)
			p.Log.Info("Spilling to disk what does not fit in memory: "+what, "vertex", p.VertexName, "memory", p.Memory)
		},
	}
}
