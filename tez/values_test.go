package tez_test

import (
	"strings"
	"testing"

	"github.com/tezling/tezling/tez"
	"github.com/tezling/tezling/tez/teztest"
)

// twoPasses ranges twice over the values of each key.
type twoPasses struct {
	BreakOff bool
	Plain    tez.Groups[string, int]
	Sorted   tez.SortedGroups[string, int, int]
}

func (p *twoPasses) Run(t *tez.Task) error {
	second := t.Counter("passes", "second")
	for _, values := range p.Plain.All() {
		for range values.All() {
			if p.BreakOff {
				break
			}
		}
		for range values.All() {
			second.Add(1)
		}
	}
	for _, values := range p.Sorted.All() {
		for range values.All() {
			if p.BreakOff {
				break
			}
		}
		for range values.All() {
			second.Add(1)
		}
	}
	return nil
}

func TestValuesResumeButDoNotRestart(t *testing.T) {
	for _, field := range []string{"Plain", "Sorted"} {
		for _, breakOff := range []bool{false, true} {
			p := &twoPasses{BreakOff: breakOff}
			task := teztest.New(p)
			for i, key := range []string{"a", "b", "b", "b"} {
				if field == "Plain" {
					teztest.Groups(task, &p.Plain).Add(key, i)
				} else {
					teztest.SortedGroups(task, &p.Sorted).Add(tez.Pair[string, int]{First: key, Second: i}, i)
				}
			}
			err := task.Run(t.Context())
			if rest := task.Counter("passes", "second"); breakOff && (err != nil || rest != 2) {
				t.Errorf("%s: resumed loops read %d values, with the error %v", field, rest, err)
			}
			if !breakOff && (err == nil || !strings.Contains(err.Error(), field) || !strings.Contains(err.Error(), "only once")) {
				t.Errorf("%s: a second pass gave %v", field, err)
			}
		}
	}
}
