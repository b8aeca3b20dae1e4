package memory

import (
	"os"
	"regexp"
	"strconv"
	"testing"
)

func TestUnmapCodeShrinksTheResidentSet(t *testing.T) {
	pattern := regexp.MustCompile(`(?s) r-xp .*?\nRss: *(\d+)`)
	code := func() int {
		smaps, err := os.ReadFile("/proc/self/smaps")
		if err != nil {
			t.Fatal(err)
		}
		kB, _ := strconv.Atoi(string(pattern.FindSubmatch(smaps)[1]))
		return kB
	}
	before := code()
	UnmapCode()
	if after := code(); after >= before {
		t.Errorf("the resident code went from %d kB to %d kB", before, after)
	}
}
