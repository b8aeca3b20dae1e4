package progress

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/submit/plan"
)

var (
	starting = []plan.Progress{{Vertex: "Map", Total: plan.Undecided}, {Vertex: "Reduce", Total: 2}}
	halfway  = []plan.Progress{{Vertex: "Map", Total: 4, Succeeded: 4, FailedAttempts: 1}, {Vertex: "Reduce", Total: 2, Succeeded: 1, Running: 1}}
)

func TestLines(t *testing.T) {
	var out bytes.Buffer
	d := newDisplay(&out)
	for _, state := range [][]plan.Progress{starting, starting, halfway, halfway} {
		d.update(state)
	}
	d.finish()
	writeCounters(&out, plan.Counters{"b": {"Y": 2, "X": 1}, "a": {"Z": -3}}, false)
	const want = "Map: 0/?; Reduce: 0/2\nMap: 4/4, failed attempts: 1; Reduce: 1/2, 1 running\na\n\tZ=-3\nb\n\tX=1\n\tY=2\n"
	if out.String() != want {
		t.Errorf("got:\n%s", &out)
	}
}

func TestBars(t *testing.T) {
	var out bytes.Buffer
	d := &display{w: &out, terminal: true}
	d.update(starting)
	d.update(halfway)
	d.finish()
	if !regexp.MustCompile(`Map +\[=+>?\] 4/4, failed attempts: 1 *\nReduce +\[=+>-+\] 1/2, 1 running`).Match(out.Bytes()) {
		t.Errorf("got:\n%s", &out)
	}
}

func TestNotify(t *testing.T) {
	calls := make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls <- r.URL.RawQuery
		if r.URL.Path == "/broken" {
			w.WriteHeader(http.StatusBadGateway)
		}
	}))
	defer server.Close()
	notify := func(ctx context.Context, url, id string, outcome error) (got []string, err error) {
		site := conf.New(map[string]string{notifyPrefix + "retry.attempts": "2", notifyPrefix + "retry.interval": "1"})
		err = notifyEnd(ctx, site, &plan.DAG{Settings: map[string]string{notifyPrefix + "url": url}}, id, outcome)
		for len(calls) > 0 {
			got = append(got, <-calls)
		}
		return got, err
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, test := range []struct {
		ctx     context.Context
		outcome error
		want    string
	}{
		{t.Context(), nil, "SUCCEEDED"},
		{t.Context(), &plan.Failure{}, "FAILED"},
		{t.Context(), fmt.Errorf("it was %w", plan.ErrKilled), "KILLED"},
		{cancelled, context.Canceled, "KILLED"},
	} {
		got, err := notify(test.ctx, " "+server.URL+"/?$jobId=$jobStatus\n", "dag_17_0003_2", test.outcome)
		if err != nil || !slices.Equal(got, []string{"job_17_0003=" + test.want}) {
			t.Errorf("after %v: %q, %v", test.outcome, got, err)
		}
	}
	if got, err := notify(t.Context(), server.URL, "", errors.New("refused")); got != nil || err != nil {
		t.Errorf("a DAG that never started: %q, %v", got, err)
	}
	if got, err := notify(t.Context(), server.URL+"/broken", "dag_17_0003_2", nil); len(got) != 3 || err == nil {
		t.Errorf("a broken server: %q, %v", got, err)
	}
	server.Close()
	if _, err := notify(t.Context(), server.URL+"/?secret", "dag_17_0003_2", nil); err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("no server: %v", err)
	}
}
