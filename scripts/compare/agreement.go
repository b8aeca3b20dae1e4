package main

import (
	"slices"

	"github.com/tezling/tezling/internal/testkit/hiverows"
)

// agreement is how closely two answers match. A later one is looser.
type agreement int

const (
	identical agreement = iota
	reordered
	rounded
)

func (a agreement) String() string {
	return [...]string{"match", "match in another order", "match but for the last digits of doubles"}[a]
}

// agree returns an error if rows differ in more than two runs of Hive may.
func agree(hive, got []string) (agreement, error) {
	switch {
	case slices.Equal(hive, got):
		return identical, nil
	case slices.Equal(slices.Sorted(slices.Values(hive)), slices.Sorted(slices.Values(got))):
		return reordered, nil
	}
	return rounded, hiverows.DiffInAnyOrder(hive, got)
}
