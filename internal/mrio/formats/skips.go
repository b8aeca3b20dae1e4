package formats

import (
	"log/slog"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/fs/vfs"
)

// maxLineWarnings keeps a file of many long lines from filling the log.
const maxLineWarnings = 10

// Skips tells of input that yields no records, and yet is no error.
type Skips struct {
	Log      *slog.Logger
	Counters *ipo.Counters
}

// truncated notes a file whose incomplete end is left out, as Java leaves it out.
func (s Skips) truncated(file vfs.Path) {
	s.Counters.Get(ipo.TezlingCounters, "TRUNCATED_FILES").Add(1)
	s.Log.Warn("the file is truncated, and is read only up to its last whole block", "file", file.String())
}

// longLine notes a line that is left out, or of which only the start is kept.
func (s Skips) longLine(file vfs.Path, offset, size int64, limit int) {
	count := s.Counters.Get(ipo.TezlingCounters, "SKIPPED_LINES")
	count.Add(1)
	if count.Value() <= maxLineWarnings {
		s.Log.Warn("skipping a line that is too long", "file", file.String(), "offset", offset, "bytes", size, maxLengthKey, limit)
	}
}
