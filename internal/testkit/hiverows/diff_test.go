package hiverows

import "testing"

func TestOnlyTheLastDigitsOfDoublesMayDiffer(t *testing.T) {
	for _, c := range []struct {
		want, got string
		same      bool
	}{
		{"a\t1", "a\t1", true},
		{"0.3", "0.30000000000000004", true},
		{"1.2345678901234567E20", "1.2345678901234569E20", true},
		{"0.3", "0.30001000000000004", false},
		{"12345678901234567", "12345678901234568", false},
		{"1234567890.12", "1234567890.13", false},
		{"1.00000000000000000001", "1.00000000000000000002", false},
		{"1.50", "1.5", false},
		{"0.0", "-0.0", false},
		{"a\t", "a", false},
	} {
		if err := Diff([]string{c.want}, []string{c.got}); (err == nil) != c.same {
			t.Errorf("%q and %q: %v", c.want, c.got, err)
		}
	}
}

func TestOrder(t *testing.T) {
	want, got := []string{"0.3\tb", "0.3\ta", "NULL\tc"}, []string{"NULL\tc", "0.30000000000000004\ta", "0.3\tb"}
	if err := DiffInAnyOrder(want, got); err != nil {
		t.Error(err)
	}
	if Diff(want, got) == nil || DiffInAnyOrder(want, got[1:]) == nil {
		t.Error("another order or a missing row went unnoticed")
	}
}
