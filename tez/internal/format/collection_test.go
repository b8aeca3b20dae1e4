package format

import (
	"bytes"
	"cmp"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func TestFormsOfCollections(t *testing.T) {
	type falling struct {
		P *uint8 `tez:"desc"`
	}
	roundTrip(t, (*uint8)(nil), "BytesWritable", "0000000100")
	roundTrip(t, falling{new(uint8(7))}, "BytesWritable", "00000002fef8")
	roundTrip(t, []string{"a", ""}, "BytesWritable", "00000008"+"01610001"+"010001"+"00")
	roundTrip(t, map[uint8]bool{2: false, 1: true}, "BytesWritable", "00000007"+"010101"+"010200"+"00")
	roundTrip(t, [][]byte{{0}, {0, 1}}, "BytesWritable", "0000000c"+"0100ff0001"+"0100ff010001"+"00")
}

type lists struct {
	Up   [][]int8
	Down []*string `tez:"desc"`
}

func comparePointers(a, b *string) int {
	if a == nil || b == nil {
		return cmp.Compare(len(slices.DeleteFunc([]*string{b}, isSet)), len(slices.DeleteFunc([]*string{a}, isSet)))
	}
	return cmp.Compare(*a, *b)
}

func isSet(p *string) bool { return p != nil }

func TestCollectionsSortAndShowWhereTheyEnd(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	random := func() (v lists) {
		for range r.IntN(3) {
			v.Up = append(v.Up, [][]int8{nil, {-1}, {-1, 0}, {1}}[r.IntN(4)])
		}
		for range r.IntN(3) {
			v.Down = append(v.Down, []*string{nil, new(""), new("\x00"), new("a")}[r.IntN(4)])
		}
		return v
	}
	type pair struct {
		Head lists
		Tail int
	}
	c, pairs := coderFor[lists](t), coderFor[pair](t)
	for range 3000 {
		a, b := random(), random()
		x, y := c.Append(nil, a), c.Append(nil, b)
		want := cmp.Or(slices.CompareFunc(a.Up, b.Up, slices.Compare), slices.CompareFunc(b.Down, a.Down, comparePointers))
		kept := c.Decode(x)
		c.Decode(y)
		if bytes.Compare(x[4:], y[4:]) != want || !reflect.DeepEqual(kept, a) || !bytes.Equal(ShapeOf[lists]().Head(pairs.Append(nil, pair{a, 1})), x[4:]) {
			t.Fatalf("%v is %x, and %v is %x", a, x, b, y)
		}
	}
}

func FuzzCollections(f *testing.F) {
	type tuple struct {
		Lists lists
		Map   map[string]*[]byte
	}
	f.Add(coderFor[tuple](f).Append(nil, tuple{lists{[][]int8{{1}}, []*string{new("a")}}, map[string]*[]byte{"k": new([]byte{0})}}))
	f.Fuzz(func(t *testing.T, b []byte) {
		c := coderFor[tuple](t)
		head := ShapeOf[tuple]().Head(b)
		if v := c.Decode(b); c.Err() == nil && (len(head) != len(b)-4 || !reflect.DeepEqual(c.Decode(c.Append(nil, v)), v)) {
			t.Errorf("%x is %+v", b, v)
		}
	})
}
