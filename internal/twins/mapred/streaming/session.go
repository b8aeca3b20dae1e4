package streaming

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

// session is a command's process with all that it starts. They share a Unix
// session, which a process does not leave by making a new process group.
type session struct {
	leader   *exec.Cmd
	keeper   *exec.Cmd
	lifeline io.WriteCloser
}

func startSession(argv, env []string, dir string, stdin, stdout, stderr *os.File) (s *session, err error) {
	// The keeper has a session of its own, to survive YARN's signal to our group.
	s = &session{keeper: &exec.Cmd{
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
			Path: argv[0], Args: argv, Env: env, Dir: dir, Stdin: stdin, Stdout: stdout, Stderr: stderr,
			SysProcAttr: &syscall.SysProcAttr{Setsid: true},
		}
		return s.leader.Start()
	}
	if err = start(argv...); errors.Is(err, syscall.ENOEXEC) { // a script without #!, which Java gives to the shell
		err = start(slices.Insert(argv, 0, "/bin/sh")...)
	}
	if err != nil {
		s.release()
		return nil, err
	}
	_, _ = fmt.Fprintln(s.lifeline, s.leader.Process.Pid) // fails only if someone has killed the keeper
	return s, nil
}

// members lists the session's processes, and their descendants that have left it.
func (s *session) members() (members []int) {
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

// kill goes on until no process has had the time to start another.
func (s *session) kill() {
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

// release dismisses the keeper.
func (s *session) release() {
	_ = s.keeper.Process.Kill()
	_ = s.keeper.Wait()
}
