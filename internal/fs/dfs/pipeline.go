package dfs

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/internal/wire/ipc"
	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

const (
	transferVersion = 28
	opWriteBlock    = 80
	opReadBlock     = 81
	opTransferBlock = 86
	maxReplySize    = 16 << 10
	usualAckSize    = 10 // from one node
	clientPrefix    = "DFSClient_tezling_"
)

var errRestarting = errors.New("it is restarting")

// pipeline is an exchange with the first of a chain of DataNodes.
type pipeline struct {
	conn    *socket
	replies *inbox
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

// orNil keeps a nil pointer from becoming an error.
func (e *nodeError) orNil() error {
	if e == nil {
		return nil
	}
	return e
}

func host(node *hdfspb.Datanode, useHostname bool) string {
	if useHostname {
		return node.GetId().GetHostName()
	}
	return node.GetId().GetIpAddr()
}

func address(node *hdfspb.Datanode, useHostname bool) string {
	return net.JoinHostPort(host(node, useHostname), strconv.Itoa(int(node.GetId().GetXferPort())))
}

// refusal returns the error that a response stands for, if any.
func refusal(response *hdfspb.OpResponse) error {
	switch response.GetStatus() {
	case hdfspb.Status_SUCCESS:
		return nil
	case hdfspb.Status_ERROR_ACCESS_TOKEN:
		return errTokenRefused
	default:
		return fmt.Errorf("refused with %v %s", response.GetStatus(), response.GetMessage())
	}
}

// operation is a request that opens a pipeline.
type operation interface {
	proto.Message
	GetHeader() *hdfspb.OpHeader
}

// request sends an operation to the first node and waits for its consent.
func (f *fileSystem) request(ctx context.Context, nodes []*hdfspb.Datanode, timeout time.Duration, op byte, m operation) (*pipeline, *nodeError) {
	conn, err := f.dialDatanode(ctx, nodes[0], m.GetHeader().Base.Token, timeout)
	if err != nil {
		return nil, &nodeError{nodes[0], err}
	}
	p := &pipeline{conn: conn, nodes: nodes}
	var response hdfspb.OpResponse
	if p.replies, err = newInbox(f.account, maxReplySize); err == nil {
		p.replies.reset(conn)
		err = p.exchange(op, m, &response)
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

func (p *pipeline) exchange(op byte, request operation, response *hdfspb.OpResponse) error {
	if _, err := p.conn.Write(ipc.AppendDelimited([]byte{0, transferVersion, op}, request)); err != nil {
		return err
	}
	if err := p.replies.message(response); err != nil {
		return err
	}
	return refusal(response)
}

// readAck returns the number of the next packet that every node has.
func (p *pipeline) readAck() (int64, *nodeError) {
	reply, err := p.replies.delimited()
	if err != nil {
		return 0, &nodeError{p.nodes[0], err}
	}
	switch a, err := parseAck(reply); {
	case err != nil:
		return 0, &nodeError{p.nodes[0], err}
	case a.good >= len(p.nodes):
		return a.seq, nil
	case a.status == hdfspb.Status_OOB_RESTART:
		return 0, &nodeError{p.nodes[a.good], errRestarting}
	case a.status != hdfspb.Status_SUCCESS:
		return 0, &nodeError{p.nodes[a.good], fmt.Errorf("it answered a packet with %v", a.status)}
	case a.seq == heartbeatSeq:
		return a.seq, nil
	default:
		return 0, &nodeError{p.nodes[a.good], errMalformedAck}
	}
}

// gatherAcks lets about n acknowledgements arrive, unless one is at hand. A writer
// that is ahead of its pipeline would otherwise be woken for each.
func (p *pipeline) gatherAcks(n int) {
	if n > 1 && p.replies.buffered() == 0 {
		p.conn.linger(n * usualAckSize)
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
	p.conn.raw.timeout = partingTimeout
	for {
		if _, failure := p.readAck(); failure != nil {
			if failure.node == p.nodes[0] && !errors.Is(failure, errRestarting) {
				failure.err = err
			}
			return failure
		}
	}
}

// ping keeps a pipeline open that has no packet in flight.
func (p *pipeline) ping() *nodeError {
	failure := p.send(appendHeader(nil, 0, heartbeatSeq, false, 0, 0))
	if failure != nil {
		return failure
	}
	return p.expect(heartbeatSeq)
}

func (p *pipeline) close() {
	if p != nil {
		_ = p.conn.Close() // cannot fail
		p.replies.free()
	}
}
