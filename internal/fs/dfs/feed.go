package dfs

import (
	"context"

	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

// feed gets ranges of blocks from one DataNode at a time.
type feed struct {
	in     *inbox
	node   *hdfspb.Datanode
	source *blockReader // nil between ranges

	idle   *socket // between ranges; may be nil
	idleAt string  // the UUID of its node
}

// request asks the node for a range of a block, on the last connection if it is
// still good. A DataNode drops one that has been idle for a few seconds.
func (d *feed) request(ctx context.Context, f *fileSystem, block *hdfspb.LocatedBlock, from, to int64) (err error) {
	if conn := d.idle; conn != nil && d.idleAt == d.node.Id.GetUuid() {
		d.idle = nil
		if d.source, err = requestBlock(conn, d.in, block, from, to); err == nil {
			return nil
		}
	}
	d.dropIdle()
	conn, err := f.dialDatanode(ctx, d.node, block.Token, f.socketTimeout)
	if err == nil {
		d.source, err = requestBlock(conn, d.in, block, from, to)
	}
	return err
}

// flowing reports whether more of a range is due.
func (d *feed) flowing() bool { return d.source != nil && !d.source.done() }

// next returns more of the range, which is borrowed. A failure ends the range.
func (d *feed) next() ([]byte, error) {
	data, err := d.source.next()
	if err != nil {
		d.hangUp(false)
	}
	return data, err
}

// hangUp ends a range. A reader that moves about keeps the connection for the next.
func (d *feed) hangUp(keep bool) {
	if d.source == nil {
		return
	}
	if d.source.finish() && keep {
		d.idle, d.idleAt = d.source.conn, d.node.Id.GetUuid()
	} else {
		_ = d.source.conn.Close() // cannot fail
	}
	d.source = nil
}

func (d *feed) dropIdle() {
	if d.idle != nil {
		_ = d.idle.Close() // cannot fail
		d.idle = nil
	}
}

func (d *feed) free() {
	d.hangUp(false)
	d.dropIdle()
	if d.in != nil {
		d.in.free()
	}
}
