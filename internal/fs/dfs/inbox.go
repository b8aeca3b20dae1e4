package dfs

import (
	"encoding/binary"
	"fmt"
	"io"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/internal/base/memory"
)

// inbox reads ahead from a connection and lends out whole messages, so that they
// are checked where the kernel put them. It grows for a message that is larger
// than itself, at the ledger's expense.
type inbox struct {
	source     io.Reader
	account    *memory.Account
	buffer     *memory.Buffer
	start, end int // of the unread bytes
}

func newInbox(account *memory.Account, size int) (*inbox, error) {
	buffer, err := account.Take(memory.Files, size)
	return &inbox{account: account, buffer: buffer}, err
}

func (in *inbox) reset(source io.Reader) { in.source, in.start, in.end = source, 0, 0 }

// reserve makes the inbox hold at least size bytes, and may drop what it has.
func (in *inbox) reserve(size int) error {
	if size <= len(in.buffer.B) {
		return nil
	}
	larger, err := in.account.Take(memory.Files, size)
	if err != nil {
		return err
	}
	in.buffer.Free()
	in.buffer, in.start, in.end = larger, 0, 0
	return nil
}

func (in *inbox) buffered() int { return in.end - in.start }

// take returns the next n bytes, which are borrowed until the next call.
func (in *inbox) take(n int) ([]byte, error) {
	if in.buffered() < n {
		if err := in.fill(n); err != nil {
			return nil, err
		}
	}
	in.start += n
	return in.buffer.B[in.start-n : in.start], nil
}

func (in *inbox) fill(n int) error {
	unread := in.buffer.B[in.start:in.end]
	if n > len(in.buffer.B) {
		larger, err := in.account.Take(memory.Files, max(n, maxReadAhead))
		if err != nil {
			return err
		}
		defer in.buffer.Free()
		in.buffer = larger
		in.start, in.end = 0, copy(larger.B, unread)
	} else if len(unread) == 0 || in.start+n > len(in.buffer.B) {
		in.start, in.end = 0, copy(in.buffer.B, unread)
	}
	got, err := io.ReadAtLeast(in.source, in.buffer.B[in.end:], n-len(unread))
	in.end += got
	return err
}

func (in *inbox) free() { in.buffer.Free() }

// ReadByte makes an inbox an io.ByteReader.
func (in *inbox) ReadByte() (byte, error) {
	b, err := in.take(1)
	if err != nil {
		return 0, err
	}
	return b[0], nil
}

// delimited returns a DataNode's next reply, which follows its length and is
// borrowed until the next call.
func (in *inbox) delimited() ([]byte, error) {
	size, err := binary.ReadUvarint(in)
	if err != nil {
		return nil, err
	}
	if size > maxReplySize {
		return nil, fmt.Errorf("a reply of %d bytes is above the limit of %d", size, maxReplySize)
	}
	return in.take(int(size))
}

func (in *inbox) message(m proto.Message) error {
	reply, err := in.delimited()
	if err != nil {
		return err
	}
	return proto.Unmarshal(reply, m)
}
