package parquet

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/tezling/tezling/internal/columnar"
	"github.com/tezling/tezling/internal/columnar/packed"
)

// assembly says how a nested field, or a part of one, is put together from leaves.
type assembly struct {
	*shape                // nil for a field of a struct that the file lacks
	parts      []assembly // by the parts of the table's type
	first, end int        // its leaves among those of the field
}

// nestedPlan is how a nested field is read.
type nestedPlan struct {
	root        assembly
	shapes      []*shape // of the leaves
	conversions []conversion
	// dropsHollow makes NULL of a struct that has only NULLs, as Hive's vectorized reader does.
	dropsHollow bool
}

// checkVectorized refuses what Hive's vectorized reader gets wrong. In an array or a map it gives an empty
// value an element, loses track of NULLs, and does not convert dates, decimals or texts of a fixed length.
func (f *File) checkVectorized(p *nestedPlan, to columnar.Type, r *Request) error {
	if to.Kind == columnar.Struct {
		p.dropsHollow = true
		return nil
	}
	for _, c := range p.conversions {
		if kind := c.to.Kind; kind > columnar.Double && kind != columnar.String && kind != columnar.Binary || c.Type.Kind != kind {
			return fmt.Errorf("its elements are %v, to which Hive's vectorized reader does not convert", c.to)
		}
		for i := range f.groups {
			if r.owns(&f.groups[i]) && f.groups[i].chunks[c.leaf].nulls != 0 {
				return errors.New("it may have empty values or NULLs, which Hive's vectorized reader changes")
			}
		}
	}
	return nil
}

func (f *File) planNested(p *nestedPlan, s *shape, to columnar.Type, r *Request) (a assembly, err error) {
	a = assembly{shape: s, first: len(p.shapes)}
	if s.leaf != nil {
		c := conversion{Column: s.leaf, to: to}
		err = f.prepare(&c, r)
		if err == nil {
			err = f.checkChunks(s.leaf, r)
		}
		p.shapes, p.conversions = append(p.shapes, s), append(p.conversions, c)
	} else if s.t.Kind != to.Kind || !s.linesUpWith(to) {
		err = fmt.Errorf("it is %v in the file, but %v in the table", s.t, to)
	}
	for i := 0; i < len(to.Parts()) && err == nil; i++ {
		var part assembly
		if i < len(s.parts) {
			part, err = f.planNested(p, &s.parts[i], to.Part(i), r)
		}
		a.parts = append(a.parts, part)
	}
	a.end = len(p.shapes)
	if err == nil && a.first == a.end {
		err = fmt.Errorf("it is %v in the file, which has no field of %v", s.t, to)
	}
	return a, err
}

// leaf walks through the levels and the values of a chunk. Its column takes the values for a required one's.
type leaf struct {
	column
	shape            *shape
	repeats, defined runs
	left             int64 // entries of the chunk that are not decoded yet

	repetitions, definitions []uint32 // of the decoded entries that are still to come
	room                     []uint32
	value                    columnar.Row // the next in the vector
}

// peek returns the levels of the next entry. At the chunk's end that is the start of a row.
func (l *leaf) peek() (repetition, definition uint32, err error) {
	if len(l.definitions) == 0 {
		if l.left == 0 {
			return 0, 0, nil
		}
		err = l.decode()
		if err != nil {
			return 0, 0, err
		}
	}
	return l.repetitions[0], l.definitions[0], nil
}

// take consumes an entry, and appends its value or NULL.
func (l *leaf) take(dst []byte) ([]byte, error) {
	_, definition, err := l.peek()
	switch {
	case err != nil:
		return dst, err
	case len(l.definitions) == 0:
		return dst, damaged("a chunk has too few values")
	}
	l.repetitions, l.definitions = l.repetitions[1:], l.definitions[1:]
	if definition != l.shape.levels {
		return packed.Null.Append(dst), nil
	}
	l.value++
	return packed.Append(dst, l.vector, l.value-1), nil
}

func (l *leaf) decode() (err error) {
	for err == nil && l.row == l.pageEnd {
		err = l.nextPage()
	}
	if err == nil && !l.opened {
		err = l.openPage(l.openLevels)
	}
	if err != nil {
		return err
	}
	n := min(l.pageEnd-l.row, l.left, columnar.BatchSize)
	l.row, l.left, l.value = l.row+n, l.left-n, 0
	l.repetitions, l.definitions = l.room[:n], l.room[columnar.BatchSize:][:n]
	if l.shape.repeats > 0 {
		err = l.repeats.read(l.repetitions)
	}
	if l.shape.levels > 0 && err == nil {
		err = l.defined.read(l.definitions)
	}
	present := 0
	for _, definition := range l.definitions {
		if definition == l.shape.levels {
			present++
		}
	}
	if err != nil || present == 0 {
		return err
	}
	l.vector.Reset()
	l.scratch.Reset()
	s := everyValue(0, present)
	if l.values.encoding.isCodes() {
		return l.decodeCodes(&s)
	}
	return l.decodeValues(&s)
}

