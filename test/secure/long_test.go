//go:build long

package secure

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func TestIntegrity(t *testing.T) {
	s := start(t, "hadoop.rpc.protection=integrity", "dfs.data.transfer.protection=integrity")
	t.Run("native", s.native)
	t.Run("hand-over", s.handOver)
	t.Run("no secret is logged", s.noSecretIsLogged)
}

func TestHighAvailability(t *testing.T) {
	s := start(t, minicluster.HA, minicluster.ShuffleTLS, minicluster.PKCS12, "hadoop.ssl.require.client.cert=true",
		"dfs.namenode.fs-limits.min-block-size=0")
	t.Run("failover", s.failover)
	t.Run("untrusted certificate", s.untrusted)
	t.Run("no secret is logged", s.noSecretIsLogged)
}

func (s *site) untrusted(t *testing.T) {
	more := maps.Clone(s.on)
	store := filepath.Join(s.Dir, "secrets", "stranger.pkcs12")
	more["ssl.client.truststore.location"] = store
	more["tez.runtime.shuffle.connect.timeout"] = "1000"
	res := s.run(t, more, count(minicluster.WordCount, "/data/untrusted"))
	must(t, res.RanOn(minicluster.Tezling))
	if status := res.DAGs[0].Status; status != "FAILED" {
		t.Errorf("the DAG is %s", status)
	}
	// The AM blames the producer, and drops the consumer's words.
	const want = `\"CN=localhost\", issued by \"CN=Mini cluster CA\", is not trusted by `
	for _, c := range res.Tasks {
		log, err := c.Log()
		must(t, err)
		if strings.Contains(log, want+store) {
			return
		}
	}
	t.Error("no task's log names the certificate and the trust store")
}

// Tiny blocks keep the last task busy with the NameNode for seconds.
const blockSize, sorted = 1024, "part-v002-o000-r-00000"

func (s *site) failover(t *testing.T) {
	const output = "/data/failover"
	job := count(minicluster.OrderedWordCount, output)
	job.Settings = settings{"dfs.blocksize": strconv.Itoa(blockSize)}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	struck := make(chan error, 1)
	go func() { struck <- s.switchTwice(ctx, output) }()
	res := s.succeed(t, s.on, minicluster.Session(job), minicluster.Tezling)
	cancel()
	must(t, <-struck)
	s.wantLikeJVM(t, res.DAGs[0], output)
}

// switchTwice swaps the NameNodes and then stops the active one, both while
// one attempt writes its file.
func (s *site) switchTwice(ctx context.Context, output string) error {
	var file string
	err := await(ctx, func() bool {
		_ = s.FS.Walk(output, func(name string, _ fs.FileInfo, _ error) error {
			if path.Base(name) == sorted {
				file = name
			}
			return nil
		})
		return file != ""
	})
	if err != nil {
		return err
	}
	has := func(block int) bool {
		_, err := s.Replicas(ctx, file, block)
		return err == nil
	}
	last := (len(s.wantFiles[sorted]) - 1) / blockSize
	for i, strike := range []func(context.Context) error{s.Failover, s.CrashNameNode} {
		if err := errors.Join(await(ctx, func() bool { return has(1 + i*last/3) }), strike(ctx)); err != nil {
			return err
		}
		if has(last) || !has(0) {
			return fmt.Errorf("%s was finished before failover %d", file, i+1)
		}
	}
	return nil
}

func await(ctx context.Context, done func() bool) error {
	for !done() {
		select {
		case <-ctx.Done():
			return errors.New("the job ended before the failover")
		case <-time.After(50 * time.Millisecond):
		}
	}
	return nil
}
