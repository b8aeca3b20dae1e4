package merge

import "github.com/tezling/tezling/internal/shuffle/ifile"

// CopyTo adds records until the batch is full or they end. It takes the place of NextKey and NextValue,
// for an order in which only the same bytes are equal.
func (g *Groups) CopyTo(batch *ifile.Copies) {
	if g.due.Load() {
		g.poll()
	}
	for !batch.Full() {
		if g.state == afterRecord && g.copyRepeats(batch) {
			break
		}
		if !g.copyRecord(batch) {
			g.report(true)
			break
		}
	}
	if n := batch.Len(); n > 0 {
		g.key = append(g.key[:0], batch.Keys[n-1]...)
	}
}

// copyRepeats copies the winner's further values, and reports whether they have filled the batch.
func (g *Groups) copyRepeats(batch *ifile.Copies) (full bool) {
	reader := g.tree.winner().reader
	for reader.MayRepeat() {
		value, ok := reader.NextRepeat()
		if !ok {
			break
		}
		g.values++
		if batch.Len() == 0 {
			batch.Add(g.key, value)
		} else {
			batch.AddValue(value)
		}
		if batch.Full() {
			return true
		}
	}
	g.tree.advance()
	g.state = betweenGroups
	return false
}

// copyRecord copies the winner's record, unless there is none.
func (g *Groups) copyRecord(batch *ifile.Copies) bool {
	t := &g.tree
	if t.stale() {
		t.rebase()
		g.prefix = t.nodes[0].prefix // the old one says nothing now
	}
	s := t.winner()
	if s.ended || t.err != nil {
		return false
	}
	key, n := s.reader.Key, batch.Len()
	alike := t.nodes[0].prefix == g.prefix && g.keys > 0
	if alike && n > 0 && string(key) == batch.Keys[n-1] {
		batch.AddValue(s.reader.Value)
	} else {
		batch.Add(key, s.reader.Value)
		if !alike || n > 0 || string(key) != string(g.key) {
			g.keys++
		}
	}
	g.prefix, g.state = t.nodes[0].prefix, afterRecord
	g.values++
	return true
}
