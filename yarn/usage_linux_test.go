package yarn

import (
	"os/exec"
	"testing"
)

func TestUsageIncludesGrandchildren(t *testing.T) {
	// The subshell holds 20 MB until its input ends.
	cmd := exec.CommandContext(t.Context(), "bash", "-c", `(printf -v held %20000000s; echo; read -r); :`)
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	_, err := stdout.Read(make([]byte, 1))
	during := ReadUsage()
	_ = stdin.Close()
	_ = cmd.Wait()
	if after := ReadUsage(); err != nil || during.InChildren < 20e6 || during.Resident <= during.InChildren || after.InChildren != 0 {
		t.Errorf("got %+v and then %+v, %v", during, after, err)
	}
}
