package limits

import (
	"os/exec"
	"testing"
)

func TestOtherProgramsKeepTheUsualTimers(t *testing.T) {
	var slack string
	ask := func() error {
		out, err := exec.Command("cat", "/proc/self/timerslack_ns").Output()
		slack = string(out)
		return err
	}
	if err := ask(); err != nil {
		t.Fatal(err)
	}
	usual := slack
	RelaxTimers()
	if usualSlack.nanoseconds == 0 {
		t.Skip("the test has cgo, or its timers were slack already")
	}
	if err := WithUsualTimers(ask); err != nil || slack != usual {
		t.Errorf("a program got the slack %q, want %q: %v", slack, usual, err)
	}
	if err := ask(); err != nil || slack != "1000000\n" {
		t.Errorf("our own slack is %q: %v", slack, err)
	}
}
