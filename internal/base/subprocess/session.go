package subprocess

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"syscall"

	"github.com/shirou/gopsutil/v3/process"
	"golang.org/x/sys/unix"

	"github.com/tezling/tezling/internal/base/limits"

	"github.com/tezling/tezling/internal/base/procfs"
)

// keeperScript learns a session's id, and kills its processes when stdin ends.
// That happens however this process dies, and a parent-death signal would reach
// only the command itself.
const keeperScript = `read -r session || exit
read -r _
kill -KILL "-$session"
for file in /proc/[0-9]*/stat; do
  read -r stat <"$file" || continue
  set -f -- ${stat##*) }
  [ "$4" = "$session" ] && kill -KILL "-$3"
done`

// Session is a command's process with all that it starts. They share a Unix
// session, which a process does not leave by making a new process group.
type Session struct {
	leader   *exec.Cmd
	keeper   *exec.Cmd
	lifeline io.WriteCloser
}

// Start starts a command, which must be released. Its end of stdin stays open here, to show how much it has read.
func Start(argv, env []string, dir string, stdin, stdout, stderr *Pipe) (s *Session, err error) {
	// The keeper has a session of its own, to survive YARN's signal to our group.
	s = &Session{keeper: &exec.Cmd{
		Path: "/bin/sh", Args: []string{"tezling-keeper", "-c", keeperScript}, Env: []string{}, Dir: "/",
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}}
	if s.lifeline, err = s.keeper.StdinPipe(); err != nil {
		return nil, err
	}
	if err := s.keeper.Start(); err != nil {
		return nil, err
	}
	start := func(argv ...string) error {
		s.leader = &exec.Cmd{
			Path: argv[0], Args: argv, Env: env, Dir: dir, Stdin: stdin.theirs, Stdout: stdout.theirs, Stderr: stderr.theirs,
			SysProcAttr: &syscall.SysProcAttr{Setsid: true},
		}
		return limits.WithUsualTimers(s.leader.Start)
	}
	if err = start(argv...); errors.Is(err, syscall.ENOEXEC) { // a script without #!, which Java gives to the shell
		err = start(slices.Insert(argv, 0, "/bin/sh")...)
	}
	if err != nil {
		s.Release()
		return nil, err
	}
	_, _ = fmt.Fprintln(s.lifeline, s.leader.Process.Pid) // fails only if someone has killed the keeper
	_, _ = stdout.theirs.Close(), stderr.theirs.Close()
	return s, nil
}

// Wait returns how the command's own process has ended. It is called once.
func (s *Session) Wait() *os.ProcessState {
	_ = s.leader.Wait()
	return s.leader.ProcessState
}

// Ending describes the end of a process, as the rest of a sentence about it.
func Ending(state *os.ProcessState) string {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return fmt.Sprintf("was killed by signal %d (%s)", status.Signal(), unix.SignalName(status.Signal()))
	}
	return fmt.Sprintf("exited with status %d", state.ExitCode())
}

// IsEmpty reports whether no process is left. The id of an empty session is free for others, so it must not be killed later.
func (s *Session) IsEmpty() bool { return len(s.members()) == 0 }

// members lists the session's processes, and their descendants that have left it.
func (s *Session) members() (members []int) {
	pids, _ := process.Pids()
	for _, pid := range pids {
		if id, err := unix.Getsid(int(pid)); err == nil && id == s.leader.Process.Pid {
			members = append(members, int(pid))
		}
	}
	for i := 0; i < len(members); i++ {
		for _, child := range procfs.Children(members[i]) {
			if !slices.Contains(members, child) {
				members = append(members, child)
			}
		}
	}
	return members
}

// Kill goes on until no process has had the time to start another.
func (s *Session) Kill() {
	killed := make(map[int]bool)
	for before := -1; len(killed) > before; {
		before = len(killed)
		members := s.members()
		_ = unix.Kill(-s.leader.Process.Pid, unix.SIGKILL) // at once, so that none reacts to another's death
		for _, pid := range members {
			if !killed[pid] {
				killed[pid] = true
				_ = unix.Kill(pid, unix.SIGKILL)
			}
		}
	}
}

// Release dismisses the keeper.
func (s *Session) Release() {
	_ = s.keeper.Process.Kill()
	_ = s.keeper.Wait()
}
