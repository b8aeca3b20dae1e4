package main

import (
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func TestWarmDAGMustReuseContainers(t *testing.T) {
	for _, c := range []struct {
		second string
		added  float64
		warm   bool
	}{{"a b a", 0, true}, {"a b c", 1, true}, {"a c c", 1, false}, {"", 0, false}} {
		dags := []figures{{}, {}}
		err := addAccounts(dags, []minicluster.DAG{{Containers: []string{"a", "b", "a"}}, {Containers: strings.Fields(c.second)}})
		if (err == nil) != c.warm || dags[0][newContainers] != 2 || dags[1][newContainers] != c.added {
			t.Errorf("%q: got %v, %v", c.second, dags, err)
		}
	}
}
