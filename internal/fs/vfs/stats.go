package vfs

import (
	"strings"

	"github.com/tezling/tezling/child/ipo"
)

// Statistic is one of the totals that Hadoop keeps for each scheme.
type Statistic string

// The statistics that Tez reports as counters.
const (
	BytesRead    Statistic = "BYTES_READ"
	BytesWritten Statistic = "BYTES_WRITTEN"
	ReadOps      Statistic = "READ_OPS"
	LargeReadOps Statistic = "LARGE_READ_OPS"
	WriteOps     Statistic = "WRITE_OPS"
)

// Counter returns the task's counter for a statistic, such as HDFS_BYTES_READ.
// If counters is nil, it is one that nobody reads.
func (s Statistic) Counter(counters *ipo.Counters, scheme string) *ipo.Counter {
	if counters == nil {
		return new(ipo.Counter)
	}
	return counters.Get(ipo.FileSystemCounters, strings.ToUpper(scheme)+"_"+string(s))
}
