package shuffle

import (
	"bytes"
	"context"
	"fmt"
	"math/bits"
	"path/filepath"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/fs/vfs"
)

const (
	// localPartitionFile is the name under which jobs localize their split points.
	localPartitionFile = "_partition.lst"
	reducersKey        = "mapreduce.job.reduces"
)

// SequenceFileReader visits the records of a small SequenceFile, and returns their classes.
type SequenceFileReader func(ctx context.Context, caller vfs.Caller, catalog *ipo.Catalog, path string, visit func(key, value []byte) error) (ipo.Schema, error)

// TotalOrder returns the twin of Hadoop's TotalOrderPartitioner, which takes its
// split points from a SequenceFile.
func TotalOrder(read SequenceFileReader) Partitioner {
	return func(p Partitioning) (PartitionRule, error) {
		// Tez renames the job's settings for its key class and comparator, so Java
		// finds the class of the job's output, and keys in their natural order.
		class := p.Conf.Trimmed("mapreduce.map.output.key.class", p.Conf.Trimmed("mapreduce.job.output.key.class", writable.Long.Class))
		if class != p.Key.Class {
			return PartitionRule{}, ipo.Unsupportedf(ipo.ReasonPartitioner, "TotalOrderPartitioner expects keys of %s, not of %s", class, p.Key.Class)
		}
		if class, ok := p.Conf.Lookup("mapreduce.job.output.key.comparator.class"); ok {
			return PartitionRule{}, ipo.Unsupportedf(ipo.ReasonPartitioner, "TotalOrderPartitioner with the comparator %s has no Go twin", class)
		}
		depth := 0
		if p.Key.Order.Content != nil && p.Conf.Bool("mapreduce.totalorderpartitioner.naturalorder", true) {
			depth = p.Conf.Int("mapreduce.totalorderpartitioner.trie.maxdepth", 200)
		}
		if depth > maxTrieDepth {
			return PartitionRule{}, ipo.Unsupportedf(ipo.ReasonPartitioner, "TotalOrderPartitioner's trie may be %d levels deep", depth)
		}
		t := &trie{splitPoints: splitPoints{order: p.Key.Order}, maxDepth: depth}
		load := func(ctx context.Context) error {
			keys, err := p.readSplitPoints(ctx, read)
			if err == nil {
				t.set(keys)
				t.root = t.build(0, len(keys), nil)
			}
			return err
		}
		return PartitionRule{Of: t.partition, ByKey: true, Load: load}, nil
	}
}

func (p Partitioning) readSplitPoints(ctx context.Context, read SequenceFileReader) (keys [][]byte, err error) {
	path := p.Conf.Get("mapreduce.totalorderpartitioner.path", localPartitionFile)
	if path == localPartitionFile {
		path = "file:" + filepath.Join(p.WorkDir, path)
	}
	want := p.Conf.Int(reducersKey, 1) - 1
	schema, err := read(ctx, vfs.Caller{Config: p.Conf, Account: p.Account}, p.Catalog, path, func(key, _ []byte) error {
		if len(keys) >= want {
			return fmt.Errorf("%d reducers need %d keys, but there are more", want+1, want)
		}
		keys = append(keys, bytes.Clone(key))
		return nil
	})
	switch {
	case err != nil:
		return nil, fmt.Errorf("reading the partition file %s: %w", path, err)
	case schema.Key != p.Key.Class:
		return nil, fmt.Errorf("the partition file %s has keys of %s, but the job's are of %s", path, schema.Key, p.Key.Class)
	case len(keys) != want:
		return nil, fmt.Errorf("the partition file %s has %d keys, but %d reducers need %d", path, len(keys), want+1, want)
	}
	for i := 1; i < len(keys); i++ {
		if p.Key.Order.Compare(keys[i-1], keys[i]) >= 0 {
			return nil, fmt.Errorf("key %d of the partition file %s is not greater than the one before it", i+1, path)
		}
	}
	return keys, p.Conf.Err()
}

// splitPoints are the first keys of all partitions but the first.
type splitPoints struct {
	order    writable.Order
	keys     [][]byte
	prefixes []uint64
}

func (s *splitPoints) set(keys [][]byte) {
	s.keys, s.prefixes = keys, make([]uint64, len(keys))
	for i, key := range keys {
		s.prefixes[i] = s.order.Prefix(key)
	}
}

// partition counts the points that are not after a key.
func (s *splitPoints) partition(key, _ []byte) int { return s.search(key, 0, len(s.keys)) }

// search returns the first point from low on that is after a key, or else high.
func (s *splitPoints) search(key []byte, low, high int) int {
	prefix := s.order.Prefix(key)
	for n := high - low; n > 0; n /= 2 {
		middle := low + n/2
		// Which half it is cannot be predicted, so a mask takes the place of a branch.
		_, before := bits.Sub64(prefix, s.prefixes[middle], 0)
		if prefix == s.prefixes[middle] && s.order.Compare(key, s.keys[middle]) < 0 {
			before = 1
		}
		low += (n - n/2) & int(before-1)
	}
	return low
}

// maxTrieDepth is where Java's stack might overflow.
const maxTrieDepth = 1000

// trie narrows the search by a key's first bytes. It has the shape of Java's,
// which overlooks split points that branch off with the byte FF: a plain search
// would send some keys elsewhere than a JVM task of the same job does.
type trie struct {
	splitPoints
	maxDepth int
	root     trieNode
	gap      *trieNode // the last leaf, if it had no points; Java reuses it for the next such
}

// trieNode is a leaf over the points from low to high, unless it has children.
type trieNode struct {
	children  *[256]trieNode
	low, high int32
}

func (t *trie) build(low, high int, prefix []byte) trieNode {
	if len(prefix) >= t.maxDepth || high-low < 2 {
		leaf := trieNode{low: int32(low), high: int32(high)}
		switch {
		case low < high:
			t.gap = nil
		case t.gap == nil:
			t.gap = new(leaf)
		default:
			return *t.gap
		}
		return leaf
	}
	children := new([256]trieNode)
	prefix = append(prefix, 0)
	last, end := &prefix[len(prefix)-1], low
	for c := range 0xFF {
		low, *last = end, byte(c+1)
		for end < high && bytes.Compare(t.order.Content(t.keys[end]), prefix) < 0 {
			end++
		}
		*last = byte(c)
		children[c] = t.build(low, end, prefix)
	}
	*last = 0xFF
	children[0xFF] = t.build(low, end, prefix) // the points of FE again
	return trieNode{children: children}
}

func (t *trie) partition(key, _ []byte) int {
	node := &t.root
	if node.children != nil {
		for rest := t.order.Content(key); node.children != nil; {
			var c byte
			if len(rest) > 0 {
				c, rest = rest[0], rest[1:]
			}
			node = &node.children[c]
		}
	}
	return t.search(key, int(node.low), int(node.high))
}
