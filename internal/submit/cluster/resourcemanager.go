package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/tezling/tezling/internal/base/wait"
	"github.com/tezling/tezling/internal/site/sites"
	"github.com/tezling/tezling/internal/wire/ipc"
	"github.com/tezling/tezling/internal/wire/kerberos"
	"github.com/tezling/tezling/internal/wire/pb/yarnpb"
)

const (
	rmProtocol     = "org.apache.hadoop.yarn.api.ApplicationClientProtocolPB"
	rmPrefix       = "yarn.resourcemanager."
	rmPrincipalKey = rmPrefix + "principal"

	connectTimeout = 5 * time.Second
	callTimeout    = time.Minute
	retryPause     = 250 * time.Millisecond
	// firstContact bounds the search for a ResourceManager that has never answered.
	firstContact = 15 * time.Second
)

// resourceManager calls the active one. It belongs to one goroutine.
type resourceManager struct {
	site      *sites.Site
	user      *sites.Store
	addresses []string
	patience  time.Duration
	caller    *ipc.Caller

	turn     int
	client   *ipc.Client
	answered bool
}

func newResourceManager(site *sites.Site, user *sites.Store) (*resourceManager, error) {
	c := site.Config
	suffixes := []string{""}
	if c.Bool(rmPrefix+"ha.enabled", false) {
		suffixes = nil
		for _, id := range c.Strings(rmPrefix + "ha.rm-ids") {
			suffixes = append(suffixes, "."+id)
		}
		if suffixes == nil {
			return nil, errors.New(rmPrefix + "ha.enabled is true, but " + rmPrefix + "ha.rm-ids is not set")
		}
	}
	rm := &resourceManager{site: site, user: user, caller: ipc.NewCaller()}
	rm.patience = limit(c.Int(rmPrefix+"connect.max-wait.ms", 900_000), time.Millisecond)
	for _, suffix := range suffixes {
		address := cmp.Or(c.Trimmed(rmPrefix+"address"+suffix, ""), c.Trimmed(rmPrefix+"hostname"+suffix, ""))
		if address == "" {
			return nil, fmt.Errorf("no cluster was found: the yarn-site.xml in HADOOP_CONF_DIR sets neither %saddress%s nor %[1]shostname%[2]s", rmPrefix, suffix)
		}
		rm.addresses = append(rm.addresses, withPort(address, "8032"))
	}
	return rm, nil
}

// renewer returns the principal that renews a job's delegation tokens.
func (rm *resourceManager) renewer() (string, error) {
	principal := rm.site.Config.Trimmed(rmPrincipalKey, "")
	if principal == "" {
		return "", errors.New("the cluster uses Kerberos, but " + rmPrincipalKey + " is not set")
	}
	host, _, _ := net.SplitHostPort(rm.addresses[0])
	return strings.Replace(principal, "/_HOST@", "/"+strings.ToLower(host)+"@", 1), nil
}

func (rm *resourceManager) dial(ctx context.Context, address string) (*ipc.Client, error) {
	o, c := callOptions(rm.user, rmProtocol, rm.caller), rm.site.Config
	if rm.site.Secure() {
		err := rm.user.NoKerberos
		if err == nil {
			host, _, _ := net.SplitHostPort(address)
			server := kerberos.Server{Host: host, Setting: rmPrincipalKey, Principal: c.Trimmed(rmPrincipalKey, ""), Pattern: c.Trimmed(rmPrincipalKey+".pattern", "")}
			o.Auth, err = rm.user.Kerberos.Authenticator(server, c.Get(sites.RPCProtectionKey, ""))
		}
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ipc.ErrLogin, err)
		}
	}
	return ipc.Dial(ctx, address, o)
}

func (rm *resourceManager) hangUp() {
	if rm.client != nil {
		_ = rm.client.Close() // cannot fail
		rm.client = nil
	}
}

// call asks each ResourceManager in turn, until one answers. Every method in use may be repeated.
func (rm *resourceManager) call(ctx context.Context, method string, request, response proto.Message) error {
	patience, timeout := rm.patience, callTimeout
	if !rm.answered {
		patience, timeout = min(patience, firstContact), firstContact
	}
	latest := make([]error, len(rm.addresses))
	for start, call, tries := time.Now(), rm.caller.NewCall(), 1; ; tries++ {
		address := rm.addresses[rm.turn]
		err := rm.try(ctx, timeout, call, method, request, response)
		remote, thrown := errors.AsType[*ipc.RemoteError](err)
		switch {
		case err == nil:
			rm.answered = true
			return nil
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case thrown && !strings.HasSuffix(remote.Class, ".StandbyException") && !strings.HasSuffix(remote.Class, ".RetriableException"),
			errors.Is(err, ipc.ErrLogin):
			return fmt.Errorf("%w: the ResourceManager at %s refused: %w", sites.ErrCluster, address, brief(err))
		}
		rm.hangUp()
		latest[rm.turn] = fmt.Errorf("%s: %w", address, brief(err))
		rm.turn = (rm.turn + 1) % len(rm.addresses)
		if tries%len(rm.addresses) != 0 {
			continue
		}
		if time.Since(start) >= patience {
			return fmt.Errorf("%w: no ResourceManager answered; is YARN running, and is HADOOP_CONF_DIR this cluster's?\n%w", sites.ErrCluster, errors.Join(latest...))
		}
		if err := wait.Sleep(ctx, retryPause); err != nil {
			return err
		}
	}
}

func (rm *resourceManager) try(ctx context.Context, timeout time.Duration, call *ipc.Call, method string, request, response proto.Message) (err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("no reply within %v", timeout))
	defer cancel()
	if rm.client == nil {
		if rm.client, err = rm.dial(ctx, rm.addresses[rm.turn]); err != nil {
			return err
		}
	}
	return rm.client.CallProto(ctx, call, method, request, response)
}

func (rm *resourceManager) submit(ctx context.Context, request *yarnpb.SubmitRequest) error {
	return rm.call(ctx, "submitApplication", request, new(emptypb.Empty))
}

func (rm *resourceManager) report(ctx context.Context, id *yarnpb.ApplicationId) (*yarnpb.Report, error) {
	var response yarnpb.ReportResponse
	err := rm.call(ctx, "getApplicationReport", &yarnpb.ApplicationRef{Id: id}, &response)
	return response.GetReport(), err
}

// kill returns once the application has ended, or if it was never submitted.
func (rm *resourceManager) kill(ctx context.Context, id *yarnpb.ApplicationId) error {
	for {
		var response yarnpb.KillResponse
		err := rm.call(ctx, "forceKillApplication", &yarnpb.ApplicationRef{Id: id}, &response)
		if threw(err, "ApplicationNotFoundException") || err == nil && response.GetCompleted() {
			return nil
		}
		if err := cmp.Or(err, wait.Sleep(ctx, pollPause)); err != nil {
			return err
		}
	}
}
