package main

import (
	"strings"
	"testing"
)

func TestEachRowBecomesOneLine(t *testing.T) {
	filler := strings.Repeat("x", 97)
	var got strings.Builder
	err := rowsToLines(&got, strings.NewReader("a\n"+filler+"\xff"+"\nb"+filler+"\xff"))
	if want := "a " + filler + "\n b" + filler + "\n"; err != nil || got.String() != want {
		t.Errorf("got %q, %v", &got, err)
	}
	if rowsToLines(&got, strings.NewReader(filler)) == nil {
		t.Error("a short row passed")
	}
}
