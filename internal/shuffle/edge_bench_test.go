package shuffle

import (
	"bufio"
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/ipotest"
	"github.com/tezling/tezling/internal/minicluster"
	"github.com/tezling/tezling/internal/shuffle/shuffletest"
	"github.com/tezling/tezling/internal/writable"
)

// A producer's share is a block of HDFS, which is more than its sort buffer holds.
const benchBlock, benchSortMemory = 128 << 20, 100 << 20

// packedKeys are serialized Texts, back to back.
type packedKeys struct {
	bytes []byte
	count int
}

func (k *packedKeys) add(text []byte) {
	k.bytes, k.count = writable.AppendText(k.bytes, text), k.count+1
}

func zipfKeys(size int64, split bufio.SplitFunc) (keys packedKeys) {
	text := bufio.NewScanner(minicluster.ZipfText(1, size))
	for text.Split(split); text.Scan(); {
		keys.add(text.Bytes())
	}
	return keys
}

func teraKeys() (keys packedKeys) {
	rng := rand.New(rand.NewPCG(1, 2))
	for key := make([]byte, 16); keys.count < benchBlock/100; keys.add(key[:10]) {
		binary.BigEndian.PutUint64(key, rng.Uint64())
		binary.BigEndian.PutUint64(key[8:], rng.Uint64())
	}
	return keys
}

// BenchmarkEdge times records from Write through spills and merges to a consumer on the same node.
func BenchmarkEdge(b *testing.B) {
	lines := func() packedKeys { return zipfKeys(benchBlock, bufio.ScanLines) }
	for _, c := range []struct {
		name     string
		keys     func() packedKeys
		value    []byte
		settings []string
	}{
		{"tera", teraKeys, writable.AppendText(nil, make([]byte, 90)), nil},
		{"lines", lines, []byte{0}, nil},
		{"fields", lines, []byte{0}, []string{
			sortComparatorKey, fieldComparatorClass, fieldOptionsKey, "-k2,2r -k1,1", "mapreduce.map.output.key.field.separator", " ",
		}},
		{"combined-words", func() packedKeys { return zipfKeys(benchBlock/4, bufio.ScanWords) }, []byte{0}, []string{combinerKey, "sum"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			keys, settings := c.keys(), outputSettings(writable.Text, writable.Text, c.settings...)
			shuffletest.Measure(b, keys.count, func() { carry(b, settings, keys.bytes, c.value) })
		})
	}
}

func carry(b *testing.B, settings map[string]string, keys, value []byte) {
	const partitions = 2
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	consumer, producer := newInputPart(b, partitions, settings), ipotest.New(b, settings)
	producer.Physical, producer.Threads, producer.Catalog = partitions, 1, consumer.Catalog
	producer.Host, producer.LocalDirs = consumer.Host, consumer.LocalDirs
	out, err := rigService(rigPort).OrderedOutput(producer.Context)
	must(err)
	defer out.Abort()
	must(out.Start(producer.Ctx, benchSortMemory))
	w, err := out.Open(producer.Ctx, ipo.Schema{Key: writable.Text.Class, Value: writable.Text.Class})
	must(err)
	for len(keys) > 0 {
		length, n := writable.VInt(keys)
		_ = w.Write(keys[:n+int(length)], value) // the error sticks
		keys = keys[n+int(length):]
	}
	events, err := out.Close(producer.Ctx)
	must(err)

	in := startInputRig(b, rigService(rigPort), consumer, rigGrant)
	in.handle(events[len(events)-1])
	records, err := in.in.Open(in.Ctx)
	must(err)
	shuffletest.Skim(records.(ipo.GroupReader))
	must(records.Err())
}
