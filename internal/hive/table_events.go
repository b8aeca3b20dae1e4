package hive

import (
	"context"
	"regexp"
	"slices"
	"strconv"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/columnar/orc"
	"github.com/tezling/tezling/internal/columnar/packed"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/mrio/formats"
)

// eventFormat reads the rows of a transactional table that its snapshot has, and that are not deleted.
type eventFormat struct {
	orcFormat
	splitEvents
}

var bucketInName = regexp.MustCompile(`^(?:bucket_)?(\d+)`)

// deletionFiles returns those of a file's bucket.
func (e eventFormat) deletionFiles(r formats.Range) (paths []vfs.Path, err error) {
	root, err := vfs.ParsePath(e.root)
	name := bucketInName.FindStringSubmatch(r.Path.Name())
	if err != nil || name == nil || !e.hasBase {
		return nil, ipo.Unsupportedf(ipo.ReasonInputSplit, "a split of a transactional table names no bucket's file")
	}
	bucket, _ := strconv.Atoi(name[1])
	root.Scheme, root.Authority = r.Path.Scheme, r.Path.Authority
	for _, file := range e.deletions {
		if file.bucket == bucket {
			paths = append(paths, root.Join(file.path))
		}
	}
	return paths, nil
}

func (e eventFormat) inspect(ctx context.Context, r formats.Range) error {
	deletions, err := e.deletionFiles(r)
	if err != nil {
		return err
	}
	if e.original && (len(deletions) > 0 || len(e.rowIDAt) > 0) && (e.ids == nil || e.ids.firstRow < 0) {
		return ipo.Unsupportedf(ipo.ReasonInputSplit, "the ids of rows from before a table was transactional have a Go twin only in a vectorized vertex")
	}
	for _, path := range deletions {
		err = inspectDeletions(ctx, e.job.Account, r.FS, path)
		if err != nil {
			return err
		}
	}
	footer, err := e.footer(ctx, r, nil)
	if err != nil {
		return err
	}
	return footer.Check(e.request(r, footer, !e.original))
}

func (e eventFormat) scan(ctx context.Context, r formats.Range, file vfs.Reader) (_ columnar.Scanner, err error) {
	footer, err := e.footer(ctx, r, file)
	if err != nil {
		return nil, err
	}
	s := &eventScanner{eventFormat: e, store: columnar.NewStore(e.job.Account)}
	s.deleted = deletedSet{account: e.job.Account, pages: make(map[rowID]*[pageRows / 64]uint64)}
	err = s.loadDeletions(ctx, r, footer)
	request := e.request(r, footer, !e.original)
	stored := request.Fields
	if !e.original {
		request.Fields = slices.Concat(stored, idFields())
	}
	if err == nil {
		s.file, err = footer.Scan(e.job.Account, file, request)
	}
	if err != nil {
		s.deleted.free()
		return nil, err
	}
	s.Scanner = e.inTableTypes(s.file, stored)
	writes := footer.EventSpan(orc.CurrentWrite)
	s.seesAll = !writes.Low.Null && e.snapshot.seesAll(int64(writes.Low.Int.Lo), int64(writes.High.Int.Lo))
	if e.original {
		s.seesAll = e.ids == nil || e.snapshot.sees(e.ids.write)
	}
	s.rows, s.scratch = columnar.Slice[columnar.Row](s.store), s.store.Scratch()
	return s, nil
}

// eventScanner is the scanner of the table's columns.
type eventScanner struct {
	columnar.Scanner
	eventFormat
	file    columnar.Scanner // below any change of types
	deleted deletedSet
	seesAll bool

	store   *columnar.Store
	scratch *columnar.Scratch
	rows    []columnar.Row
	madeUp  batchIDs
	item    []byte
}

func (s *eventScanner) loadDeletions(ctx context.Context, r formats.Range, footer *orc.File) error {
	within := idSpans{footer.EventSpan(orc.OriginalWrite), footer.EventSpan(orc.Bucket), footer.EventSpan(orc.RowNumber)}
	if s.original && s.ids != nil {
		span := func(low, high int64) columnar.Span {
			return columnar.Span{Low: columnar.Value{Int: decimal.From(low)}, High: columnar.Value{Int: decimal.From(high)}}
		}
		within = idSpans{span(s.ids.write, s.ids.write), span(s.ids.bucket, s.ids.bucket), span(s.ids.firstRow, s.ids.firstRow+footer.Rows())}
	}
	paths, err := s.deletionFiles(r)
	for i := 0; i < len(paths) && err == nil; i++ {
		err = withORC(ctx, s.job.Account, r.FS, paths[i], func(file vfs.Reader, footer *orc.File) error {
			return s.deleted.load(file, footer, *s.snapshot, within)
		})
		if err != nil {
			err = paths[i].Error("reading", err)
		}
	}
	return err
}

// choose returns those of a batch's n rows that the query sees, and fills in their ids.
func (s *eventScanner) choose(n int) ([]columnar.Row, error) {
	if s.seesAll && len(s.deleted.pages) == 0 && len(s.rowIDAt) == 0 {
		return columnar.FirstRows(n), nil
	}
	ids, err := s.batchIDs(n)
	if err != nil {
		return nil, err
	}
	rows := s.rows[:0]
	for row := range n {
		if (s.seesAll || s.snapshot.sees(ids.writes[row])) && !s.deleted.has(ids.at(row)) {
			rows = append(rows, columnar.Row(row))
		}
	}
	s.scratch.Reset()
	for _, column := range s.rowIDAt {
		for i := 0; i < len(rows) && err == nil; i++ {
			id := ids.at(int(rows[i]))
			s.item = packed.AppendInt(packed.AppendInt(packed.AppendInt(s.item[:0], id[0]), id[1]), id[2])
			s.columns[column].Filled.Strings[rows[i]], err = s.scratch.Copy(columnar.Borrow(s.item))
		}
	}
	return rows, err
}

// batchIDs numbers the rows of an original file on from those of the files before it.
func (s *eventScanner) batchIDs(n int) (batchIDs, error) {
	if !s.original {
		return readIDs(s.file, len(s.fields), n)
	}
	if s.madeUp.writes == nil {
		for i, value := range []int64{s.ids.write, s.ids.bucket, 0} {
			s.madeUp.fields[i] = slices.Repeat([]int64{value}, columnar.BatchSize)
		}
		s.madeUp.writes = s.madeUp.fields[0]
	}
	first := s.ids.firstRow + s.file.(interface{ FirstRow() int64 }).FirstRow()
	for row := range n {
		s.madeUp.fields[2][row] = first + int64(row)
	}
	return s.madeUp, nil
}

func (s *eventScanner) Close() {
	s.Scanner.Close()
	s.deleted.free()
	s.store.Close()
}
