package bundles

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestHookStartsAVertexsProgram(t *testing.T) {
	const missing = "tezling: -Dtezling.program names "
	for options, want := range map[string]string{
		"-Dtezling.program=count":                          "count|container|jdk/bin/java|-Dtezling.program=count|",
		"-Dtezling.program=$PWD/count":                     "count|container|",
		"-Dtezling.program=other -Dtezling.program=count":  "count|container|",
		"'-Dtezling.program=my job/a=$(echo b);* 語'":       "odd|container|",
		"-Dtezling.program=count -Dtezling.program=":       "tezling|container|",
		"'-Dnote=try -Dtezling.program=count some day'":    "tezling|container|",
		"-Dtezling.program=true":                           missing + "./true,",
		"-Dtezling.program=jdk":                            missing + "./jdk,",
		"-Dtezling.program='%s $(echo count)' -Dother=one": missing + "./%s $(echo count),",
	} {
		dir := t.TempDir()
		files := map[string]string{"bundle/hook.sh": string(hook)}
		for path, name := range map[string]string{"bundle/tezling": "tezling", "jdk/bin/java": "java", "count": "count", "my job/a=$(echo b);* 語": "odd"} {
			files[path] = "#!/bin/sh\nprintf '%s|' " + name + ` "$@"` + "\n"
		}
		for path, content := range files {
			path = filepath.Join(dir, path)
			if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
				t.Fatal(err)
			}
		}
		bash := exec.Command("bash", "-c", "jdk/bin/java "+options+" org.apache.tez.runtime.task.TezChild host 1 container_1 application_1 1 1>out 2>&1")
		bash.Dir, bash.Env = dir, []string{"BASH_ENV=./bundle/hook.sh", "CONTAINER_ID=container_1", "SHLVL=1"}
		err := bash.Run()
		if got, _ := os.ReadFile(filepath.Join(dir, "out")); !strings.HasPrefix(string(got), want) || (err != nil) != strings.HasPrefix(want, missing) {
			t.Errorf("%s: got %q and %v, want %q", options, got, err, want)
		}
	}
}
