package orc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/wire/pb/orcpb"
)

// Column is a top-level column of a file.
type Column struct {
	Name string
	Type columnar.Type
	// Unsupported, unless it is empty, names a type that cannot be read, such as array. Type is then void.
	Unsupported string

	id int // among all the file's types, nested ones included
}

const structKind = 12

// The kinds of type, by their numbers in a file.
var (
	flatKinds = map[uint32]columnar.Kind{
		0: columnar.Boolean, 1: columnar.TinyInt, 2: columnar.SmallInt, 3: columnar.Int, 4: columnar.BigInt,
		5: columnar.Float, 6: columnar.Double, 7: columnar.String, 8: columnar.Binary, 9: columnar.Timestamp,
		14: columnar.Decimal, 15: columnar.Date, 16: columnar.Varchar, 17: columnar.Char,
	}
	otherKinds = map[uint32]string{
		10: "array", 11: "map", structKind: "struct", 13: "uniontype", 18: "timestamp with local time zone",
	}
)

// columnsOf returns the fields of a file's root type, or else the root itself.
func columnsOf(types []*orcpb.Type) ([]Column, error) {
	if len(types) == 0 {
		return nil, damaged("it has no types")
	}
	root := types[0]
	if root.GetKind() != structKind {
		return []Column{newColumn("", 0, root)}, nil
	}
	if len(root.FieldNames) != len(root.Subtypes) {
		return nil, damaged("it has %d names for %d columns", len(root.FieldNames), len(root.Subtypes))
	}
	columns := make([]Column, len(root.Subtypes))
	last := uint32(0)
	for i, id := range root.Subtypes {
		if id <= last || int(id) >= len(types) {
			return nil, damaged("its types do not form a tree")
		}
		columns[i] = newColumn(unquote(root.FieldNames[i]), int(id), types[id])
		last = id
	}
	return columns, nil
}

// unquote reads a name that its writer put in backticks.
func unquote(name string) string {
	if len(name) < 2 || name[0] != '`' || name[len(name)-1] != '`' {
		return name
	}
	return strings.ReplaceAll(name[1:len(name)-1], "``", "`")
}

func newColumn(name string, id int, stored *orcpb.Type) Column {
	c := Column{Name: name, id: id}
	kind, flat := flatKinds[stored.GetKind()]
	t := columnar.Type{Kind: kind}
	valid := true
	switch kind {
	case columnar.Decimal:
		t.Precision, t.Scale = int(stored.GetPrecision()), int(stored.GetScale())
		valid = 1 <= t.Precision && t.Precision <= decimal.MaxPrecision && t.Scale <= t.Precision
	case columnar.Char, columnar.Varchar:
		t.Length = int(stored.GetMaximumLength())
		valid = t.Length > 0
	}
	switch other, known := otherKinds[stored.GetKind()]; {
	case known:
		c.Unsupported = other
	case !flat:
		c.Unsupported = fmt.Sprintf("number %d", stored.GetKind())
	case !valid:
		c.Unsupported = t.String()
	default:
		c.Type = t
	}
	return c
}

var eventColumns = []string{"operation", "originalTransaction", "bucket", "rowId", "currentTransaction", "row"}

// holdsEvents reports whether columns are those of a transactional table's files.
func holdsEvents(columns []Column) bool {
	return slices.EqualFunc(columns, eventColumns, func(c Column, name string) bool { return strings.EqualFold(c.Name, name) })
}

// hasRealNames reports whether any column is not called _col and a number, as old Hive called all.
func hasRealNames(columns []Column) bool {
	return slices.ContainsFunc(columns, func(c Column) bool {
		number, ok := strings.CutPrefix(c.Name, "_col")
		return !ok || number == "" || strings.Trim(number, "0123456789") != ""
	})
}
