package orc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/wire/pb/orcpb"
)

// A row in the file of a transactional table is an event. These are its columns, before the struct of the table's.
const (
	Operation = iota // 0 for an insertion, and 2 for a deletion
	// These three identify a row of the table, and order the events.
	OriginalWrite
	Bucket
	RowNumber
	CurrentWrite
)

// EventTypes has the types of those columns.
var EventTypes = []columnar.Type{{Kind: columnar.Int}, {Kind: columnar.BigInt}, {Kind: columnar.Int}, {Kind: columnar.BigInt}, {Kind: columnar.BigInt}}

var eventColumns = []string{"operation", "originalTransaction", "bucket", "rowId", "currentTransaction", "row"}

// holdsEvents reports whether columns are those of a transactional table's files.
func holdsEvents(columns []Column) bool {
	return slices.EqualFunc(columns, eventColumns, func(c Column, name string) bool { return strings.EqualFold(c.Name, name) })
}

// EventField returns the field by which a [Request] for events asks for one of their own columns.
func EventField(column int) columnar.Field {
	return columnar.Field{Name: eventColumns[column], Position: -1 - column, Type: EventTypes[column]}
}

// EventSpan returns the values that a column of events has in a file, as far as its footer says.
func (f *File) EventSpan(column int) columnar.Span {
	if !holdsEvents(f.columns) || f.writerVersion < mergesStatistics {
		return columnar.Unbounded
	}
	return integerSpan(parseStatistics(at(f.footer.Statistics, f.columns[column].id)).GetIntegers())
}

// hasOnlyRows reports whether every event has a row. Only then do the table's columns line up with those of the events.
func (f *File) hasOnlyRows() bool {
	row := f.columns[len(EventTypes)]
	return f.rows == 0 || int64(parseStatistics(at(f.footer.Statistics, row.id)).GetNumberOfValues()) == f.rows
}

// eventIndex gathers what Hive keeps in the footer of a file of events.
type eventIndex struct {
	last     [CurrentWrite]int64
	lastKeys []byte // of each stripe
	counts   [3]int
}

func (x *eventIndex) add(columns []*columnar.Vector, rows []columnar.Row) {
	for i := range x.last {
		x.last[i] = columns[i].Ints[rows[len(rows)-1]]
	}
	x.counts[x.last[Operation]] += len(rows) // a file has events of one kind
}

func (x *eventIndex) endStripe() {
	x.lastKeys = fmt.Appendf(x.lastKeys, "%d,%d,%d;", x.last[OriginalWrite], x.last[Bucket], x.last[RowNumber])
}

func (x *eventIndex) items() []*orcpb.UserItem {
	return []*orcpb.UserItem{
		{Name: []byte("hive.acid.key.index"), Value: append([]byte{}, x.lastKeys...)},
		{Name: []byte("hive.acid.stats"), Value: fmt.Appendf(nil, "%d,%d,%d", x.counts[0], x.counts[1], x.counts[2])},
		{Name: []byte("hive.acid.version"), Value: []byte("2")},
	}
}
