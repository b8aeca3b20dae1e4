package ipo

import (
	"errors"
	"fmt"
)

// An attempt that ends with an error is retried, up to the job's limit of failed
// attempts. Wrap one of these in the error to ask for something else.
var (
	// ErrFatal fails the task, and so the job, with no further attempt.
	ErrFatal = errors.New("fatal task error")
	// ErrKilled has the task run again without counting a failure.
	ErrKilled = errors.New("attempt killed")
)

// Unsupported says that Go cannot run a task exactly as Java would.
type Unsupported struct {
	// Code is the kind of obstacle, such as [ReasonProcessor]. It becomes
	// part of a counter's name, so it comes from a small, fixed set.
	Code string
	// Reason names the class, setting or path, for a person to read.
	Reason string
}

func (u *Unsupported) Error() string { return u.Reason }

// Unsupportedf returns an [*Unsupported] with a formatted reason.
func Unsupportedf(code, format string, args ...any) error {
	return &Unsupported{Code: code, Reason: fmt.Sprintf(format, args...)}
}
