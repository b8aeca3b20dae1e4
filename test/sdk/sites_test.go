package sdk

import (
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

const algorithmKey = "mapreduce.fileoutputcommitter.algorithm.version"

// stream runs a job that sorts three lines.
func (s site) stream(t *testing.T, more ...string) string {
	t.Helper()
	args := append([]string{"stream", "--input", s.put(t, "in", "c\na\nb\n"), "--output", s.dir + "/out", "--mapper", "cat"}, more...)
	output := s.succeed(t, jobtest.Build(t, "cmd/tezling"), args...)
	if got := strings.Join(s.lines(t, s.dir+"/out"), ""); got != "a\t\nb\t\nc\t\n" {
		t.Errorf("the output is %q", got)
	}
	return output
}

// No jar has the committer, which stands for a vendor's.
func TestTheSitesCommitSettingsLoseNothing(t *testing.T) {
	s := newSite(t, minicluster.Shared(t), settings{
		algorithmKey:                    "1",
		"mapred.output.committer.class": "org.apache.hadoop.mapred.DirectFileOutputCommitter",
	})
	s.stream(t)
}
