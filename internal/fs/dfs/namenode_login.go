package dfs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"strings"
	"sync/atomic"

	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/wire/ipc"
	"github.com/tezling/tezling/internal/wire/pb/hadooppb"
	"github.com/tezling/tezling/internal/wire/web"
	"github.com/tezling/tezling/security"
)

const (
	clientProtocol = "org.apache.hadoop.hdfs.protocol.ClientProtocol"
	tokenKind      = "HDFS_DELEGATION_TOKEN"
	fallbackKey    = "ipc.client.fallback-to-simple-auth-allowed"
)

// LoginFunc returns a way to log in to a NameNode.
type LoginFunc = func(context.Context, ipc.Server) (ipc.Authenticator, error)

// identity is all that a user can show to a NameNode.
type identity struct {
	user     string
	realUser string // empty unless another logs in for the user
	tokens   atomic.Pointer[security.Credentials]
	login    atomic.Pointer[LoginFunc]
	webLogin atomic.Pointer[web.LoginFunc]
}

// dial logs in to one NameNode: with a token if one fits, and otherwise as the
// site's kind of authentication demands.
func (n *namenode) dial(ctx context.Context, address string) (*ipc.Client, error) {
	o := ipc.Options{
		Protocol: clientProtocol, User: n.identity.user, RealUser: n.identity.realUser, AllowSimple: n.allowSimple,
		Caller: n.caller, ConnectTimeout: n.connectTimeout, MaxReply: n.maxReply,
	}
	services, err := n.tokenServices(ctx, address)
	if err != nil {
		return nil, err
	}
	token, found := n.identity.token(services)
	switch login := n.identity.login.Load(); {
	case found:
		if o.Auth, err = ipc.TokenLogin(token.Identifier, token.Password, n.protection); err != nil {
			err = fmt.Errorf("hadoop.rpc.protection: %w", err)
		}
	case n.kerberos && login != nil:
		o.Auth, err = (*login)(ctx, ipc.Server{Address: address, Principal: n.principal, Protection: n.protection})
	case !n.allowSimple:
		err = fmt.Errorf("there is no %s for the service %s; add hdfs://%s to tez.job.fs-servers or to the DAG's URIs for credentials",
			tokenKind, services[0], n.name)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ipc.ErrLogin, err)
	}
	client, err := ipc.Dial(ctx, address, o)
	if remote, ok := errors.AsType[*ipc.RemoteError](err); ok {
		err = newException(remote)
	}
	switch {
	case errors.Is(err, errBadToken):
		err = fmt.Errorf("the %v has expired or was cancelled; submit the job again: %w", token, err)
	case errors.Is(err, ipc.ErrSimple):
		err = fmt.Errorf("%w; if this HDFS is meant to be insecure, set %s", err, fallbackKey)
	}
	return client, err
}

// explainRefusal adds what is missing to a secure NameNode's answer to a simple login.
func (n *namenode) explainRefusal(ctx context.Context, address string, err error) error {
	if errors.Is(err, fs.ErrPermission) && strings.Contains(err.Error(), "SIMPLE authentication is not enabled") {
		if services, lookupErr := n.tokenServices(ctx, address); lookupErr == nil {
			return fmt.Errorf("%w; log in with Kerberos, or with an %s for the service %s", err, tokenKind, services[0])
		}
	}
	return err
}

func (id *identity) token(services []string) (security.Token, bool) {
	for _, service := range services {
		if token, ok := id.tokens.Load().Select(tokenKind, service); ok {
			return token, true
		}
	}
	return security.Token{}, false
}

// tokenServices returns the names that a NameNode's token may bear, the usual one first.
func (n *namenode) tokenServices(ctx context.Context, address string) (services []string, err error) {
	if n.logical {
		services = []string{"ha-hdfs:" + n.name}
		if _, found := n.identity.token(services); found {
			return services, nil
		}
	}
	host, port, _ := net.SplitHostPort(address) // it was joined from the two
	if !n.tokenByIP {
		services = append(services, strings.ToLower(address))
		if _, found := n.identity.token(services); found || !n.kerberos {
			return services, nil
		}
		// Hadoop completes a short name with the resolver's search domains.
		if full, err := net.DefaultResolver.LookupCNAME(ctx, host); err == nil {
			services = append(services, net.JoinHostPort(strings.ToLower(strings.TrimSuffix(full, ".")), port))
		}
		return services, nil
	}
	ips, err := net.DefaultResolver.LookupIPAddr(ctx, host)
	for _, v4 := range []bool{true, false} { // Java's order
		for _, ip := range ips {
			if (ip.IP.To4() != nil) == v4 {
				services = append(services, net.JoinHostPort(ip.String(), port))
			}
		}
	}
	return services, err
}

// DelegationTokens implements vfs.TokenIssuer.
func (f *fileSystem) DelegationTokens(ctx context.Context, renewer string) (map[string]security.Token, error) {
	if !f.namenode.kerberos {
		return nil, nil
	}
	tokens := make(map[string]security.Token)
	token, found, err := f.namenodeToken(ctx, renewer)
	if err != nil {
		return nil, err
	}
	if found {
		tokens[token.Service] = token
	}
	if err := f.addKeyServerToken(ctx, renewer, tokens); err != nil {
		return tokens, fmt.Errorf("%w: %w", vfs.ErrKeyToken, err)
	}
	return tokens, nil
}

func (f *fileSystem) namenodeToken(ctx context.Context, renewer string) (security.Token, bool, error) {
	n := f.namenode
	services, err := n.tokenServices(ctx, n.addressAt(n.turn.Load()))
	if err != nil {
		return security.Token{}, false, err
	}
	// A NameNode issues no token to one who logged in with a token.
	if token, found := n.identity.token(services); found {
		return token, true, nil
	}
	var response hadooppb.DelegationTokenResponse
	if err := f.call(ctx, "getDelegationToken", &hadooppb.DelegationTokenRequest{Renewer: &renewer}, &response); err != nil {
		return security.Token{}, false, err
	}
	t := response.GetToken()
	return security.Token{Identifier: t.GetIdentifier(), Password: t.GetPassword(), Kind: t.GetKind(), Service: services[0]}, t != nil, nil
}
