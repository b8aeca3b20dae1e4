// Package columnar holds rows as columns: the types of SQL, vectors of their values, and the
// contract of the readers of ORC, Parquet and delimited text in the packages below it.
//
// Every vector is flat: the value of row i is at index i of one plain slice. That it is constant,
// or comes from a dictionary, is a hint beside the values, so code that ignores a hint is only slower.
package columnar

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/columnar/decimal"
)

// Kind is a type without its parameters.
type Kind uint8

// The kinds, and how a [Vector] holds their values.
const (
	Void      Kind = iota // Ints; every row is NULL
	Boolean               // Ints, 0 or 1
	TinyInt               // Ints
	SmallInt              // Ints
	Int                   // Ints
	BigInt                // Ints
	Float                 // Floats
	Double                // Floats
	Decimal               // Ints and High: the digits, at the type's scale
	String                // Strings, which need not be valid UTF-8
	Varchar               // Strings
	Char                  // Strings, without the spaces at their end
	Binary                // Strings
	Date                  // Ints: days from 1970-01-01, in the proleptic Gregorian calendar
	Timestamp             // Ints and High: nanoseconds from 1970-01-01 00:00, on a clock with no zone
	DayTime               // Ints and High: an interval in nanoseconds
	YearMonth             // Ints: an interval in months
	Instant               // Ints and High: nanoseconds from 1970-01-01 00:00 UTC. Hive shows it on the clock of a zone.
	Array                 // Strings: its elements, as package packed encodes them
	Map                   // Strings: each key and then its value, likewise
	Struct                // Strings: its fields, likewise
)

var kindNames = []string{
	"void", "boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal",
	"string", "varchar", "char", "binary", "date", "timestamp", "interval_day_time", "interval_year_month",
	"timestamp with local time zone", "array", "map", "struct",
}

// Kinds returns every kind.
func Kinds() (kinds []Kind) {
	for i := range kindNames {
		kinds = append(kinds, Kind(i))
	}
	return kinds
}

// String returns the name that Hive gives the kind.
func (k Kind) String() string { return kindNames[k] }

// IsInteger reports whether k is one of the four sizes of whole number.
func (k Kind) IsInteger() bool { return TinyInt <= k && k <= BigInt }

// IsNested reports whether a value of the kind holds other values.
func (k Kind) IsNested() bool { return k >= Array }

// Layout says which slices of a [Vector] hold a kind's values.
type Layout uint8

// The layouts.
const (
	InInts Layout = iota
	InWide        // Ints, and High where 64 bits are too few
	InFloats
	InStrings
)

// Layout returns where the kind's values lie.
func (k Kind) Layout() Layout {
	switch k {
	case Float, Double:
		return InFloats
	case String, Varchar, Char, Binary, Array, Map, Struct:
		return InStrings
	case Decimal, Timestamp, DayTime, Instant:
		return InWide
	}
	return InInts
}

// Type is a type of SQL. Equal types compare equal.
type Type struct {
	Kind             Kind
	Precision, Scale int    // of a Decimal
	Length           int    // of a Char or Varchar, in characters
	parts            *parts // of a nested kind
}

// String returns the name that Hive gives the type, such as decimal(12,2).
func (t Type) String() string {
	switch t.Kind {
	case Decimal:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	case Char, Varchar:
		return fmt.Sprintf("%v(%d)", t.Kind, t.Length)
	case Array, Map, Struct:
		return t.parts.name
	}
	return t.Kind.String()
}

// ParseType reads what [Type.String] writes.
func ParseType(name string) (Type, error) {
	p := typeParser{rest: name}
	t, err := p.parse(0)
	if err == nil && p.rest != "" {
		return Type{}, unknownType(name)
	}
	return t, err
}

func unknownType(name string) error { return fmt.Errorf("the type %.200s is not known", name) }

func parseFlatType(name string) (Type, error) {
	base, parameters, _ := strings.Cut(name, "(")
	index := slices.Index(kindNames, base)
	t := Type{Kind: Kind(max(index, 0))}
	valid := !t.Kind.IsNested()
	// What the scan cannot read stays zero, and so prints as another name.
	switch t.Kind {
	case Decimal:
		_, _ = fmt.Sscanf(parameters, "%d,%d", &t.Precision, &t.Scale)
		valid = 0 <= t.Scale && t.Scale <= t.Precision && 1 <= t.Precision && t.Precision <= decimal.MaxPrecision
	case Char, Varchar:
		_, _ = fmt.Sscanf(parameters, "%d", &t.Length)
		valid = t.Length > 0
	}
	if !valid || t.String() != name {
		return Type{}, unknownType(name)
	}
	return t, nil
}
