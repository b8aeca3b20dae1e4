package dfs

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/tezling/tezling/internal/pb/hdfspb"
)

const (
	headerSize   = 4 + 2 + 25
	sumSize      = 4
	heartbeatSeq = -1
)

// appendHeader appends what precedes a packet's checksums and data.
func appendHeader(b []byte, offset, seq int64, last bool, sums, data int) []byte {
	b = binary.BigEndian.AppendUint32(b, uint32(4+sums+data))
	b = binary.BigEndian.AppendUint16(b, headerSize-6)
	b = protowire.AppendFixed64(protowire.AppendTag(b, 1, protowire.Fixed64Type), uint64(offset))
	b = protowire.AppendFixed64(protowire.AppendTag(b, 2, protowire.Fixed64Type), uint64(seq))
	b = protowire.AppendVarint(protowire.AppendTag(b, 3, protowire.VarintType), protowire.EncodeBool(last))
	return protowire.AppendFixed32(protowire.AppendTag(b, 4, protowire.Fixed32Type), uint32(data))
}

// window is a ring of packets, indexed by sequence number. A packet stays in it
// until every DataNode has it, so that it can be sent again. Its data is written
// in place, after room for the header and the checksums.
type window struct {
	memory    []byte
	packets   []packet
	dataStart int
	slotSize  int
	chunkSize int
	table     *crc32.Table
}

type packet struct {
	wire []byte
	end  int64 // the offset in the block that follows its data
}

// newWindow returns a window that still needs size() bytes of memory.
func newWindow(s *settings) *window {
	dataStart := headerSize + s.packetData/s.chunkSize*sumSize
	return &window{
		packets:   make([]packet, s.window),
		dataStart: dataStart,
		slotSize:  dataStart + s.packetData,
		chunkSize: s.chunkSize,
		table:     s.crcTable(),
	}
}

func (w *window) size() int { return len(w.packets) * w.slotSize }

func (w *window) packet(seq int64) *packet { return &w.packets[seq%int64(len(w.packets))] }

func (w *window) slot(seq int64) []byte {
	return w.memory[int(seq%int64(len(w.packets)))*w.slotSize:][:w.slotSize]
}

// data returns the room for a packet's data.
func (w *window) data(seq int64) []byte { return w.slot(seq)[w.dataStart:] }

// seal makes a packet of the first n bytes of its data. With none, it is the
// last of its block.
func (w *window) seal(seq, offset int64, n int) {
	sums := (n + w.chunkSize - 1) / w.chunkSize * sumSize
	wire := w.slot(seq)[w.dataStart-sums-headerSize : w.dataStart+n]
	b := appendHeader(wire[:0], offset, seq, n == 0, sums, n)
	for chunk := range slices.Chunk(w.data(seq)[:n], w.chunkSize) {
		b = binary.BigEndian.AppendUint32(b, crc32.Checksum(chunk, w.table))
	}
	*w.packet(seq) = packet{wire: wire, end: offset + int64(n)}
}

// ack is a pipeline's answer to one packet.
type ack struct {
	seq    int64
	good   int           // how many nodes, from the first on, report success
	status hdfspb.Status // of the node after those; success if none objects
}

var errMalformedAck = errors.New("malformed acknowledgement")

// parseAck decodes a PipelineAckProto, by hand so as not to allocate.
func parseAck(b []byte) (a ack, err error) {
	numbered := false
	for len(b) > 0 {
		field, kind, n := protowire.ConsumeField(b)
		if n < 0 {
			return ack{}, errMalformedAck
		}
		if kind == protowire.VarintType {
			_, _, tag := protowire.ConsumeTag(b)
			switch value, _ := protowire.ConsumeVarint(b[tag:]); {
			case field == 1:
				a.seq, numbered = protowire.DecodeZigZag(value), true
			case field == 2 && a.status == hdfspb.Status_SUCCESS:
				if a.status = hdfspb.Status(value); a.status == hdfspb.Status_SUCCESS {
					a.good++
				}
			}
		}
		b = b[n:]
	}
	if !numbered {
		return ack{}, errMalformedAck
	}
	return a, nil
}
