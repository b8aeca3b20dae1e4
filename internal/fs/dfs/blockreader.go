package dfs

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/wire/ipc"
	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

// receiveBatch is how much a reader that is ahead of its DataNode waits for. A
// wake-up for each packet would cost more than the packet's checksums.
const receiveBatch = 256 << 10

// blockReader receives a range of one replica.
type blockReader struct {
	conn *socket
	in   *inbox

	table     *crc32.Table // nil for a file that was written without checksums
	chunkSize int
	// Offsets in the block. The packets start and end at whole chunks, and so may
	// reach beyond the range.
	from, to, received int64
}

// requestBlock asks for a range of a block. It closes the connection if that fails.
func requestBlock(conn *socket, in *inbox, b *hdfspb.LocatedBlock, from, to int64) (*blockReader, error) {
	in.reset(conn)
	r := &blockReader{conn: conn, in: in, from: from, to: to}
	_, err := conn.Write(ipc.AppendDelimited([]byte{0, transferVersion, opReadBlock}, &hdfspb.OpReadBlock{
		Header: &hdfspb.OpHeader{Base: &hdfspb.OpHeader_Base{Block: b.Block, Token: b.Token}, ClientName: new(clientPrefix + "reader")},
		Offset: new(uint64(from)),
		Length: new(uint64(to - from)),
	}))
	if err == nil {
		err = r.accept()
	}
	if err != nil {
		_ = conn.Close() // cannot fail
		return nil, err
	}
	return r, nil
}

// accept reads the DataNode's answer to the request.
func (r *blockReader) accept() error {
	var response hdfspb.OpResponse
	if err := r.in.message(&response); err != nil {
		return err
	}
	if err := refusal(&response); err != nil {
		return err
	}
	sums := response.GetRead().GetChecksum()
	r.chunkSize, r.received = int(sums.GetChunkSize()), int64(response.GetRead().GetChunkOffset())
	if r.chunkSize <= 0 || r.received < 0 || r.received > r.from || r.from-r.received >= int64(r.chunkSize) {
		return fmt.Errorf("it offered chunks of %d bytes from byte %d, for a read from byte %d", r.chunkSize, r.received, r.from)
	}
	r.table = crcTable(sums.GetType())
	if r.table == nil && sums.GetType() != hdfspb.Checksum_NULL {
		return fmt.Errorf("it offered the unknown checksum type %d", sums.GetType())
	}
	return nil
}

func (r *blockReader) done() bool { return r.from == r.to }

// next returns more of the range, verified, and borrowed until the next call.
func (r *blockReader) next() ([]byte, error) {
	data, err := r.packet()
	if err != nil {
		return nil, err
	}
	start := r.received - int64(len(data))
	if r.received <= r.from {
		return nil, fmt.Errorf("its replica ends at byte %d, before byte %d", r.received, r.to)
	}
	data = data[r.from-start : min(r.received, r.to)-start]
	r.from += int64(len(data))
	return data, nil
}

func (r *blockReader) packet() ([]byte, error) {
	b, err := r.take(lengthsSize)
	if err != nil {
		return nil, err
	}
	payload := int64(binary.BigEndian.Uint32(b)) - 4
	if b, err = r.take(int(binary.BigEndian.Uint16(b[4:]))); err != nil {
		return nil, err
	}
	offset, size := parseHeader(b)
	var sums int64
	if r.table != nil {
		sums = (size + int64(r.chunkSize) - 1) / int64(r.chunkSize) * sumSize
	}
	if offset != r.received || size < 0 || payload != sums+size || payload > maxPacketSize {
		return nil, errMalformedPacket
	}
	if b, err = r.take(int(payload)); err != nil {
		return nil, err
	}
	if i := firstMismatch(r.table, r.chunkSize, b[:sums], b[sums:]); i >= 0 {
		return nil, fmt.Errorf("%w at byte %d of its replica", vfs.ErrChecksum, offset+int64(i))
	}
	r.received += size
	return b[sums:], nil
}

func (r *blockReader) take(n int) ([]byte, error) {
	// Only what is sure to come is worth a wait.
	if have := r.in.buffered(); have < n && r.to-r.received-int64(have) >= receiveBatch {
		r.conn.linger(receiveBatch)
	}
	return r.in.take(n)
}

var errMalformedPacket = errors.New("it sent a malformed packet")

// finish takes its leave after a whole range, without which the DataNode logs an
// error. It reports whether the connection can carry another request.
func (r *blockReader) finish() bool {
	if !r.done() {
		return false
	}
	usual := r.conn.raw.timeout
	defer func() { r.conn.raw.timeout = usual }()
	r.conn.raw.timeout = partingTimeout
	last, err := r.packet()
	if err != nil {
		return false
	}
	_, err = r.conn.Write(ipc.AppendDelimited(nil, &hdfspb.OpResponse{Status: hdfspb.Status_CHECKSUM_OK.Enum()}))
	return err == nil && len(last) == 0
}
