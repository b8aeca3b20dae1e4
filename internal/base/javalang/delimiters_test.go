package javalang

import (
	"strings"
	"testing"
)

func TestDelimitersAreFoundInEveryPlace(t *testing.T) {
	for place := range 8 {
		for c := range 256 {
			word := ^(uint64(0xFF^c) << (8 * place)) // the other bytes are 0xFF
			var want uint64
			if strings.IndexByte(" \t\n\r\f", byte(c)) >= 0 {
				want = 1 << place
			}
			if got := Delimiters(word); got != want {
				t.Errorf("%x gives %08b, want %08b", word, got, want)
			}
		}
	}
}
