package hashes

import "testing"

func TestLotsAreJavas(t *testing.T) {
	lots := NewLots()
	// From new java.util.Random(12345).nextInt().
	for i, want := range []int32{1553932502, -2090749135, -287790814, -355989640} {
		if got := lots.Next(); got != want {
			t.Errorf("lot %d is %d, want %d", i, got, want)
		}
	}
}
