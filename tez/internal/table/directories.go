package table

import (
	"reflect"
	"strings"
	"unsafe"

	"github.com/tezling/tezling/internal/columnar/partdir"
	"github.com/tezling/tezling/internal/fs/vfs"
)

// directories is what a file's key=value directories say of its rows. It counts for the fields that have no
// column in the file, and the innermost directory of a key wins.
type directories struct {
	given  []bool   // by field
	values []string // by field
	dirs   []string
}

func directoriesOf(file vfs.Path, row *shape) directories {
	n := len(row.fields)
	d := directories{make([]bool, n), make([]string, n), make([]string, n)}
	for name := range strings.SplitSeq(file.Dir().Path, "/") {
		key, value, ok := partdir.Parse(name)
		if i := row.fieldFor(key); ok && i >= 0 {
			d.given[i], d.values[i], d.dirs[i] = true, value, name
		}
	}
	return d
}

// template is the struct from which each row of a file starts.
type template struct {
	value    reflect.Value
	fields   []*field // those that the directories have set
	pointers []*field // those of them that each row needs its own target for
}

// template takes the position of each field's column, or -1.
func (in *input) template(positions []int) (*template, error) {
	t := &template{value: reflect.New(in.row.goType).Elem()}
	for i, f := range in.row.fields {
		if !in.given[i] || positions[i] >= 0 {
			continue
		}
		err := newCells(Spec{DecimalMark: '.'}).set(f.shape, t.address(f), in.values[i])
		if err != nil && in.spec.DateLayout != "" {
			err = newCells(in.spec).set(f.shape, t.address(f), in.values[i])
		}
		if err != nil {
			return nil, refusef("the directory %s does not suit the field %s: %v", in.dirs[i], f.goName, err)
		}
		t.fields = append(t.fields, f)
		if f.form == pointer && !f.at(t.address(f)).IsNil() {
			t.pointers = append(t.pointers, f)
		}
	}
	return t, nil
}

func (t *template) address(f *field) unsafe.Pointer {
	return unsafe.Add(t.value.Addr().UnsafePointer(), f.offset)
}

// start gives a row the template's values, and returns its address.
func (t *template) start(row reflect.Value) unsafe.Pointer {
	row.Set(t.value)
	p := row.Addr().UnsafePointer()
	for _, f := range t.pointers {
		target := f.slab.New(f.goType.Elem())
		target.Set(f.at(t.address(f)).Elem())
		*(*unsafe.Pointer)(unsafe.Add(p, f.offset)) = target.Addr().UnsafePointer()
	}
	return p
}
