package dfs

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"net"
	"slices"
	"strconv"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/internal/ipc"
	"github.com/tezling/tezling/internal/pb/hdfspb"
)

const (
	transferVersion = 28
	opWriteBlock    = 80
	opTransferBlock = 86
	maxReplySize    = 16 << 10
)

// pipeline is an exchange with the first of a chain of DataNodes.
type pipeline struct {
	conn    *socket
	replies *bufio.Reader
	nodes   []*hdfspb.Datanode
}

// nodeError is the failure of a pipeline, blamed on one of its nodes.
type nodeError struct {
	node *hdfspb.Datanode
	err  error
}

func (e *nodeError) Error() string {
	return "DataNode " + address(e.node, false) + ": " + e.err.Error()
}

func (e *nodeError) Unwrap() error { return e.err }

func address(node *hdfspb.Datanode, useHostname bool) string {
	host := node.GetId().GetIpAddr()
	if useHostname {
		host = node.GetId().GetHostName()
	}
	return net.JoinHostPort(host, strconv.Itoa(int(node.GetId().GetXferPort())))
}

// request sends an operation to the first node and waits for its consent.
func (f *fileSystem) request(ctx context.Context, nodes []*hdfspb.Datanode, timeout time.Duration, op byte, m proto.Message) (*pipeline, *nodeError) {
	conn, err := f.dialDatanode(ctx, address(nodes[0], f.useHostname), timeout)
	if err != nil {
		return nil, &nodeError{nodes[0], err}
	}
	p := &pipeline{conn: conn, replies: bufio.NewReaderSize(conn, maxReplySize), nodes: nodes}
	var response hdfspb.OpResponse
	if err = p.exchange(op, m, &response); err == nil && response.GetStatus() != hdfspb.Status_SUCCESS {
		err = fmt.Errorf("refused with %v %s", response.GetStatus(), response.GetMessage())
	}
	if err != nil {
		p.close()
		blamed := slices.IndexFunc(nodes, func(n *hdfspb.Datanode) bool {
			return response.GetFirstBadLink() == address(n, false) || response.GetFirstBadLink() == address(n, true)
		})
		return nil, &nodeError{nodes[max(0, blamed)], err}
	}
	return p, nil
}

func (p *pipeline) exchange(op byte, request, response proto.Message) error {
	if _, err := p.conn.Write(ipc.AppendDelimited([]byte{0, transferVersion, op}, request)); err != nil {
		return err
	}
	reply, err := p.readReply()
	if err != nil {
		return err
	}
	return proto.Unmarshal(reply, response)
}

// readReply returns the next message, which is borrowed until the next call.
func (p *pipeline) readReply() ([]byte, error) {
	size, err := binary.ReadUvarint(p.replies)
	if err != nil {
		return nil, err
	}
	if size > maxReplySize {
		return nil, fmt.Errorf("a reply of %d bytes is above the limit of %d", size, maxReplySize)
	}
	reply, err := p.replies.Peek(int(size))
	if err != nil {
		return nil, err
	}
	_, err = p.replies.Discard(len(reply))
	return reply, err
}

// readAck returns the number of the next packet that every node has.
func (p *pipeline) readAck() (int64, *nodeError) {
	reply, err := p.readReply()
	if err != nil {
		return 0, &nodeError{p.nodes[0], err}
	}
	switch a, err := parseAck(reply); {
	case err != nil:
		return 0, &nodeError{p.nodes[0], err}
	case a.good >= len(p.nodes):
		return a.seq, nil
	case a.status != hdfspb.Status_SUCCESS:
		return 0, &nodeError{p.nodes[a.good], fmt.Errorf("it answered a packet with %v", a.status)}
	case a.seq == heartbeatSeq:
		return a.seq, nil
	default:
		return 0, &nodeError{p.nodes[a.good], errMalformedAck}
	}
}

// expect waits until every node has the packet seq, which must be the oldest
// that is unacknowledged.
func (p *pipeline) expect(seq int64) *nodeError {
	for {
		switch got, failure := p.readAck(); {
		case failure != nil || got == seq:
			return failure
		case got != heartbeatSeq:
			return &nodeError{p.nodes[0], fmt.Errorf("it acknowledged packet %d in place of %d", got, seq)}
		}
	}
}

func (p *pipeline) send(wire []byte) *nodeError {
	_, err := p.conn.Write(wire)
	if err == nil {
		return nil
	}
	// The first node may have hung up because of a later one, and said so.
	p.conn.timeout = 100 * time.Millisecond
	for {
		if _, failure := p.readAck(); failure != nil {
			if failure.node == p.nodes[0] {
				failure.err = err
			}
			return failure
		}
	}
}

func (p *pipeline) close() {
	if p != nil {
		_ = p.conn.Close() // cannot fail
	}
}
