package streaming

import (
	"errors"
	"math"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/subprocess"
)

// unreadSlack is what fits in Hadoop's buffer and a pipe of the usual size. A
// command that leaves more unread fails a Java task with a broken pipe.
const unreadSlack = 128<<10 + 64<<10

var (
	errExited = errors.New("the command has exited")
	errUnread = errors.New("the command has left too much unread")
)

// feeder writes records to a command's stdin.
type feeder struct {
	format   recordFormat
	stdin    *subprocess.Pipe
	progress *ipo.Progress
	buffer   []byte
	// patience is how many bytes may go undelivered before the input is abandoned.
	patience, undelivered int64
}

func (c *command) newFeeder(stdin *subprocess.Pipe, buffer []byte) *feeder {
	f := &feeder{format: c.input, stdin: stdin, progress: c.task.Progress, buffer: buffer[:0], patience: unreadSlack}
	if c.enough < math.MaxInt64 {
		f.patience = math.MaxInt64
	}
	return f
}

func (f *feeder) add(key, value []byte) error {
	if len(key)+len(value) >= longRecord {
		return f.addLong(key, value)
	}
	f.buffer = f.format.append(f.buffer, key, value)
	if len(f.buffer) < bufferSize {
		return nil
	}
	return f.flush()
}

func (f *feeder) flush() error {
	pending := f.buffer
	f.buffer = f.buffer[:0]
	return f.send(pending)
}

func (f *feeder) send(b []byte) error {
	n, err := f.stdin.Write(b)
	f.undelivered += int64(len(b) - n)
	f.progress.Tick()
	switch {
	case f.undelivered > f.patience && errors.Is(err, errExited):
		return errUnread
	case errors.Is(err, errExited):
		return nil
	}
	return err
}
