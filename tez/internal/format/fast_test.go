package format

import (
	"strings"
	"testing"
)

// Small strings share the allocator's blocks, so the wide load crosses into their
// neighbours.
func TestShortTextsThatEndTheirAllocations(t *testing.T) {
	keys, values := coderFor[string](t), coderFor[bool](t)
	for i := range 1000 {
		s := strings.Clone(strings.Repeat("x", 1+i%shortText))
		if key, _ := Record(keys, values, s, true); string(key) != string(rune(len(s)))+s {
			t.Fatalf("%q became %q", s, key)
		}
	}
}
