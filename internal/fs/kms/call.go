package kms

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/tezling/tezling/internal/base/wait"
	"github.com/tezling/tezling/internal/wire/web"
	"github.com/tezling/tezling/security"
)

// call is a request that any host may answer.
type call struct {
	method string
	path   []string
	query  url.Values
	body   []byte

	token    security.Token
	hasToken bool
}

// do asks the hosts in turn, and pauses whenever all have failed.
func (k *Client) do(ctx context.Context, c call) ([]byte, error) {
	failures := make([]error, len(k.hosts))
	first := int(k.turn.Load())
	for tries := 1; ; tries++ {
		i := (first + tries - 1) % len(k.hosts)
		reply, err := k.ask(ctx, k.hosts[i], c)
		switch {
		case err == nil:
			k.turn.Store(int64(i))
			return reply, nil
		case ctx.Err() != nil:
			return nil, ctx.Err()
		}
		failures[i] = fmt.Errorf("KMS %s: %w", k.hosts[i].Host, err)
		// Another host may not have heard of a new token yet, but all have the same rules for keys.
		if answer, ok := errors.AsType[*refusal](err); ok && answer.final() {
			return nil, failures[i]
		}
		if tries > k.maxFailovers {
			return nil, errors.Join(failures...)
		}
		if tries%len(k.hosts) == 0 {
			_ = wait.Sleep(ctx, min(k.sleepBase<<min(tries, 20), k.sleepMax)) // the next try sees the context's end
		}
	}
}

func (k *Client) ask(ctx context.Context, host *url.URL, c call) ([]byte, error) {
	request, err := k.request(ctx, host, c)
	if err != nil {
		return nil, err
	}
	loginErr := k.logIn(request, c)
	response, err := k.web.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, failure.Err
	}
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	reply, err := web.ReadReply(response)
	if err != nil || response.StatusCode == http.StatusOK {
		return reply, err
	}
	err = newRefusal(response, reply)
	if response.StatusCode == http.StatusUnauthorized && loginErr != nil {
		err = fmt.Errorf("%w; there is no %s token for %s, and %v", err, tokenKind, k.uri, loginErr)
	}
	return nil, err
}

// logIn adds Kerberos's proof to a request without a token. Its error matters only if the host demands one.
func (k *Client) logIn(request *http.Request, c call) error {
	switch {
	case c.hasToken:
		return nil
	case k.user.Login == nil:
		return errors.New("no Kerberos login")
	}
	authorization, err := k.user.Login(request.URL.Hostname())
	if err != nil {
		return fmt.Errorf("the Kerberos login failed: %w", err)
	}
	request.Header.Set("Authorization", authorization)
	return nil
}

// request names the user by a token, or in its query.
func (k *Client) request(ctx context.Context, host *url.URL, c call) (*http.Request, error) {
	header, query := http.Header{"Content-Type": {"application/json"}}, maps.Clone(c.query)
	if c.hasToken {
		header.Set(web.TokenHeader, web.EncodeToken(c.token))
	} else {
		query.Set("user.name", cmp.Or(k.user.RealName, k.user.Name)) // a KMS that demands Kerberos ignores it
		if k.user.RealName != "" {
			query.Set("doAs", k.user.Name)
		}
	}
	target := *host
	for _, name := range c.path {
		target = *target.JoinPath(url.PathEscape(name))
	}
	target.RawQuery = query.Encode()
	request, err := http.NewRequestWithContext(ctx, c.method, target.String(), bytes.NewReader(c.body))
	if err == nil {
		request.Header = header
	}
	return request, err
}

// refusal is an answer other than success.
type refusal struct {
	status         int
	class, message string
}

func newRefusal(response *http.Response, reply []byte) error {
	var thrown struct {
		RemoteException struct{ Exception, Message string }
	}
	_ = json.Unmarshal(reply, &thrown) // a filter answers with a page, and then the status has to do
	r := &refusal{status: response.StatusCode, class: thrown.RemoteException.Exception, message: thrown.RemoteException.Message}
	r.message, _, _ = strings.Cut(r.message, "\n")
	return r
}

func (r *refusal) Error() string {
	return strings.TrimSpace(fmt.Sprintf("it answered %d %s %s", r.status, cmp.Or(r.class, http.StatusText(r.status)), r.message))
}

func (r *refusal) final() bool {
	return r.class == "AuthorizationException" || r.class == "AccessControlException"
}

func (r *refusal) Is(target error) bool {
	return target == fs.ErrPermission && (r.status == http.StatusUnauthorized || r.status == http.StatusForbidden)
}
