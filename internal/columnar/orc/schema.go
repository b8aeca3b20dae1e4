package orc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
	"github.com/tezling/tezling/internal/wire/pb/orcpb"
)

// Column is a top-level column of a file, or a part of a nested one.
type Column struct {
	Name string
	Type columnar.Type
	// Unsupported, unless it is empty, names a type that cannot be read, such as uniontype. Type is then void.
	Unsupported string

	id    int // among all the file's types, nested ones included
	parts []Column
}

const listKind, mapKind, structKind = 10, 11, 12

// The kinds of type, by their numbers in a file.
var (
	flatKinds = map[uint32]columnar.Kind{
		0: columnar.Boolean, 1: columnar.TinyInt, 2: columnar.SmallInt, 3: columnar.Int, 4: columnar.BigInt,
		5: columnar.Float, 6: columnar.Double, 7: columnar.String, 8: columnar.Binary, 9: columnar.Timestamp,
		14: columnar.Decimal, 15: columnar.Date, 16: columnar.Varchar, 17: columnar.Char,
	}
	otherKinds = map[uint32]string{13: "uniontype", 18: "timestamp with local time zone"}
)

// columnsOf returns the fields of a file's root type, or else the root itself.
func columnsOf(types []*orcpb.Type) ([]Column, error) {
	if len(types) == 0 {
		return nil, damaged("it has no types")
	}
	tree := typeTree{types: types}
	root, err := tree.column("", 0, 0)
	if types[0].GetKind() != structKind {
		return []Column{root}, err
	}
	return root.parts, err
}

// typeTree walks through a file's types, whose numbers rise in that order.
type typeTree struct {
	types []*orcpb.Type
	last  uint32
}

func (t *typeTree) column(name string, id uint32, depth int) (Column, error) {
	stored := t.types[id]
	kind, count := stored.GetKind(), len(stored.Subtypes)
	c := Column{Name: name, id: int(id)}
	switch {
	case kind != listKind && kind != mapKind && kind != structKind:
		return newColumn(name, int(id), stored), nil
	case kind == structKind && len(stored.FieldNames) != count:
		return c, damaged("it has %d names for %d columns", len(stored.FieldNames), count)
	case kind == listKind && count != 1 || kind == mapKind && count != 2:
		return c, damaged("an array or a map has %d types", count)
	case depth > columnar.MaxNesting:
		c.Unsupported = fmt.Sprintf("with more than %d levels", columnar.MaxNesting)
		return c, nil
	}
	for i, inner := range stored.Subtypes {
		if inner <= t.last || int(inner) >= len(t.types) {
			return c, damaged("its types do not form a tree")
		}
		t.last = inner
		partName := name
		if kind == structKind {
			partName = unquote(stored.FieldNames[i])
		}
		part, err := t.column(partName, inner, depth+1)
		if err != nil {
			return c, err
		}
		c.parts = append(c.parts, part)
	}
	if depth > 0 || kind != structKind {
		c.setNestedType(kind)
	}
	return c, nil
}

func (c *Column) setNestedType(kind uint32) {
	var names []string
	var types []columnar.Type
	for _, part := range c.parts {
		names, types, c.Unsupported = append(names, part.Name), append(types, part.Type), cmp.Or(c.Unsupported, part.Unsupported)
	}
	switch {
	case c.Unsupported != "":
	case len(types) == 0:
		c.Unsupported = "struct<>"
	case kind == listKind:
		c.Type = columnar.ArrayOf(types[0])
	case kind == mapKind:
		c.Type = columnar.MapOf(types[0], types[1])
	default:
		c.Type = columnar.StructOf(names, types...)
	}
}

// part returns what is read as the i-th part of a type, or nil if a struct lacks that field.
func (c *Column) part(of columnar.Type, i int) *Column {
	if of.Kind == columnar.Struct {
		i = slices.IndexFunc(c.parts, func(part Column) bool { return part.Name == of.FieldNames()[i] })
	}
	if i < 0 {
		return nil
	}
	return &c.parts[i]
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

// hasRealNames reports whether any column is not called _col and a number, as old Hive called all.
func hasRealNames(columns []Column) bool {
	return slices.ContainsFunc(columns, func(c Column) bool {
		number, ok := strings.CutPrefix(c.Name, "_col")
		return !ok || number == "" || strings.Trim(number, "0123456789") != ""
	})
}
