package format

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"math"
	"math/rand/v2"
	"net/netip"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

func coderFor[T any](t testing.TB) *Coder[T] {
	t.Helper()
	c, err := For[T]()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func roundTrip[T any](t *testing.T, v T, class, want string) {
	t.Helper()
	c := coderFor[T](t)
	b := c.Append([]byte("x"), v)[1:]
	if got := hex.EncodeToString(b); got != want || c.Class != "org.apache.hadoop.io."+class {
		t.Errorf("%#v is the %s %s, want the %s %s", v, c.Class, got, class, want)
	}
	if back := c.Decode(b); !reflect.DeepEqual(back, v) || c.Err() != nil {
		t.Errorf("%#v came back as %#v, %v", v, back, c.Err())
	}
	if key, value := Record(c, coderFor[T](t), v, v); !bytes.Equal(key, b) || !bytes.Equal(value, b) {
		t.Errorf("the record of %#v is %x and %x, want %x", v, key, value, b)
	}
	if back, ok := c.Number(b); ok && !reflect.DeepEqual(back, v) {
		t.Errorf("the number %#v came back as %#v", v, back)
	}
	c.Decode(nil)
	if c.Err() == nil && class != "NullWritable" {
		t.Errorf("no bytes passed for a %T", v)
	}
}

func TestForms(t *testing.T) {
	type id int64
	type mixed struct {
		S string
		N int16 `tez:"desc"`
		F float32
		B bool
	}
	roundTrip(t, "é", "Text", "02c3a9")
	roundTrip(t, strings.Repeat("a", 200), "Text", "8fc8"+strings.Repeat("61", 200))
	roundTrip(t, []byte{1}, "BytesWritable", "0000000101")
	roundTrip(t, true, "BooleanWritable", "01")
	roundTrip(t, int8(-2), "ByteWritable", "fe")
	roundTrip(t, int16(-2), "ShortWritable", "fffe")
	roundTrip(t, int32(-2), "IntWritable", "fffffffe")
	roundTrip(t, id(-2), "LongWritable", "fffffffffffffffe")
	roundTrip(t, 2, "LongWritable", "0000000000000002")
	roundTrip(t, float32(1), "FloatWritable", "3f800000")
	roundTrip(t, -2.0, "DoubleWritable", "c000000000000000")
	roundTrip(t, struct{}{}, "NullWritable", "")
	roundTrip(t, uint16(3), "BytesWritable", "000000020003")
	roundTrip(t, netip.MustParseAddr("192.0.2.1"), "BytesWritable", "00000004c0000201")
	roundTrip(t, mixed{"a\x00", 1, 1, true}, "BytesWritable", "0000000c"+"6100ff0001"+"7ffe"+"bf800000"+"01")
}

func TestShortTextsAtTheEndOfMemory(t *testing.T) {
	page := os.Getpagesize()
	pages, err := unix.Mmap(-1, 0, 2*page, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = unix.Munmap(pages) }()
	if err := unix.Mprotect(pages[page:], unix.PROT_NONE); err != nil {
		t.Fatal(err)
	}
	tail := pages[page-36 : page]
	copy(tail, "abcdefghijklmnopqrstuvwxyz0123456789")
	keys, values := coderFor[string](t), coderFor[bool](t)
	for from := range tail {
		for n := range len(tail) - from + 1 {
			s := unsafe.String(&tail[from], n)
			if key, _ := Record(keys, values, s, true); string(key) != string(rune(n))+s {
				t.Fatalf("%q became %q", s, key)
			}
		}
	}
}

type sample struct {
	Head
	Name   string
	Bytes  []byte `tez:"desc"`
	Small  int8
	Double float64 `tez:"desc"`
	Wide   int
	Pair   [2]uint16
	At     time.Time
}

type Head struct {
	Down  string `tez:"desc"`
	Int   int32
	Float float32
}

func compareSamples(a, b sample) int {
	return cmp.Or(cmp.Compare(b.Down, a.Down), cmp.Compare(a.Int, b.Int), cmp.Compare(a.Float, b.Float),
		cmp.Compare(a.Name, b.Name), bytes.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Small, b.Small), cmp.Compare(b.Double, a.Double),
		cmp.Compare(a.Wide, b.Wide), cmp.Compare(a.Pair[0], b.Pair[0]), cmp.Compare(a.Pair[1], b.Pair[1]), a.At.Compare(b.At))
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// mutate changes one field, so that every field gets to decide the order.
func mutate(r *rand.Rand, s sample) sample {
	var text []byte
	for range r.IntN(4) {
		text = append(text, pick[byte](r, 0, 1, 'a', 0xFE, 0xFF))
	}
	float := pick(r, math.Inf(-1), -1.5, -1e-30, 0, 1e-30, 2, math.Inf(1))
	n := pick[int64](r, math.MinInt64, math.MinInt32, -128, -1, 0, 1, 127, 256, math.MaxInt32, math.MaxInt64)
	pick(r,
		func() { s.Down = string(text) }, func() { s.Name = string(text) }, func() { s.Bytes = text },
		func() { s.Int = int32(n) }, func() { s.Small = int8(n) }, func() { s.Wide = int(n) }, func() { s.Pair[r.IntN(2)] = uint16(n) },
		func() { s.Float = float32(float) }, func() { s.Double = float }, func() { s.At = time.Unix(int64(int32(n)), 5).UTC() },
	)()
	return s
}

func TestTuplesSortAsTheirFields(t *testing.T) {
	r, c, heads := rand.New(rand.NewPCG(1, 2)), coderFor[sample](t), coderFor[Head](t)
	shape := ShapeOf[Head]()
	var a sample
	for range 20000 {
		b := mutate(r, a)
		if r.IntN(2) == 0 {
			b = mutate(r, b)
		}
		x, y := c.Append(nil, a), c.Append(nil, b)
		if got, want := c.Order().Compare(x, y), compareSamples(a, b); got != want {
			t.Fatalf("%+v and %+v compare as %d, want %d", a, b, got, want)
		}
		if back := c.Decode(y); compareSamples(back, b) != 0 || c.Err() != nil {
			t.Fatalf("%+v came back as %+v, %v", b, back, c.Err())
		}
		if got, want := shape.Head(y), heads.Append(nil, b.Head)[4:]; !bytes.Equal(got, want) {
			t.Fatalf("the head of %x is %x, want %x", y, got, want)
		}
		a = b
	}
}

func refusal[T any]() error {
	_, err := For[T]()
	return err
}

type chain struct{ Next *chain }

func TestTypesThatCannotTravel(t *testing.T) {
	for want, err := range map[string]error{
		"chan int cannot be in a record": refusal[chan int](),
		"field Tags: interface {}":       refusal[struct{ Tags []any }](),
		"*format.chain holds itself":     refusal[chain](),
		"unexported field secret":        refusal[struct{ secret int }](),
		`takes only "desc"`: refusal[struct {
			N int `tez:"down"`
		}](),
		"embeds time.Time": refusal[struct {
			time.Time
			User string
		}](),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzTuple(f *testing.F) {
	type tuple struct {
		Head
		Bytes []byte
	}
	f.Add(coderFor[tuple](f).Append(nil, tuple{Head{"a\x00", -1, 2}, []byte{0, 0xFF}}))
	f.Fuzz(func(t *testing.T, b []byte) {
		c := coderFor[tuple](t)
		ShapeOf[Head]().Head(b)
		if v := c.Decode(b); c.Err() == nil && !math.IsNaN(float64(v.Float)) && !bytes.Equal(c.Append(nil, v)[4:], b[4:]) {
			t.Errorf("%x is a second form of %+v", b, v)
		}
	})
}
