package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/wait"
	"github.com/tezling/tezling/internal/site/sites"
	"github.com/tezling/tezling/internal/wire/web"
	"github.com/tezling/tezling/security"
)

const (
	timelinePrefix    = "yarn.timeline-service."
	timelineTokenKind = "TIMELINE_DELEGATION_TOKEN"
	bestEffortKey     = timelinePrefix + "client.best-effort"
)

// addTimelineToken lets the AM write the job's history to a timeline server that
// demands Kerberos.
func (a *application) addTimelineToken(ctx context.Context) error {
	if !timelineNeedsToken(a.config) {
		return nil
	}
	token, err := a.timelineToken(ctx)
	switch {
	case err == nil:
		a.tokens[token.Service] = token
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case a.config.Bool(bestEffortKey, false):
		a.logf("warning: the job's history may be lost, for there is no token of the timeline service: %v", err)
	default:
		return fmt.Errorf("%w: getting a token of the timeline service: %w; to go on without one, set %s", sites.ErrCluster, err, bestEffortKey)
	}
	return nil
}

// timelineNeedsToken is true only of version 1, for YARN itself issues those of version 2.
func timelineNeedsToken(c *conf.Conf) bool {
	versions := c.Strings(timelinePrefix + "versions")
	if len(versions) == 0 {
		versions = []string{c.Trimmed(timelinePrefix+"version", "1")}
	}
	isFirst := func(version string) bool {
		major, _, _ := strings.Cut(strings.TrimRight(version, "fF"), ".")
		return major == "1"
	}
	return c.Bool(timelinePrefix+"enabled", false) && slices.ContainsFunc(versions, isFirst) &&
		c.Trimmed(timelinePrefix+"http-authentication.type", "") == "kerberos"
}

func timelineURL(c *conf.Conf) (*url.URL, error) {
	scheme, key, port := "http", timelinePrefix+"webapp.address", "8188"
	if c.Trimmed("yarn.http.policy", "") == "HTTPS_ONLY" {
		scheme, key, port = "https", timelinePrefix+"webapp.https.address", "8190"
	}
	address := cmp.Or(c.Trimmed(key, ""), c.Trimmed(timelinePrefix+"hostname", ""))
	if address == "" {
		return nil, fmt.Errorf("neither %s nor %shostname is set", key, timelinePrefix)
	}
	return &url.URL{Scheme: scheme, Host: withPort(address, port), Path: "/ws/v1/timeline/"}, nil
}

func (a *application) timelineToken(ctx context.Context) (security.Token, error) {
	server, err := timelineURL(a.config)
	if err != nil {
		return security.Token{}, err
	}
	service, err := web.TokenService(ctx, a.config, server)
	if err != nil {
		return security.Token{}, err
	}
	if token, held := a.files.Tokens.Select(timelineTokenKind, service); held {
		return token, nil
	}
	renewer, err := a.rm.renewer()
	if err != nil {
		return security.Token{}, err
	}
	query := url.Values{"op": {"GETDELEGATIONTOKEN"}, "renewer": {renewer}}
	if a.files.RealUser != "" {
		query.Set("doAs", a.files.User)
	}
	server.RawQuery = query.Encode()
	reply, err := a.askTimeline(ctx, server)
	if err != nil {
		return security.Token{}, err
	}
	return web.DecodeToken(reply, service)
}

// askTimeline returns the body of a reply. It waits for a server that is restarting.
func (a *application) askTimeline(ctx context.Context, server *url.URL) ([]byte, error) {
	if a.files.NoKerberos != nil {
		return nil, a.files.NoKerberos
	}
	client, err := web.NewClient(a.config, server.Scheme, callTimeout)
	if err != nil {
		return nil, err
	}
	defer client.CloseIdleConnections()
	retries := a.config.Int(timelinePrefix+"client.max-retries", 30) // -1 is no limit
	interval := limit(a.config.Int(timelinePrefix+"client.retry-interval-ms", 1000), time.Millisecond)
	for ; ; retries-- {
		reply, err := a.getWithKerberos(ctx, client, server)
		if _, unreached := errors.AsType[*net.OpError](err); !unreached || retries == 0 {
			return reply, err
		}
		if err := wait.Sleep(ctx, interval); err != nil {
			return nil, err
		}
	}
}

func (a *application) getWithKerberos(ctx context.Context, client *http.Client, server *url.URL) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, server.String(), nil)
	if err != nil {
		return nil, err
	}
	authorization, err := a.files.Kerberos.Negotiate(server.Hostname())
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", authorization)
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", server.Host, response.Status)
	}
	return web.ReadReply(response)
}
