package dfs

import (
	"encoding/binary"
	"errors"
	"hash/crc32"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/tezling/tezling/internal/pb/hdfspb"
)

const (
	lengthsSize   = 4 + 2
	headerSize    = lengthsSize + 25
	maxPacketSize = 16 << 20
	sumSize       = 4
	heartbeatSeq  = -1
)

// appendHeader appends what precedes a packet's checksums and data.
func appendHeader(b []byte, offset, seq int64, last bool, sums, data int) []byte {
	b = binary.BigEndian.AppendUint32(b, uint32(4+sums+data))
	b = binary.BigEndian.AppendUint16(b, headerSize-lengthsSize)
	b = protowire.AppendFixed64(protowire.AppendTag(b, 1, protowire.Fixed64Type), uint64(offset))
	b = protowire.AppendFixed64(protowire.AppendTag(b, 2, protowire.Fixed64Type), uint64(seq))
	b = protowire.AppendVarint(protowire.AppendTag(b, 3, protowire.VarintType), protowire.EncodeBool(last))
	return protowire.AppendFixed32(protowire.AppendTag(b, 4, protowire.Fixed32Type), uint32(data))
}

// parseHeader returns the offset and the size of a packet's data, or -1 for each
// that it cannot find. It works by hand so as not to allocate.
func parseHeader(b []byte) (offset, size int64) {
	offset, size = -1, -1
	for len(b) > 0 {
		field, kind, n := protowire.ConsumeField(b)
		switch {
		case n < 0:
			return -1, -1
		case field == 1 && kind == protowire.Fixed64Type:
			offset = int64(binary.LittleEndian.Uint64(b[n-8:]))
		case field == 4 && kind == protowire.Fixed32Type:
			size = int64(binary.LittleEndian.Uint32(b[n-4:]))
		}
		b = b[n:]
	}
	return offset, size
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
		table:     crcTable(s.checksum),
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
	appendHeader(wire[:0], offset, seq, n == 0, sums, n)
	putSums(w.table, w.chunkSize, wire[headerSize:][:sums], w.data(seq)[:n])
	*w.packet(seq) = packet{wire: wire, end: offset + int64(n)}
}

// sealSync makes the last packet of a block that the nodes must force to disk.
func (w *window) sealSync(seq, offset int64) {
	wire := appendHeader(w.slot(seq)[:0], offset, seq, true, 0, 0)
	wire = protowire.AppendVarint(protowire.AppendTag(wire, 5, protowire.VarintType), 1)
	binary.BigEndian.PutUint16(wire[4:], uint16(len(wire)-lengthsSize))
	*w.packet(seq) = packet{wire: wire, end: offset}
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
