package dfs

import (
	"crypto/cipher"
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/tezling/tezling/internal/wire/ipc/digest"
)

// maxSealed is how much is encrypted for one system call: a usual packet, whole.
// It is copied, since the window may have to send the original again.
const maxSealed = 72 << 10

// aesChannel is a connection under AES in counter mode, which has no frames.
type aesChannel struct {
	raw              io.ReadWriter
	encrypt, decrypt cipher.Stream
	sealed           []byte
}

func (c *aesChannel) Read(p []byte) (int, error) {
	n, err := c.raw.Read(p)
	c.decrypt.XORKeyStream(p[:n], p[:n])
	return n, err
}

func (c *aesChannel) Write(p []byte) (written int, err error) {
	for piece := range slices.Chunk(p, maxSealed) {
		c.sealed = slices.Grow(c.sealed[:0], len(piece))[:len(piece)]
		c.encrypt.XORKeyStream(c.sealed, piece)
		if _, err := c.raw.Write(c.sealed); err != nil {
			return written, err
		}
		written += len(piece)
	}
	return written, nil
}

// saslChannel is a connection whose bytes travel in DIGEST-MD5's messages, each
// after its length.
type saslChannel struct {
	out    io.Writer
	in     *inbox
	layer  *digest.Layer
	unread []byte // borrowed from in
	sealed []byte
}

func (c *saslChannel) Read(p []byte) (int, error) {
	for len(c.unread) == 0 {
		b, err := c.in.take(4)
		if err != nil {
			return 0, err
		}
		// A DataNode wraps each packet whole, whatever buffer size was agreed.
		size := binary.BigEndian.Uint32(b)
		if size > maxPacketSize+maxReplySize {
			return 0, fmt.Errorf("a SASL message of %d bytes is larger than any packet", size)
		}
		if b, err = c.in.take(int(size)); err != nil {
			return 0, err
		}
		if c.unread, err = c.layer.Unwrap(b); err != nil {
			return 0, err
		}
	}
	n := copy(p, c.unread)
	c.unread = c.unread[n:]
	return n, nil
}

func (c *saslChannel) Write(p []byte) (written int, err error) {
	for piece := range slices.Chunk(p, maxSealed) {
		c.sealed = c.sealed[:0]
		for message := range slices.Chunk(piece, c.layer.MaxWrap()) {
			start := len(c.sealed)
			if c.sealed, err = c.layer.AppendWrapped(append(c.sealed, 0, 0, 0, 0), message); err != nil {
				return written, err
			}
			binary.BigEndian.PutUint32(c.sealed[start:], uint32(len(c.sealed)-start-4))
		}
		if _, err := c.out.Write(c.sealed); err != nil {
			return written, err
		}
		written += len(piece)
	}
	return written, nil
}
