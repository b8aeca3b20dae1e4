package javalang

import "testing"

func TestShortestDigits(t *testing.T) {
	for x, want := range map[float64]string{
		2e23: "2.0E23", -1e23: "-1.0E23", 5e-324: "4.9E-324", 1e-323: "9.9E-324", 0.001: "0.001", 9e-4: "9.0E-4",
		100: "100.0", 9999999.5: "9999999.5", 1e7: "1.0E7", 0: "0.0", 0.1 + 0.25: "0.35",
	} {
		if got := string(Shortest.AppendDouble(nil, x)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	for x, want := range map[float32]string{1e-45: "1.4E-45", 0.1: "0.1", 1.1e10: "1.1E10"} {
		if got := string(Shortest.AppendFloat(nil, x)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
