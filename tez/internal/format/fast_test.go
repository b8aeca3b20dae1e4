package format

import (
	"os"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A load beyond the text would fault, since no page follows it.
func TestShortTextsAtTheEndOfMemory(t *testing.T) {
	size := os.Getpagesize()
	pages, err := unix.Mmap(-1, 0, 2*size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil || unix.Mprotect(pages[size:], unix.PROT_NONE) != nil {
		t.Fatal("no guarded page: ", err)
	}
	defer func() { _ = unix.Munmap(pages) }()
	for i := range size {
		pages[i] = byte(i)
	}
	keys, values := coderFor[string](t), coderFor[bool](t)
	for n := 1; n <= 2*shortText; n++ {
		s := unsafe.String(&pages[size-n], n)
		if key, _ := Record(keys, values, s, true); string(key) != string(rune(n))+s {
			t.Errorf("%q became %q", s, key)
		}
	}
}
