package stock

import (
	"bytes"
	"cmp"
	"context"
	"iter"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/table"
	"github.com/tezling/tezling/internal/base/writable"
)

var (
	textKeys = ipo.Schema{Key: writable.Text.Class}
	bareKeys = ipo.Schema{Key: writable.Text.Class, Value: writable.Null.Class}
)

// forwardValues is HashJoinExample's ForwardingProcessor: each value of its only
// input becomes a key of its only output.
func forwardValues(_ context.Context, edges *ipo.Edges) error {
	w := wire(edges, 1, 1)
	if w.err != nil {
		return w.err
	}
	in, out := w.pairs(edges.Inputs[0].Name, textLines), w.writer(edges.Outputs[0].Name, bareKeys)
	if w.err != nil {
		return w.err
	}
	for _, value, ok := in.Next(); ok; _, value, ok = in.Next() {
		if err := out.Write(value, nil); err != nil {
			return err
		}
	}
	return in.Err()
}

// hashJoin is HashJoinExample's HashJoinProcessor.
func hashJoin(ctx context.Context, account *memory.Account, edges *ipo.Edges) error {
	w := wire(edges, 2, 1)
	streamed, hashed := w.pairs("streamingSide", textKeys), w.pairs("hashSide", textKeys)
	out := w.writer("joinOutput", bareKeys)
	if w.err != nil {
		return w.err
	}
	keys := table.New(account)
	defer func() { _ = keys.Close() }()
	if err := cmp.Or(keys.InsertAll(keysOf(hashed)), hashed.Err()); err != nil {
		return err
	}
	for key := range keys.Matches(keysOf(streamed)) {
		if err := out.Write(key, nil); err != nil {
			return err
		}
	}
	return streamed.Err()
}

func keysOf(r ipo.Reader) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for key, _, ok := r.Next(); ok && yield(key); key, _, ok = r.Next() {
		}
	}
}

// sortMergeJoin is SortMergeJoinExample's SortMergeJoinProcessor. Like it, it
// reads no further once either side has ended.
func sortMergeJoin(_ context.Context, edges *ipo.Edges) error {
	w := wire(edges, 2, 1)
	left, right := w.groups("input1", textKeys), w.groups("input2", textKeys)
	out := w.writer("joinOutput", bareKeys)
	if w.err != nil {
		return w.err
	}
	var l, r []byte
	for order, ok := 0, true; ; {
		if order <= 0 {
			l, ok = left.NextKey()
		}
		if ok && order >= 0 {
			r, ok = right.NextKey()
		}
		if !ok {
			return cmp.Or(left.Err(), right.Err())
		}
		order = bytes.Compare(writable.TextContent(l), writable.TextContent(r))
		if order == 0 {
			if err := out.Write(l, nil); err != nil {
				return err
			}
		}
	}
}

// validating is JoinValidate's JoinValidateProcessor.
func validating(c *ipo.Context) (ipo.Processor, error) {
	return Simple(func(_ context.Context, edges *ipo.Edges) error {
		w := wire(edges, 2, 0)
		left, right := w.groups("lhsfile", textKeys), w.groups("rhsfile", textKeys)
		if w.err != nil {
			return w.err
		}
		countMismatches(c, left, right)
		return cmp.Or(left.Err(), right.Err())
	})(c)
}

// loggedMismatches bounds the log: after one missing key, all others mismatch.
const loggedMismatches = 100

// countMismatches walks both sides in step. All surplus keys count as one.
func countMismatches(c *ipo.Context, left, right ipo.GroupReader) {
	missing := c.Counters.Get("JOIN_VALIDATE", "MISSING_KEY_EXISTS")
	for {
		l, inLeft := left.NextKey()
		r, inRight := right.NextKey()
		if !inLeft || !inRight {
			if inLeft != inRight {
				missing.Add(1)
				c.Log.Info("one side has extra keys", "lhs", inLeft, "rhs", inRight)
			}
			return
		}
		if !bytes.Equal(l, r) {
			missing.Add(1)
			if missing.Value() <= loggedMismatches {
				c.Log.Info("mismatched keys", "lhs", string(writable.TextContent(l)), "rhs", string(writable.TextContent(r)))
			}
		}
	}
}
