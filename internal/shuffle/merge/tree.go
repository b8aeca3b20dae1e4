package merge

import (
	"bytes"
	"math"
	"math/bits"

	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle/ifile"
)

const (
	prefixSize = 8
	// maxShared bounds the start that all keys may be found to share.
	maxShared = 512
	// The tree looks for a longer shared start after this many ties for each source,
	// and no sooner than after minTies.
	tiesPerSource, minTies = 16, 1024
)

// tree is a tournament between the next keys of sorted segments. Each inner
// node keeps the loser of its match, so that replacing the winner takes one
// comparison for each level.
//
// Where keys start alike, as paths and timestamps do, prefixes are taken after the
// bytes that all share. A source whose key no longer starts so has passed every key
// that does, and sits out until all have.
type tree struct {
	order   writable.Order
	nodes   []entrant // nodes[0] is the winner; source i is the leaf len(nodes)+i
	sources []source
	err     error

	shared []byte
	// patience is how many more ties of different keys the prefixes are allowed.
	patience int
}

type entrant struct {
	prefix uint64
	source int
}

type source struct {
	reader *ifile.Reader
	key    []byte // the key's content if the order has one, else the whole key
	ended  bool
	out    bool // ended, or past the shared bytes
}

func (t *tree) build(readers []*ifile.Reader) {
	t.sources = make([]source, max(len(readers), 1))
	t.nodes = make([]entrant, len(t.sources))
	if len(readers) == 0 {
		t.sources[0] = source{ended: true, out: true}
		return
	}
	for i, r := range readers {
		t.sources[i].reader = r
		t.pull(&t.sources[i])
	}
	t.replay()
}

// stale reports whether the tree must be rebased before its winner counts.
func (t *tree) stale() bool {
	s := t.winner()
	return (s.out || t.patience < 0) && !s.ended
}

// rebase finds what the sources' keys share now. That changes all prefixes.
func (t *tree) rebase() {
	if s := t.winner(); !s.out {
		t.shared = append(t.shared[:0], s.key[:min(len(s.key), maxShared)]...)
	}
	for i := range t.sources {
		if s := &t.sources[i]; !s.ended {
			t.shared, s.out = t.shared[:writable.CommonLength(t.shared, s.key)], false
		}
	}
	t.replay()
}

func (t *tree) replay() {
	t.nodes[0] = t.play(1)
	t.patience = max(tiesPerSource*len(t.sources), minTies)
}

// play fills in the matches under a node and returns their winner.
func (t *tree) play(node int) entrant {
	if leaf := node - len(t.nodes); leaf >= 0 {
		s := &t.sources[leaf]
		if s.ended {
			return entrant{math.MaxUint64, leaf}
		}
		return entrant{t.prefixOf(s.key), leaf}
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
		s.ended, s.out = true, true
		if t.err == nil {
			t.err = s.reader.Err()
		}
		return math.MaxUint64
	}
	s.key = s.reader.Key
	if t.order.Content != nil {
		s.key = t.order.Content(s.key)
		if len(t.shared) > 0 && !bytes.HasPrefix(s.key, t.shared) {
			s.out = true
			return math.MaxUint64
		}
	}
	return t.prefixOf(s.key)
}

// prefixOf returns the number by which a source's key plays its matches.
func (t *tree) prefixOf(key []byte) uint64 {
	if t.order.Content == nil {
		return t.order.Prefix(key)
	}
	return writable.BytePrefix(key[len(t.shared):])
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
		_, borrow := bits.Sub64(rival.prefix, prefix, 0) // 1 if the rival wins
		rivalWins := -borrow                             // all ones, or none
		// XOR with the difference of two values exchanges them, and with 0 leaves them.
		prefixSwap := (rival.prefix ^ prefix) & rivalWins
		sourceSwap := (rival.source ^ source) & int(rivalWins)
		*node = entrant{rival.prefix ^ prefixSwap, rival.source ^ sourceSwap}
		prefix, source = prefix^prefixSwap, source^sourceSwap
	}
	nodes[0] = entrant{prefix, source}
}

// before decides between two sources whose prefixes are equal.
func (t *tree) before(i, j int) bool {
	a, b := &t.sources[i], &t.sources[j]
	if a.out || b.out {
		return !a.out || b.ended // so that the winner has ended only if all have
	}
	return t.compare(a.key, b.key) < 0
}

// compare orders two source keys whose prefixes are equal.
func (t *tree) compare(a, b []byte) int {
	known := len(t.shared) + prefixSize
	switch {
	case t.order.Exact:
		return 0
	case t.order.Content == nil:
		return t.order.Compare(a, b)
	case len(a) <= known || len(b) <= known:
		return len(a) - len(b) // the shorter is the start of the longer
	}
	order := bytes.Compare(a[known:], b[known:])
	t.patience -= order & 1 // 1 unless the keys are equal
	return order
}
