package cluster

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/site/sites"
	"github.com/tezling/tezling/internal/submit/plan"
	"github.com/tezling/tezling/internal/testkit/ipctest"
	"github.com/tezling/tezling/internal/wire/ipc"
	"github.com/tezling/tezling/internal/wire/pb/dagpb"
	"github.com/tezling/tezling/internal/wire/pb/yarnpb"
)

func TestResourceManagerFailover(t *testing.T) {
	var active atomic.Int32
	start := func(index int32) *ipctest.Server {
		return ipctest.Start(t, ipctest.Options{Handle: func(body []byte) ([]byte, error) {
			switch {
			case active.Load() != index:
				return nil, &ipc.RemoteError{Class: "org.apache.hadoop.ipc.StandbyException", Message: "standing by"}
			case bytes.Contains(body, []byte("forceKill")):
				return nil, &ipc.RemoteError{Class: "org.apache.hadoop.yarn.exceptions.YarnException", Message: "not yours\n\tat a.B.c(B.java:1)"}
			}
			return ipc.AppendDelimited(nil, &yarnpb.ReportResponse{Report: &yarnpb.Report{RpcPort: &index}}), nil
		}})
	}
	first, second := start(1), start(2)
	site := siteWith(t, rmPrefix+"ha.enabled=true", rmPrefix+"ha.rm-ids=a, b", rmPrefix+"connect.max-wait.ms=300",
		rmPrefix+"address.a="+first.Address, rmPrefix+"address.b="+second.Address)
	files, err := site.Login()
	must(t, err)
	defer files.Close()
	rm, err := newResourceManager(site, files)
	must(t, err)
	defer rm.hangUp()

	for _, index := range []int32{2, 1} {
		active.Store(index)
		if report, err := rm.report(t.Context(), nil); err != nil || report.GetRpcPort() != index {
			t.Fatalf("with %d active: %v, %v", index, report, err)
		}
	}
	if err := rm.kill(t.Context(), nil); !errors.Is(err, sites.ErrCluster) || !strings.HasSuffix(err.Error(), "not yours") {
		t.Errorf("a refusal: %v", err)
	}
	active.Store(0)
	second.Stop()
	_, err = rm.report(t.Context(), nil)
	if !errors.Is(err, sites.ErrCluster) || !strings.Contains(err.Error(), "standing by") || !strings.Contains(err.Error(), second.Address) {
		t.Errorf("with none active: %v", err)
	}
}

func TestResourceManagerAddresses(t *testing.T) {
	rm, err := newResourceManager(siteWith(t, rmPrefix+"hostname= RM.example ", rmPrincipalKey+"=rm/_HOST@EXAMPLE.COM"), nil)
	must(t, err)
	if renewer, _ := rm.renewer(); rm.addresses[0] != "RM.example:8032" || renewer != "rm/rm.example@EXAMPLE.COM" {
		t.Errorf("got %v and %s", rm.addresses, renewer)
	}
	for _, settings := range [][]string{nil, {rmPrefix + "ha.enabled=true"}, {rmPrefix + "ha.enabled=true", rmPrefix + "ha.rm-ids=a"}} {
		if _, err := newResourceManager(siteWith(t, settings...), nil); err == nil || !strings.Contains(err.Error(), rmPrefix) {
			t.Errorf("%v: %v", settings, err)
		}
	}
}

func TestProgramMustBeForLinux(t *testing.T) {
	name := filepath.Join(t.TempDir(), "job")
	must(t, os.WriteFile(name, []byte("\xcf\xfa\xed\xfe"), 0o600))
	t.Setenv(binaryEnv, name)
	_, err := new(Runner).program()
	if err == nil || !strings.Contains(err.Error(), name+" is not a Linux program") || !strings.Contains(err.Error(), "GOOS=linux") {
		t.Errorf("got %v", err)
	}
}

