package parquet

import (
	"fmt"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/decimal"
)

// physical is how values are stored, by its number in the format.
type physical int

const (
	boolean physical = iota
	int32s
	int64s
	int96s
	floats
	doubles
	byteArrays
	fixedArrays
	noPhysical physical = -1
)

// meaning is what Hive heeds of an annotation.
type meaning int

const (
	unannotated meaning = iota
	asText
	asDecimal
	asDate
	asTimestamp
	asUnsigned
	asSigned
	asList
	asMap
	asOther // Hive reads it as if it had none, but it may sort in another way
)

const required, repeated = 0, 2

// element is a node of the schema, which is stored in depth-first order.
type element struct {
	name             string
	physical         physical
	length           int // of fixedArrays
	repetition       int
	children         int
	meaning          meaning
	precision, scale int
	bits             int   // of an annotated integer
	unit             int64 // of a timestamp, in nanoseconds
	instant          bool  // a timestamp is adjusted to UTC
}

// Column is a top-level column of a file.
type Column struct {
	Name string
	// Type is the one nearest to the file's, unless the column is unsupported.
	Type columnar.Type
	// Unsupported names the column's type if only Java can read it.
	Unsupported string

	element
	leaf    int    // its first chunk in each row group
	ordered bool   // the footer says that its statistics are in its type's order
	shape   *shape // of a nested column
}

func readElement(in *input) element {
	e := element{physical: noPhysical}
	for f := in.fields(); f.next(); {
		switch f.id {
		case 1:
			e.physical = physical(f.int())
		case 2:
			e.length = f.int()
		case 3:
			e.repetition = f.int()
		case 4:
			e.name = string(f.bytes())
		case 5:
			e.children = f.int()
		case 6:
			e.setConvertedType(f.int())
		case 7:
			e.scale = f.int()
		case 8:
			e.precision = f.int()
		case 10:
			e.readLogicalType(f.inner())
		}
	}
	return e
}

// setConvertedType takes the older form of annotation.
func (e *element) setConvertedType(number int) {
	switch number {
	case 0:
		e.meaning = asText
	case 1, 2:
		e.meaning = asMap
	case 3:
		e.meaning = asList
	case 5:
		e.meaning = asDecimal
	case 6:
		e.meaning = asDate
	case 9:
		e.meaning, e.unit, e.instant = asTimestamp, 1e6, true
	case 10:
		e.meaning, e.unit, e.instant = asTimestamp, 1e3, true
	case 11, 12, 13, 14:
		e.meaning = asUnsigned
	case 15, 16, 17, 18:
		e.meaning, e.bits = asSigned, 8<<(number-15)
	default:
		e.meaning = asOther
	}
}

func (e *element) readLogicalType(union fields) {
	for union.next() {
		switch union.id {
		case 1:
			e.meaning = asText
		case 2:
			e.meaning = asMap
		case 3:
			e.meaning = asList
		case 5:
			e.readDecimal(union.inner())
		case 6:
			e.meaning = asDate
		case 8:
			e.readTimestamp(union.inner())
		case 10:
			e.readInteger(union.inner())
		default:
			if e.meaning == unannotated {
				e.meaning = asOther
			}
		}
	}
}

func (e *element) readDecimal(f fields) {
	e.meaning = asDecimal
	for f.next() {
		switch f.id {
		case 1:
			e.scale = f.int()
		case 2:
			e.precision = f.int()
		}
	}
}

var timeUnits = map[int64]int64{1: 1e6, 2: 1e3, 3: 1}

func (e *element) readTimestamp(f fields) {
	e.meaning = asTimestamp
	for f.next() {
		switch f.id {
		case 1:
			e.instant = f.bool()
		case 2:
			for unit := f.inner(); unit.next(); {
				e.unit = timeUnits[unit.id]
			}
		}
	}
}

func (e *element) readInteger(f fields) {
	e.meaning = asSigned
	for f.next() {
		switch {
		case f.id == 1:
			e.bits = int(f.value(wireByte, wireByte).byte())
		case f.id == 2 && !f.bool():
			e.meaning = asUnsigned
		}
	}
}

// topColumns also returns how many leaves the schema has.
func topColumns(schema []element) (columns []Column, leaves int, err error) {
	if len(schema) == 0 {
		return nil, 0, damaged("it has no schema")
	}
	rest := schema[1:]
	for range schema[0].children {
		if len(rest) == 0 {
			return nil, 0, damaged("its schema lacks a column")
		}
		c := Column{Name: rest[0].name, element: rest[0], leaf: leaves}
		below := tree{rest: rest, leaves: leaves}
		for pending := 1; pending > 0; pending-- {
			if len(rest) == 0 || rest[0].children < 0 {
				return nil, 0, damaged("the schema of %s lacks a field", c.Name)
			}
			if rest[0].physical == noPhysical {
				pending += rest[0].children
			} else {
				leaves++
			}
			rest = rest[1:]
		}
		c.settleType(below)
		columns = append(columns, c)
	}
	return columns, leaves, nil
}

// settleType takes a tree that is known to be whole.
func (c *Column) settleType(below tree) {
	if c.physical != noPhysical && c.repetition != repeated {
		c.Type, c.Unsupported = c.nearestType()
		return
	}
	s := below.read(0, 0, 0)
	c.Unsupported = below.unsupported
	if c.Unsupported == "" {
		c.Type, c.shape = s.t, &s
	}
}

var plainKinds = []columnar.Kind{
	columnar.Boolean, columnar.Int, columnar.BigInt, columnar.Timestamp,
	columnar.Float, columnar.Double, columnar.Binary, columnar.Binary,
}

func (e *element) nearestType() (t columnar.Type, unsupported string) {
	if e.physical < 0 || e.physical > fixedArrays || e.physical == fixedArrays && e.length <= 0 {
		return t, fmt.Sprintf("number %d", e.physical)
	}
	t.Kind = plainKinds[e.physical]
	valid := true
	switch e.meaning {
	case asText:
		t.Kind, valid = columnar.String, e.physical == byteArrays
	case asDate:
		t.Kind, valid = columnar.Date, e.physical == int32s
	case asTimestamp:
		t.Kind, valid = columnar.Timestamp, e.physical == int64s && e.unit != 0
	case asDecimal:
		valid = e.isInteger() || e.physical >= byteArrays
		t = columnar.Type{Kind: columnar.Decimal, Precision: e.precision, Scale: e.scale}
		if e.scale < 0 || e.precision < max(e.scale, 1) || e.precision > decimal.MaxPrecision {
			return columnar.Type{}, t.String()
		}
	case asSigned, asUnsigned:
		valid = e.isInteger()
		if e.meaning == asSigned && e.bits == 8 {
			t.Kind = columnar.TinyInt
		} else if e.meaning == asSigned && e.bits == 16 {
			t.Kind = columnar.SmallInt
		}
	}
	if !valid {
		return columnar.Type{}, fmt.Sprintf("%v with an annotation that does not suit it", plainKinds[e.physical])
	}
	return t, ""
}

func (e *element) isInteger() bool { return e.physical == int32s || e.physical == int64s }

// width returns the bytes of a plain value, or 0 if that varies. A boolean is unpacked to one.
func (e *element) width() int { return [...]int{1, 4, 8, 12, 4, 8, 0, e.length}[e.physical] }
