package convert

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func TestZonesAreJavas(t *testing.T) {
	const first, step, end = -2_400_000_000, 5_000_003, 4_500_000_000 // from 1893 to 2112
	out := minicluster.Java(t, nil, "tezling.zones.Offsets", fmt.Sprint(first), fmt.Sprint(step), fmt.Sprint(end))
	var refused, different []string
	for line := range strings.Lines(string(out)) {
		words := strings.Fields(line)
		zone, err := LoadZone(words[0])
		if err != nil {
			refused = append(refused, words[0])
			continue
		}
		var wrong []int
		for i, want := range words[1:] {
			second := first + int64(i)*step
			if strconv.FormatInt(zone.Offset(second), 10) != want {
				wrong = append(wrong, time.Unix(second, 0).UTC().Year())
			}
		}
		if len(wrong) > 0 {
			different = append(different, fmt.Sprintf("%s from %d to %d", words[0], wrong[0], wrong[len(wrong)-1]))
		}
	}
	t.Logf("refused: %v; different: %v", refused, different)
	// Go and the JDK may have different releases of the zone database, each of which corrects a few zones.
	if len(different) > 10 || len(refused) > 25 {
		t.Error("too many zones are not Java's")
	}
}

func TestOffsets(t *testing.T) {
	for _, c := range []struct {
		id         string
		year, want int
	}{
		{"", 2020, 0},
		{"GMT-03:30", 2020, -12600},
		{"PST", 2020, -7 * 3600},
		{"Europe/Paris", 1905, 561},
		{"Europe/Paris", 1899, 3600}, // Java knows no earlier history
		{"Europe/Amsterdam", 1930, 3600},
	} {
		zone, err := LoadZone(c.id)
		got := zone.Offset(time.Date(c.year, time.July, 1, 0, 0, 0, 0, time.UTC).Unix())
		if err != nil || got != int64(c.want) {
			t.Errorf("%s in July %d has the offset %d, not %d: %v", c.id, c.year, got, c.want, err)
		}
	}
	for _, id := range []string{"Local", "localtime", "Mars/Olympus", "../UTC", "Africa/Windhoek"} {
		if _, err := LoadZone(id); err == nil {
			t.Errorf("%s was accepted", id)
		}
	}
}
