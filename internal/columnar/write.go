package columnar

// Writer encodes the rows of one file. It keeps them in memory until it has enough for a stripe or a row
// group, so its file need not be opened before then. It belongs to one goroutine.
type Writer interface {
	// Write adds some rows, whose values must lie within their types.
	Write(columns []*Vector, rows []Row) error
	// Held returns about how many bytes [Writer.Flush] would free.
	Held() int64
	// Flush writes out the rows that it holds.
	Flush() error
	// Close ends the content of the file.
	Close() error
	// RawSize returns what Hive's planner takes for the size of the rows. It is right after Close.
	RawSize() int64
}
