package hive

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/literal"
	"github.com/tezling/tezling/internal/columnar/packed"
	"github.com/tezling/tezling/internal/columnar/partdir"
	"github.com/tezling/tezling/internal/hive/serde"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

// router is the part of a sink that finds the file of each row.
type router struct {
	partitions []*outPartition
	byName     map[string]*outPartition
	byValues   map[string]*outPartition // several values can have one name
	key        []byte
	last       *outPartition
	lastKey    string
	current    *outFile   // of sorted rows
	touched    []*outFile // by the present batch
	units      int        // what Hive holds to the limit of partitions
}

// outPartition is a directory that a sink writes to.
type outPartition struct {
	name     string // empty without dynamic partitions
	files    []*outFile
	byBucket map[int]*outFile
}

// prepareRoutes takes the types of the columns that choose a file.
func (s *sink) prepareRoutes(types []columnar.Type) error {
	s.byName, s.byValues = make(map[string]*outPartition), make(map[string]*outPartition)
	partitions, buckets := s.GetPartitions(), s.GetBuckets()
	values, hashed := types[:len(partitions.GetValues())], types[len(partitions.GetValues()):][:len(buckets.GetColumns())]
	lacksName := func(t columnar.Type) bool { return t.Kind == columnar.Binary || t.Kind > columnar.Timestamp }
	spread := hivepb.Send_BY_COLUMNS
	if buckets.GetVersion() == 1 {
		spread = hivepb.Send_BY_OLD_COLUMNS
	}
	switch {
	case len(values) != len(partitions.GetNames()) || slices.ContainsFunc(values, lacksName):
		return errors.New("a sink's partitions have no names")
	case partitions.GetBucket() != nil && types[len(types)-1].Kind != columnar.String:
		return errors.New("a sink's bucket is no string")
	case buckets != nil && (buckets.GetTasks() < 1 || buckets.GetCount() < 1 || !canSpread(spread, hashed)):
		return errors.New("a sink's buckets cannot be found")
	}
	return nil
}

func (s *sink) allFiles() iter.Seq[*outFile] {
	return func(yield func(*outFile) bool) {
		for _, p := range s.partitions {
			for _, file := range p.files {
				if !yield(file) {
					return
				}
			}
		}
	}
}

func (s *sink) route(vectors []*columnar.Vector, rows []columnar.Row) error {
	if s.GetPartitions() == nil && s.GetBuckets() == nil && !s.deletes() {
		file, err := s.fileOf(vectors, rows[0])
		if err != nil {
			return err
		}
		return s.write(file, vectors, rows)
	}
	for _, row := range rows {
		file, err := s.fileOf(vectors, row)
		if err == nil && file != s.current && s.GetPartitions().GetSorted() {
			err = s.moveOn(vectors, file)
		}
		if err != nil {
			return err
		}
		if len(file.waiting) == 0 {
			s.touched = append(s.touched, file)
		}
		file.waiting = append(file.waiting, row)
	}
	return s.writeWaiting(vectors)
}

func (s *sink) writeWaiting(vectors []*columnar.Vector) error {
	for _, file := range s.touched {
		err := s.write(file, vectors, file.waiting)
		if err != nil {
			return err
		}
		file.waiting = file.waiting[:0]
	}
	s.touched = s.touched[:0]
	return nil
}

// moveOn closes the files that sorted rows have left behind. The buckets of a partition stay open unless they are sorted too.
func (s *sink) moveOn(vectors []*columnar.Vector, next *outFile) error {
	last := s.current
	s.current = next
	if last == nil || last.partition == next.partition && (s.GetPartitions().GetBucket() == nil || s.deletes()) {
		return nil
	}
	err := s.writeWaiting(vectors)
	for _, file := range last.partition.files {
		if err == nil && file != next {
			err = s.closeFile(file)
		}
	}
	return err
}

