package stock

import (
	"context"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/base/table"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle"
)

var wordPairs = ipo.Schema{Key: writable.Text.Class, Value: writable.Text.Class}

// pairWords is CartesianProduct's JoinProcessor. It pairs each word of Vertex1
// that Vertex3 has too with each distinct word of Vertex2. Those come in order of
// arrival, where Java has the unspecified order of a HashSet.
func pairWords(ctx context.Context, account *memory.Account, edges *ipo.Edges) error {
	w := &wiring{edges: edges}
	out := w.writer("Output", wordPairs)
	lefts, rights, filter := w.pairs("Vertex1", textKeys), w.pairs("Vertex2", textKeys), w.pairs("Vertex3", textKeys)
	if w.err != nil {
		return w.err
	}
	seen, allowed := table.New(account), table.New(account)
	defer func() { _, _ = seen.Close(), allowed.Close() }()

	var distinct [][]byte
	if err := eachString(rights, func(word []byte) error {
		stored, added, err := seen.Insert(word)
		if added {
			distinct = append(distinct, stored)
		}
		return err
	}); err != nil {
		return err
	}
	if err := eachString(filter, func(word []byte) error {
		_, _, err := allowed.Insert(word)
		return err
	}); err != nil {
		return err
	}
	return eachString(lefts, func(left []byte) error {
		if !allowed.Has(left) {
			return nil
		}
		for _, right := range distinct {
			if err := out.Write(left, right); err != nil {
				return err
			}
		}
		return nil
	})
}

// eachString visits each Text key as it is after a trip through a Java String.
func eachString(in ipo.Reader, visit func(text []byte) error) error {
	var decoded, text []byte
	for key, _, ok := in.Next(); ok; key, _, ok = in.Next() {
		if content := writable.TextContent(key); !utf8.Valid(content) {
			decoded = writable.AppendDecoded(decoded[:0], content)
			text = writable.AppendText(text[:0], decoded)
			key = text
		}
		if err := visit(key); err != nil {
			return err
		}
	}
	return in.Err()
}

// byFirstChar is CartesianProduct's CustomPartitioner: the parity of the key's
// first UTF-16 unit, however many partitions there are.
func byFirstChar(p shuffle.Partitioning) (shuffle.PartitionRule, error) {
	if p.Key.Class != writable.Text.Class {
		return shuffle.PartitionRule{}, ipo.Unsupportedf(ipo.ReasonPartitioner, "the Go twin of CustomPartitioner takes Text keys, not %s", p.Key.Class)
	}
	return shuffle.PartitionRule{ByKey: true, Of: func(key, _ []byte) int {
		char, size := utf8.DecodeRune(writable.TextContent(key))
		if size == 0 {
			return -1 // fails the task, as charAt does
		}
		if char > 0xFFFF {
			char, _ = utf16.EncodeRune(char)
		}
		return int(char % 2)
	}}, nil
}
