package minicluster

import (
	"os/exec"
	"path/filepath"
	"testing"
)

func TestAnUnreadableAnswerEndsTheClient(t *testing.T) {
	dir := t.TempDir()
	h := &Hive{
		LogFile: filepath.Join(dir, "log"),
		app:     newApplication(dir),
		// Left alone, this client ends well once its input is closed.
		client: exec.CommandContext(t.Context(), "sh", "-c", "echo CodeCache is full; exec cat"),
	}
	err := h.start()
	if err != nil {
		t.Fatal(err)
	}
	defer h.stopSampling()

	_, err = h.Query(t.Context(), "SELECT 1")
	if err == nil {
		t.Error("text that is not JSON passed for an answer")
	}
	_ = h.statements.Close()
	if h.client.Wait() == nil {
		t.Error("the client was left running")
	}
}
