// Package ipc is a client of Hadoop's RPC, version 9. Fake servers borrow its framing.
//
// A connection carries
//
//	"hrpc", 9, 0, then 0xDF for SASL or 0 for none
//	SASL frames, both ways
//	a context frame, which gets no reply
//	calls, pings and replies, matched by call id
//
// A frame is an int32 length, a protobuf header after its varint length, and a
// body. If the login agreed on integrity or privacy, all that follows it is cut
// into pieces, and each piece travels wrapped in a SASL frame.
package ipc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/internal/wire/pb/hadooppb"
)

// Call ids that stand for something other than a call.
const (
	ContextID = -3
	PingID    = -4
	SASLID    = -33
)

// MaxFrame is the default limit of a reply, as ipc.maximum.response.length is in Hadoop.
const MaxFrame = 128 << 20

// ErrTooLarge is a frame above the limit.
var ErrTooLarge = errors.New("an RPC message is too large")

// RemoteError is an exception that the server sent back.
type RemoteError struct {
	Class   string // the Java class
	Message string
	Fatal   bool // the server closes the connection
}

func (e *RemoteError) Error() string { return e.Class + ": " + e.Message }

// remoteError returns the error that a reply reports, or nil.
func remoteError(h *hadooppb.RpcResponseHeader) error {
	if h.GetStatus() == hadooppb.RpcResponseHeader_SUCCESS {
		return nil
	}
	return &RemoteError{h.GetExceptionClassName(), h.GetErrorMsg(), h.GetStatus() == hadooppb.RpcResponseHeader_FATAL}
}

// AppendDelimited appends a message after its varint length. It leaves the
// check for required fields to the reader.
func AppendDelimited(b []byte, m proto.Message) []byte {
	encoded, _ := proto.MarshalOptions{AllowPartial: true}.Marshal(m) // proto2 has no other way to fail
	return protowire.AppendBytes(b, encoded)
}

// CutDelimited decodes the message at the start of b and returns what follows.
func CutDelimited(b []byte, m proto.Message) (rest []byte, err error) {
	encoded, n := protowire.ConsumeBytes(b)
	if err = protowire.ParseError(n); err == nil {
		err = proto.Unmarshal(encoded, m)
	}
	if err != nil {
		return nil, fmt.Errorf("decode %s: %w", proto.MessageName(m).Name(), err)
	}
	return b[n:], nil
}

// Frame returns a header and a body as one frame.
func Frame(header proto.Message, body []byte) []byte {
	b := append(AppendDelimited(make([]byte, 4, 64+len(body)), header), body...)
	binary.BigEndian.PutUint32(b, uint32(len(b)-4))
	return b
}

// ReadFrame reads a frame of at most limit bytes, fills in its header and
// returns its body.
func ReadFrame(r io.Reader, limit int, header proto.Message) (body []byte, err error) {
	var prefix [4]byte
	if _, err := io.ReadFull(r, prefix[:]); err != nil {
		return nil, err
	}
	size := int64(binary.BigEndian.Uint32(prefix[:]))
	if size > int64(limit) {
		return nil, fmt.Errorf("%w: %d bytes, above the limit of %d; check that the address is a Hadoop RPC port, "+
			"or raise ipc.maximum.response.length", ErrTooLarge, size, limit)
	}
	// Past the first megabyte, memory grows only with the bytes that arrive.
	frame := bytes.NewBuffer(make([]byte, 0, min(size, 1<<20)+bytes.MinRead))
	if _, err := io.CopyN(frame, r, size); errors.Is(err, io.EOF) {
		return nil, io.ErrUnexpectedEOF
	} else if err != nil {
		return nil, err
	}
	return CutDelimited(frame.Bytes(), header)
}

func requestHeader(kind hadooppb.RpcKind, call Call, clientID []byte) *hadooppb.RpcRequestHeader {
	return &hadooppb.RpcRequestHeader{
		RpcKind: &kind, RpcOp: hadooppb.RpcRequestHeader_RPC_FINAL_PACKET.Enum(),
		CallId: &call.id, ClientId: append([]byte{}, clientID...), RetryCount: &call.retries,
	}
}

func controlFrame(id int32, clientID, body []byte) []byte {
	return Frame(requestHeader(hadooppb.RpcKind_RPC_PROTOCOL_BUFFER, Call{id: id, retries: -1}, clientID), body)
}
