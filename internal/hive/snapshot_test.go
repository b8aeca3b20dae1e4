package hive

import (
	"slices"
	"testing"
)

const snapshots = "41$db.tables:2:9223372036854775807::$db.table:9:4:4,8:2"

func TestSnapshotHidesOpenAbortedAndLaterWrites(t *testing.T) {
	s, err := parseSnapshot(snapshots, "db.table")
	var seen []int64
	for write := range int64(12) {
		if s.sees(write) {
			seen = append(seen, write)
		}
	}
	if err != nil || !slices.Equal(seen, []int64{0, 1, 3, 5, 6, 7, 9}) || !s.seesAll(5, 7) || s.seesAll(5, 9) {
		t.Errorf("it sees %v: %v", seen, err)
	}
}

func FuzzSnapshot(f *testing.F) {
	f.Add(snapshots)
	f.Fuzz(func(t *testing.T, all string) {
		s, err := parseSnapshot(all, "db.table")
		if err == nil && slices.ContainsFunc(s.hidden, s.sees) {
			t.Errorf("%+v sees a hidden write", s)
		}
	})
}
