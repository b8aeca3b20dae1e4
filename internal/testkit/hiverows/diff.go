// Package hiverows compares the rows of two runs of a query, and keeps stock Hive's for later tests.
package hiverows

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A sum of doubles depends on the order of its terms, which Hive does not fix.
const tolerance = 1e-9

// Diff returns an error that shows the first rows that differ. Columns have tabs between them.
func Diff(want, got []string) error {
	for i := range min(len(want), len(got)) {
		if !slices.EqualFunc(strings.Split(want[i], "\t"), strings.Split(got[i], "\t"), sameField) {
			return fmt.Errorf("row %d of %d differs from that of Java's %d:\n got %.500q\nwant %.500q", i+1, len(got), len(want), got[i], want[i])
		}
	}
	if len(want) != len(got) {
		return fmt.Errorf("there are %d rows, and Java has %d", len(got), len(want))
	}
	return nil
}

// DiffInAnyOrder is [Diff] for a query that leaves the order open.
func DiffInAnyOrder(want, got []string) error { return Diff(sorted(want), sorted(got)) }

func sorted(rows []string) []string {
	return slices.SortedFunc(slices.Values(rows), func(a, b string) int {
		return slices.CompareFunc(strings.Split(a, "\t"), strings.Split(b, "\t"), compareFields)
	})
}

func compareFields(a, b string) int {
	x, aIsNumber := number(a)
	y, bIsNumber := number(b)
	switch {
	case sameField(a, b):
		return 0
	case aIsNumber && bIsNumber:
		return cmp.Or(cmp.Compare(x, y), strings.Compare(a, b))
	case aIsNumber:
		return -1
	case bIsNumber:
		return 1
	}
	return strings.Compare(a, b)
}

func number(field string) (float64, bool) {
	x, err := strconv.ParseFloat(field, 64)
	return x, err == nil
}

func sameField(a, b string) bool {
	if a == b {
		return true
	}
	x, aIsNumber := number(a)
	y, bIsNumber := number(b)
	return aIsNumber && bIsNumber && x != y && (isRounded(a) || isRounded(b)) && math.Abs(x-y) <= tolerance*math.Abs(x)
}

// isRounded reports whether a number is printed as a double that has used all its digits. A decimal
// of just that length passes too, since rows carry no types.
func isRounded(field string) bool {
	mantissa, _, _ := strings.Cut(field, "E")
	digits := len(strings.TrimLeft(strings.Replace(mantissa, ".", "", 1), "-0"))
	return strings.Contains(mantissa, ".") && 15 <= digits && digits <= 17
}
