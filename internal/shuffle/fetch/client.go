package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/wait"
	"github.com/tezling/tezling/security"
)

const (
	protocolName    = "mapreduce"
	protocolVersion = "1.0.0"
	// The services drop a connection that is idle for 5 seconds.
	idleTimeout = 4 * time.Second

	maxDialStep    = time.Minute
	firstDialPause = 50 * time.Millisecond
	maxDialPause   = 5 * time.Second
)

// errServer is the reply to a request of which any one file is missing.
var errServer = errors.New("the shuffle service failed")

// client speaks to the shuffle services of all nodes.
type client struct {
	transport *http.Transport
	token     security.Token
	query     string // the start of every query
}

// newClient returns a client that stops dialling when ctx ends. A request's own
// context would not do, since net/http lets a dial outlive its request.
func newClient(ctx context.Context, id ipo.AttemptID, o Options) *client {
	return &client{
		token: o.Token,
		query: fmt.Sprintf("job=job_%d_%04d&dag=%d", id.ClusterTime, id.App, id.DAG),
		transport: &http.Transport{
			DialContext:            func(_ context.Context, _, addr string) (net.Conn, error) { return connect(ctx, addr, o.Settings) },
			DisableCompression:     true,
			DisableKeepAlives:      !o.Settings.keepAlive,
			MaxIdleConns:           o.Settings.parallel,
			MaxIdleConnsPerHost:    o.Settings.parallel,
			IdleConnTimeout:        idleTimeout,
			MaxResponseHeaderBytes: 64 << 10,
			ReadBufferSize:         32 << 10,
		},
	}
}

// connect does the TLS itself, so that requests are the same with and without it.
func connect(ctx context.Context, addr string, s Settings) (net.Conn, error) {
	conn, err := dial(ctx, addr, s)
	if err != nil || s.tls == nil {
		return conn, err
	}
	host, _, _ := net.SplitHostPort(addr) // it has just been dialled
	return s.tls.Handshake(ctx, conn, host)
}

// dial keeps trying for the whole connect timeout, so that the restart of a
// NodeManager costs no producer its output.
func dial(ctx context.Context, addr string, s Settings) (net.Conn, error) {
	deadline := time.Now().Add(s.connectTimeout)
	dialer := net.Dialer{Timeout: min(s.connectTimeout, maxDialStep)}
	for pause := firstDialPause; ; pause = min(2*pause, maxDialPause) {
		conn, err := dialer.DialContext(ctx, "tcp", addr)
		switch {
		case err == nil && s.readTimeout > 0:
			return patientConn{conn, s.readTimeout}, nil
		case err == nil:
			return conn, nil
		case time.Until(deadline) < pause:
			return nil, fmt.Errorf("%w: %w", noConnection, err)
		}
		if wait.Sleep(ctx, pause) != nil {
			return nil, ctx.Err()
		}
	}
}

func (c *client) close() { c.transport.CloseIdleConnections() }

// get asks for outputs of one lane, and returns the body of a genuine reply with
// its length, which is -1 if unknown.
func (c *client) get(ctx context.Context, outputs [][]*source) (body io.ReadCloser, length int64, err error) {
	l := outputs[0][0].lane
	query := fmt.Appendf(nil, "%s&reduce=%d", c.query, l.first)
	if l.last > l.first {
		query = fmt.Appendf(query, "-%d", l.last)
	}
	separator := "&map="
	for _, sources := range outputs {
		query, separator = append(append(query, separator...), sources[0].component...), ","
	}
	if !c.transport.DisableKeepAlives {
		query = append(query, "&keepAlive=true"...)
	}
	target := &url.URL{Scheme: "http", Host: l.address.String(), Path: "/mapOutput", RawQuery: string(query)}
	hash, validReply := c.token.SignShuffle(l.address.port, target.RequestURI())
	request := &http.Request{
		Method: http.MethodGet,
		URL:    target,
		Header: http.Header{"name": {protocolName}, "version": {protocolVersion}, "UrlHash": {hash}},
	}
	reply, err := c.transport.RoundTrip(request.WithContext(ctx))
	if err != nil {
		return nil, 0, err
	}
	switch name, version := reply.Header.Get("name"), reply.Header.Get("version"); {
	case reply.StatusCode != http.StatusOK:
		text, _ := io.ReadAll(io.LimitReader(reply.Body, 500)) // the status is the error; this only adds to it
		err = fmt.Errorf("status %s: %q", reply.Status, text)
		if reply.StatusCode == http.StatusInternalServerError || reply.StatusCode == http.StatusNotFound {
			err = fmt.Errorf("%w with %w", errServer, err)
		}
	case name != protocolName || version != protocolVersion:
		err = fmt.Errorf("the service speaks %q version %q, not %s %s", name, version, protocolName, protocolVersion)
	case !validReply(reply.Header.Get("ReplyHash")):
		err = errors.New("the reply is not signed with the job's token: its ReplyHash header is wrong or missing")
	default:
		return reply.Body, reply.ContentLength, nil
	}
	_ = reply.Body.Close()
	return nil, 0, err
}

// patientConn times out when the peer is silent, however long a transfer takes.
type patientConn struct {
	net.Conn
	timeout time.Duration
}

func (c patientConn) Read(p []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(c.timeout)); err != nil {
		return 0, err
	}
	return c.Conn.Read(p)
}

// Write also renews the deadline of the read that waits on an idle connection.
func (c patientConn) Write(p []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(c.timeout)); err != nil {
		return 0, err
	}
	return c.Conn.Write(p)
}
