package shuffle

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
)

// TeraTotalOrder is the twin of TeraSort$TotalOrderPartitioner.
var TeraTotalOrder Partitioner = func(p Partitioning) (PartitionRule, error) {
	if err := p.needText("TeraSort's partitioner"); err != nil {
		return PartitionRule{}, err
	}
	points := &splitPoints{order: writable.Text.Order}
	load := func(context.Context) error {
		keys, err := readTexts(filepath.Join(p.WorkDir, localPartitionFile), p.Conf.Int(reducersKey, 1)-1)
		if err != nil {
			return fmt.Errorf("reading TeraSort's split points: %w", err)
		}
		if !slices.IsSortedFunc(keys, points.order.Compare) {
			return ipo.Unsupportedf(ipo.ReasonPartitioner, "the split points in %s are out of order", localPartitionFile)
		}
		points.set(keys)
		return p.Conf.Err()
	}
	return PartitionRule{Of: points.partition, ByKey: true, Load: load}, nil
}

// readTexts returns the first n of the serialized Texts that make up a file.
func readTexts(name string, n int) (texts [][]byte, err error) {
	rest, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	for len(texts) < n {
		length, size := writable.VInt(rest)
		if size == 0 || length < 0 || length > int64(len(rest)-size) {
			return nil, fmt.Errorf("%s has %d keys, but %d reducers need %d", name, len(texts), n+1, n)
		}
		end := size + int(length)
		texts, rest = append(texts, rest[:end]), rest[end:]
	}
	return texts, nil
}

// TeraSimple is the twin of TeraSort$SimplePartitioner, which shares out the
// first three bytes of the keys evenly.
var TeraSimple Partitioner = func(p Partitioning) (PartitionRule, error) {
	if err := p.needText("TeraSort's partitioner"); err != nil {
		return PartitionRule{}, err
	}
	const prefixSize = 3
	reducers := max(p.Conf.Int(reducersKey, 1), 1)
	share := uint32(math.Ceil(float64(float32(1<<(8*prefixSize)) / float32(reducers))))
	return PartitionRule{ByKey: true, Of: func(key, _ []byte) int {
		key = writable.TextContent(key)
		var prefix uint32
		for _, c := range key[:min(len(key), prefixSize)] {
			prefix = prefix<<8 | uint32(c)
		}
		return int(prefix / share)
	}}, nil
}

func (p Partitioning) needText(who string) error {
	if p.Key.Class != writable.Text.Class {
		return ipo.Unsupportedf(ipo.ReasonPartitioner, "%s is not made for keys of %s", who, p.Key.Class)
	}
	return nil
}
