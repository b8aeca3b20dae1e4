package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/tezling/tezling/internal/base/wait"
	"github.com/tezling/tezling/internal/site/sites"
	"github.com/tezling/tezling/internal/submit/plan"
	"github.com/tezling/tezling/internal/wire/ipc"
	"github.com/tezling/tezling/internal/wire/pb/dagpb"
	"github.com/tezling/tezling/internal/wire/pb/yarnpb"
)

const (
	amProtocol = "org.apache.tez.dag.api.client.rpc.DAGClientAMProtocolBlockingPB"
	// slowStart is when a wait for the AM deserves a word.
	slowStart = 20 * time.Second
)

// connect waits until the ResourceManager knows of an AM that answers.
func (a *application) connect(ctx context.Context) error {
	patience := limit(a.config.Int(startWaitKey, 120), time.Second)
	for start, told := time.Now(), false; ; {
		report, err := a.report(ctx)
		if err != nil {
			return err
		}
		why := cmp.Or(condense(report.GetDiagnostics()), "YARN gives no reason")
		if report.GetState() == yarnpb.Report_KILLED {
			return fmt.Errorf("%s was %w: %s", a, plan.ErrKilled, why)
		}
		if isOver(report) {
			return fmt.Errorf("%w: the Tez AM is not running, for %s is %v: %s\nIts logs, if it has any: yarn logs -applicationId %[2]s",
				sites.ErrCluster, a, report.GetState(), why)
		}
		if report.GetState() == yarnpb.Report_RUNNING && report.GetRpcPort() > 0 {
			if a.am, err = a.dial(ctx, report); err == nil {
				return nil
			}
			why = brief(err).Error()
		}
		switch waited := time.Since(start); {
		case waited > patience:
			return fmt.Errorf("%w: the Tez AM of %s did not answer within %v (%s); the application is %v: %s",
				sites.ErrCluster, a, patience, startWaitKey, report.GetState(), why)
		case waited > slowStart && !told:
			a.logf("Waiting for the Tez AM; the application is %v: %s", report.GetState(), why)
			told = true
		}
		if err := wait.Sleep(ctx, pollPause); err != nil {
			return err
		}
	}
}

func (a *application) dial(ctx context.Context, report *yarnpb.Report) (_ *ipc.Client, err error) {
	o := callOptions(a.files, amProtocol, a.amCaller)
	o.RealUser = "" // an AM knows only its own user, and nothing of who may act for others
	if t := report.GetClientToAmToken(); t != nil {
		if o.Auth, err = ipc.TokenLogin(t.GetIdentifier(), t.GetPassword(), a.config.Get(sites.RPCProtectionKey, "")); err != nil {
			return nil, fmt.Errorf("%s: %w", sites.RPCProtectionKey, err)
		}
	}
	return ipc.Dial(ctx, net.JoinHostPort(report.GetHost(), strconv.Itoa(int(report.GetRpcPort()))), o)
}

func (a *application) hangUp() {
	if a.am != nil {
		_ = a.am.Close() // cannot fail
		a.am = nil
	}
}

var (
	// errLost marks a call to which the AM gave no answer.
	errLost = errors.New("the connection to the Tez AM was lost")
	// errRefused marks a call that the AM answered with an exception.
	errRefused = errors.New("refused")
)

// callAM makes one try of a call.
func (a *application) callAM(ctx context.Context, method string, request, response proto.Message) error {
	if a.am == nil || a.am.Err() != nil {
		a.hangUp()
		if err := a.connect(ctx); err != nil {
			return err
		}
	}
	bounded, cancel := context.WithTimeoutCause(ctx, callTimeout, fmt.Errorf("no reply within %v", callTimeout))
	defer cancel()
	err := a.am.CallProto(bounded, a.amCaller.NewCall(), method, request, response)
	if err == nil || ctx.Err() != nil {
		return err
	}
	a.hangUp() // so that the next call asks YARN whether the AM still runs
	if _, thrown := errors.AsType[*ipc.RemoteError](err); thrown {
		return fmt.Errorf("the Tez AM of %s %w %s: %w", a, errRefused, method, brief(err))
	}
	return fmt.Errorf("%w: %w", errLost, err)
}

// ask repeats a question while YARN replaces an AM, and the new one recovers the DAG.
// An AM that is stopping or starting may throw anything, so only a denial of access is final.
func (a *application) ask(ctx context.Context, method string, request, response proto.Message) error {
	var since time.Time
	for {
		err := a.callAM(ctx, method, request, response)
		mayPass := errors.Is(err, errLost) || errors.Is(err, errRefused) && !threw(err, "AccessControlException")
		if !mayPass {
			return err
		}
		since = cmp.Or(since, time.Now())
		if time.Since(since) > 3*callTimeout {
			return err
		}
		if err := wait.Sleep(ctx, retryPause); err != nil {
			return err
		}
	}
}

