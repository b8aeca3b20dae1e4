package ipo

import (
	"strconv"
	"testing"
)

type closeFunc func()

func (f closeFunc) Close() error { f(); return nil }

func TestPuttingAnObjectAgainKeepsItOpen(t *testing.T) {
	var r Registry
	closed := 0
	object := new(closeFunc(func() { closed++ }))
	_ = r.Put(VertexScope, "k", object)
	_ = r.Put(DAGScope, "k", object)
	_ = r.Clear(VertexScope)
	if closed != 0 || r.Get("k") != object {
		t.Fatalf("closed %d times, and holds %v", closed, r.Get("k"))
	}
	_ = r.Put(DAGScope, "k", *object) // a func, which == would panic on
	_ = r.Put(DAGScope, "k", *object)
	if closed != 2 {
		t.Errorf("two replacements closed %d objects", closed)
	}
}

func TestACloseMayUseTheRegistry(t *testing.T) {
	var r Registry
	_ = r.Put(SessionScope, "index", 1)
	_ = r.Put(VertexScope, "table", closeFunc(func() { _ = r.Put(SessionScope, "index", nil) }))
	if err := r.Clear(VertexScope); err != nil || r.Get("index") != nil {
		t.Errorf("got %v, and the index %v", err, r.Get("index"))
	}
}

func TestAPanicInCloseLeavesNoStaleObject(t *testing.T) {
	var r Registry
	for i := range 3 {
		_ = r.Put(VertexScope, strconv.Itoa(i), closeFunc(func() { panic("in Close") }))
	}
	defer func() {
		if recover() == nil || len(r.objects) > 0 {
			t.Errorf("no panic, or %d objects are left", len(r.objects))
		}
	}()
	_ = r.Clear(VertexScope)
}
