// Package usercode calls a user's function, and says where it panicked.
package usercode

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
)

const module = "github.com/tezling/tezling/"

// Call calls f. Its panic becomes an error whose first line has the user's file
// and line, followed by the stack.
func Call(f func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer Recover(&err)
	return f()
}

// Recover does the same for a function that defers it.
func Recover(err *error) {
	if value := recover(); value != nil {
		*err = fmt.Errorf("panic%s: %v\n\n%s", origin(), value, debug.Stack())
	}
}

// origin names the innermost frame that is neither Go's nor tezling's.
func origin() string {
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(1, callers)])
	var goSource string // empty in a build with -trimpath
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if root, ok := strings.CutSuffix(frame.File, "runtime/panic.go"); ok {
			goSource = root
		}
		if !isOurs(frame) && !isGos(frame, goSource) {
			return fmt.Sprintf(" at %s:%d", frame.File, frame.Line)
		}
	}
	return ""
}

func isOurs(frame runtime.Frame) bool {
	rest, ok := strings.CutPrefix(frame.Function, module)
	return ok && !strings.HasSuffix(frame.File, "_test.go") && !strings.HasPrefix(rest, "examples/")
}

func isGos(frame runtime.Frame, goSource string) bool {
	if goSource != "" {
		return strings.HasPrefix(frame.File, goSource)
	}
	first, _, _ := strings.Cut(frame.File, "/")
	info, ok := debug.ReadBuildInfo()
	return !strings.Contains(first, ".") && (!ok || !strings.HasPrefix(frame.File, info.Main.Path+"/"))
}
