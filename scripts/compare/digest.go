package main

import (
	"bufio"
	"bytes"
	"fmt"
	"hash/maphash"
	"io"
	"maps"
	"math"
	"path"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

// order hashes a file, and ignores as much of its order as the job leaves open.
type order func(io.Reader) (uint64, error)

var seed = maphash.MakeSeed()

func exactOrder(r io.Reader) (uint64, error) {
	var h maphash.Hash
	h.SetSeed(seed)
	_, err := io.CopyBuffer(&h, r, make([]byte, mb))
	return h.Sum64(), err
}

func anyOrder(r io.Reader) (uint64, error) {
	return hashRuns(r, func([]byte) []byte { return nil })
}

// countOrder is for "word<tab>count" lines. Among equal counts, OrderedWordCount's
// order depends on which reducer's output arrives first.
func countOrder(r io.Reader) (uint64, error) {
	return hashRuns(r, func(line []byte) []byte { return line[bytes.LastIndexByte(line, '\t')+1:] })
}

// hashRuns ignores the order within each run of lines with equal keys.
func hashRuns(r io.Reader, keyOf func(line []byte) []byte) (uint64, error) {
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, mb), math.MaxInt)
	lines.Split(wholeLines)
	var sum uint64
	var runKey []byte
	for lines.Scan() {
		if key := keyOf(lines.Bytes()); !bytes.Equal(key, runKey) {
			sum, runKey = maphash.Comparable(seed, sum), append(runKey[:0], key...)
		}
		sum += maphash.Bytes(seed, lines.Bytes())
	}
	return sum, lines.Err()
}

// wholeLines keeps the line ends, which bufio.ScanLines drops.
func wholeLines(data []byte, atEOF bool) (int, []byte, error) {
	if end := bytes.IndexByte(data, '\n') + 1; end > 0 {
		return end, data[:end], nil
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

type fileDigest struct {
	size int64
	hash uint64
}

// digest stands for a job's output, by file name. A directory's name ends in a slash.
type digest map[string]*fileDigest

func digestDir(c *minicluster.Cluster, dir string, hash order) (digest, error) {
	entries, err := c.FS.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	d := digest{}
	var group errgroup.Group
	for _, entry := range entries {
		if entry.IsDir() {
			d[entry.Name()+"/"] = &fileDigest{}
			continue
		}
		file := &fileDigest{size: entry.Size()}
		d[entry.Name()] = file
		group.Go(func() error {
			r, err := c.FS.Open(path.Join(dir, entry.Name()))
			if err != nil {
				return err
			}
			defer r.Close()
			file.hash, err = hash(r)
			return err
		})
	}
	return d, group.Wait()
}

func (d digest) compare(got digest) error {
	names := slices.Sorted(maps.Keys(d))
	if gotNames := slices.Sorted(maps.Keys(got)); !slices.Equal(names, gotNames) {
		return fmt.Errorf("the output has the files %q, but the JVM's first had %q", gotNames, names)
	}
	for _, name := range names {
		if *got[name] != *d[name] {
			return fmt.Errorf("%s (%d bytes) differs from the JVM's first (%d bytes)", name, got[name].size, d[name].size)
		}
	}
	return nil
}

func (d digest) size() (total int64) {
	for _, file := range d {
		total += file.size
	}
	return total
}
