package dfs

import (
	"bytes"
	"context"
	"math"
	"net"

	"github.com/colinmarc/hdfs/v2"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/tezling/tezling/internal/ipc"
	"github.com/tezling/tezling/internal/pb/hadooppb"
	"github.com/tezling/tezling/internal/pb/hdfspb"
)

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// library is a client of the HDFS library that serves one operation or one open
// file. It is cheap, since it has no connection of its own to the NameNode.
type library struct {
	*hdfs.Client
	f *fileSystem

	status proto.Message // the answer to getFileInfo, which is only ever about one path
	pages  int64         // the calls of getListing
}

// library returns a client whose NameNode calls are governed by ctx.
func (f *fileSystem) library(ctx context.Context, dialDatanode dialFunc) (*library, error) {
	l := &library{f: f}
	var err error
	l.Client, err = hdfs.NewClient(hdfs.ClientOptions{
		Addresses:           f.namenode.addresses[:1],
		User:                f.namenode.identity.user,
		UseDatanodeHostname: f.useHostname,
		DatanodeDialFunc:    dialDatanode,
		NamenodeDialFunc: func(context.Context, string, string) (net.Conn, error) {
			return &relay{ctx: ctx, library: l}, nil
		},
	})
	return l, err
}

func (l *library) close() { _ = l.Close() } // closing a relay cannot fail

// answer makes one of the library's calls, or spares the NameNode from it.
func (l *library) answer(ctx context.Context, method string, body []byte) (proto.Message, error) {
	// An empty message carries any other as its unknown fields.
	var request, response proto.Message = new(emptypb.Empty), new(emptypb.Empty)
	switch method {
	case "renewLease": // sent every second, though the library never writes
		return response, nil
	case "getServerDefaults":
		return l.f.serverDefaults(ctx)
	case "getFileInfo":
		if l.status != nil {
			return l.status, nil
		}
		l.status = response
	case "getListing":
		l.pages++
	case "getBlockLocations":
		request = new(hdfspb.GetBlockLocationsRequest)
	}
	if _, err := ipc.CutDelimited(body, request); err != nil {
		return nil, err
	}
	if locations, ok := request.(*hdfspb.GetBlockLocationsRequest); ok {
		// The library asks only as far as the length that the NameNode knows, and
		// so would miss the block that a writer still has open.
		locations.Length = proto.Uint64(math.MaxInt64 / 2)
	}
	return response, l.f.call(ctx, method, request, response)
}

// relay is what the library takes for its connection to the NameNode. The
// library writes each frame whole and then reads the reply, so Read makes the
// call. A call's error comes out of Read, and the library passes it on.
type relay struct {
	net.Conn // nil; the library uses only the methods below
	ctx      context.Context
	library  *library

	request []byte // the last write, which leaves out the handshake's
	reply   bytes.Reader
}

func (r *relay) Write(p []byte) (int, error) {
	r.request = append(r.request[:0], p...)
	return len(p), nil
}

func (r *relay) Read(p []byte) (int, error) {
	if r.reply.Len() == 0 {
		if err := r.call(); err != nil {
			return 0, err
		}
	}
	return r.reply.Read(p)
}

func (r *relay) call() error {
	var (
		header hadooppb.RpcRequestHeader
		target hadooppb.RequestHeader
	)
	body, err := ipc.ReadFrame(bytes.NewReader(r.request), ipc.MaxFrame, &header)
	if err != nil {
		return err
	}
	if body, err = ipc.CutDelimited(body, &target); err != nil {
		return err
	}
	response, err := r.library.answer(r.ctx, target.GetMethodName(), body)
	if err != nil {
		return err
	}
	r.reply.Reset(ipc.Frame(&hadooppb.RpcResponseHeader{
		CallId: new(uint32(header.GetCallId())),
		Status: hadooppb.RpcResponseHeader_SUCCESS.Enum(),
	}, ipc.AppendDelimited(nil, response)))
	return nil
}

func (*relay) Close() error { return nil }
