package hive

import (
	"errors"
	"math"
	"slices"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/hive/plan"
	"github.com/tezling/tezling/internal/hive/serde"
	"github.com/tezling/tezling/internal/shuffle"
	"github.com/tezling/tezling/internal/shuffle/ifile"
	"github.com/tezling/tezling/internal/sql/exec"
	"github.com/tezling/tezling/internal/sql/hashes"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

var edgeSchema = ipo.Schema{Key: writable.HiveKey.Class, Value: writable.Bytes.Class}

// sender is the twin of ReduceSinkOperator.
type sender struct {
	edge
	columns     *exec.Projection // the key's, the value's, and those that are hashed
	vectorized  bool
	spread      hivepb.Send_Spread
	hashOfNulls *int32 // unless it is like any other key's
	open        func() error
	writer      shuffle.BareWriter
	records     *serde.Records
	batch       ifile.Batch
	lots        hashes.Lots
	buckets     *keyBuckets // nil unless the key has one
	rows        int64
}

func (t *task) send(operator *hivepb.Operator, send *hivepb.Send, input []columnar.Type) (exec.Operator, error) {
	e, err := t.edge(send.GetEdge())
	if err != nil {
		return nil, err
	}
	nodes, err := plan.Nodes(input, slices.Concat(send.GetKeys(), send.GetValues(), send.GetPartitionColumns(), send.GetBucketColumns())...)
	if err != nil {
		return nil, err
	}
	types := exec.Types(nodes)
	width := len(send.GetKeys()) + len(send.GetValues())
	sent, hashed := types[:width], types[width:]
	if !slices.Equal(sent, e.types) || !canSpread(send.GetSpread(), hashed) {
		return nil, errors.New("an output's columns do not fit its edge")
	}
	s := &sender{edge: e, spread: send.GetSpread(), hashOfNulls: send.HashOfNulls, vectorized: t.Mode.Vectorized, lots: hashes.NewLots(), records: serde.NewRecords(t.Store)}
	s.batch.Partitions, s.batch.Repeats = columnar.Slice[uint32](t.Store), columnar.Slice[bool](t.Store)
	if len(send.GetBucketColumns()) > 0 {
		s.buckets, err = t.keyBuckets(send, e.keyTypes)
		if err != nil {
			return nil, err
		}
	}
	s.columns, err = t.Project(nodes)
	t.countRowsOf(operator, &s.rows)
	t.countOfVertex("RECORDS_OUT_INTERMEDIATE", &s.rows)
	t.inspections = append(t.inspections, func(preview ipo.Preview) error {
		if _, ok := preview.Outputs[s.name]; !ok {
			return plan.Invalidf("the task has no output to %s", s.name)
		}
		return nil
	})
	s.open = func() error { return s.openIn(t.edges) }
	return s, err
}

func canSpread(spread hivepb.Send_Spread, hashed []columnar.Type) bool {
	hashable := serde.CanHash
	if spread == hivepb.Send_BY_OLD_COLUMNS {
		hashable = hashes.HasOldColumn
	}
	_, known := hivepb.Send_Spread_name[int32(spread)]
	return known && !slices.ContainsFunc(hashed, func(t columnar.Type) bool { return !hashable(t) })
}

func (s *sender) openIn(edges *ipo.Edges) error {
	output, err := edges.Output(s.name)
	if err != nil {
		return err
	}
	framed, err := output.Open(edgeSchema)
	if err != nil {
		return err
	}
	s.writer, err = shuffle.WriteBare(framed)
	return err
}

func (s *sender) Push(batch *columnar.Batch) error {
	// An output that gets no row needs no buffers.
	if s.rows == 0 {
		err := s.open()
		if err != nil {
			return err
		}
	}
	vectors, err := s.columns.Vectors(batch)
	if err != nil {
		return err
	}
	keys, values, hashed := vectors[:len(s.keyTypes)], vectors[len(s.keyTypes):len(s.types)], vectors[len(s.types):]
	if s.buckets != nil {
		s.buckets.fill(hashed[s.buckets.position:], batch.Rows)
		keys[s.buckets.position], hashed = s.buckets.texts, hashed[:s.buckets.position]
	}
	for rows := batch.Rows; len(rows) > 0; {
		n, err := s.records.Write(s.key, s.tag, keys, values, rows)
		if err != nil {
			return err
		}
		err = s.write(keys, hashed, rows[:n])
		if err != nil {
			return err
		}
		rows = rows[n:]
	}
	return nil
}

func (s *sender) write(keys, hashed []*columnar.Vector, rows []columnar.Row) error {
	b := &s.batch
	b.Bytes, b.Starts, b.KeyEnds, b.Ends = s.records.All(len(rows))
	b.Partitions, b.Repeats = b.Partitions[:len(rows)], b.Repeats[:len(rows)]
	s.records.MarkRepeats(b.Repeats)
	if partitions := uint32(s.writer.Partitions()); partitions > 1 {
		s.partition(partitions, keys, hashed, rows)
	}
	s.rows += int64(len(rows))
	return s.writer.WriteBatch(b)
}

func (s *sender) partition(partitions uint32, keys, hashed []*columnar.Vector, rows []columnar.Row) {
	b := &s.batch
	var partition uint32
	for i, row := range rows {
		if !b.Repeats[i] || s.spread != hivepb.Send_BY_KEY {
			hash := s.hash(b.Bytes[b.Starts[i]:b.KeyEnds[i]-len(s.tag)], hashed, row)
			if s.hashOfNulls != nil && areNull(keys, row) {
				hash = *s.hashOfNulls
			}
			if s.buckets != nil {
				hash = 31*hash + s.buckets.numbers[row]
			}
			last := partition
			partition = uint32(hash&math.MaxInt32) % partitions
			b.Repeats[i] = b.Repeats[i] && partition == last
		}
		b.Partitions[i] = partition
	}
}

func areNull(vectors []*columnar.Vector, row columnar.Row) bool {
	return !slices.ContainsFunc(vectors, func(v *columnar.Vector) bool { return !v.IsNull(row) })
}

func (s *sender) hash(key []byte, columns []*columnar.Vector, row columnar.Row) int32 {
	switch {
	case s.spread == hivepb.Send_BY_KEY:
		return serde.HashKey(key)
	case s.spread == hivepb.Send_BY_COLUMNS:
		return serde.HashColumns(columns, row, s.vectorized)
	case s.spread == hivepb.Send_BY_OLD_COLUMNS:
		return serde.HashOldColumns(columns, row)
	case len(key) == 0 && s.vectorized:
		return 0
	}
	return s.lots.Next()
}

func (*sender) Finish() error { return nil }

func (*sender) Conditions() []columnar.Condition { return nil }
