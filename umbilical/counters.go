package umbilical

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/wire/amwire"
)

const (
	// maxSchemes is how many file systems Tez lets one set of counters have.
	maxSchemes = 100
	// reserve is room for the counters that tezling gives to the DAG's other
	// tasks, which the AM counts against the same limit.
	reserve = 32
)

// counterRules is what the AM accepts. It drops a connection whose heartbeat
// breaks them, with no word in the attempt's diagnostics.
type counterRules struct {
	taskCounters           []string
	maxCounters, maxGroups int // of those that Tez does not define
	maxName, maxGroupName  int
}

// apply sorts counters into Tez's groups, or says which limit they exceed.
func (r counterRules) apply(counters *ipo.Counters) (*amwire.Counters, error) {
	wire, generic := amwire.NewCounters(), 0
	for c := range counters.All() {
		switch c.Group() {
		case ipo.TaskCounters:
			if i := slices.Index(r.taskCounters, c.Name()); i >= 0 {
				wire.Task[int64(i)] = c.Value()
			}
		case ipo.FileSystemCounters:
			scheme, name, _ := strings.Cut(c.Name(), "_")
			if i := slices.Index(amwire.FileSystemCounters, name); i >= 0 {
				entry(wire.FileSystem, strings.ToUpper(scheme))[int64(i)] += c.Value()
			}
		default:
			group := entry(wire.Generic, shorten(c.Group(), r.maxGroupName))
			before := len(group)
			group[shorten(c.Name(), r.maxName)] += c.Value()
			generic += len(group) - before
		}
	}
	if generic+reserve > r.maxCounters || len(wire.Generic) > r.maxGroups {
		generic -= len(wire.Generic[ipo.TezlingCounters])
		delete(wire.Generic, ipo.TezlingCounters)
	}
	switch {
	case generic > r.maxCounters:
		return nil, fmt.Errorf("too many counters: %d, above the %d that tez.counters.max allows", generic, r.maxCounters)
	case len(wire.Generic) > r.maxGroups:
		return nil, fmt.Errorf("too many counter groups: %d, above the %d that tez.counters.max.groups allows", len(wire.Generic), r.maxGroups)
	case len(wire.FileSystem) > maxSchemes:
		return nil, fmt.Errorf("too many file systems in the counters: %d, above the %d that Tez allows", len(wire.FileSystem), maxSchemes)
	}
	return wire, nil
}

func entry[M ~map[K]int64, K comparable](groups map[string]M, name string) M {
	if groups[name] == nil {
		groups[name] = M{}
	}
	return groups[name]
}

// shorten cuts a long name as Tez does: to one UTF-16 unit less than the limit.
func shorten(name string, limit int) string {
	if units := utf16.Encode([]rune(name)); len(units) > limit {
		return string(utf16.Decode(units[:max(limit-1, 0)]))
	}
	return name
}
