package merge

import (
	"bytes"
	"math"
	"math/bits"

	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/internal/writable"
)

const prefixSize = 8

// tree is a tournament between the next keys of sorted segments. Each inner
// node keeps the loser of its match, so that replacing the winner takes one
// comparison for each level.
type tree struct {
	order   writable.Order
	nodes   []entrant // nodes[0] is the winner; source i is the leaf len(nodes)+i
	sources []source
	err     error
}

type entrant struct {
	prefix uint64
	source int
}

type source struct {
	reader *ifile.Reader
	key    []byte // the key's content if the order has one, else the whole key
	ended  bool
}

func (t *tree) build(readers []*ifile.Reader) {
	t.sources = make([]source, max(len(readers), 1))
	t.nodes = make([]entrant, len(t.sources))
	if len(readers) == 0 {
		t.sources[0].ended = true
		return
	}
	for i, r := range readers {
		t.sources[i].reader = r
	}
	t.nodes[0] = t.play(1)
}

// play fills in the matches under a node and returns their winner.
func (t *tree) play(node int) entrant {
	if leaf := node - len(t.nodes); leaf >= 0 {
		return entrant{t.pull(&t.sources[leaf]), leaf}
	}
	winner, loser := t.play(2*node), t.play(2*node+1)
	if loser.prefix < winner.prefix || loser.prefix == winner.prefix && t.before(loser.source, winner.source) {
		winner, loser = loser, winner
	}
	t.nodes[node] = loser
	return winner
}

// pull moves a source to its next key and returns that key's prefix.
func (t *tree) pull(s *source) uint64 {
	if !s.reader.Next() {
		s.ended = true
		if t.err == nil {
			t.err = s.reader.Err()
		}
		return math.MaxUint64
	}
	if t.order.Content != nil {
		s.key = t.order.Content(s.reader.Key)
		return writable.BytePrefix(s.key)
	}
	s.key = s.reader.Key
	return t.order.Prefix(s.key)
}

func (t *tree) winner() *source { return &t.sources[t.nodes[0].source] }

// advance replaces the winner with the next key of its source.
func (t *tree) advance() {
	nodes := t.nodes
	source := nodes[0].source
	prefix := t.pull(&t.sources[source])
	for i := (len(nodes) + source) >> 1; i > 0; i >>= 1 {
		node := &nodes[i]
		rival := *node
		if rival.prefix == prefix {
			if t.before(rival.source, source) {
				node.source, source = source, rival.source
			}
			continue
		}
		// Who wins is unpredictable, so the swap is made with masks, not a branch.
		_, borrow := bits.Sub64(rival.prefix, prefix, 0)
		prefixSwap, sourceSwap := (rival.prefix^prefix)&-borrow, (rival.source^source)&-int(borrow)
		*node = entrant{rival.prefix ^ prefixSwap, rival.source ^ sourceSwap}
		prefix, source = prefix^prefixSwap, source^sourceSwap
	}
	nodes[0] = entrant{prefix, source}
}

// before decides between two sources whose prefixes are equal.
func (t *tree) before(i, j int) bool {
	a, b := &t.sources[i], &t.sources[j]
	if a.ended || b.ended {
		return !a.ended
	}
	return t.compare(a.key, b.key) < 0
}

// compare orders two source keys whose prefixes are equal.
func (t *tree) compare(a, b []byte) int {
	switch {
	case t.order.Exact:
		return 0
	case t.order.Content == nil:
		return t.order.Compare(a, b)
	case len(a) <= prefixSize || len(b) <= prefixSize:
		return len(a) - len(b) // the shorter is the start of the longer
	}
	return bytes.Compare(a[prefixSize:], b[prefixSize:])
}
