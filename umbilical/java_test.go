package umbilical_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/wire/amwire"
	"github.com/tezling/tezling/security"
	"github.com/tezling/tezling/umbilical"
)

// TestAgainstJava has Hadoop's own RPC server and Tez's own Writables on the
// other end, at each level of protection and with both formats of token file.
func TestAgainstJava(t *testing.T) {
	rounds := []struct {
		protection, tokenFile string
		cause                 error
		final                 string
	}{
		{"authentication", "WRITABLE", nil, "TASK_ATTEMPT_COMPLETED_EVENT"},
		{"integrity", "PROTOBUF", ipo.ErrFatal, "TASK_ATTEMPT_FAILED_EVENT FATAL fatal task error"},
		{"privacy", "WRITABLE", ipo.ErrKilled, "TASK_ATTEMPT_KILLED_EVENT attempt killed"},
	}
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	var container sync.WaitGroup
	defer container.Wait()
	defer cancel()
	container.Go(func() {
		var ports []byte
		for ; len(ports) == 0; time.Sleep(10 * time.Millisecond) {
			ports, _ = os.ReadFile(filepath.Join(dir, "ports"))
			if ctx.Err() != nil {
				return
			}
		}
		for i, port := range strings.Fields(string(ports)) {
			r := rounds[i]
			if err := attendJava(ctx, t, "127.0.0.1:"+port, r.protection, filepath.Join(dir, r.tokenFile), r.cause); err != nil {
				t.Errorf("%s: %v", r.protection, err)
			}
		}
	})
	credentials, err := sampleTask().Credentials.MarshalBinary()
	check(t, err)
	heard := minicluster.Java(t, credentials, "tezling.umbilical.ScriptedAM", dir)

	var taskCounters, want strings.Builder
	for i, name := range amwire.TaskCounters {
		fmt.Fprintf(&taskCounters, " %s=%d", name, i+1)
	}
	for _, r := range rounds {
		fmt.Fprintf(&want, `container attempt_1700000000000_0001_2_03_000004_5 1 500 99
OUTPUT vertex [out] DATA_MOVEMENT_EVENT 1 200000
OUTPUT vertex [out] COMPOSITE_DATA_MOVEMENT_EVENT 1 2 a
OUTPUT vertex [out] VERTEX_MANAGER_EVENT v b
OUTPUT vertex [out] ROOT_INPUT_INITIALIZER_EVENT v i c
OUTPUT vertex [out] INPUT_READ_ERROR_EVENT 1 2 why true false h
SYSTEM vertex [] TASK_STATUS_UPDATE_EVENT 0.5 true in:5:6 HDFS_BYTES_READ=1 HDFS_BYTES_WRITTEN=2 HDFS_READ_OPS=3 HDFS_LARGE_READ_OPS=4 HDFS_WRITE_OPS=5%s own=-5000000000
PROCESSOR vertex [] %s
`, &taskCounters, r.final)
	}
	same(t, want.String(), string(heard))
}

func attendJava(ctx context.Context, t *testing.T, address, protection, tokenFile string, cause error) error {
	credentials, err := security.ReadTokenFile(tokenFile)
	if err != nil {
		return err
	}
	token, _ := credentials.Token("SessionToken")
	client, err := umbilical.Dial(ctx, umbilical.Options{
		Address: address, ContainerID: "container", Token: token,
		Config: conf.New(map[string]string{"hadoop.rpc.protection": protection, counterInterval: "600000"}),
	})
	if err != nil {
		return err
	}
	defer client.Close()
	task, err := client.NextTask(ctx)
	if err != nil {
		return err
	}
	same(t, sampleTask(), *task)

	counters := new(ipo.Counters)
	for i, name := range amwire.TaskCounters {
		counters.Get(ipo.TaskCounters, name).Set(int64(i + 1))
	}
	for i, name := range amwire.FileSystemCounters {
		counters.Get(ipo.FileSystemCounters, "HDFS_"+name).Set(int64(i + 1))
	}
	counters.Get("user", "own").Set(-5e9)
	s := client.Attend(ctx, task, func(bool) umbilical.Status {
		return umbilical.Status{Progress: 0.5, Alive: true, UsedMemory: 99, Counters: counters, Statistics: []umbilical.Statistic{{"in", 5, 6}}}
	})
	defer s.Abandon()
	for _, want := range incoming {
		got, err := s.Receive(ctx)
		if err != nil {
			return err
		}
		same(t, umbilical.Delivery{To: input, Event: want}, got)
	}
	s.Send(output, ipo.DataMovement{SourceIndex: 1, Payload: bytes.Repeat([]byte{7}, 200_000)})
	s.Send(output, outgoing...)
	if err := errors.Join(s.CanCommit(ctx), s.Finish(ctx, processor, cause)); err != nil {
		return err
	}
	if _, err := client.NextTask(ctx); !errors.Is(err, umbilical.ErrDismissed) {
		return errors.Join(errors.New("the container was not dismissed"), err)
	}
	return nil
}
