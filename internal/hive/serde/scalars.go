package serde

import (
	"errors"
	"time"

	"github.com/tezling/tezling/internal/columnar/decimal"
)

var errDamaged = errors.New("a record on the edge does not have the columns that the plan gives it")

const nanosPerSecond = uint64(time.Second)

// splitInterval returns seconds and nanoseconds of the same sign.
func splitInterval(x decimal.Int128) (seconds, nanos int64) {
	quotient, remainder := x.QuoRem(nanosPerSecond)
	if x.Hi < 0 {
		return int64(quotient.Lo), -int64(remainder)
	}
	return int64(quotient.Lo), int64(remainder)
}
