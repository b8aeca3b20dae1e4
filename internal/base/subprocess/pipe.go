package subprocess

import (
	"context"
	"errors"
	"io"
	"os"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// BufferSize is how much is best moved at once.
const BufferSize = 256 << 10

const (
	pollMillis         = 20 // how soon a waiting end notices that it should stop
	minPause, maxPause = 100 * time.Microsecond, 10 * time.Millisecond
)

// Pipe is our end of a pipe to or from a command.
//
// Go's poller would wake us for every few kilobytes that the command moves, or
// for every line that it flushes. So the descriptor is kept from it, and after a
// small transfer we pause, to let the pipe fill or drain.
type Pipe struct {
	fd       int
	theirs   *os.File
	capacity int
	pause    time.Duration
	stop     context.Context // ends all waiting
	// lastByte is the count of Moved at which reading ends, and 0 until stop is seen.
	lastByte int64

	Moved   atomic.Int64 // bytes
	Working atomic.Bool  // our side is busy with something other than the pipe
}

// NewPipe returns a pipe whose waiting ends with stop.
func NewPipe(stop context.Context, toCommand bool) (*Pipe, error) {
	var fds [2]int
	syscall.ForkLock.RLock()
	err := unix.Pipe(fds[:])
	if err == nil {
		unix.CloseOnExec(fds[0])
		unix.CloseOnExec(fds[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, os.NewSyscallError("pipe", err)
	}
	ours, theirs := fds[0], fds[1]
	if toCommand {
		ours, theirs = theirs, ours
	}
	p := &Pipe{fd: ours, theirs: os.NewFile(uintptr(theirs), "pipe"), capacity: enlarge(ours), stop: stop}
	if err := unix.SetNonblock(ours, true); err != nil {
		p.Close()
		return nil, os.NewSyscallError("fcntl", err)
	}
	return p, nil
}

// Read returns the cause of stop only when all that was written before it has
// been read. It does not wait for the pipe to run dry: a process that has left
// the command's session may write for ever.
func (p *Pipe) Read(b []byte) (int, error) {
	p.Working.Store(false)
	time.Sleep(p.pause)
	for {
		stopped := context.Cause(p.stop) // first, so that all that was written before it is read
		if stopped != nil && p.drained() {
			return 0, stopped
		}
		n, err := unix.Read(p.fd, b)
		if err == nil && n == 0 {
			return 0, io.EOF
		} else if err == nil {
			p.Working.Store(true)
			p.Moved.Add(int64(n))
			p.pace(n, min(p.capacity, len(b)))
			return n, nil
		}
		if err = p.await(err, stopped, unix.POLLIN); err != nil {
			return 0, err
		}
	}
}

// drained reports whether the bytes that waited at its first call have been read.
func (p *Pipe) drained() bool {
	if p.lastByte == 0 {
		p.lastByte = p.Moved.Load() + waitingIn(p.fd)
	}
	return p.Moved.Load() >= p.lastByte
}

// waitingIn returns how many bytes a pipe holds, given its reading end.
func waitingIn(fd int) int64 {
	n, _ := unix.IoctlGetInt(fd, pendingRequest)
	return int64(n)
}

// Write returns the cause of stop if it would have to wait after that.
func (p *Pipe) Write(b []byte) (written int, _ error) {
	p.Working.Store(false)
	defer p.Working.Store(true)
	for waited := false; written < len(b); waited = true {
		n, err := unix.Write(p.fd, b[written:])
		n = max(n, 0)
		written += n
		p.Moved.Add(int64(n))
		if waited && n > 0 {
			p.pace(n, min(p.capacity, BufferSize))
		}
		if written < len(b) {
			time.Sleep(p.pause)
			if err = p.await(err, context.Cause(p.stop), unix.POLLOUT); err != nil {
				return written, err
			}
		}
	}
	return written, nil
}

// pace seeks the pause after which a transfer has a good part of the possible size.
func (p *Pipe) pace(n, possible int) {
	if n < possible/4 {
		p.pause = min(max(2*p.pause, minPause), maxPause)
	} else if n > possible/2 {
		p.pause /= 2
		if p.pause < minPause {
			p.pause = 0
		}
	}
}

// await follows a transfer that could not be finished, with its error.
func (p *Pipe) await(err, stopped error, event int16) error {
	if err != nil && !errors.Is(err, unix.EAGAIN) && !errors.Is(err, unix.EINTR) {
		return os.NewSyscallError("pipe", err)
	}
	if stopped != nil {
		return stopped
	}
	fds := [1]unix.PollFd{{Fd: int32(p.fd), Events: event}}
	if ready, _ := unix.Poll(fds[:], pollMillis); ready == 0 {
		p.pause = 0 // the command is quiet, and a burst may follow
	}
	return nil
}

// Pending returns how many bytes wait in a pipe to a command.
func (p *Pipe) Pending() int64 { return waitingIn(int(p.theirs.Fd())) }

// CloseOurs ends the input of a command.
func (p *Pipe) CloseOurs() {
	if p.fd >= 0 {
		_ = unix.Close(p.fd)
		p.fd = -1
	}
}

// Close closes both ends.
func (p *Pipe) Close() {
	p.CloseOurs()
	_ = p.theirs.Close()
}
