package main

import (
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func TestMain(m *testing.M) { minicluster.Main(m) }

func TestRandomExpressions(t *testing.T) {
	minicluster.Shared(t)
	t.Chdir("../..")
	err := withHive(t.Context(), "", "America/Los_Angeles", func(r *recorder) error { return compareRandom(r, casesFolder, 128, 1) })
	if err != nil {
		t.Fatal(err)
	}
}
