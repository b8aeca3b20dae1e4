package hive

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tezling/tezling/internal/hive/plan"
)

// snapshot says which writes to a table a query sees.
type snapshot struct {
	last   int64
	hidden []int64 // those that are open or aborted, in order
}

// parseSnapshot reads a table's part of TRANSACTION$TABLE:LAST:FIRST_OPEN:OPEN,...:ABORTED,...$TABLE...
func parseSnapshot(all, table string) (s snapshot, err error) {
	lists := strings.Split(all, "$")
	at := slices.IndexFunc(lists, func(list string) bool { return strings.HasPrefix(list, table+":") })
	if at < 0 {
		return s, plan.Invalidf("the query has no snapshot of the table %s", table)
	}
	fields := strings.Split(lists[at], ":")
	s.last, err = strconv.ParseInt(fields[1], 10, 64)
	for id := range strings.SplitSeq(strings.Join(fields[min(3, len(fields)):], ","), ",") {
		if id != "" && err == nil {
			var write int64
			write, err = strconv.ParseInt(id, 10, 64)
			s.hidden = append(s.hidden, write)
		}
	}
	if err != nil {
		return s, plan.Invalidf("the snapshot of the table %s cannot be read: %v", table, err)
	}
	slices.Sort(s.hidden)
	return s, nil
}

func (s snapshot) sees(write int64) bool { return s.seesAll(write, write) }

func (s snapshot) seesAll(first, last int64) bool {
	at, _ := slices.BinarySearch(s.hidden, first)
	return last <= s.last && (at == len(s.hidden) || s.hidden[at] > last)
}
