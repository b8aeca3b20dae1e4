package shuffle

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/testkit/shuffletest"
)

const (
	partitionFileKey = "mapreduce.totalorderpartitioner.path"
	outputKeyKey     = "mapreduce.job.output.key.class"
)

func fileOfKeys(class string, keys [][]byte) SequenceFileReader {
	return func(_ context.Context, _ vfs.Caller, _ *ipo.Catalog, _ string, visit func(key, value []byte) error) (ipo.Schema, error) {
		for _, key := range keys {
			if err := visit(key, nil); err != nil {
				return ipo.Schema{}, err
			}
		}
		return ipo.Schema{Key: class, Value: writable.Null.Class}, nil
	}
}

func loadRule(t *testing.T, twin Partitioner, key writable.Type, workDir string, settings map[string]string) (PartitionRule, error) {
	c := conf.New(settings)
	rule, err := twin(Partitioning{Partitions: c.Int(reducersKey, 1), Key: key, Conf: c, WorkDir: workDir})
	if err == nil && rule.Load != nil {
		err = rule.Load(t.Context())
	}
	return rule, err
}

// branchingKeys returns keys that share their starts, and have the bytes at which tries go wrong.
func branchingKeys(rng *rand.Rand, key writable.Type, n int) (keys [][]byte) {
	for range n {
		content := make([]byte, rng.IntN(5))
		for i := range content {
			content[i] = anyOf[byte](rng, 0, 1, 'a', 0xFE, 0xFF)
		}
		content = append(bytes.Repeat([]byte("a"), anyOf(rng, 0, 0, 9)), content...)
		switch key.Class {
		case writable.Text.Class:
			keys = append(keys, writable.AppendText(nil, content))
		case writable.Bytes.Class:
			keys = append(keys, writable.AppendBytes(nil, content))
		default:
			keys = append(keys, randomWritable(key, rng.Uint64N(200), 0))
		}
	}
	return keys
}

func TestPartitionersAgreeWithJava(t *testing.T) {
	rng, dir := rand.New(rand.NewPCG(1, 9)), t.TempDir()
	var questions, answers []string
	ask := func(class string, twin Partitioner, key writable.Type, settings map[string]string, points, keys [][]byte) {
		settings[outputKeyKey] = key.Class
		answer := "error"
		if rule, err := loadRule(t, twin, key, dir, settings); err == nil {
			var partitions []int
			for _, key := range keys {
				partitions = append(partitions, rule.Of(key, nil))
			}
			answer = shuffletest.KeysAnswer(partitions)
		}
		questions = append(questions, shuffletest.KeysQuestion("org.apache.hadoop."+class, settings, points, keys))
		answers = append(answers, answer)
	}
	lib := func() string { return anyOf(rng, "mapred.lib.", "mapreduce.lib.partition.") }

	for range 600 {
		separator := shuffletest.FieldSeparator(rng)
		settings := map[string]string{
			reducersKey: anyOf(rng, "7", "1000003"),
			"mapreduce.map.output.key.field.separator":   separator,
			"mapreduce.partition.keypartitioner.options": shuffletest.FieldOptions(rng),
		}
		if rng.IntN(6) == 0 {
			settings["num.key.fields.for.partition"] = anyOf(rng, "0", "1", " 2 ", "two")
		}
		key := anyOf(rng, writable.Text, writable.Text, writable.Text, writable.Long, writable.Bytes)
		keys := branchingKeys(rng, key, 30)
		for i := 0; i < len(keys) && key.Class == writable.Text.Class; i++ {
			keys[i] = shuffletest.FieldKey(rng, separator)
		}
		ask(lib()+"KeyFieldBasedPartitioner", KeyFields, key, settings, nil, keys)
	}
	for range 150 {
		key := anyOf(rng, writable.Text, writable.Text, writable.Bytes, writable.Long, writable.Double)
		points := branchingKeys(rng, key, anyOf(rng, 1, 2, 5, 40))
		if rng.IntN(20) > 0 {
			slices.SortFunc(points, key.Order.Compare)
			points = slices.CompactFunc(points, func(a, b []byte) bool { return key.Order.Compare(a, b) == 0 })
		}
		ask(lib()+"TotalOrderPartitioner", TotalOrder(fileOfKeys(key.Class, points)), key, map[string]string{
			reducersKey:      strconv.Itoa(len(points) + 1 + rng.IntN(20)/19),
			partitionFileKey: filepath.Join(dir, "points"),
			"mapreduce.totalorderpartitioner.naturalorder":  anyOf(rng, "true", "true", "false"),
			"mapreduce.totalorderpartitioner.trie.maxdepth": anyOf(rng, "200", "200", "2", "0"),
		}, points, append(branchingKeys(rng, key, 200), points...))
	}
	for _, reducers := range []string{"2", "3", "7", "1000", "4099", "99991"} {
		ask("examples.terasort.TeraSort$SimplePartitioner", TeraSimple, writable.Text, map[string]string{reducersKey: reducers}, nil, branchingKeys(rng, writable.Text, 200))
	}

	java := strings.Split(string(minicluster.Java(t, []byte(strings.Join(questions, "")), shuffletest.KeysOracle)), "\n")
	for i, answer := range answers {
		if java[i] != answer {
			t.Fatalf("%sGo:   %s\nJava: %s", questions[i], answer, java[i])
		}
	}
}

