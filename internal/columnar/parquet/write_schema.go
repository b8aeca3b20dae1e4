package parquet

import (
	"math"
	"slices"

	"github.com/tezling/tezling/internal/columnar"
)

const optional = 1

// The old annotations, which are those that every reader knows.
const (
	oldText, oldMap, oldList, oldDecimal, oldDate, oldInt8, oldInt16 = 0, 1, 3, 5, 6, 15, 16
	noAnnotation                                                     = -1
)

var (
	physicals = map[columnar.Kind]physical{
		columnar.Boolean: boolean, columnar.TinyInt: int32s, columnar.SmallInt: int32s, columnar.Int: int32s, columnar.Date: int32s,
		columnar.BigInt: int64s, columnar.Timestamp: int96s, columnar.Float: floats, columnar.Double: doubles, columnar.Decimal: fixedArrays,
		columnar.String: byteArrays, columnar.Varchar: byteArrays, columnar.Char: byteArrays, columnar.Binary: byteArrays,
	}
	annotations = map[columnar.Kind]int{
		columnar.TinyInt: oldInt8, columnar.SmallInt: oldInt16, columnar.Date: oldDate, columnar.Decimal: oldDecimal,
		columnar.String: oldText, columnar.Varchar: oldText, columnar.Char: oldText, columnar.Array: oldList, columnar.Map: oldMap,
	}
)

// node is a column, or a part of a nested one, as Hive lays it out.
type node struct {
	columnar.Type
	path  []string
	parts []*node
	// defined is the definition level at which it is not NULL, and repeats the repetition level of its own or its last enclosing elements.
	defined, repeats uint8
	isRequired       bool
	first, end       int // its leaves

	// These are of a leaf.
	physical physical
	length   int // of a decimal
	changed  *columnar.Vector
}

func (f *Format) addElement(name string, repetition, children, annotation int) {
	element := new(record).int(3, repetition).text(4, name).int(5, children)
	if annotation != noAnnotation {
		element.int(6, annotation)
	}
	f.schema = append(f.schema, element.end())
}

// addNode takes the path and the levels of the node's parent.
func (f *Format) addNode(store *columnar.Store, n node, name string, t columnar.Type, isKey bool) *node {
	// Hive forgets that these keys are required.
	n.isRequired = isKey && t.Length == 0 && t.Kind != columnar.Decimal && !t.Kind.IsNested()
	n.Type, n.path, n.parts, n.first = t, append(slices.Clip(n.path), name), nil, len(f.leaves)
	repetition := required
	if !n.isRequired {
		repetition, n.defined = optional, n.defined+1
	}
	annotation, annotated := annotations[t.Kind]
	if !annotated {
		annotation = noAnnotation
	}
	within := n
	var names []string
	switch t.Kind {
	case columnar.Struct:
		names = t.FieldNames()
		f.addElement(name, repetition, len(names), annotation)
	case columnar.Array, columnar.Map:
		group := "bag"
		names = []string{"array_element"}
		if t.Kind == columnar.Map {
			group, names = "key_value", []string{"key", "value"}
		}
		f.addElement(name, repetition, 1, annotation)
		f.addElement(group, repeated, len(names), noAnnotation)
		n.repeats++
		within.path, within.defined, within.repeats = append(slices.Clip(n.path), group), n.defined+1, n.repeats
	default:
		f.addLeaf(store, &n, repetition, annotation)
	}
	for i, part := range t.Parts() {
		n.parts = append(n.parts, f.addNode(store, within, names[i], part, t.Kind == columnar.Map && i == 0))
	}
	n.end = len(f.leaves)
	return &n
}

func (f *Format) addLeaf(store *columnar.Store, n *node, repetition, annotation int) {
	n.physical = physicals[n.Kind]
	element := new(record).int(1, int(n.physical))
	if n.Kind == columnar.Decimal {
		n.length = int(math.Ceil((float64(n.Precision)*math.Log2(10) + 1) / 8))
		element.int(2, n.length)
	}
	element.int(3, repetition).text(4, n.path[len(n.path)-1])
	if annotation != noAnnotation {
		element.int(6, annotation)
	}
	if n.Kind == columnar.Decimal {
		element.int(7, n.Scale).int(8, n.Precision)
	}
	if n.Kind == columnar.Date || n.physical == byteArrays && n.Kind != columnar.Binary {
		n.changed = store.Vector(n.Type)
	}
	f.schema, f.leaves = append(f.schema, element.end()), append(f.leaves, n)
}
