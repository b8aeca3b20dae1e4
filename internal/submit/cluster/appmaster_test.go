package cluster

import (
	"bytes"
	"errors"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tezling/tezling/internal/submit/plan"
	"github.com/tezling/tezling/internal/testkit/ipctest"
	"github.com/tezling/tezling/internal/wire/ipc"
	"github.com/tezling/tezling/internal/wire/pb/dagpb"
	"github.com/tezling/tezling/internal/wire/pb/yarnpb"
)

// runWithOneException runs a DAG on an AM that throws at the first call of a
// method. From then on, YARN reports the given state.
func runWithOneException(t *testing.T, method, class string, after yarnpb.Report_State) error {
	t.Helper()
	var thrown atomic.Bool
	am := ipctest.Start(t, ipctest.Options{Handle: func(body []byte) ([]byte, error) {
		switch {
		case bytes.Contains(body, []byte(method)) && !thrown.Swap(true):
			return nil, &ipc.RemoteError{Class: class, Message: "the AM's reason"}
		case bytes.Contains(body, []byte("submitDAG")):
			return ipc.AppendDelimited(nil, &dagpb.DagRef{Id: new("dag_1")}), nil
		}
		return ipc.AppendDelimited(nil, &dagpb.DagStatusResponse{Status: &dagpb.DagStatus{State: dagpb.DagStatus_SUCCEEDED.Enum()}}), nil
	}})
	address := netip.MustParseAddrPort(am.Address)
	yarn := ipctest.Start(t, ipctest.Options{Handle: func([]byte) ([]byte, error) {
		report := &yarnpb.Report{State: yarnpb.Report_RUNNING.Enum(), Host: new(address.Addr().String()), RpcPort: new(int32(address.Port()))}
		if thrown.Load() {
			report.State = &after
		}
		return ipc.AppendDelimited(nil, &yarnpb.ReportResponse{Report: report}), nil
	}})
	site := siteWith(t, rmPrefix+"address="+yarn.Address)
	files, err := site.Login()
	must(t, err)
	defer files.Close()
	rm, err := newResourceManager(site, files)
	must(t, err)
	defer rm.hangUp()
	app := &application{Runner: &Runner{site: site, files: files, rm: rm}, config: site.Config, amCaller: ipc.NewCaller()}
	defer app.hangUp()
	_, err = app.runDAG(t.Context(), new(plan.DAG), new(dagpb.SubmitRequest), nil)
	return err
}

const tezException = "org.apache.tez.dag.api.TezException"

func TestKillIsToldThoughTheDyingAMThrows(t *testing.T) {
	for _, method := range []string{"submitDAG", "getDAGStatus"} {
		if err := runWithOneException(t, method, tezException, yarnpb.Report_KILLED); !errors.Is(err, plan.ErrKilled) {
			t.Errorf("%s: %v", method, err)
		}
	}
}

func TestDAGIsFollowedPastAnException(t *testing.T) {
	must(t, runWithOneException(t, "getDAGStatus", tezException, yarnpb.Report_RUNNING))
}

func TestFinalRefusalsKeepTheAMsReason(t *testing.T) {
	for method, class := range map[string]string{"submitDAG": tezException, "getDAGStatus": "org.apache.hadoop.security.AccessControlException"} {
		err := runWithOneException(t, method, class, yarnpb.Report_RUNNING)
		if err == nil || !strings.HasSuffix(err.Error(), "the AM's reason") {
			t.Errorf("%s: %v", method, err)
		}
	}
}
