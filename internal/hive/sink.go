package hive

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/hive/plan"
	"github.com/tezling/tezling/internal/sql/exec"
	"github.com/tezling/tezling/internal/sql/expr"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

// sink is the twin of FileSinkOperator. As in Hive, the AM is not asked before files are published: the
// client drops those of a second attempt, and those that no manifest lists.
type sink struct {
	*task
	*hivepb.Sink
	id     string
	fs     vfs.FS
	format outFormat

	columns *exec.Projection // those of the files, and then those that choose one
	width   int
	router
	events eventColumns

	rows, files, newPartitions int64
	published                  bool
}

func (t *task) sink(operator *hivepb.Operator, exported *hivepb.Sink, input []columnar.Type) (exec.Operator, error) {
	s := &sink{task: t, Sink: exported, id: operator.GetId(), width: len(exported.GetColumns())}
	all := slices.Concat(s.GetColumns(), s.GetPartitions().GetValues(), s.GetBuckets().GetColumns())
	if bucket := s.GetPartitions().GetBucket(); bucket != nil {
		all = append(all, bucket)
	}
	nodes, err := plan.Nodes(input, all...)
	if err != nil {
		return nil, err
	}
	err = s.prepare(exec.Types(nodes))
	if err != nil {
		return nil, err
	}
	for i, node := range nodes {
		nodes[i] = expr.Node{Type: node.Type, Function: expr.Stored, Args: []expr.Node{node}}
	}
	s.columns, err = t.Project(nodes)
	s.register(operator)
	return s, err
}

func (s *sink) prepare(types []columnar.Type) (err error) {
	var directory vfs.Path
	s.fs, directory, err = s.resolve(s.GetDirectory())
	if err != nil {
		return err
	}
	s.inspections = append(s.inspections, func(ipo.Preview) error { return s.fs.Inspect(s.ctx, directory) })
	s.format, err = s.outFormat(types[:s.width])
	if err != nil {
		return err
	}
	return s.prepareRoutes(types[s.width:])
}

func (s *sink) register(operator *hivepb.Operator) {
	s.countRowsOf(operator, &s.rows)
	s.countOfVertex("RECORDS_OUT_INTERMEDIATE", new(int64))
	s.count("CREATED_FILES", &s.files)
	if s.GetPartitions() != nil {
		s.count("CREATED_DYNAMIC_PARTITIONS", &s.newPartitions)
	}
	for _, counter := range s.GetCounters() {
		s.count(counter, &s.rows)
	}
	s.publications = append(s.publications, s.publish)
	s.AtClose(s.discard)
}

func (t *task) resolve(path string) (vfs.FS, vfs.Path, error) {
	return t.files.Resolve(vfs.Caller{Config: t.settings, Counters: t.Counters, Account: t.Store.Account()}, path)
}

// fileName returns that of a bucket's file, or of the task's.
func (t *task) fileName(bucket int) string { return fmt.Sprintf("%06d_%d", bucket, t.Attempt.Attempt) }

func (s *sink) Push(batch *columnar.Batch) error {
	vectors, err := s.columns.Vectors(batch)
	if err != nil {
		return err
	}
	s.rows += int64(len(batch.Rows))
	return s.route(vectors, batch.Rows)
}

func (s *sink) write(file *outFile, vectors []*columnar.Vector, rows []columnar.Row) error {
	if file.closed {
		return errors.New("the rows of a partition do not come together, as the plan says")
	}
	columns := vectors[:s.width]
	if s.hasEvents() {
		columns = s.asEvents(file, columns, rows)
	}
	var err error
	// Hive's client removes the files of other attempts from a delta, but only those that exist when it commits.
	if file.rows == 0 && s.GetTransaction() != nil {
		err = file.content.create()
	}
	file.rows += int64(len(rows))
	if err == nil {
		err = file.Write(columns, rows)
	}
	if err != nil {
		return err
	}
	return s.outFiles.settle(file)
}

// Finish gives an overwrite of a transactional table a file even without rows, since that is what hides the old ones.
func (s *sink) Finish() error {
	if s.GetTransaction().GetOverwrites() && s.GetPartitions() == nil && len(s.partitions) == 0 {
		_, err := s.partitionNamed("")
		return err
	}
	return nil
}

func (*sink) Conditions() []columnar.Condition { return nil }

func (s *sink) publish() error {
	var written []string
	for file := range s.allFiles() {
		err := s.closeFile(file)
		if err != nil {
			return err
		}
		if file.exists {
			written = append(written, file.final)
		}
	}
	for file := range s.allFiles() {
		err := s.moveIntoPlace(file)
		if err != nil {
			return err
		}
	}
	// Once a manifest may exist, the files that it lists must stay.
	s.published = true
	err := s.writeManifest(written)
	if err != nil {
		return err
	}
	return s.publishStatistics(s.id, s.GetStatistics(), s.statistics())
}

func (s *sink) statistics() rowCounts {
	all := rowCounts{}
	// The client takes a key without figures for no rows. Without the key, it would keep the old figures.
	if s.GetPartitions() == nil {
		all[""] = nil
	}
	for _, p := range s.partitions {
		var rows, size int64
		for _, file := range p.files {
			rows, size = rows+file.rows, size+file.rawSize
		}
		switch s.GetTransaction().GetEvents() {
		case hivepb.Transaction_INSERTIONS:
			all[p.name] = map[string]int64{"numRows": rows, "rawDataSize": 0, "insertCount": rows, "updateCount": 0, "deleteCount": 0}
		case hivepb.Transaction_DELETIONS:
			all[p.name] = map[string]int64{"numRows": -rows, "rawDataSize": 0, "insertCount": 0, "updateCount": 0, "deleteCount": rows}
		default:
			all[p.name] = map[string]int64{"numRows": rows, "rawDataSize": size}
		}
	}
	return all
}
