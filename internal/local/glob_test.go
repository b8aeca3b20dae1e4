package local

import (
	"strings"
	"testing"
)

func FuzzExpandBraces(f *testing.F) {
	for _, seed := range []string{"a", "{a,b}c", `{a,{b,c}}\{`, "{", "},{}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		if len(pattern) > 40 { // the result grows exponentially
			t.Skip()
		}
		plain, err := expandBraces(pattern)
		if err == nil && len(plain) == 0 || !strings.Contains(pattern, "{") && plain[0] != pattern {
			t.Errorf("%q gives %q", pattern, plain)
		}
	})
}
