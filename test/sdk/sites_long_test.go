//go:build long

package sdk

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/colinmarc/hdfs/v2"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/testkit/ipctest"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/wire/ipc"
	"github.com/tezling/tezling/internal/wire/pb/yarnpb"
	"github.com/tezling/tezling/security"
	"github.com/tezling/tezling/test/internal/jobtest"
)

func start(t *testing.T, settings ...string) *minicluster.Cluster {
	t.Helper()
	c, err := minicluster.Start(t.Context(), settings...)
	must(t, err)
	t.Cleanup(func() { must(t, c.Close()) })
	return c
}

func (s site) clusterLog(t *testing.T) string {
	t.Helper()
	log, err := os.ReadFile(filepath.Join(s.Dir, "cluster.log"))
	must(t, err)
	return string(log)
}

func expectMatch(t *testing.T, text, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(text) {
		t.Errorf("nothing matches %s", pattern)
	}
}

// Each run has an AM of its own, in which no file system is cached yet.
func TestTwentyRunsOnANameService(t *testing.T) {
	c := start(t, minicluster.HA)
	wordcount, custominput := jobtest.Build(t, "examples/wordcount"), jobtest.Build(t, "examples/custominput")
	local := filepath.Join(t.TempDir(), "out")
	must(t, exec.CommandContext(t.Context(), custominput, "--local", "--below=1000", local).Run())
	for _, algorithm := range []string{"1", "2"} {
		for name, job := range map[string]struct {
			binary   string
			argument func(site, *testing.T) string
			want     []string
		}{
			"files":    {wordcount, func(s site, t *testing.T) string { return s.put(t, "in", "b a b\n") }, []string{"a\t1\n", "b\t2\n"}},
			"no files": {custominput, func(site, *testing.T) string { return "--below=1000" }, localLines(t, local)},
		} {
			t.Run(name+" under algorithm "+algorithm, func(t *testing.T) {
				t.Parallel()
				for range 20 {
					s := newSite(t, c, settings{algorithmKey: algorithm, "tez.am.resource.memory.mb": "512"})
					s.succeed(t, job.binary, job.argument(s, t), s.dir+"/out")
					if got := s.lines(t, s.dir+"/out"); len(got) == 0 || !slices.Equal(got, job.want) {
						t.Fatalf("the output is %.200q", got)
					}
				}
			})
		}
	}
}

func TestProxyUser(t *testing.T) {
	for name, kind := range map[string]string{"simple": "hadoop.security.authentication=simple", "Kerberos": minicluster.Kerberos} {
		t.Run(name, func(t *testing.T) {
			c := start(t, kind, "hadoop.caller.context.enabled=true",
				"hadoop.proxyuser.tester.hosts=*", "hadoop.proxyuser.tester.users=ann",
				"hadoop.user.group.static.mapping.overrides=hadoop=hadoop;tester=users;ann=users")
			s := newSite(t, c, settings{"fs.permissions.umask-mode": "000", "tez.staging-dir": "/test/staging"})
			must(t, s.FS.Chmod("/test", 0o777))
			must(t, s.FS.Chmod(s.dir, 0o777))
			s.env = []string{"HADOOP_USER_NAME=tester", "HADOOP_PROXY_USER=ann"}
			s.stream(t)
			for _, name := range []string{"out", "out/part-00000", "out/_SUCCESS"} {
				info, err := s.FS.Stat(s.dir + "/" + name)
				must(t, err)
				if owner := info.(*hdfs.FileInfo).Owner(); owner != "ann" {
					t.Errorf("%s belongs to %s", name, owner)
				}
			}
			expectMatch(t, s.clusterLog(t), `ugi=ann .*cmd=create\s.*part-00000.*callerContext=tez_ta:attempt_\d+_\d+_1_01_000000_0`)

			s.env = []string{"HADOOP_USER_NAME=tester", "HADOOP_PROXY_USER=bob"}
			s.fail(t, []string{"not allowed to impersonate bob"}, jobtest.Build(t, "examples/wordcount"), s.dir+"/in", s.dir+"/other")
		})
	}
}

// tokensOf runs a job whose mapper prints its container's credentials.
func (s site) tokensOf(t *testing.T, more ...string) *security.Credentials {
	t.Helper()
	kept := filepath.Join(t.TempDir(), "tokens")
	s.stream(t, append(more, "--cmdenv", "KEPT="+kept, "--mapper", `sh -c 'cp "$HADOOP_TOKEN_FILE_LOCATION" "$KEPT"; cat'`)...)
	tokens, err := security.ReadTokenFile(kept)
	must(t, err)
	return tokens
}

