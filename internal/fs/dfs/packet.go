package dfs

import (
	"encoding/binary"
	"errors"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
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
				a.status = hdfspb.Status(value)
				if a.status == hdfspb.Status_SUCCESS {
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
