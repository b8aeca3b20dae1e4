package twins

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/wait"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/shuffle"
	"github.com/tezling/tezling/internal/twins/mapred"
)

// The twins of MRRSleepJob's classes. A record (k, n) stands for the n keys from k on.

const sleepJobKeys = "mrr.sleepjob."

var intPairs = ipo.Schema{Key: writable.Int.Class, Value: writable.Int.Class}

func intOf(b []byte) int32 { return int32(binary.BigEndian.Uint32(b)) }

// sleepRecords is SleepInputFormat, which spreads a key for each of the next
// stage's sleeps over those of the map.
func sleepRecords(job *conf.Conf, _ int) (*madeRecords, error) {
	count := job.Int(sleepJobKeys+"map.sleep.count", 1)
	if count < 0 {
		return nil, fmt.Errorf("invalid map count: %d", count)
	}
	keys := job.Int(sleepJobKeys+"ireduces.tasks.count", 1) * job.Int(sleepJobKeys+"ireduce.sleep.count", 1)
	if job.Int(sleepJobKeys+"ireduces.stages.count", 1) == 0 {
		keys = job.Int("mapreduce.job.reduces", 1) * job.Int(sleepJobKeys+"reduce.sleep.count", 1)
	}
	records, first := &madeRecords{schema: intPairs}, 0
	for i := range count {
		n := keys / count
		if i < keys%count {
			n++
		}
		records.pairs = append(records.pairs, [2][]byte{writable.AppendInt32(nil, int32(first)), writable.AppendInt32(nil, int32(n))})
		first += n
	}
	return records, nil
}

// napper returns a function that sleeps for a share of a stage's time, until that is used up.
func napper(job *conf.Conf, stage string) func(context.Context) error {
	left := job.Int64(sleepJobKeys+stage+".sleep.count", 1)
	nap := time.Duration(job.Int64(sleepJobKeys+stage+".sleep.time", 100)/max(left, 1)) * time.Millisecond
	return func(ctx context.Context) error {
		left--
		if left < 0 {
			return nil
		}
		return wait.Sleep(ctx, nap)
	}
}

func writeKeyRange(out ipo.Writer, first, n []byte) error {
	for i := range intOf(n) {
		if err := out.Write(writable.AppendInt32(nil, intOf(first)+i), writable.AppendInt32(nil, 1)); err != nil {
			return err
		}
	}
	return nil
}

// sleepMap is SleepMapper.
func sleepMap(t *mapred.Task, _ ipo.Schema) (mapred.Map, error) {
	nap := napper(t.Conf, "map")
	tasks := t.Conf.Strings(sleepJobKeys + "map.error.task.ids")
	chosen := slices.Equal(tasks, []string{"*"}) || slices.Contains(tasks, strconv.Itoa(t.Attempt.Task))
	last := t.Attempt.Attempt+1 >= t.Conf.Int("mapreduce.map.maxattempts", 4)
	fails := chosen && (t.Conf.Bool(sleepJobKeys+"map.fatal.error", false) || !last && t.Conf.Bool(sleepJobKeys+"map.throw.error", false))
	return mapred.Map{Writes: intPairs, Run: func(ctx context.Context, in ipo.Reader, out ipo.Writer) error {
		for key, value, ok := in.Next(); ok; key, value, ok = in.Next() {
			if err := nap(ctx); err != nil {
				return err
			}
			if fails {
				return errors.New("a simulated error from the map")
			}
			if err := writeKeyRange(out, key, value); err != nil {
				return err
			}
		}
		return nil
	}}, nil
}

// sleepAndPass is ISleepReducer.
func sleepAndPass(t *mapred.Task, _ ipo.Schema) (mapred.Reduce, error) {
	nap := napper(t.Conf, "ireduce")
	return mapred.Reduce{Writes: intPairs, Run: func(ctx context.Context, in ipo.GroupReader, out ipo.Writer) error {
		for key, ok := in.NextKey(); ok; key, ok = in.NextKey() {
			if err := nap(ctx); err != nil {
				return err
			}
			for value, ok := in.NextValue(); ok; value, ok = in.NextValue() {
				if err := writeKeyRange(out, key, value); err != nil {
					return err
				}
			}
		}
		return nil
	}}, nil
}

// sleepAndDrop is SleepReducer.
func sleepAndDrop(t *mapred.Task, _ ipo.Schema) (mapred.Reduce, error) {
	nap := napper(t.Conf, "reduce")
	nothing := ipo.Schema{Key: writable.Null.Class, Value: writable.Null.Class}
	return mapred.Reduce{Writes: nothing, Run: func(ctx context.Context, in ipo.GroupReader, _ ipo.Writer) error {
		for _, ok := in.NextKey(); ok; _, ok = in.NextKey() {
			if err := nap(ctx); err != nil {
				return err
			}
		}
		return nil
	}}, nil
}

// byRemainder is MRRSleepJobPartitioner.
func byRemainder(p shuffle.Partitioning) (shuffle.PartitionRule, error) {
	return shuffle.PartitionRule{Of: func(key, _ []byte) int { return int(intOf(key)) % p.Partitions }, ByKey: true}, nil
}
