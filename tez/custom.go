package tez

import (
	"fmt"
	"reflect"

	"github.com/tezling/tezling/child/ipo"
)

// CustomInput is a source of your own: a struct whose exported fields are its
// parameters, registered with [Init].
type CustomInput interface {
	// NewInput constructs one task's input, with no side effect.
	NewInput(*ipo.Context) (ipo.Input, error)
}

// CustomOutput is a sink of your own: a struct whose exported fields are its
// parameters, registered with [Init].
type CustomOutput interface {
	// NewOutput constructs one task's output, with no side effect.
	NewOutput(*ipo.Context) (ipo.Output, error)
}

func customTwin[User, Part any](t reflect.Type, construct func(User, *ipo.Context) (Part, error)) func(*ipo.Context) (Part, error) {
	return func(c *ipo.Context) (part Part, err error) {
		user, _, err := instantiate(t, c.Payload)
		if err != nil {
			return part, fmt.Errorf("%w: %w", ipo.ErrFatal, err)
		}
		return construct(user.(User), c)
	}
}
