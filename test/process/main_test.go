// Package process tests the container as the operating system sees it: a real
// process, started as YARN would start it, under a fake AM.
package process

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/container/launch"
	"github.com/tezling/tezling/internal/testkit/fakeam"
	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/internal/wire/pb/tezpb"
	"github.com/tezling/tezling/umbilical"
)

// processors are what the container has besides the stock twins.
var processors = map[string]func(context.Context, *ipo.Context) error{
	"Wait": func(ctx context.Context, c *ipo.Context) error {
		c.Progress.SetFraction(0.5)
		<-ctx.Done()
		return ctx.Err()
	},
	"Ignore": func(_ context.Context, c *ipo.Context) error {
		c.Progress.SetFraction(0.5)
		time.Sleep(time.Hour)
		return nil
	},
	"Crash": func(ctx context.Context, _ *ipo.Context) error {
		go panic("in a goroutine of the processor's own")
		<-ctx.Done()
		return nil
	},
	"Hoard":        hoard,
	"HoardBelow":   hoardInChild,
	"Hold":         hold,
	"Fork":         python(forkWorkers, "pass"),
	"ForkAndWrite": python(forkWorkers, "for at in range(0, len(model), 1 << 20): model[at:at + (1 << 20)] = bytes(1 << 20); time.sleep(0.02)"),
	"Census": func(_ context.Context, c *ipo.Context) error {
		files, err := os.ReadDir("/proc/self/fd")
		// Only live memory is a leak: a container collects no small heap between tasks. Pools need two collections.
		runtime.GC()
		debug.FreeOSMemory()
		var heap runtime.MemStats
		runtime.ReadMemStats(&heap)
		c.Counters.Get("census", "files").Set(int64(len(files)))
		c.Counters.Get("census", "goroutines").Set(int64(runtime.NumGoroutine()))
		c.Counters.Get("census", "heap").Set(int64(heap.HeapAlloc))
		return err
	},
}

func TestMain(m *testing.M) {
	extra := new(ipo.Catalog)
	for class, run := range processors {
		extra.Add(class, ipo.NewProcessor(func(c *ipo.Context) (ipo.Processor, error) {
			return ipo.ProcessorFunc(func(ctx context.Context, _ *ipo.Edges) error { return run(ctx, c) }), nil
		}))
	}
	launch.RunIfContainer(extra)
	os.Exit(m.Run())
}

type container struct {
	*fakeam.AM
	cmd    *exec.Cmd
	dir    string
	output bytes.Buffer
}

// prepare lays a container out. Its JVM is /bin/false.
func prepare(t *testing.T, settings map[string]string) *container {
	c := &container{AM: fakeam.Start(t, settings), dir: t.TempDir()}
	var jobSettings tezpb.Configuration
	for key, value := range settings {
		jobSettings.ConfKeyValues = append(jobSettings.ConfKeyValues, &tezpb.PlanKeyValuePair{Key: &key, Value: &value})
	}
	c.write(t, "tez-conf.pb", marshal(&jobSettings))
	c.write(t, "tokens", c.TokenFile())
	host, port, _ := net.SplitHostPort(c.Address)
	self, _ := os.Executable()
	c.cmd = exec.CommandContext(t.Context(), self, "container", "/bin/false", "-Xmx819m", "-Dyarn.app.container.log.dir="+c.dir,
		"org.apache.tez.runtime.task.TezChild", host, port, fakeam.ContainerID, fakeam.AppID, "1")
	c.cmd.Dir, c.cmd.Stdout, c.cmd.Stderr = c.dir, &c.output, &c.output
	c.cmd.Env = []string{
		"USER=user", "NM_HOST=localhost", "PWD=" + c.dir, "LOCAL_DIRS=" + t.TempDir(), "CLASSPATH=" + minicluster.Classpath(t),
		"HADOOP_TOKEN_FILE_LOCATION=" + filepath.Join(c.dir, "tokens"),
		"NM_AUX_SERVICE_mapreduce_shuffle=" + base64.StdEncoding.EncodeToString([]byte{0, 0, 0, 1}),
	}
	return c
}

func (c *container) write(t *testing.T, name string, content []byte) string {
	path := filepath.Join(c.dir, name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func (c *container) start(t *testing.T) {
	if err := c.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.cmd.Wait() })
}

func (c *container) wantExit(t *testing.T, want int) {
	t.Helper()
	_ = c.cmd.Wait()
	if got := c.cmd.ProcessState.ExitCode(); got != want {
		t.Errorf("the container ended with %v, want exit code %d:\n%s", c.cmd.ProcessState, want, &c.output)
	}
}

func (c *container) assign(processor string) *fakeam.Attempt {
	return c.Assign(umbilical.Task{VertexName: processor, Processor: umbilical.Descriptor{Class: processor}})
}

// assignTokenizer assigns WordCount's first task, over a whole local file.
func (c *container) assignTokenizer(path string, size int) *fakeam.Attempt {
	edge := conf.EncodePayload(map[string]string{
		"tez.runtime.key.class": writable.Text.Class, "tez.runtime.value.class": writable.Int.Class,
		"tez.runtime.partitioner.class": "org.apache.tez.runtime.library.partitioner.HashPartitioner",
	})
	attempt := c.Assign(umbilical.Task{
		VertexName: "Tokenizer",
		Processor:  umbilical.Descriptor{Class: "org.apache.tez.examples.WordCount$TokenProcessor"},
		Inputs:     []umbilical.Edge{{Name: "Input", Physical: 1, Descriptor: umbilical.Descriptor{Class: "org.apache.tez.mapreduce.input.MRInput"}}},
		Outputs: []umbilical.Edge{{Name: "Summation", Physical: 2, Descriptor: umbilical.Descriptor{
			Class: "org.apache.tez.runtime.library.output.OrderedPartitionedKVOutput", Payload: edge,
		}}},
	})
	split := writable.AppendInt64(writable.AppendInt64(writable.AppendText(nil, fmt.Sprint("file:", path)), 0), int64(size))
	attempt.Deliver(umbilical.Part{Role: umbilical.Input, Edge: "Input"}, ipo.InputData{
		Payload: marshal(&tezpb.MRSplit{SplitClassName: new("org.apache.hadoop.mapred.FileSplit"), SplitBytes: split}),
	})
	return attempt
}

func marshal(m proto.Message) []byte {
	b, err := proto.Marshal(m)
	if err != nil {
		panic(err)
	}
	return b
}
