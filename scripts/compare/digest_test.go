package main

import (
	"strings"
	"testing"
	"testing/iotest"
)

func TestOrdersIgnoreOnlyWhatIsOpen(t *testing.T) {
	const text = "a\t1\nb\t1\nc\t2\n"
	long := strings.Repeat("x", 2*mb)
	for _, c := range []struct {
		name, a, b              string
		exact, byCount, anyways bool
	}{
		{"equal", text, text, true, true, true},
		{"tie swapped", text, "b\t1\na\t1\nc\t2\n", false, true, true},
		{"counts out of order", text, "c\t2\na\t1\nb\t1\n", false, false, true},
		{"tie split", text, "a\t1\nc\t2\nb\t1\n", false, false, true},
		{"counts swapped", text, "a\t1\nc\t1\nb\t2\n", false, false, false},
		{"line twice more", text, text + "c\t2\nc\t2\n", false, false, false},
		{"no last line end", text, strings.TrimSpace(text), false, false, false},
		{"carriage return", "a\n", "a\r\n", false, false, false},
		{"end of a long line", long + "a\n", long + "b\n", false, false, false},
	} {
		for i, hash := range []order{exactOrder, countOrder, anyOrder} {
			a, errA := hash(strings.NewReader(c.a))
			b, errB := hash(iotest.HalfReader(strings.NewReader(c.b)))
			if want := []bool{c.exact, c.byCount, c.anyways}[i]; (a == b) != want || errA != nil || errB != nil {
				t.Errorf("%s, order %d: equal is %t, want %t; errors %v, %v", c.name, i, a == b, want, errA, errB)
			}
		}
	}
}

func TestDigestsCompareNamesSizesAndHashes(t *testing.T) {
	want := digest{"part": {1, 2}}
	if err := want.compare(digest{"part": {1, 2}}); err != nil {
		t.Error(err)
	}
	for i, got := range []digest{{}, {"part": {1, 3}}, {"part": {2, 2}}, {"part": {1, 2}, "_temporary/": {}}} {
		if want.compare(got) == nil {
			t.Errorf("digest %d passed", i)
		}
	}
}
