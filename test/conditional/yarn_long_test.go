//go:build long

package conditional

import (
	"context"
	"errors"
	"os"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/tez"
)

func TestGroupsOnYARN(t *testing.T) { runGroups(t, minicluster.Shared(t)) }

// report is a client's output, which may be read while it grows.
type report struct {
	mu   sync.Mutex
	text strings.Builder
}

func (r *report) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.Write(p)
}

func (r *report) String() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.String()
}

var submitted = regexp.MustCompile(`Submitted application(\w+)`)

// killAfterChoice kills the AM as soon as it has logged a choice, and then makes a file.
func (j job) killAfterChoice(ctx context.Context, client *report, file string) error {
	for ; ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
		app := submitted.FindStringSubmatch(client.String())
		if app == nil || !strings.Contains(amLog(j, j.cluster, "dag"+app[1]+"_1"), "Pick chose ") {
			continue
		}
		am, err := j.cluster.AMContainer("application" + app[1])
		return errors.Join(err, j.cluster.Signal(am, syscall.SIGKILL), os.WriteFile(file, nil, 0o600))
	}
	return errors.New("the AM logged no choice")
}

// After the kill, whatever runs again would lead to the other branch. The recovery
// log either has every event, or lacks the last ones, as it does by default.
func TestAMIsKilledAfterTheChoice(t *testing.T) {
	c := minicluster.Shared(t)
	for _, kind := range []string{"rule", "task"} {
		for log, unflushed := range map[string]string{"prompt": "0", "late": "100"} {
			t.Run(kind+" with a "+log+" log", func(t *testing.T) {
				client := new(report)
				session := newSession(t, c, client, tez.Set("tez.dag.recovery.max.unflushed.events", unflushed))
				j := job{t, tez.NewDAG("killed"), session, c, t.TempDir()}
				killed := j.path("killed")
				control := rule("Up", 5, "A", "B")
				if kind == "task" {
					control = tez.ByTask(&byRecords{Upstream: "Up", Below: 5, Then: "A", Else: "B", Turn: killed})
				}
				a, _ := j.fork(&numbers{Count: 4, Swell: killed}, control)
				a.Gate = killed

				ctx, cancel := context.WithCancel(t.Context())
				var killer sync.WaitGroup
				defer killer.Wait()
				defer cancel()
				killer.Go(func() {
					if err := j.killAfterChoice(ctx, client, killed); err != nil {
						t.Error(err)
					}
				})
				result := j.succeed("B")
				j.wantChoice(result, "A", 4)
				if am, err := c.AMContainer(application(result.ID)); err != nil || !strings.Contains(am, "_02_") {
					t.Errorf("the last AM is %s, want the second: %v", am, err)
				}
				output := lines(t, j.path("out"))
				t.Logf("the output has %d lines", len(output))
				// Each of Up's two tasks may have run again, and written 500 more.
				if text := strings.Join(output, ""); len(output)%500 != 4 || strings.Count(text, "A\t") != len(output) {
					t.Errorf("the output has %d lines: %.200q", len(output), text)
				}
			})
		}
	}
}
