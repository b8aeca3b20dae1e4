package streaming

import (
	"errors"
	"io"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/subprocess"
)

const bufferSize = subprocess.BufferSize

// scan parses all of r. It returns the number of records, and that of the bytes
// after an end mark.
func scan(account *memory.Account, r io.Reader, parse parser) (records, ignored int64, _ error) {
	size := bufferSize // of the window, less the room that writeInPlace borrows
	window, err := account.Take(memory.Pipes, size+framingRoom)
	if err != nil {
		return 0, 0, err
	}
	defer func() { window.Free() }()
	for held := 0; ; {
		// A long record is parsed again only when it has doubled.
		atLeast := 1
		if held >= bufferSize/2 {
			atLeast = min(held, size-held)
		}
		n, err := io.ReadAtLeast(r, window.B[held:size], atLeast)
		atEnd := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if err != nil && !atEnd {
			return records, 0, err
		}
		data := window.B[:held+n]
		taken, parsed, err := parse(data, atEnd)
		records += int64(parsed)
		if errors.Is(err, errEndMark) {
			rest, err := io.Copy(io.Discard, r)
			return records, int64(len(data)-taken) + rest, err
		} else if err != nil || atEnd {
			return records, 0, err
		}
		held = copy(window.B, data[taken:])
		if held == size {
			size *= 2
			larger, err := account.Take(memory.Pipes, size+framingRoom)
			if err != nil {
				return records, 0, failuref("wrote a record of more than %v, which starts with %.20q: %v", memory.Size(held), data, err)
			}
			copy(larger.B, data)
			window.Free()
			window = larger
		}
	}
}
