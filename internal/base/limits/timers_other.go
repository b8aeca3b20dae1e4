//go:build !linux

package limits

// RelaxTimers is a saving that only Linux offers.
func RelaxTimers() {}

// WithUsualTimers calls a function that starts another program.
func WithUsualTimers(start func() error) error { return start() }
