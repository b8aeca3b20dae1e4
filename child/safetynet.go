package child

import (
	"fmt"

	"github.com/tezling/tezling/child/ipo"
)

const (
	maxNativeKey   = "tezling.max.native.attempts"
	maxFailuresKey = "tez.am.task.max.failed.attempts"
	maxAttemptsKey = "tez.am.task.max.attempts"
)

// unlikeJava is a processor that its job can ask to behave as its Java class does not.
type unlikeJava interface{ UnlikeJava() bool }

// safetyNet leaves a task's last attempt to Java, so that a fault of tezling's own
// cannot fail a job that Java finishes.
//
// The AM tells an attempt its number, but not how the earlier ones ended. Those
// that were killed are taken for failures, so the net may come early but never late.
func (a *attempt) safetyNet() error {
	_, chosen := a.settings.Lookup(maxNativeKey)
	if chosen || !a.mayHandOver() {
		return nil
	}
	processor, ok := a.processor.twin.(unlikeJava)
	if ok && processor.UnlikeJava() {
		return nil
	}
	key, allowed := a.allowedAttempts()
	number := a.spec.Attempt.Attempt + 1
	if allowed < 2 || number < allowed {
		return nil
	}
	return &ipo.Unsupported{
		Code:   ipo.ReasonLastAttempt,
		Reason: fmt.Sprintf("attempt %d may be the task's last, as %s is %d", number, key, allowed),
	}
}

// allowedAttempts returns the tighter of the AM's two limits.
func (a *attempt) allowedAttempts() (key string, allowed int) {
	failures := a.settings.Int(maxFailuresKey, 4)
	all := a.settings.Int(maxAttemptsKey, 0)
	if all > 0 && all < failures {
		return maxAttemptsKey, all
	}
	return maxFailuresKey, failures
}
