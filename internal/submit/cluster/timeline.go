package cluster

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/wait"
	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/submit/sites"
	"github.com/tezling/tezling/internal/wire/ssl"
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
	service, err := a.tokenService(ctx, server)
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
	return decodeWebToken(reply, service)
}

// tokenService returns the name under which Hadoop looks for a server's token.
func (a *application) tokenService(ctx context.Context, server *url.URL) (string, error) {
	if !a.config.Bool("hadoop.security.token.service.use_ip", true) {
		return strings.ToLower(server.Host), nil
	}
	ips, err := net.DefaultResolver.LookupIP(ctx, "ip", server.Hostname())
	if err != nil {
		return "", err
	}
	v4 := slices.IndexFunc(ips, func(ip net.IP) bool { return ip.To4() != nil }) // which Java prefers
	return net.JoinHostPort(ips[max(v4, 0)].String(), server.Port()), nil
}

// askTimeline returns the body of a reply. It waits for a server that is restarting.
func (a *application) askTimeline(ctx context.Context, server *url.URL) ([]byte, error) {
	if a.files.NoKerberos != nil {
		return nil, a.files.NoKerberos
	}
	web, err := a.webClient(server)
	if err != nil {
		return nil, err
	}
	retries := a.config.Int(timelinePrefix+"client.max-retries", 30) // -1 is no limit
	interval := limit(a.config.Int(timelinePrefix+"client.retry-interval-ms", 1000), time.Millisecond)
	for ; ; retries-- {
		reply, err := a.getWithKerberos(ctx, web, server)
		if _, unreached := errors.AsType[*net.OpError](err); !unreached || retries == 0 {
			return reply, err
		}
		if err := wait.Sleep(ctx, interval); err != nil {
			return nil, err
		}
	}
}

func (a *application) webClient(server *url.URL) (*http.Client, error) {
	dialer := &net.Dialer{Timeout: connectTimeout}
	transport := &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true}
	if server.Scheme == "https" {
		tls, err := ssl.NewClient(a.config)
		if err != nil {
			return nil, err
		}
		transport.DialTLSContext = func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := dialer.DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return tls.Handshake(ctx, conn, server.Hostname())
		}
	}
	return &http.Client{Transport: transport, Timeout: callTimeout}, nil
}

func (a *application) getWithKerberos(ctx context.Context, web *http.Client, server *url.URL) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, server.String(), nil)
	if err != nil {
		return nil, err
	}
	authorization, err := a.files.Kerberos.Negotiate(server.Hostname())
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", authorization)
	response, err := web.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", server.Host, response.Status)
	}
	const longest = 1 << 20
	return io.ReadAll(io.LimitReader(response.Body, longest))
}

// decodeWebToken reads a token as Hadoop's web servers send it. Its errors quote nothing.
func decodeWebToken(reply []byte, service string) (security.Token, error) {
	var message struct{ Token struct{ URLString string } }
	jsonErr := json.Unmarshal(reply, &message)
	written, base64Err := base64.RawURLEncoding.DecodeString(message.Token.URLString)
	d := writable.NewDecoder(written)
	token := security.Token{Identifier: d.VBytes(), Password: d.VBytes(), Kind: d.Text(), Service: service}
	if cmp.Or(jsonErr, base64Err, d.Err()) != nil {
		return security.Token{}, errors.New("the server's reply holds no token")
	}
	return token, nil
}
