package parquet

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/convert"
)

// Request says what a scan wants. The zero values of its options are Hive's defaults.
type Request struct {
	// Start and Length are the split, which owns the row groups whose first data page lies in it.
	Start, Length int64
	// Share is this reader's part of their rows.
	Share columnar.Share
	// Fields that the file lacks are NULL.
	Fields     []columnar.Field
	Conditions []columnar.Condition

	// Vectorized says which of Hive's two readers would have run. They differ in some conversions.
	// The vectorized one even keeps the spaces with which a file ends a CHAR. Hive itself writes none.
	Vectorized bool
	// ByPosition is parquet.column.index.access.
	ByPosition bool
	// ProlepticByDefault is hive.parquet.date.proleptic.gregorian.default.
	ProlepticByDefault bool
	// ShiftForeignZones is the opposite of hive.parquet.timestamp.skip.conversion.
	ShiftForeignZones bool
	// ModernZonesByDefault is the opposite of hive.parquet.timestamp.legacy.conversion.enabled.
	ModernZonesByDefault bool
	// Zone is the id of the JVM's time zone. Empty is UTC.
	Zone string

	// WholeUnsigned reads an unsigned integer, as a BIGINT, with all its bits. Hive makes NULL of the upper half.
	WholeUnsigned bool
	// AsStored switches off Hive's changes of calendar and zone.
	AsStored bool
}

func (r *Request) owns(group *rowGroup) bool {
	first := group.chunks[0].firstDataPage
	return group.rows > 0 && first >= r.Start && first-r.Start < r.Length
}

// Check returns an *ipo.Unsupported if only Java can serve a request as Hive would.
func (f *File) Check(r Request) error {
	_, err := f.match(&r)
	return err
}

// match returns how each field is read. That has no column where the file has none.
func (f *File) match(r *Request) ([]conversion, error) {
	if f.refusal != nil {
		return nil, f.refusal
	}
	for _, group := range f.groups {
		// Its offset, which says whose the group is, may be hidden.
		if group.chunks[0].encrypted {
			return nil, ipo.Unsupportedf(ipo.ReasonInputFormat, "the first column of a Parquet file is encrypted")
		}
	}
	conversions := make([]conversion, len(r.Fields))
	for i, field := range r.Fields {
		c := &conversions[i]
		c.Column, c.to = f.columnOf(field, r.ByPosition), field.Type
		if c.Column == nil {
			continue
		}
		if c.shape != nil {
			c.nested = new(nestedPlan)
			root, err := f.planNested(c.nested, c.shape, c.to, r)
			if err == nil && r.Vectorized {
				err = f.checkVectorized(c.nested, c.to, r)
			}
			if err != nil {
				return nil, ipo.Unsupportedf(ipo.ReasonHiveType, "the column %s of a Parquet file: %v", field.Name, err)
			}
			c.nested.root = root
			continue
		}
		err := f.prepare(c, r)
		if err != nil {
			return nil, ipo.Unsupportedf(ipo.ReasonHiveType, "the column %s of a Parquet file: %v", field.Name, err)
		}
		err = f.checkChunks(c.Column, r)
		if err != nil {
			return nil, ipo.Unsupportedf(ipo.ReasonInputFormat, "the column %s of a Parquet file: %v", field.Name, err)
		}
	}
	return conversions, nil
}

// columnOf takes the last column of a name, as Java does.
func (f *File) columnOf(field columnar.Field, byPosition bool) *Column {
	if byPosition {
		if field.Position < 0 || field.Position >= len(f.columns) {
			return nil
		}
		return &f.columns[field.Position]
	}
	name := strings.ToLower(field.Name)
	for i := len(f.columns) - 1; i >= 0; i-- {
		if lower := strings.ToLower(f.columns[i].Name); lower == name {
			return &f.columns[i]
		}
	}
	return nil
}

func (f *File) checkChunks(c *Column, r *Request) error {
	for i := range f.groups {
		switch stored := &f.groups[i].chunks[c.leaf]; {
		case !r.owns(&f.groups[i]):
		case stored.encrypted:
			return errors.New("it is encrypted")
		case stored.elsewhere:
			return errors.New("it is stored in another file")
		case stored.codec < 0 || stored.codec >= len(codecs):
			return fmt.Errorf("it has the codec number %d", stored.codec)
		case codecs[stored.codec].growth == 0:
			return fmt.Errorf("it has the codec %s", codecs[stored.codec].name)
		}
	}
	return nil
}

// prepare works out what Hive would do to a column's values.
func (f *File) prepare(c *conversion, r *Request) (err error) {
	if c.Unsupported != "" {
		return fmt.Errorf("its type is %s", c.Unsupported)
	}
	if !c.converts(c.to, r.Vectorized) {
		return fmt.Errorf("it is %v in the file, but %v in the table", c.Type, c.to)
	}
	c.vectorized, c.asStored, c.wholeUnsigned = r.Vectorized, r.AsStored, r.WholeUnsigned
	c.hybrid = !r.AsStored && !f.proleptic.isTrue(r.ProlepticByDefault)
	if c.meaning == asDecimal {
		c.storedScale = c.scale
		// The row reader takes an integer's digits to have the table's scale, whatever the file says.
		if c.isInteger() && !r.Vectorized {
			c.storedScale = c.to.Scale
		}
	}
	if c.to.Kind != columnar.Timestamp || r.AsStored {
		return nil
	}
	c.legacy = f.legacyZones.isTrue(!f.writerZone.present && !r.ModernZonesByDefault)
	c.zone, err = convert.LoadZone(f.zoneOf(c.Column, r))
	return err
}

// zoneOf returns the zone on whose clock Hive shows a column's timestamps.
func (f *File) zoneOf(c *Column, r *Request) string {
	switch {
	case c.physical == int64s && c.instant:
		return r.Zone
	case c.physical == int64s, !r.ShiftForeignZones && !strings.HasPrefix(f.createdBy, "parquet-mr"):
		return "UTC"
	case f.writerZone.present:
		return f.writerZone.value
	}
	return r.Zone
}

// converts reports whether Go knows how Hive reads a column as a type.
func (c *Column) converts(t columnar.Type, vectorized bool) bool {
	to := t.Kind
	isFloat := to == columnar.Float || to == columnar.Double
	switch from := c.Type.Kind; {
	case from.IsInteger():
		return to.IsInteger() || isFloat || to == columnar.Decimal
	case from == columnar.Float, from == columnar.Double:
		return isFloat
	case from == columnar.String:
		return to.Layout() == columnar.InStrings && !to.IsNested() && (to != columnar.Binary || vectorized)
	case from == columnar.Binary:
		return to == columnar.Binary || to == columnar.String
	// The vectorized reader gives its vector the file's scale, which a cast to a string then shows.
	case from == columnar.Decimal && vectorized:
		return to == columnar.Decimal && t.Scale == c.scale
	}
	return to == c.Type.Kind
}
