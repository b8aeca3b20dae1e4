package dfs

import (
	"encoding/binary"
	"hash/crc32"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/tezling/tezling/internal/base/memory"
)

// window holds the packets of one file. A packet stays in it until every DataNode
// has it, so that it can be sent again. Each lies in a slot, which is taken from
// the ledger when there is data for it. The data is written in place, after room
// for the header and the checksums.
type window struct {
	account   *memory.Account
	dataStart int
	slotSize  int
	chunkSize int
	table     *crc32.Table

	packets []packet // those in flight: a ring, indexed by sequence number
	filling *memory.Buffer
	spare   []*memory.Buffer
	slots   int                  // in all three places
	last    [headerSize + 2]byte // a block's last packet, which has no data and so no slot
}

type packet struct {
	slot *memory.Buffer
	wire []byte
	end  int64 // the offset in the block that follows its data
}

func newWindow(s *settings, account *memory.Account) *window {
	dataStart := headerSize + s.packetData/s.chunkSize*sumSize
	return &window{
		account:   account,
		packets:   make([]packet, s.window),
		dataStart: dataStart,
		slotSize:  dataStart + s.packetData,
		chunkSize: s.chunkSize,
		table:     crcTable(s.checksum),
	}
}

func (w *window) packet(seq int64) *packet { return &w.packets[seq%int64(len(w.packets))] }

// begin returns the room for a new packet's data. It returns nil if that would
// take more than limit slots, and also an error if the ledger has no more.
func (w *window) begin(limit int) ([]byte, error) {
	w.shrink(limit)
	switch spare := len(w.spare); {
	case spare > 0:
		w.filling, w.spare = w.spare[spare-1], w.spare[:spare-1]
	case w.slots >= limit:
		return nil, nil
	default:
		slot, err := w.account.Take(memory.Files, w.slotSize)
		if err != nil {
			return nil, err
		}
		w.filling = slot
		w.slots++
	}
	return w.filling.B[w.dataStart:], nil
}

// seal makes a packet of the first n bytes of the room.
func (w *window) seal(seq, offset int64, n int) {
	slot := w.filling
	sums := (n + w.chunkSize - 1) / w.chunkSize * sumSize
	wire := slot.B[w.dataStart-sums-headerSize : w.dataStart+n]
	appendHeader(wire[:0], offset, seq, false, sums, n)
	putSums(w.table, w.chunkSize, wire[headerSize:][:sums], slot.B[w.dataStart:][:n])
	*w.packet(seq) = packet{slot: slot, wire: wire, end: offset + int64(n)}
	w.filling = nil
}

// sealLast makes the packet that ends a block. With sync, the nodes force the block to disk.
func (w *window) sealLast(seq, offset int64, sync bool) {
	wire := appendHeader(w.last[:0], offset, seq, true, 0, 0)
	if sync {
		wire = protowire.AppendVarint(protowire.AppendTag(wire, 5, protowire.VarintType), 1)
		binary.BigEndian.PutUint16(wire[4:], uint16(len(wire)-lengthsSize))
	}
	*w.packet(seq) = packet{wire: wire, end: offset}
}

// drop keeps the slot of an acknowledged packet for a later one.
func (w *window) drop(seq int64) {
	p := w.packet(seq)
	if p.slot != nil {
		w.spare = append(w.spare, p.slot)
	}
	*p = packet{}
}

// shrink frees spare slots until at most limit are held, or none is spare.
func (w *window) shrink(limit int) {
	for w.slots > limit && len(w.spare) > 0 {
		last := len(w.spare) - 1
		w.spare[last].Free()
		w.spare = w.spare[:last]
		w.slots--
	}
}

func (w *window) free() {
	for seq := range w.packets {
		w.drop(int64(seq))
	}
	w.shrink(0)
	w.filling.Free()
}
