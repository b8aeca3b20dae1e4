package table

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/tez/internal/format"
)

// form is how a Go type holds a value.
type form uint8

const (
	boolean form = iota
	signed
	unsigned
	float
	ownText      // a string
	borrowedText // a tez.Text
	binary
	instant
	pointer
	list
	mapping
	record
)

// shape describes a Go type as a column. It belongs to one goroutine.
type shape struct {
	form
	goType reflect.Type
	size   uintptr
	sql    columnar.Type // as which it is written
	parts  []*shape      // a pointer's target, a list's element, or a map's key and value
	fields []*field      // of a record
	slab   format.Slab   // of a pointer
}

type field struct {
	*shape
	column   string
	goName   string
	tagged   bool // so its column is not guessed from its name
	optional bool
	offset   uintptr
}

var (
	timeType  = reflect.TypeFor[time.Time]()
	flatKinds = map[reflect.Kind]struct {
		form
		columnar.Kind
	}{
		reflect.Bool: {boolean, columnar.Boolean}, reflect.String: {ownText, columnar.String},
		reflect.Int8: {signed, columnar.TinyInt}, reflect.Int16: {signed, columnar.SmallInt}, reflect.Int32: {signed, columnar.Int},
		reflect.Int64: {signed, columnar.BigInt}, reflect.Int: {signed, columnar.BigInt},
		reflect.Uint8: {unsigned, columnar.SmallInt}, reflect.Uint16: {unsigned, columnar.Int}, reflect.Uint32: {unsigned, columnar.BigInt},
		reflect.Uint64: {unsigned, columnar.BigInt}, reflect.Uint: {unsigned, columnar.BigInt},
		reflect.Float32: {float, columnar.Float}, reflect.Float64: {float, columnar.Double},
	}
)

// shapeOfRow returns the shape of a struct whose fields are the columns of a format.
func shapeOfRow(t reflect.Type, f Format) (*shape, error) {
	if t.Kind() != reflect.Struct || t == timeType {
		return nil, fmt.Errorf("a row of %s must be a struct with a field for each column, not a %v", f, t)
	}
	row, err := shapeOf(t, "", 0)
	if err != nil {
		return nil, err
	}
	for _, member := range row.fields {
		if f == CSV && member.sql.Kind.IsNested() {
			return nil, fmt.Errorf("%s is a %v, which a cell of CSV cannot hold", member.goName, member.goType)
		}
	}
	return row, nil
}

// shapeOf takes the type of SQL that a tag gives to the innermost values, if any.
func shapeOf(t reflect.Type, sql string, depth int) (*shape, error) {
	s := &shape{goType: t, size: t.Size()}
	flat, isFlat := flatKinds[t.Kind()]
	switch {
	case depth > columnar.MaxNesting:
		return nil, fmt.Errorf("%v is nested more than %d deep", t, columnar.MaxNesting)
	case isFlat:
		s.form, s.sql.Kind = flat.form, flat.Kind
	case t == timeType:
		s.form, s.sql.Kind = instant, columnar.Timestamp
	case format.IsText(t):
		s.form, s.sql.Kind = borrowedText, columnar.String
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		s.form, s.sql.Kind = binary, columnar.Binary
	case t.Kind() == reflect.Struct && sql == "":
		return s, s.describeRecord(depth)
	case t.Kind() == reflect.Pointer, t.Kind() == reflect.Slice, t.Kind() == reflect.Map:
		return s, s.describeCollection(sql, depth)
	case sql == "":
		return nil, fmt.Errorf("no column can hold a %v", t)
	}
	return s, s.applyTag(sql)
}

func (s *shape) applyTag(sql string) error {
	if sql == "" {
		return nil
	}
	t, _ := columnar.ParseType(strings.ToLower(strings.ReplaceAll(sql, " ", ""))) // or else it is void
	if t.Kind == columnar.Date && s.form == instant || t.Kind == columnar.Decimal && (s.form == ownText || s.form == float) {
		s.sql = t
		return nil
	}
	return fmt.Errorf(`the tag sql:%q does not suit a %v; a time.Time may have "date", and a string or a float "decimal(12,2)" or the like`, sql, s.goType)
}

func (s *shape) describeCollection(sql string, depth int) error {
	item, err := shapeOf(s.goType.Elem(), sql, depth+1)
	if err != nil {
		return err
	}
	switch s.goType.Kind() {
	case reflect.Pointer:
		s.form, s.sql, s.parts = pointer, item.sql, []*shape{item}
	case reflect.Slice:
		s.form, s.sql, s.parts = list, columnar.ArrayOf(item.sql), []*shape{item}
	default:
		key, err := shapeOf(s.goType.Key(), "", depth+1)
		if err != nil || key.form >= pointer {
			return fmt.Errorf("the keys of a %v must be strings, numbers, booleans or times", s.goType)
		}
		s.form, s.sql, s.parts = mapping, columnar.MapOf(key.sql, item.sql), []*shape{key, item}
	}
	return nil
}

func (s *shape) describeRecord(depth int) error {
	s.form = record
	if err := s.addFields(s.goType, 0, depth); err != nil {
		return err
	}
	if len(s.fields) == 0 {
		return fmt.Errorf("%v has no field for a column", s.goType)
	}
	s.sql = structOf(s.fields)
	return nil
}

func structOf(fields []*field) columnar.Type {
	var names []string
	var types []columnar.Type
	for _, f := range fields {
		names, types = append(names, f.column), append(types, f.sql)
	}
	return columnar.StructOf(names, types...)
}

// addFields puts the fields of an embedded struct in its place.
func (s *shape) addFields(t reflect.Type, offset uintptr, depth int) (err error) {
	for member := range t.Fields() {
		switch tag := member.Tag.Get("column"); {
		case tag == "-":
		case !member.IsExported():
			err = fmt.Errorf("no column can hold a %v, whose field %s is unexported", t, member.Name)
		case member.Anonymous && tag == "" && member.Type.Kind() == reflect.Struct && member.Type != timeType:
			err = s.addFields(member.Type, offset+member.Offset, depth)
		default:
			err = s.addField(member, offset, depth)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *shape) addField(member reflect.StructField, offset uintptr, depth int) (err error) {
	f := &field{goName: member.Name, offset: offset + member.Offset}
	f.column, f.optional = strings.CutSuffix(member.Tag.Get("column"), ",optional")
	f.tagged = f.column != ""
	if !f.tagged {
		f.column = snakeCase(member.Name)
	}
	if f.shape, err = shapeOf(member.Type, member.Tag.Get("sql"), depth+1); err != nil {
		return fmt.Errorf("field %s: %w", member.Name, err)
	}
	if i := slices.IndexFunc(s.fields, func(other *field) bool { return strings.EqualFold(other.column, f.column) }); i >= 0 {
		return fmt.Errorf("the fields %s and %s both stand for the column %s", s.fields[i].goName, f.goName, f.column)
	}
	s.fields = append(s.fields, f)
	return nil
}

// CheckSource returns why a spec's files cannot be read into a type.
func CheckSource(t reflect.Type, spec Spec) error {
	_, err := shapeOfRow(t, spec.Format)
	return err
}
