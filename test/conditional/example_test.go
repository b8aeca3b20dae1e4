package conditional

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

// find returns what the first match of a pattern captures.
func find(t *testing.T, text, pattern string) string {
	t.Helper()
	m := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if m == nil {
		t.Fatalf("no %s in:\n%s", pattern, text)
	}
	return m[1]
}

// The thresholds lie on either side of the size that a local run measures, so the
// AM must measure the same to the byte.
func TestConditionalJoin(t *testing.T) {
	c := minicluster.Shared(t)
	binary := jobtest.Build(t, "examples/conditionaljoin")
	data := joinData(t, 3<<20, 1<<20)
	want := lines(t, filepath.Join(data, "expected"))

	join := func(t *testing.T, flags ...string) string {
		t.Helper()
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
		defer cancel()
		out := filepath.Join(t.TempDir(), "out")
		cmd := exec.CommandContext(ctx, binary, append(flags, "file:"+data+"/stream", "file:"+data+"/hash", "file:"+out)...)
		cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, time.Minute
		cmd.Env = []string{"HADOOP_CONF_DIR=" + c.ConfDir(), "TEZ_CONF_DIR=" + c.ConfDir(), "USER=" + os.Getenv("USER")}
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		if got := lines(t, out); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("the %d common keys are not the %d expected ones", len(got), len(want))
		}
		return string(output)
	}
	size, err := strconv.Atoi(find(t, join(t, "--local", "--threshold=1000000000"), `chose HashJoin; \w+ wrote (\d+) bytes`))
	must(t, err)

	var both sync.WaitGroup
	defer both.Wait()
	for _, test := range []struct {
		threshold       int
		chosen, skipped string
	}{{size + 1, "HashJoin", "MergeJoin"}, {size, "MergeJoin", "HashJoin"}} {
		both.Go(func() {
			t.Run(test.chosen, func(t *testing.T) {
				threshold := fmt.Sprint("--threshold=", test.threshold)
				choice := find(t, join(t, "--local", threshold), `(\w+ chose .* records)`)
				expect(t, choice, "chose "+test.chosen, fmt.Sprintf("wrote %d bytes", size))

				output := join(t, threshold)
				log := amLog(t, c, "dag"+strings.TrimPrefix(find(t, output, `Submitted (application\w+)`), "application")+"_1")
				expect(t, output, choice, "\tNATIVE_TASKS="+find(t, output, `\tNUM_SUCCEEDED_TASKS=(\d+\n)`))
				expect(t, log, choice)
				if ran := started(log); !ran[test.chosen] || ran[test.skipped] {
					t.Errorf("tasks were started for %v", ran)
				}
			})
		})
	}
}
