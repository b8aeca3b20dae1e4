package subprocess

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"time"
)

// StderrLinger is how long leftovers may hold stderr once stdout has ended.
const StderrLinger = 200 * time.Millisecond

var errExited = errors.New("the command has exited")

// Filter is a running command whose input and output are both handled by one goroutine, its owner. While
// the owner waits for the command to read, it gets what the command writes. So neither can block the other.
type Filter struct {
	ctx                   context.Context
	stdin, stdout, stderr *Pipe
	endInput, endOutput   context.CancelCauseFunc
	session               *Session
	workers               sync.WaitGroup

	output     chan []byte   // closed at the end of stdout
	taken      chan struct{} // gives the buffer of the output back
	readErr    error
	exited     chan struct{}
	state      *os.ProcessState
	errorsRead chan struct{}
	closed     chan struct{}
	unwritten  int64
}

// StartFilter starts a command. The buffer is for its output, and stderr is read on a goroutine of its own.
func StartFilter(ctx context.Context, argv, env []string, dir string, buffer []byte, stderr func(io.Reader)) (*Filter, error) {
	f := &Filter{
		ctx: ctx, output: make(chan []byte), taken: make(chan struct{}, 1),
		exited: make(chan struct{}), errorsRead: make(chan struct{}), closed: make(chan struct{}),
	}
	var input, output context.Context
	input, f.endInput = context.WithCancelCause(ctx)
	output, f.endOutput = context.WithCancelCause(ctx)
	var errs [3]error
	f.stdin, errs[0] = NewPipe(input, true)
	f.stdout, errs[1] = NewPipe(output, false)
	f.stderr, errs[2] = NewPipe(output, false)
	err := errors.Join(errs[:]...)
	if err == nil {
		f.session, err = Start(argv, env, dir, f.stdin, f.stdout, f.stderr)
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	f.workers.Go(func() {
		f.state = f.session.Wait()
		close(f.exited)
		f.endInput(errExited)
	})
	f.workers.Go(func() {
		defer close(f.errorsRead)
		stderr(f.stderr)
	})
	f.workers.Go(func() { f.readOutput(buffer) })
	return f, nil
}

func (f *Filter) readOutput(buffer []byte) {
	defer close(f.output)
	for {
		n, err := f.stdout.Read(buffer)
		if err != nil {
			f.readErr = err
			return
		}
		select {
		case f.output <- buffer[:n]:
		case <-f.closed:
			return
		}
		select {
		case <-f.taken:
		case <-f.closed:
			return
		}
	}
}

// Feed writes some input, and lends take what the command writes meanwhile. After an error only Close may follow.
func (f *Filter) Feed(input []byte, take func(output []byte) error) error {
	written := make(chan struct{})
	var writeErr error
	f.workers.Go(func() {
		defer close(written)
		var n int
		n, writeErr = f.stdin.Write(input)
		f.unwritten += int64(len(input) - n)
	})
	err := f.takeUntil(written, take)
	if err != nil || errors.Is(writeErr, errExited) {
		return err
	}
	return writeErr
}

// takeUntil goes on to the end of the output if done is nil.
func (f *Filter) takeUntil(done <-chan struct{}, take func([]byte) error) error {
	for output := f.output; output != nil || done != nil; {
		select {
		case <-done:
			return nil
		case <-f.ctx.Done():
			return context.Cause(f.ctx)
		case data, open := <-output:
			if !open {
				output = nil
				continue
			}
			err := take(data)
			f.taken <- struct{}{}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// Unwritten returns how many bytes have come too late for the command.
func (f *Filter) Unwritten() int64 { return f.unwritten }

func (f *Filter) hasExited() bool {
	select {
	case <-f.exited:
		return true
	default:
		return false
	}
}

// Finish ends the input, and lends take the rest of the output. It returns how the command has ended,
// and how many bytes it has left unread.
func (f *Filter) Finish(take func(output []byte) error) (state *os.ProcessState, unread int64, err error) {
	f.stdin.CloseOurs()
	err = f.takeUntil(f.exited, take)
	if err != nil {
		return nil, 0, err
	}
	// What the command has left running is of no use to a failed task, and may hold stdout for ever.
	if !f.state.Success() {
		f.killLeftovers()
		f.endOutput(io.EOF)
	}
	err = f.takeUntil(nil, take)
	if err == nil && !errors.Is(f.readErr, io.EOF) {
		err = f.readErr
	}
	select {
	case <-f.errorsRead:
	case <-time.After(StderrLinger):
	}
	return f.state, f.unwritten + f.stdin.Pending(), err
}

func (f *Filter) killLeftovers() {
	if !f.hasExited() || !f.session.IsEmpty() {
		f.session.Kill()
	}
}

// Close ends all of the command's processes, and waits for the readers of its pipes.
func (f *Filter) Close() {
	if f.session != nil {
		f.killLeftovers()
		defer f.session.Release()
	}
	f.endInput(errExited)
	f.endOutput(io.EOF)
	close(f.closed)
	f.workers.Wait()
	for _, p := range []*Pipe{f.stdin, f.stdout, f.stderr} {
		if p != nil {
			p.Close()
		}
	}
}
