package bundles

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestBundleUnpacksToHookAndBinary(t *testing.T) {
	bundle, dir := ownBundle(t), t.TempDir()
	archive := filepath.Join(dir, "tezling.tar.gz")
	if err := bundle.Save(archive); err != nil {
		t.Fatal(err)
	}
	listing, err := exec.Command("tar", "-tzf", archive).Output()
	if err != nil || string(listing) != "hook.sh\ntezling\n" {
		t.Errorf("the archive holds %q, %v", listing, err)
	}
	if err := bundle.Save(filepath.Join(dir, "tezling.gz")); err == nil || !strings.Contains(err.Error(), ".tar.gz") {
		t.Errorf("a name that YARN would not unpack: %v", err)
	}
	for binary, want := range map[string]string{"hook.sh": "is not a Linux program", "/bin/true": "is not a build of tezling"} {
		if _, err := New(binary, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("bundling %s: %v", binary, err)
		}
	}
}

func TestOtherSystemsBundleTheLinuxBuildBesideThem(t *testing.T) {
	release, link := t.TempDir(), filepath.Join(t.TempDir(), "tezling")
	write(t, filepath.Join(release, "tezling"), "")
	if err := os.Symlink(filepath.Join(release, "tezling"), link); err != nil {
		t.Fatal(err)
	}
	if _, err := LinuxBuild("darwin", link); err == nil || !strings.Contains(err.Error(), "--binary") {
		t.Errorf("with no Linux build: %v", err)
	}
	write(t, filepath.Join(release, companionName), "")
	if got, err := LinuxBuild("darwin", link); err != nil || !strings.HasSuffix(got, filepath.Join(release, companionName)) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestHook(t *testing.T) {
	const (
		arguments = "org.apache.tez.runtime.task.TezChild host 1 container_1 application_1 1"
		child     = `$JAVA_HOME/bin/java -Xmx1g "-Dname=a b" ` + arguments + " 1>out"
		native    = "tezling|container|jdk/bin/java|-Xmx1g|-Dname=a b|"
		absent    = "no such file"
		java      = "java|-Xmx1g|-Dname=a b|"
	)
	recorder := func(name string) string { return "#!/bin/sh\nprintf '%s|' " + name + ` "$@"` + "\n" }
	for name, test := range map[string]struct{ env, binary, command, want string }{
		"relative path":      {"./my bundle/hook.sh", recorder("tezling"), child, native},
		"absolute path":      {"$PWD/my bundle/hook.sh", recorder("tezling"), child, native},
		"a site's script":    {"./site.sh", recorder("tezling"), child, native},
		"no binary":          {"./my bundle/hook.sh", absent, child, java},
		"an empty binary":    {"./my bundle/hook.sh", "", child, java},
		"another CPU":        {"./my bundle/hook.sh", "\x7fELF\x02\x01\x01\x00\x00", child, java},
		"a binary that dies": {"./my bundle/hook.sh", "#!/bin/sh\nkill -ILL $$\n", child, java},
		"another container":  {"./my bundle/hook.sh", recorder("tezling"), strings.Replace(child, "container_1", "container_2", 1), java},
		"another command":    {"./my bundle/hook.sh", recorder("tezling"), "echo -n " + arguments + " >out", arguments},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for path, content := range map[string]string{
				"my bundle/hook.sh": string(hook),
				"my bundle/tezling": test.binary,
				"jdk/bin/java":      recorder("java"),
				"site.sh":           "set -u\n. './my bundle/hook.sh'\n",
			} {
				path = filepath.Join(dir, path)
				if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
					t.Fatal(err)
				}
				if content != absent {
					if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
						t.Fatal(err)
					}
				}
			}
			bash := exec.Command("bash", "-c", test.command)
			bash.Dir = dir
			bash.Env = []string{"BASH_ENV=" + test.env, "JAVA_HOME=jdk", "CONTAINER_ID=container_1", "SHLVL=1"}
			if output, err := bash.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, output)
			}
			if got, _ := os.ReadFile(filepath.Join(dir, "out")); !strings.HasPrefix(string(got), test.want) {
				t.Errorf("ran %q, want %q", got, test.want)
			}
		})
	}
}
