// Package panics keeps a fault in one attempt's goroutine from ending the
// container with no word to the AM.
package panics

import (
	"fmt"
	"runtime/debug"
)

// Catch calls f, and turns its panic or bad memory access into an error with the stack.
func Catch(f func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v\n\n%s", value, debug.Stack())
		}
	}()
	return f()
}