func (a *application) runDAG(ctx context.Context, dag *plan.DAG, request *dagpb.SubmitRequest, report func([]plan.Progress)) (plan.Result, error) {
	var ref dagpb.DagRef
	if err := a.callAM(ctx, "submitDAG", request, &ref); err != nil {
		return plan.Result{}, a.whyNotSubmitted(ctx, err)
	}
	state, err := a.follow(ctx, ref.GetId(), func(status *dagpb.DagStatus) {
		if report != nil {
			report(progressOf(dag, status))
		}
	})
	if err != nil && ctx.Err() != nil && a.am != nil {
		state = a.abort(ctx, &ref)
	}
	if err != nil && state != dagpb.DagStatus_SUCCEEDED {
		return plan.Result{ID: ref.GetId()}, err
	}
	// The DAG has ended, and an interrupt must not hide how.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
	defer cancel()
	result, failure, err := a.outcome(ctx, dag, ref.GetId())
	switch {
	case state == dagpb.DagStatus_KILLED && err == nil:
		return result, fmt.Errorf("%w: %s", plan.ErrKilled, failure.Message)
	case state != dagpb.DagStatus_SUCCEEDED && err != nil:
		return result, fmt.Errorf("the DAG is %v, and the reason could not be read: %w", state, err)
	case state != dagpb.DagStatus_SUCCEEDED:
		return result, failure
	case err != nil:
		a.logf("warning: the DAG succeeded, but its counters could not be read: %v", err)
	}
	return result, nil
}

// whyNotSubmitted prefers YARN's reason, if the AM gave none or was being killed.
func (a *application) whyNotSubmitted(ctx context.Context, err error) error {
	if errors.Is(err, errLost) {
		return cmp.Or(a.connect(ctx), err)
	}
	if errors.Is(err, errRefused) {
		if ended := a.connect(ctx); errors.Is(ended, plan.ErrKilled) {
			return ended
		}
	}
	return err
}

// follow returns the state in which a DAG ends.
func (a *application) follow(ctx context.Context, id string, report func(*dagpb.DagStatus)) (dagpb.DagStatus_State, error) {
	wait := min(max(a.config.Int64("tez.dag.status.pollinterval-ms", 500), 1), callTimeout.Milliseconds()/2)
	request := &dagpb.StatusRequest{Id: &id, WaitMillis: &wait}
	for {
		var response dagpb.DagStatusResponse
		if err := a.ask(ctx, "getDAGStatus", request, &response); err != nil {
			return dagpb.DagStatus_RUNNING, err
		}
		report(response.GetStatus())
		switch state := response.GetStatus().GetState(); state {
		case dagpb.DagStatus_SUCCEEDED, dagpb.DagStatus_FAILED, dagpb.DagStatus_KILLED, dagpb.DagStatus_ERROR:
			return state, nil
		}
	}
}

// abort lets the AM remove a DAG's unfinished output, which YARN's kill would not.
// It returns the DAG's last known state, for a commit may have come first.
func (a *application) abort(ctx context.Context, ref *dagpb.DagRef) dagpb.DagStatus_State {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), gracePeriod)
	defer cancel()
	// Whatever fails here, the application is killed next.
	_ = a.callAM(ctx, "tryKillDAG", ref, new(emptypb.Empty))
	state, _ := a.follow(ctx, ref.GetId(), func(*dagpb.DagStatus) {})
	return state
}

// outcome reads an ended DAG's counters, and what is to blame if it failed.
func (a *application) outcome(ctx context.Context, dag *plan.DAG, id string) (plan.Result, *plan.Failure, error) {
	result := plan.Result{ID: id, Vertices: make(map[string]plan.Counters)}
	request := &dagpb.StatusRequest{Id: &id, Options: []dagpb.StatusOption{dagpb.StatusOption_COUNTERS}}
	var whole dagpb.DagStatusResponse
	if err := a.ask(ctx, "getDAGStatus", request, &whole); err != nil {
		return result, nil, err
	}
	result.Counters = countersOf(whole.GetStatus().GetCounters())
	diagnostics := make(map[string][]string)
	for _, v := range whole.GetStatus().GetVertices() {
		if dag.Vertex(v.GetName()) == nil {
			continue
		}
		request.Vertex = v.Name
		var response dagpb.VertexStatusResponse
		if err := a.ask(ctx, "getVertexStatus", request, &response); err != nil {
			return result, nil, err
		}
		status, err := decodeVertexStatus(response.GetStatus())
		if err != nil {
			return result, nil, err
		}
		result.Vertices[v.GetName()], diagnostics[v.GetName()] = countersOf(status.GetCounters()), status.GetDiagnostics()
	}
	return result, rootFailure(whole.GetStatus(), diagnostics), nil
}

func decodeVertexStatus(encoded []byte) (*dagpb.VertexStatus, error) {
	var old dagpb.OldVertexStatus
	if proto.Unmarshal(encoded, &old) == nil && old.State != nil {
		return &dagpb.VertexStatus{Diagnostics: old.GetDiagnostics(), Counters: old.GetCounters()}, nil
	}
	status := new(dagpb.VertexStatus)
	return status, proto.Unmarshal(encoded, status)
}

func progressOf(dag *plan.DAG, status *dagpb.DagStatus) []plan.Progress {
	known := make(map[string]*dagpb.Progress)
	for _, v := range status.GetVertices() {
		known[v.GetName()] = v.GetProgress()
	}
	all := make([]plan.Progress, len(dag.Vertices))
	for i, v := range dag.Vertices {
		p := cmp.Or(known[v.Name], &dagpb.Progress{Total: new(int32(v.Parallelism))})
		all[i] = plan.Progress{
			Vertex: v.Name, Total: int(p.GetTotal()), Running: int(p.GetRunning()),
			Succeeded: int(p.GetSucceeded()), Failed: int(p.GetFailed()), FailedAttempts: int(p.GetFailedAttempts()),
		}
	}
	return all
}

func countersOf(message *dagpb.Counters) plan.Counters {
	counters := make(plan.Counters)
	for _, group := range message.GetGroups() {
		for _, c := range group.GetCounters() {
			counters.Add(group.GetName(), c.GetName(), c.GetValue())
		}
	}
	return counters
}
