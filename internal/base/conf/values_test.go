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

func TestIntMillisTakesOnlyAnInt(t *testing.T) {
	c := New(map[string]string{"plain": "1500", "negative": "-1", "long": "2147483648"})
	if plain, negative := c.IntMillis("plain", 7), c.IntMillis("negative", 7); plain != 1500*time.Millisecond || negative != 0 {
		t.Errorf("got %v and %v, want 1.5s and 0s", plain, negative)
	}
	c.IntMillis("long", 7)
	if c.Err() == nil {
		t.Error("a long was read as an int")
	}
}
