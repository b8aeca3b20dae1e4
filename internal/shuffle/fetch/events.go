package fetch

import (
	"bytes"
	"compress/flate"
	"fmt"
	"io"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/wire/pb/tezpb"
)

const (
	maxBitmap    = 2 << 20 // 16 million partitions
	maxComponent = 1000    // as in the service's reply
)

// Handle takes one of the input's events. It does not block.
func (s *Scheduler) Handle(event ipo.Event) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch e := event.(type) {
	case ipo.DataMovement:
		err = s.announce(ipo.CompositeDataMovement{
			SourceIndex: e.SourceIndex, TargetIndex: e.TargetIndex, Count: 1, Version: e.Version, Payload: e.Payload,
		})
	case ipo.CompositeDataMovement:
		err = s.announce(e)
	case ipo.InputFailed:
		if err = s.checkRange(e.TargetIndex, 1); err == nil {
			s.abort(s.inputs.retire(attempt{e.TargetIndex, e.Version}))
			s.health.forget(attempt{e.TargetIndex, e.Version})
		}
	}
	if err != nil {
		return fmt.Errorf("a bad event from %s: %w", s.part.Name, err)
	}
	return nil
}

func (s *Scheduler) checkRange(first, count int) error {
	if first < 0 || count < 0 || count > s.part.Physical-first {
		return fmt.Errorf("it names %d inputs from index %d on, but there are %d", count, first, s.part.Physical)
	}
	return nil
}

func (s *Scheduler) announce(e ipo.CompositeDataMovement) error {
	if err := s.checkRange(e.TargetIndex, e.Count); err != nil {
		return err
	}
	p, empty, err := s.events.decode(e.Payload)
	if err != nil {
		return err
	}
	if e.SourceIndex < 0 || p.GetSpillId() < 0 {
		return fmt.Errorf("it names partition %d and spill %d", e.SourceIndex, p.GetSpillId())
	}
	s.counters.eventAt(time.Since(s.started))
	from := address{p.GetHost(), int(p.GetPort())}
	for k := range e.Count {
		partition := e.SourceIndex + k
		src := &source{attempt: attempt{e.TargetIndex + k, e.Version}, component: p.GetPathComponent(), partition: partition, spill: noSpill}
		if p.SpillId != nil {
			src.spill, src.lastSpill = int(p.GetSpillId()), p.GetLastEvent()
		}
		if s.Settings.unordered {
			src.data = p.Data
		}
		if !empty.has(partition) && src.data == nil && (from.host == "" || !validComponent(src.component)) {
			return fmt.Errorf("partition %d is not empty, but its host is %q and its path %q", partition, from.host, src.component)
		}
		s.abort(s.inputs.announce(src))
		switch {
		case !s.inputs.wanted(src):
		case empty.has(partition):
			s.skip(src)
		default:
			key := laneKey{address: from, first: partition, last: partition, carried: src.data != nil}
			if s.Composite && !s.isLocal(from) {
				key.first, key.last = e.SourceIndex, e.SourceIndex+e.Count-1
			}
			s.counters.expect(p.GetNumRecord(), s.part.Physical)
			s.enqueue(src, key)
		}
	}
	return nil
}

// validComponent admits only what needs no escaping in a URL or a path.
func validComponent(s string) bool {
	return len(s) <= maxComponent && strings.HasPrefix(s, "attempt") && !strings.ContainsFunc(s, func(c rune) bool {
		return c != '_' && c != '-' && (c < '0' || c > '9') && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z')
	})
}

// bitmap is a set of partitions, with the lowest in its last byte.
type bitmap []byte

func (b bitmap) has(i int) bool { return i/8 < len(b) && b[len(b)-1-i/8]>>(i%8)&1 != 0 }

// eventDecoder keeps the inflater's tables from one event to the next.
type eventDecoder struct {
	inflater io.Reader
	bitmap   bytes.Buffer
}

// decode returns a payload and its empty partitions, which last until the next call.
func (d *eventDecoder) decode(payload []byte) (*tezpb.DataMovementEventPayload, bitmap, error) {
	p := new(tezpb.DataMovementEventPayload)
	if err := proto.Unmarshal(payload, p); err != nil || len(p.EmptyPartitions) == 0 {
		return p, nil, err
	}
	deflated := bytes.NewReader(p.EmptyPartitions)
	if d.inflater == nil {
		d.inflater = flate.NewReader(deflated)
	} else if err := d.inflater.(flate.Resetter).Reset(deflated, nil); err != nil {
		return nil, nil, err
	}
	d.bitmap.Reset()
	if n, err := d.bitmap.ReadFrom(io.LimitReader(d.inflater, maxBitmap+1)); err != nil {
		return nil, nil, fmt.Errorf("inflating its empty partitions: %w", err)
	} else if n > maxBitmap {
		return nil, nil, fmt.Errorf("its empty partitions take more than %d bytes", maxBitmap)
	}
	return p, d.bitmap.Bytes(), nil
}
