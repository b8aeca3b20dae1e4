package conf

import (
	"testing"
	"time"
)

func TestMillisNeitherOverflowsNorIsNegative(t *testing.T) {
	c := New(map[string]string{"plain": " 1500 ", "negative": "-1", "never": "9223372036854775807"})
	for key, want := range map[string]time.Duration{
		"plain":    1500 * time.Millisecond,
		"negative": 0,
		"never":    365 * 24 * time.Hour,
		"unset":    7 * time.Millisecond,
	} {
		if got := c.Millis(key, 7); got != want {
			t.Errorf("%s is %v, want %v", key, got, want)
		}
	}
}