func (l *leaf) openLevels(in input) input {
	header := &l.pages.header
	open := func(highest uint32, size int) runs {
		switch {
		case header.kind == dataPageV2:
			return newRuns(in.take(uint64(size)), uint(bits.Len32(highest)))
		case highest == 0:
			return runs{}
		case header.levels != runLength:
			in.fail(damaged("a nested column's levels have the encoding %d", header.levels))
		}
		return newRuns(in.sized(), uint(bits.Len32(highest)))
	}
	l.repeats = open(l.shape.repeats, header.repetitionSize)
	l.defined = open(l.shape.levels, header.levelsSize)
	return in
}

// assembler reads a nested field, row by row.
type assembler struct {
	*nestedPlan
	leaves  []leaf
	builder *packed.Builder
	row     int64 // the next of the row group
}

func (s *scanner) newAssembler(p *nestedPlan) *assembler {
	a := &assembler{nestedPlan: p, leaves: make([]leaf, len(p.shapes)), builder: packed.NewBuilder(s.work.store)}
	for i := range a.leaves {
		l := &a.leaves[i]
		l.shape, l.room = p.shapes[i], make([]uint32, 2*columnar.BatchSize)
		s.connect(&l.column, p.conversions[i])
		l.equip()
	}
	return a
}

// enter turns to another row group, and returns the size of the leaves' contents.
func (a *assembler) enter(group *rowGroup, fileSize int64) (size int64, err error) {
	a.row = 0
	for i := range a.leaves {
		l := &a.leaves[i]
		chunk := &group.chunks[l.leaf]
		if !chunk.within(fileSize) || chunk.values < group.rows {
			return 0, damaged("a chunk lies outside the file, or has %d values for %d rows", chunk.values, group.rows)
		}
		l.enter(chunk)
		l.left, l.definitions = chunk.values, nil
		size += min(max(chunk.contentSize, 0), maxRows) + min(chunk.values, maxRows)
	}
	return size, nil
}

// read fills some rows of the batch that begins at a row of the row group.
func (a *assembler) read(v *columnar.Vector, start int64, rows []columnar.Row) error {
	v.Reset()
	a.builder.Reset()
	for _, row := range rows {
		for ; a.row <= start+int64(row); a.row++ {
			a.builder.Items = a.builder.Items[:0]
			if err := a.append(&a.root); err != nil {
				return err
			}
		}
		if err := a.builder.Keep(v, row); err != nil {
			return err
		}
		item, _ := packed.Next(v.Strings[row])
		item.Null = item.Null || a.dropsHollow && packed.AllNull(item.Body)
		item.Store(v, row)
	}
	return nil
}

// append consumes one value, and appends it as an item.
func (a *assembler) append(node *assembly) (err error) {
	b := a.builder
	if node.shape == nil {
		b.Items = packed.Null.Append(b.Items)
		return nil
	}
	first := &a.leaves[node.first]
	if node.leaf != nil {
		b.Items, err = first.take(b.Items)
		return err
	}
	_, definition, err := first.peek()
	switch {
	case err != nil:
		return err
	case definition < node.defined:
		return a.appendBare(node, packed.Null)
	case definition == node.defined && node.t.Kind != columnar.Struct:
		return a.appendBare(node, packed.Item{})
	}
	var start int
	b.Items, start = packed.Open(b.Items)
	for more := true; more && err == nil; {
		more, err = a.appendElement(node)
	}
	b.Items = packed.Close(b.Items, start)
	return err
}

// appendBare appends NULL or an empty value, for which each leaf has one entry.
func (a *assembler) appendBare(node *assembly, item packed.Item) error {
	for i := node.first; i < node.end; i++ {
		if _, err := a.leaves[i].take(a.builder.Items); err != nil {
			return err
		}
	}
	a.builder.Items = item.Append(a.builder.Items)
	return nil
}

// appendElement appends each part once, and reports whether another element follows.
func (a *assembler) appendElement(node *assembly) (more bool, err error) {
	for i := range node.parts {
		if err = a.append(&node.parts[i]); err != nil {
			return false, err
		}
	}
	if node.t.Kind == columnar.Struct {
		return false, nil
	}
	repetition, _, err := a.leaves[node.first].peek()
	if err != nil {
		return false, err
	}
	return repetition == node.repeats, a.builder.Check()
}
