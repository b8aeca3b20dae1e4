package secure

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

const guestWordCount = "tezling.session.GuestWordCount"

func TestPrivacy(t *testing.T) {
	s := start(t, "hadoop.rpc.protection=privacy", "dfs.data.transfer.protection=privacy",
		"dfs.encrypt.data.transfer.cipher.suites=AES/CTR/NoPadding",
		minicluster.ShuffleTLS, "hadoop.ssl.require.client.cert=true")
	t.Run("native", s.native)
	t.Run("hand-over", s.handOver)
	t.Run("no secret is logged", s.noSecretIsLogged)
}

// native runs two DAGs in the same containers. The second has a token of its own.
func (s *site) native(t *testing.T) {
	job := minicluster.Session(count(minicluster.OrderedWordCount, "/data/native"), count(guestWordCount, "/data/guest"))
	res := s.succeed(t, s.on, job, minicluster.Tezling)
	s.wantLikeJVM(t, res.DAGs[0], "/data/native")
	s.wantOwner(t, "/data/native", minicluster.User)
	s.wantGuestsCounts(t, "/data/guest")
	wantReuse(t, res)

	outputs := s.glob(t, "*-localDir-*/usercache/*/appcache/"+res.AppID+"/output/*/file.out*")
	if len(outputs) == 0 {
		t.Error("the job has left no shuffle files")
	}
	for _, file := range outputs {
		wantMode(t, file, 0o640)
	}
}

// handOver turns containers that have run native tasks into JVMs, in a DAG
// whose token only Go has been sent.
func (s *site) handOver(t *testing.T) {
	listed := count(guestWordCount, "/data/handed")
	listed.Settings = settings{"tezling.jvm.vertices": "Summation"}
	job := minicluster.Session(count(minicluster.WordCount, "/data/before"), listed)
	res := s.run(t, s.on, job)
	wantSuccess(t, res)
	before, after := res.DAGs[0].Counters[minicluster.TezlingCounters], res.DAGs[1].Counters[minicluster.TezlingCounters]
	if before["NATIVE_TASKS"] == 0 || before["JVM_TASKS"] != 0 || after["NATIVE_TASKS"] == 0 || after["JVM_REASON_LISTED_VERTEX"] == 0 {
		t.Errorf("the counters are %v, and then %v", before, after)
	}
	s.wantGuestsCounts(t, "/data/handed")
	wantReuse(t, res)
}

func (s *site) wantGuestsCounts(t *testing.T, output string) {
	t.Helper()
	s.wantOwner(t, output, "guest")
	if !slices.Equal(sortedLines(s.files(t, output)), sortedLines(s.wantFiles)) {
		t.Errorf("%s differs from the JVM's counts", output)
	}
	tokens := filepath.Join(s.Dir, filepath.Base(output)+".tokens")
	must(t, s.FS.CopyToLocal(output+".tokens", tokens))
	s.tokenFiles = append(s.tokenFiles, tokens)
}

func sortedLines(files map[string][]byte) (lines []string) {
	for _, text := range files {
		lines = slices.AppendSeq(lines, strings.Lines(string(text)))
	}
	slices.Sort(lines)
	return lines
}

// wantReuse looks for a container that ran a task of the first DAG, and wrote
// output of the second.
func wantReuse(t *testing.T, res *minicluster.Result) {
	t.Helper()
	prefix := "syslog_attempt" + strings.TrimPrefix(res.AppID, "application")
	reused := func(c minicluster.Container) bool {
		first, _ := fs.Glob(os.DirFS(c.LogDir), prefix+"_1_*")
		second, _ := fs.Glob(os.DirFS(c.LogDir), prefix+"_2_01_*")
		return len(first) > 0 && len(second) > 0
	}
	if !slices.ContainsFunc(res.Tasks, reused) {
		t.Error("no container served both DAGs")
	}
}

func wantMode(t *testing.T, file string, want fs.FileMode) {
	t.Helper()
	info, err := os.Stat(file)
	must(t, err)
	if info.Mode() != want {
		t.Errorf("%s has the mode %v, want %v", file, info.Mode(), want)
	}
}

// glob matches among the NodeManagers' local and log directories.
func (s *site) glob(t *testing.T, pattern string) []string {
	t.Helper()
	names, err := fs.Glob(os.DirFS(s.Dir), "yarn/nodes/*/"+pattern)
	must(t, err)
	for i, name := range names {
		names[i] = filepath.Join(s.Dir, name)
	}
	return names
}
