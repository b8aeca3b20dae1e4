package wait

import (
	"testing"
	"time"
)

func TestBackoffDoublesUpToItsLimit(t *testing.T) {
	for earlier, mean := range map[int]time.Duration{0: time.Second, 3: 8 * time.Second, 6: time.Minute, 5000: time.Minute} {
		if got := Backoff(time.Second, time.Minute, earlier); got < mean/2 || got > mean*3/2 {
			t.Errorf("after %d failures: %v, want about %v", earlier, got, mean)
		}
	}
}
