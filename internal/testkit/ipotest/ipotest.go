// Package ipotest stands in for the container in the unit tests of inputs,
// processors and outputs.
package ipotest

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/writable"
)

// Part is the context of one part under test, and a record of what it said.
type Part struct {
	*ipo.Context
	// Ctx is the attempt's context. A call of Fail cancels it with that cause.
	Ctx context.Context
	// Ledger is behind the task's account.
	Ledger *memory.Ledger

	mu   sync.Mutex
	sent []ipo.Event
}

var lastID atomic.Int64

// New returns a part with one physical edge, two local directories and the stock
// record types in its catalog. The test fails if it ends with memory still held.
func New(t testing.TB, settings map[string]string) *Part {
	ledger := memory.NewLedger(1 << 30)
	account := ledger.Open()
	ctx, fail := context.WithCancelCause(t.Context())
	t.Cleanup(func() {
		fail(nil)
		if held := account.Held(); held != 0 {
			t.Errorf("%d bytes of buffers were never freed", held)
		}
	})
	task := &ipo.Task{
		Attempt:     ipo.AttemptID{ClusterTime: 1700000000000, App: 1, DAG: 1},
		DAGName:     "dag",
		VertexName:  "vertex",
		Parallelism: 1,
		AppAttempt:  1,
		User:        "user",
		Host:        "localhost",
		WorkDir:     t.TempDir(),
		LocalDirs:   []string{t.TempDir(), t.TempDir()},
		Memory:      800 << 20,
		Threads:     2,
		Config:      conf.New(settings),
		Catalog:     new(ipo.Catalog),
		Objects:     new(ipo.Registry),
		Account:     account,
		Log:         slog.New(slog.DiscardHandler),
	}
	for _, typ := range writable.Types {
		task.Catalog.Add(typ.Class, typ)
	}
	p := &Part{Ctx: ctx, Ledger: ledger}
	p.Context = &ipo.Context{
		Task:     task,
		Name:     "peer",
		Physical: 1,
		UniqueID: fmt.Sprintf("%s_%d", task.Attempt, 10000+lastID.Add(1)),
		Counters: new(ipo.Counters),
		Progress: new(ipo.Progress),
		Fail:     fail,
		Send: func(events ...ipo.Event) {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.sent = append(p.sent, events...)
		},
	}
	return p
}

// Sent returns the events that the part has sent so far.
func (p *Part) Sent() []ipo.Event {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.sent)
}

// Count returns the value of one of Tez's task counters.
func (p *Part) Count(name string) int64 { return p.Counters.Get(ipo.TaskCounters, name).Value() }
