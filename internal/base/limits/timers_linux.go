package limits

import (
	"runtime"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Go's runtime has a thread that looks at the others every 20 µs, for a while after each wait for the
// network. In a virtual machine that cost a fifth of a scan's CPU. The kernel's timer slack slows it down.
const relaxedSlack = time.Millisecond

var usualSlack struct {
	sync.Mutex
	nanoseconds int // 0 while the timers are not relaxed
}

// RelaxTimers lets the kernel end every sleep of the process a millisecond late. It does nothing in a program with cgo.
func RelaxTimers() {
	usualSlack.Lock()
	defer usualSlack.Unlock()
	slack, err := unix.PrctlRetInt(unix.PR_GET_TIMERSLACK, 0, 0, 0, 0)
	if err != nil || slack == 0 || slack >= int(relaxedSlack) {
		return
	}
	_, _, errno := syscall.AllThreadsSyscall(unix.SYS_PRCTL, unix.PR_SET_TIMERSLACK, uintptr(relaxedSlack), 0)
	if errno == 0 {
		usualSlack.nanoseconds = slack
	}
}

// WithUsualTimers calls a function that starts another program, which thus does not inherit [RelaxTimers].
func WithUsualTimers(start func() error) error {
	usualSlack.Lock()
	usual := usualSlack.nanoseconds
	usualSlack.Unlock()
	if usual == 0 {
		return start()
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	// Setting one's own slack cannot fail.
	_ = unix.Prctl(unix.PR_SET_TIMERSLACK, uintptr(usual), 0, 0, 0)
	defer func() { _ = unix.Prctl(unix.PR_SET_TIMERSLACK, uintptr(relaxedSlack), 0, 0, 0) }()
	return start()
}
