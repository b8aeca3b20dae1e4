package minicluster

import (
	"bufio"
	"os/exec"
	"testing"
	"time"
)

func TestTreeCPUAgreesWithTheFigureAtExit(t *testing.T) {
	// The shell works, then a child that it reaps, then one that stays.
	shell := exec.Command("bash", "-c", `work() { for ((i = 0; i < 50000; i++)); do :; done; }; work; (work); (work; echo; read -r); :`)
	stdin, _ := shell.StdinPipe()
	stdout, _ := shell.StdoutPipe()
	if err := shell.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = bufio.NewReader(stdout).ReadByte()
	got, err := treeCPU(shell.Process.Pid)
	stdin.Close()
	if waitErr := shell.Wait(); err != nil || waitErr != nil {
		t.Fatal(err, waitErr)
	}
	want := shell.ProcessState.UserTime() + shell.ProcessState.SystemTime()
	// Reaped children are counted in ticks, for user and system time each.
	if (want - got).Abs() > 30*time.Millisecond {
		t.Errorf("got %v, want about %v", got, want)
	}
}
