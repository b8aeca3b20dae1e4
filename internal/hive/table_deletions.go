package hive

import (
	"context"
	"math"

	"github.com/tezling/tezling/internal/base/memory"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/orc"
	"github.com/tezling/tezling/internal/fs/vfs"
)

const (
	deletedRows memory.Purpose = "deleted rows"
	pageRows                   = 512
	pageBytes                  = pageRows/8 + 64
)

// rowID is the three fields of a ROW__ID.
type rowID [3]int64

// deletedSet has a bit for each row, in pages for the neighbourhoods in which any is deleted. So it takes at most
// two bits for each row of a file and a page for each write, however many rows are gone.
type deletedSet struct {
	account *memory.Account
	pages   map[rowID]*[pageRows / 64]uint64
	lastKey rowID
	last    *[pageRows / 64]uint64
}

func (d *deletedSet) page(id rowID) *[pageRows / 64]uint64 {
	if key := (rowID{id[0], id[1], id[2]&^(pageRows-1) + 1}); key != d.lastKey {
		d.lastKey, d.last = key, d.pages[key]
	}
	return d.last
}

func (d *deletedSet) add(id rowID) error {
	if d.page(id) == nil {
		err := d.account.Fits(deletedRows, pageBytes)
		if err != nil {
			return err
		}
		d.account.Note(deletedRows, pageBytes)
		d.last = new([pageRows / 64]uint64)
		d.pages[d.lastKey] = d.last
	}
	d.last[id[2]&(pageRows-1)/64] |= 1 << (id[2] & 63)
	return nil
}

func (d *deletedSet) has(id rowID) bool {
	page := d.page(id)
	return page != nil && page[id[2]&(pageRows-1)/64]&(1<<(id[2]&63)) != 0
}

func (d *deletedSet) free() {
	d.account.Note(deletedRows, -pageBytes*int64(len(d.pages)))
	d.pages = nil
}

// idSpans bounds the ids in a file.
type idSpans [3]columnar.Span

func (s idSpans) has(id rowID) bool {
	for i, span := range s {
		if !span.Low.Null && (id[i] < int64(span.Low.Int.Lo) || id[i] > int64(span.High.Int.Lo)) {
			return false
		}
	}
	return true
}

// inspectDeletions refuses a file that [deletedSet.load] could not read.
func inspectDeletions(ctx context.Context, account *memory.Account, fsys vfs.FS, path vfs.Path) error {
	err := fsys.Inspect(ctx, path)
	if err != nil {
		return err
	}
	return withORC(ctx, account, fsys, path, func(_ vfs.Reader, footer *orc.File) error { return footer.Check(allIDs()) })
}

func withORC(ctx context.Context, account *memory.Account, fsys vfs.FS, path vfs.Path, use func(vfs.Reader, *orc.File) error) error {
	file, err := fsys.Open(ctx, path, 0, 0)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	footer, err := orc.Open(account, file, file.Size())
	if err != nil {
		return err
	}
	return use(file, footer)
}

func allIDs() orc.Request {
	return orc.Request{Length: math.MaxInt64, Events: true, Fields: idFields()}
}

// load adds the deletions of a file that a query sees, and that can concern some ids.
func (d *deletedSet) load(file vfs.Reader, footer *orc.File, visible snapshot, within idSpans) error {
	request := allIDs()
	for i, span := range within {
		request.Conditions = append(request.Conditions, columnar.Condition{Field: i, Spans: []columnar.Span{span}})
	}
	scanner, err := footer.Scan(d.account, file, request)
	if err != nil {
		return err
	}
	defer scanner.Close()
	for {
		n, err := scanner.Next()
		if n == 0 || err != nil {
			return err
		}
		ids, err := readIDs(scanner, 0, n)
		for row := 0; row < n && err == nil; row++ {
			if id := ids.at(row); within.has(id) && visible.sees(ids.writes[row]) {
				err = d.add(id)
			}
		}
		if err != nil {
			return err
		}
	}
}

func idFields() []columnar.Field {
	return []columnar.Field{orc.EventField(orc.OriginalWrite), orc.EventField(orc.Bucket), orc.EventField(orc.RowNumber), orc.EventField(orc.CurrentWrite)}
}

// batchIDs has the ids of a batch's events, and the writes that made them.
type batchIDs struct {
	fields [3][]int64
	writes []int64
}

func (b *batchIDs) at(row int) rowID {
	return rowID{b.fields[0][row], b.fields[1][row], b.fields[2][row]}
}

// readIDs takes a scanner that has the fields of [idFields] from a position on.
func readIDs(scanner columnar.Scanner, first, n int) (ids batchIDs, err error) {
	for i, into := range []*[]int64{&ids.fields[0], &ids.fields[1], &ids.fields[2], &ids.writes} {
		v, err := scanner.Column(first+i, columnar.FirstRows(n))
		if err != nil {
			return ids, err
		}
		*into = v.Ints
	}
	return ids, nil
}
