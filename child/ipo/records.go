package ipo

// Schema names the Writable classes of keys and values, such as
// org.apache.hadoop.io.Text.
type Schema struct{ Key, Value string }

// Records is what an input yields: a [Reader] or a [GroupReader]. It belongs to
// one goroutine.
type Records interface {
	Schema() Schema
	// Err returns what ended the records early, or nil. Cancellation counts.
	Err() error
}

// Reader yields records one by one.
type Reader interface {
	Records
	// Next returns the next record, which is borrowed until the next call. It
	// returns false at the end and after an error.
	Next() (key, value []byte, ok bool)
}

// GroupReader yields each key once, in order, with its values.
type GroupReader interface {
	Records
	// NextKey skips any unread values and returns the next key, which is
	// borrowed until the next call of NextKey.
	NextKey() (key []byte, ok bool)
	// NextValue returns the key's next value, which is borrowed until the next
	// call of either method.
	NextValue() (value []byte, ok bool)
}

// Writer takes records. It belongs to one goroutine. Its first error sticks: it
// is returned again by later writes and keeps the output from being used.
type Writer interface {
	Write(key, value []byte) error
}