func TestLaunchEnvironment(t *testing.T) {
	t.Setenv("HADOOP_COMMON_HOME", "")
	t.Setenv("ON_CLIENT", "here")
	c := conf.New(map[string]string{
		taskLaunch + "env": "A=$ON_CLIENT/x=y,B=one,B=two, SPACED=no", "tez.cluster.additional.classpath.prefix": "/lzo.jar", "tez.classpath.add-hadoop-conf": "true",
	})
	want := map[string]string{
		"A": "here/x=y", "B": "one:two",
		"CLASSPATH":       "/lzo.jar:$PWD:$PWD/*:$PWD/tezlib/*:$PWD/tezlib/lib/*:$HADOOP_CONF_DIR",
		"LD_LIBRARY_PATH": "$PWD:$PWD:$HADOOP_COMMON_HOME/lib/native/",
	}
	if diff := cmp.Diff(want, launchEnvironment(c, taskLaunch, true)); diff != "" {
		t.Error(diff)
	}
}

func TestRootFailure(t *testing.T) {
	const (
		task = "Task failed, taskId=task_1_0001_1_00_000002, diagnostics=["
		rest = "Vertex did not succeed due to OWN_TASK_FAILURE, failedTasks:1 killedTasks:0"
	)
	status := &dagpb.DagStatus{State: dagpb.DagStatus_FAILED.Enum(), Diagnostics: []string{
		"Vertex killed, vertexName=B, vertexId=vertex_1_0001_1_01, diagnostics=[]",
		"Vertex failed, vertexName=A, a, vertexId=vertex_1_0001_1_00, diagnostics=[]",
	}}
	for entry, want := range map[string]plan.Failure{
		task + "TaskAttempt 0 killed, TaskAttempt 1 failed, info=[lost], TaskAttempt 2 failed, info=[Error: bad [x]\nline], TaskAttempt 3 failed, info=[Error: later]]": {
			Attempt: "attempt_1_0001_1_00_000002_2", Message: "bad [x]\nline",
		},
		task + "TaskAttempt 0 failed, info=[Error: own, Container container_1_01 finished with diagnostics set to [gone]]]": {
			Attempt: "attempt_1_0001_1_00_000002_0", Message: "own",
		},
		task + "TaskAttempt 0 failed, info=[first], TaskAttempt 1 failed, info=[last\n\nx\n\n\nx]]": {Attempt: "attempt_1_0001_1_00_000002_1", Message: "last\nx"},
		"no input\n\tat a.B.c(B.java:1)\n\t... 3 more":                                              {Message: "no input\n" + rest},
	} {
		want.Vertex = "A, a"
		if got := rootFailure(status, map[string][]string{"A, a": {entry, rest}}); *got != want {
			t.Errorf("got %#v, want %#v", *got, want)
		}
	}
	const fromOldTez = "Vertex init failed : com.google.protobuf.InvalidProtocolBufferException: incorrect header check"
	if got := rootFailure(status, map[string][]string{"A, a": {fromOldTez}}); !strings.Contains(got.Message, "needs Tez 0.10") {
		t.Errorf("got %v", got)
	}
}

func TestVertexStatusOfEitherLayout(t *testing.T) {
	for _, message := range []proto.Message{
		&dagpb.OldVertexStatus{State: new(int32(6)), Diagnostics: []string{"why"}},
		&dagpb.VertexStatus{Id: new("vertex_1"), Diagnostics: []string{"why"}},
	} {
		encoded, err := proto.Marshal(message)
		must(t, err)
		if status, err := decodeVertexStatus(encoded); err != nil || !cmp.Equal(status.GetDiagnostics(), []string{"why"}) {
			t.Errorf("%T: %v, %v", message, status, err)
		}
	}
}

func FuzzFailedAttempt(f *testing.F) {
	f.Add("Task failed, taskId=task_1_0001_1_00_000002, diagnostics=[TaskAttempt 0 killed, TaskAttempt 1 failed, info=[Error: x]]")
	f.Fuzz(func(t *testing.T, entry string) {
		if _, message := failedAttempt(entry); len(message) > len(entry) {
			t.Errorf("%q is longer than the entry", message)
		}
	})
}
