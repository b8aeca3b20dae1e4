package child

import (
	"errors"
	"testing"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/testkit/fakeam"
)

func TestLastAttemptRunsOnTheJVM(t *testing.T) {
	const failures, attempts = "tez.am.task.max.failed.attempts", "tez.am.task.max.attempts"
	for name, c := range map[string]struct {
		attempt    int
		key, value string
		noJVM      bool
		code       string // empty if Go runs it
	}{
		"third of four":          {attempt: 2},
		"fourth of four":         {attempt: 3, code: "LAST_ATTEMPT"},
		"after kills":            {attempt: 7, code: "LAST_ATTEMPT"},
		"second of two":          {attempt: 1, key: failures, value: "2", code: "LAST_ATTEMPT"},
		"fourth of five":         {attempt: 3, key: failures, value: "5"},
		"the only one":           {attempt: 0, key: failures, value: "1"},
		"the only one, again":    {attempt: 5, key: failures, value: "1"},
		"second of two in all":   {attempt: 1, key: attempts, value: "2", code: "LAST_ATTEMPT"},
		"the only one in all":    {attempt: 0, key: attempts, value: "1"},
		"strict":                 {attempt: 3, key: "tezling.strict", value: "true"},
		"a Go program":           {attempt: 3, noJVM: true},
		"no limit, by choice":    {attempt: 3, key: "tezling.max.native.attempts", value: "0"},
		"a higher limit":         {attempt: 3, key: "tezling.max.native.attempts", value: "9"},
		"a limit that it is at":  {attempt: 3, key: "tezling.max.native.attempts", value: "3", code: "LATER_ATTEMPT"},
		"an obstacle of its own": {attempt: 3, key: "tez.task.attempt.hooks", value: "H", code: "SETTING"},
	} {
		t.Run(name, func(t *testing.T) {
			r, task := newRig(t, map[string]string{c.key: c.value}), aTask()
			r.options.HasJVM = !c.noJVM
			task.Attempt = ipo.AttemptID{App: 1, Attempt: c.attempt}
			attempt := r.Assign(task)
			err := r.drain(t.Context())

			code := ""
			handOver, handedOver := errors.AsType[*HandOver](err)
			if handedOver {
				code = handOver.Code
			}
			outcome := attempt.Report().Outcome
			if code != c.code || !handedOver && outcome != fakeam.Succeeded {
				t.Errorf("the code is %q, want %q; the attempt %s: %v", code, c.code, outcome, err)
			}
		})
	}
}
