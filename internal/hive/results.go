package hive

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/text"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/hive/plan"
	"github.com/tezling/tezling/internal/mrio/seqfile"
	"github.com/tezling/tezling/internal/sql/exec"
	"github.com/tezling/tezling/internal/wire/pb/hivepb"
)

// discardTimeout bounds the removal of an unfinished file. Hive removes what is left when the query ends.
const discardTimeout = 10 * time.Second

// emptyKey is the BytesWritable that Hive puts before each row of a SequenceFile.
var emptyKey = writable.AppendBytes(nil, "")

// resultFile is the twin of FileSinkOperator for the rows of a query. As in Hive, there is no file
// without a row, and the AM is not asked before it is renamed: the client drops a second attempt's.
type resultFile struct {
	task        *task
	columns     *exec.Projection
	printer     text.Printer
	inSequence  bool
	fs          vfs.FS
	work, final vfs.Path

	file        vfs.Writer // nil until there is a row, and once the file is published
	sequence    *seqfile.Writer
	line, value []byte
	rows, files int64
}

func (t *task) results(operator *hivepb.Operator, results *hivepb.Results, input []columnar.Type) (exec.Operator, error) {
	nodes, err := plan.Nodes(input, results.GetColumns()...)
	if err != nil {
		return nil, err
	}
	r := &resultFile{task: t, inSequence: results.GetSequenceFile()}
	r.printer, err = newPrinter(results.GetText(), exec.Types(nodes))
	if err != nil {
		return nil, err
	}
	name := fmt.Sprintf("%06d_%d", t.Attempt.Task, t.Attempt.Attempt)
	caller := vfs.Caller{Config: t.settings, Counters: t.Counters, Account: t.Store.Account()}
	r.fs, r.work, err = t.files.Resolve(caller, results.GetWorkPrefix()+name)
	if err != nil {
		return nil, err
	}
	_, r.final, err = t.files.Resolve(caller, results.GetFinalPrefix()+name)
	if err != nil {
		return nil, err
	}
	t.countRowsOf(operator, &r.rows)
	t.countOfVertex("RECORDS_OUT_INTERMEDIATE", new(int64))
	t.count("CREATED_FILES", &r.files)
	for _, counter := range results.GetCounters() {
		t.count(counter, &r.rows)
	}
	t.inspections = append(t.inspections, func(ipo.Preview) error { return r.fs.Inspect(t.ctx, r.work) })
	t.publications = append(t.publications, r.publish)
	t.AtClose(r.discard)
	r.columns, err = t.Project(nodes)
	return r, err
}

func (r *resultFile) create() (err error) {
	r.file, err = r.fs.Create(r.task.ctx, r.work, true)
	if err != nil {
		r.file = nil
		return err
	}
	if r.inSequence {
		header := seqfile.Header{Schema: ipo.Schema{Key: writable.Bytes.Class, Value: writable.Text.Class}}
		r.sequence = seqfile.NewWriter(r.task.Store.Account(), r.file, header, nil, 0)
	}
	r.files++
	return nil
}

func (r *resultFile) Push(batch *columnar.Batch) error {
	vectors, err := r.columns.Vectors(batch)
	if err != nil {
		return err
	}
	if r.file == nil {
		err = r.create()
	}
	for i := 0; i < len(batch.Rows) && err == nil; i++ {
		r.line = r.printer.AppendRow(r.line[:0], vectors, batch.Rows[i])
		err = r.writeLine()
	}
	r.rows += int64(len(batch.Rows))
	return err
}

func (r *resultFile) writeLine() error {
	if r.inSequence {
		r.value = writable.AppendText(r.value[:0], r.line)
		return r.sequence.Write(emptyKey, r.value)
	}
	r.line = append(r.line, '\n')
	_, err := r.file.Write(r.line)
	return err
}

func (*resultFile) Finish() error { return nil }

func (*resultFile) Conditions() []columnar.Condition { return nil }

func (r *resultFile) publish() error {
	if r.file == nil {
		return nil
	}
	err := errors.Join(r.closeSequence(), r.file.Close())
	if err != nil {
		return err
	}
	// Hive's client has made the directory, so that a task which outlives its query publishes nothing.
	err = r.fs.Rename(r.task.ctx, r.work, r.final, true)
	if err == nil {
		r.file = nil
	}
	return err
}

func (r *resultFile) closeSequence() error {
	sequence := r.sequence
	r.sequence = nil
	if sequence == nil {
		return nil
	}
	return sequence.Close()
}

func (r *resultFile) discard() {
	if r.file == nil {
		return
	}
	r.file.Abort()
	_ = r.closeSequence()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.task.ctx), discardTimeout)
	defer cancel()
	err := r.fs.Delete(ctx, r.work)
	if err != nil {
		r.task.Log.Warn("An unfinished result file stays until the query ends", "error", err)
	}
}