func TestTokensOfAJob(t *testing.T) {
	const timeline = "yarn.timeline-service."
	c := start(t, minicluster.Kerberos, minicluster.HA, timeline+"enabled=true", timeline+"http-authentication.type=kerberos",
		timeline+"hostname=localhost", timeline+"bind-host=127.0.0.1")
	cluster, err := conf.LoadDirs(c.ConfDir())
	must(t, err)
	serviceOf := func(key string) string { return strings.Replace(cluster.Get(key, ""), "localhost", "127.0.0.1", 1) }
	hdfsToken := func(t *testing.T, tokens *security.Credentials, service string) security.Token {
		token, ok := tokens.Select("HDFS_DELEGATION_TOKEN", service)
		if !ok {
			t.Errorf("there is no token for %s", service)
		}
		return token
	}
	renewer := []byte("hadoop")

	t.Run("the timeline service's, which YARN renews", func(t *testing.T) {
		s := newSite(t, c, nil)
		tokens := s.tokensOf(t)
		if _, ok := tokens.Select("TIMELINE_DELEGATION_TOKEN", serviceOf(timeline+"webapp.address")); !ok {
			t.Error("there is none")
		}
		expectMatch(t, s.clusterLog(t), `Renewed delegation-token.*TIMELINE_DELEGATION_TOKEN`)
		if !bytes.Contains(hdfsToken(t, tokens, "ha-hdfs:mini").Identifier, renewer) {
			t.Error("the NameNode's token has no renewer")
		}
	})
	t.Run("a timeline service that is down", func(t *testing.T) {
		down := settings{timeline + "webapp.address": "localhost" + strings.TrimPrefix(closedPort(t), "127.0.0.1"), timeline + "client.max-retries": "1"}
		s := newSite(t, c, down)
		s.fail(t, []string{"timeline service", "best-effort"}, jobtest.Build(t, "examples/wordcount"), s.put(t, "in", "x\n"), s.dir+"/out")
		down[timeline+"client.best-effort"] = "true"
		expect(t, newSite(t, c, down).stream(t), "history may be lost")
	})
	t.Run("one that is not to be renewed, and a file of them", func(t *testing.T) {
		body, err := security.NewCredentials(map[string]security.Token{"extra": {Kind: "other", Service: "elsewhere"}}).MarshalBinary()
		must(t, err)
		file := filepath.Join(t.TempDir(), "given")
		must(t, os.WriteFile(file, append([]byte("HDTS\x00"), body...), 0o600))
		tokens := newSite(t, c, settings{"tez.credentials.path": file}).tokensOf(t, "-Dmapreduce.job.hdfs-servers.token-renewal.exclude=mini")
		if _, ok := tokens.Token("extra"); !ok {
			t.Error("the file's token is missing")
		}
		if bytes.Contains(hdfsToken(t, tokens, "ha-hdfs:mini").Identifier, renewer) {
			t.Error("the NameNode's token has a renewer")
		}
	})
	// The NameNode's address serves as a second file system.
	t.Run("the log directory's", func(t *testing.T) {
		const active = "dfs.namenode.rpc-address.mini.nn0"
		s := newSite(t, c, settings{"yarn.nodemanager.remote-app-log-dir": "hdfs://" + cluster.Get(active, "") + "/tmp/logs"})
		hdfsToken(t, s.tokensOf(t), serviceOf(active))
	})
}

// The first ResourceManager takes the application, and steps down before it has saved it.
func TestApplicationLostInAFailover(t *testing.T) {
	var lost atomic.Bool
	first := ipctest.Start(t, ipctest.Options{Handle: func(body []byte) ([]byte, error) {
		if lost.Load() {
			return nil, &ipc.RemoteError{Class: "org.apache.hadoop.ipc.StandbyException", Message: "standing by"}
		}
		if bytes.Contains(body, []byte("submitApplication")) {
			lost.Store(true)
			return []byte{0}, nil // an empty message
		}
		id := &yarnpb.ApplicationId{ClusterTimestamp: new(time.Now().UnixMilli()), Id: new(int32(1))}
		return ipc.AppendDelimited(nil, &yarnpb.ApplicationRef{Id: id}), nil
	}})
	c := minicluster.Shared(t)
	cluster, err := conf.LoadDirs(c.ConfDir())
	must(t, err)
	const rm = "yarn.resourcemanager."
	s := newSite(t, c, settings{
		rm + "ha.enabled": "true", rm + "ha.rm-ids": "first,second",
		rm + "address.first": first.Address, rm + "scheduler.address.first": closedPort(t),
		rm + "address.second": cluster.Get(rm+"address", ""), rm + "scheduler.address.second": cluster.Get(rm+"scheduler.address", ""),
	})
	output := s.stream(t)
	expect(t, output, fmt.Sprintf("Submitting %s again", applicationID.FindString(output)))
}
