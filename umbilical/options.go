package umbilical

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/wire/amwire"
	"github.com/tezling/tezling/internal/wire/ipc"
	"github.com/tezling/tezling/security"
)

// Options says where the AM is and who calls it.
type Options struct {
	Address     string // host:port
	ContainerID string
	Token       security.Token // the one with the alias SessionToken
	Config      ipo.Config     // the container's settings; nil means the defaults
	// TaskCounters lists the AM's enum TaskCounter in order; nil means that of
	// Tez 0.10. Counters that the AM lacks are not sent.
	TaskCounters []string
	Log          *slog.Logger // may be nil
	// Transport, if set, takes the place of the network and of Address and Token.
	Transport Transport
}

// Transport is an AM in the container's own process. It is exported only for wiring.
type Transport interface {
	// Call returns the reply to a call, both in the bytes that they have on a connection.
	Call(ctx context.Context, request []byte) ([]byte, error)
}

// settings is what the configuration says about the umbilical.
type settings struct {
	rpc ipc.Options

	refusedPatience time.Duration // for an AM that is not there
	silentPatience  time.Duration // for one that does not answer a dial
	callTimeout     time.Duration // 0 for none

	maxPoll         time.Duration
	interval        time.Duration
	counterInterval time.Duration
	batch, backlog  int
	counters        counterRules
}

func readSettings(o Options) (settings, error) {
	c := conf.Over(o.Config)
	login, err := ipc.TokenLogin(o.Token.Identifier, o.Token.Password, c.Get("hadoop.rpc.protection", ""))
	if err != nil {
		return settings{}, fmt.Errorf("hadoop.rpc.protection: %w", err)
	}
	s := settings{
		rpc: ipc.Options{
			Protocol: amwire.Protocol, Auth: login,
			MaxReply:     max(c.Int("ipc.maximum.response.length", 0), 0),
			PingInterval: c.Millis("ipc.ping.interval", 0),
		},
		refusedPatience: time.Duration(c.Int("ipc.client.connect.max.retries", 10)) * c.Millis("ipc.client.connect.retry.interval", 1000),
		silentPatience:  c.Millis("tez.task.timeout-ms", 300_000),
		callTimeout:     c.Millis("ipc.client.rpc-timeout.ms", 120_000),
		maxPoll:         max(c.Millis("tez.task.get-task.sleep.interval-ms.max", 200), time.Millisecond),
		interval:        max(c.Millis("tez.task.am.heartbeat.interval-ms.max", 100), time.Millisecond),
		counterInterval: c.Millis("tez.task.am.heartbeat.counter.interval-ms.max", 4000),
		batch:           max(c.Int("tez.task.max-events-per-heartbeat", 500), 1),
		backlog:         max(c.Int("tez.task.max-event-backlog", 10_000), 1),
		counters: counterRules{
			taskCounters: o.TaskCounters,
			maxCounters:  c.Int("tez.counters.max", 1200),
			maxGroups:    c.Int("tez.counters.max.groups", 500),
			maxName:      c.Int("tez.counters.counter-name.max-length", 64),
			maxGroupName: c.Int("tez.counters.group-name.max-length", 256),
		},
	}
	if o.TaskCounters == nil {
		s.counters.taskCounters = amwire.TaskCounters
	}
	return s, c.Err()
}
