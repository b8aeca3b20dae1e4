package orc

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/convert"
	"github.com/tezling/tezling/internal/wire/pb/orcpb"
)

// Request says what a scan wants. The zero values of its options are Hive's defaults.
type Request struct {
	// Start and Length are the split, which owns the stripes whose first byte lies in it.
	Start, Length int64
	// Share is this reader's part of their rows.
	Share columnar.Share
	// Fields that the file lacks are NULL.
	Fields     []columnar.Field
	Conditions []columnar.Condition

	// ByName is the opposite of orc.force.positional.evolution. A file whose columns are all called
	// _col and a number is read by position in any case.
	ByName bool
	// IgnoreCase is the opposite of orc.schema.evolution.case.sensitive.
	IgnoreCase bool
	// ProlepticByDefault is orc.proleptic.gregorian.default, for files that name no calendar.
	ProlepticByDefault bool
	// IgnoreCalendar leaves days their numbers, as ORC 1.5 does.
	IgnoreCalendar bool
	// RefuseWiderFloats leaves a FLOAT that is read as a DOUBLE to Java. ORC 1.5 converts it through its text.
	RefuseWiderFloats bool
	// Zone is the id of the JVM's time zone, for stripes that name none. Empty is UTC.
	Zone string

	// Events says that the file is one of a transactional table. The fields are then the table's, or from [EventField].
	Events bool

	// AsStored switches off what is Hive's and not the format's. Days keep their numbers whatever the
	// calendar, the columns of a transactional file are like any others, and a file whose rows are not
	// structs has one column. A timestamp is still what its writer's clock showed.
	AsStored bool
}

// Check returns an *ipo.Unsupported if only Java can serve a request as Hive would.
func (f *File) Check(r Request) error {
	_, err := f.match(r)
	return err
}

// match returns the column of each field, or nil where the file has none.
func (f *File) match(r Request) ([]*Column, error) {
	switch {
	case f.refusal != nil:
		return nil, f.refusal
	case r.AsStored, r.Events && f.rows == 0:
	case r.Events:
		wantsRows := slices.ContainsFunc(r.Fields, func(field columnar.Field) bool { return field.Position >= 0 })
		if !holdsEvents(f.columns) || wantsRows && !f.hasOnlyRows() {
			return nil, ipo.Unsupportedf(ipo.ReasonInputFormat, "an ORC file of a transactional table does not hold events of one kind")
		}
	case holdsEvents(f.columns):
		return nil, ipo.Unsupportedf(ipo.ReasonInputFormat, "an ORC file has the layout of a transactional (ACID) table")
	case len(f.columns) == 1 && f.columns[0].id == 0:
		return nil, ipo.Unsupportedf(ipo.ReasonInputFormat, "the rows of an ORC file are not structs")
	}
	columns := make([]*Column, len(r.Fields))
	for i, field := range r.Fields {
		columns[i] = f.columnOf(field, r)
		if err := f.checkField(field, columns[i], &r); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// StoredType returns the type that a field has in the file, which is void if the file lacks it.
func (f *File) StoredType(field columnar.Field, r Request) columnar.Type {
	if c := f.columnOf(field, r); c != nil {
		return c.Type
	}
	return columnar.Type{}
}

func (f *File) columnOf(field columnar.Field, r Request) *Column {
	columns := f.columns
	if r.Events && holdsEvents(columns) {
		if field.Position < 0 {
			return &columns[-1-field.Position]
		}
		columns = columns[len(EventTypes)].parts
	}
	switch {
	case r.ByName && hasRealNames(columns):
		return named(columns, field.Name, r.IgnoreCase)
	case field.Position >= 0 && field.Position < len(columns):
		return &columns[field.Position]
	}
	return nil
}

// named returns the last column of a name, as Java does.
func named(columns []Column, name string, ignoreCase bool) *Column {
	for i := len(columns) - 1; i >= 0; i-- {
		if c := &columns[i]; c.Name == name || ignoreCase && strings.EqualFold(c.Name, name) {
			return c
		}
	}
	return nil
}

func (f *File) checkField(field columnar.Field, c *Column, r *Request) error {
	switch {
	case c == nil:
		return nil
	case c.Unsupported != "":
		return ipo.Unsupportedf(ipo.ReasonHiveType, "the column %s has the type %s in an ORC file", field.Name, c.Unsupported)
	case family(c.Type.Kind) != family(field.Type.Kind), r.RefuseWiderFloats && c.Type.Kind == columnar.Float && field.Type.Kind == columnar.Double:
		return ipo.Unsupportedf(ipo.ReasonHiveType, "the column %s is %v in the table, but %v in an ORC file", field.Name, field.Type, c.Type)
	case c.Type.Kind.IsNested():
		return f.checkParts(field, c, r)
	case c.Type.Kind != columnar.Timestamp:
		return nil
	}
	if _, err := convert.LoadZone(cmp.Or(f.firstZone, r.Zone)); err != nil {
		return ipo.Unsupportedf(ipo.ReasonHiveType, "the timestamps of the column %s in an ORC file: %v", field.Name, err)
	}
	return nil
}

func (f *File) checkParts(field columnar.Field, c *Column, r *Request) error {
	for i, t := range field.Type.Parts() {
		part := c.part(field.Type, i)
		if part == nil && slices.ContainsFunc(c.parts, func(p Column) bool { return strings.EqualFold(p.Name, field.Type.FieldNames()[i]) }) {
			return ipo.Unsupportedf(ipo.ReasonHiveType, "a field of the column %s has other letter case in an ORC file", field.Name)
		}
		if err := f.checkField(columnar.Field{Name: field.Name, Type: t}, part, r); err != nil {
			return err
		}
	}
	return nil
}

// family returns one kind for all those that are converted into each other.
func family(k columnar.Kind) columnar.Kind {
	switch {
	case k.IsInteger():
		return columnar.BigInt
	case k == columnar.Float:
		return columnar.Double
	case k == columnar.Char || k == columnar.Varchar:
		return columnar.String
	}
	return k
}

// isHybrid reports whether the file's days must be brought to the proleptic calendar.
func (f *File) isHybrid(r Request) bool {
	switch {
	case r.AsStored, r.IgnoreCalendar:
		return false
	case f.footer == nil || f.footer.Calendar == nil:
		return !r.ProlepticByDefault
	}
	return f.footer.GetCalendar() != orcpb.Footer_PROLEPTIC_GREGORIAN
}