func TestTeraTotalOrderCountsThePointsUpToAKey(t *testing.T) {
	rng, dir := rand.New(rand.NewPCG(1, 10)), t.TempDir()
	load := func(reducers int, points [][]byte) (PartitionRule, error) {
		if err := os.WriteFile(filepath.Join(dir, localPartitionFile), slices.Concat(points...), 0o600); err != nil {
			t.Fatal(err)
		}
		return loadRule(t, TeraTotalOrder, writable.Text, dir, map[string]string{reducersKey: fmt.Sprint(reducers)})
	}
	compare := writable.Text.Order.Compare
	for n := range 40 {
		points := slices.SortedFunc(slices.Values(branchingKeys(rng, writable.Text, n)), compare)
		rule, err := load(n+1, points)
		if err != nil {
			t.Fatal(err)
		}
		for _, key := range branchingKeys(rng, writable.Text, 100) {
			want := len(slices.DeleteFunc(slices.Clone(points), func(point []byte) bool { return compare(point, key) > 0 }))
			if got := rule.Of(key, nil); got != want {
				t.Fatalf("%x goes to %d, not to %d, of %x", key, got, want, points)
			}
		}
	}
	a, b := shuffletest.Text("a"), shuffletest.Text("b")
	if _, err := load(3, [][]byte{a, b[:1]}); err == nil || !strings.Contains(err.Error(), "has 1 keys, but 3 reducers need 2") {
		t.Errorf("a short file: %v", err)
	}
	if _, err := load(3, [][]byte{b, a}); !errors.As(err, new(*ipo.Unsupported)) {
		t.Errorf("points out of order: %v", err)
	}
}

func TestTotalOrderFindsItsFile(t *testing.T) {
	for setting, want := range map[string]string{localPartitionFile: "file:/work dir/_partition.lst", "/on/hdfs": "/on/hdfs"} {
		missing := func(_ context.Context, _ vfs.Caller, _ *ipo.Catalog, _ string, _ func(key, value []byte) error) (ipo.Schema, error) {
			return ipo.Schema{}, os.ErrNotExist
		}
		_, err := loadRule(t, TotalOrder(missing), writable.Long, "/work dir", map[string]string{partitionFileKey: setting})
		if !errors.Is(err, os.ErrNotExist) || !strings.Contains(err.Error(), "file "+want+":") {
			t.Errorf("%s: %v", setting, err)
		}
	}
}
