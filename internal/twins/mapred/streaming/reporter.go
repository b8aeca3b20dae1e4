package streaming

import (
	"bytes"
	"log/slog"
	"strings"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/javalang"
	"github.com/tezling/tezling/internal/base/subprocess"
	"github.com/tezling/tezling/internal/base/writable"
)

const (
	maxStatus      = 512
	maxWarnings    = 10
	statusInterval = time.Second // between two status lines in the log
)

// reporter reads a command's stderr.
type reporter struct {
	*command
	counters *ipo.Counters
	progress func()

	known        map[string]*ipo.Counter // by "group,name"
	plain        []byte                  // lines on their way to the host
	tail         subprocess.Tail
	reported     bool // since the last call of progress
	status       []byte
	statusIsNew  bool
	statusLogged time.Time
	warnings     int
}

func (r *reporter) parser() parser {
	lines := parseLines(r.line)
	return func(data []byte, atEnd bool) (int, int, error) {
		size, n, err := lines(data, atEnd)
		if size == 0 && len(data) >= bufferSize/2 { // no line to wait for
			size, r.plain = len(data), append(r.plain, data...)
		}
		r.flush(atEnd)
		return size, n, err
	}
}

func (r *reporter) line(line []byte) error {
	report, ok := cutPrefix(line, r.reporterPrefix)
	if !ok {
		r.plain = append(append(r.plain, line...), '\n')
	} else if status, ok := cutPrefix(report, "status:"); ok {
		r.reported = true
		if r.task.Classic {
			status = javalang.Trim(status)
			r.status, r.statusIsNew = append(r.status[:0], status[:min(len(status), maxStatus)]...), true
		}
	} else if counter, ok := cutPrefix(report, "counter:"); ok && r.count(counter) {
		r.reported = true
	} else {
		r.warnOf(line)
	}
	return nil
}

func (r *reporter) warnOf(line []byte) {
	r.warnings++
	if r.warnings <= maxWarnings {
		r.task.Log.Warn("ignoring a reporter line that is neither counter:GROUP,NAME,AMOUNT nor status:TEXT",
			slog.String("line", string(line[:min(len(line), maxStatus)])))
	}
}

func cutPrefix(b []byte, prefix string) ([]byte, bool) {
	if len(b) < len(prefix) || string(b[:len(prefix)]) != prefix {
		return b, false
	}
	return b[len(prefix):], true
}

// count takes "group,name,amount". Java's split drops empty fields at the end.
func (r *reporter) count(fields []byte) bool {
	fields = bytes.TrimRight(javalang.Trim(fields), ",")
	comma := bytes.LastIndexByte(fields, ',')
	amount, ok := javalang.ParseLong(fields[comma+1:])
	if !ok || comma < 0 {
		return false
	}
	counter := r.known[string(fields[:comma])]
	if counter == nil {
		names := strings.Split(string(writable.AppendDecoded(nil, fields[:comma])), ",")
		if len(names) != 2 {
			return false
		}
		counter = r.counters.Get(names[0], names[1])
		r.known[string(fields[:comma])] = counter
	}
	counter.Add(amount)
	return true
}

// flush does once for a buffer what would be too slow for each line.
func (r *reporter) flush(atEnd bool) {
	if len(r.plain) > 0 {
		_, _ = r.host.Stderr.Write(r.plain) // a full log disk does not fail a Java task either
		r.tail.Add(r.plain)
		r.plain = r.plain[:0]
	}
	if r.reported && r.task.Classic {
		r.progress()
	}
	r.reported = false
	if r.statusIsNew && (atEnd || time.Since(r.statusLogged) >= statusInterval) {
		r.task.Log.Info("status", r.name, string(r.status))
		r.statusIsNew, r.statusLogged = false, time.Now()
	}
}