func (s *sink) fileOf(vectors []*columnar.Vector, row columnar.Row) (*outFile, error) {
	values := vectors[s.width:][:len(s.GetPartitions().GetValues())]
	p, err := s.partitionOf(values, row)
	if err != nil {
		return nil, err
	}
	hashed := vectors[s.width+len(values):][:len(s.GetBuckets().GetColumns())]
	var bucket int
	switch {
	case s.deletes():
		bucket = int(expr.BucketOf(packed.At(vectors[0].Value(row).String, 1).Int()))
	case s.GetPartitions().GetBucket() != nil:
		bucket, err = strconv.Atoi(vectors[len(vectors)-1].Value(row).String)
	case s.GetBuckets() != nil:
		bucket = bucketOf(hashed, row, s.GetBuckets().GetVersion() == 1, s.Mode.Vectorized, s.GetBuckets().GetCount())
	default:
		return p.files[0], nil
	}
	switch {
	case err != nil || p.byBucket[bucket] != nil:
		return p.byBucket[bucket], err
	case s.GetBuckets() != nil && !s.deletes():
		return nil, fmt.Errorf("the task has a row of the bucket %d, which is another task's", bucket)
	case len(p.files) > 0 && !s.deletes():
		err = s.countUnit()
	}
	if err != nil {
		return nil, err
	}
	return s.addFile(p, bucket)
}

func bucketOf(columns []*columnar.Vector, row columnar.Row, isOld, vectorized bool, buckets int32) int {
	if isOld {
		return int(serde.HashOldColumns(columns, row) & math.MaxInt32 % buckets)
	}
	return int(serde.HashColumns(columns, row, vectorized) & math.MaxInt32 % buckets)
}

func (s *sink) partitionOf(values []*columnar.Vector, row columnar.Row) (_ *outPartition, err error) {
	s.key = s.key[:0]
	for _, v := range values {
		s.key = packed.Append(s.key, v, row)
	}
	if s.last != nil && string(s.key) == s.lastKey {
		return s.last, nil
	}
	p := s.byValues[string(s.key)]
	if p == nil {
		p, err = s.partitionNamed(s.partitionName(values, row))
		s.byValues[string(s.key)] = p
	}
	s.last, s.lastKey = p, string(s.key)
	return p, err
}

func (s *sink) partitionName(values []*columnar.Vector, row columnar.Row) string {
	var parts []string
	for i, v := range values {
		var text []byte
		switch {
		case v.IsNull(row):
		case v.Type.Kind == columnar.Decimal:
			digits, scale := v.Int128(row).Trim(v.Type.Scale)
			text = digits.Append(nil, scale)
		default:
			text = literal.AppendRepaired(nil, string(s.Mode.Style.Append(nil, v, row)))
		}
		value := cmp.Or(string(text), s.GetPartitions().GetDefaultName())
		parts = append(parts, partdir.Name(s.GetPartitions().GetNames()[i], value))
	}
	return strings.Join(parts, "/")
}

// countUnit allows one more than the limit, as Hive does.
func (s *sink) countUnit() error {
	s.units++
	if limit := s.GetPartitions().GetLimit(); s.GetPartitions() != nil && s.units > int(limit)+1 {
		return fmt.Errorf("a task tried to create more than %d dynamic partitions; raise hive.exec.max.dynamic.partitions.pernode", limit)
	}
	return nil
}

// partitionNamed gives a new partition all the buckets that the task is known to have.
func (s *sink) partitionNamed(name string) (*outPartition, error) {
	if p := s.byName[name]; p != nil {
		return p, nil
	}
	err := s.countUnit()
	if err == nil && name != "" {
		err = s.countIfNew(name)
	}
	p := &outPartition{name: name, byBucket: make(map[int]*outFile)}
	s.byName[name], s.partitions = p, append(s.partitions, p)
	switch buckets := s.GetBuckets(); {
	case err != nil, s.deletes(), s.GetPartitions().GetBucket() != nil:
	case buckets == nil:
		_, err = s.addFile(p, s.Attempt.Task)
	default:
		tasks := int(buckets.GetTasks())
		for bucket := s.Attempt.Task % tasks; bucket < int(buckets.GetCount()) && err == nil; bucket += tasks {
			_, err = s.addFile(p, bucket)
		}
	}
	return p, err
}

// countIfNew counts a partition that neither its table has, nor another task has begun.
func (s *sink) countIfNew(name string) error {
	for _, directory := range []string{cmp.Or(s.GetWorkDirectory(), s.GetDirectory()), s.GetPartitions().GetTable()} {
		if directory == "" {
			continue
		}
		fsys, path, err := s.resolve(joinPath(directory, name))
		if err == nil {
			_, err = fsys.Stat(s.ctx, path)
		}
		// As in Hive, a counter fails no task.
		if !errors.Is(err, fs.ErrNotExist) {
			return nil
		}
	}
	s.newPartitions++
	// The directory tells other tasks, since the files come later.
	_, path, err := s.resolve(joinPath(cmp.Or(s.GetWorkDirectory(), s.GetDirectory()), name))
	if err != nil {
		return err
	}
	return s.fs.Mkdirs(s.ctx, path)
}
