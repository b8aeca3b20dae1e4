package kerberos

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"net"
	"regexp"
	"strings"
	"time"

	"github.com/tezling/tezling/internal/wire/ipc"
)

// Server says who may answer at an address. Hadoop's servers announce their own
// principal, so without this any holder of a service key could pose as one.
type Server struct {
	Host      string // as it is dialled
	Setting   string // such as dfs.namenode.kerberos.principal
	Principal string // that setting's value, in which _HOST stands for Host
	Pattern   string // the glob in Setting+".pattern", which replaces Principal
}

// Authenticator logs in to one server, on any number of connections.
type Authenticator struct {
	login    *Login
	server   Server
	accepted []level
}

// Authenticator accepts only the given levels of protection, which are written as
// in hadoop.rpc.protection.
func (l *Login) Authenticator(server Server, protection string) (*Authenticator, error) {
	accepted, err := parseLevels(protection)
	if err != nil {
		return nil, err
	}
	return &Authenticator{l, server, accepted}, nil
}

// Method returns Hadoop's and SASL's names for this way to log in.
func (*Authenticator) Method() (method, mechanism string) { return "KERBEROS", "GSSAPI" }

// Begin starts a login to the server that calls itself service/host. The first
// step may call the KDC.
func (a *Authenticator) Begin(service, host string) ipc.Exchange {
	return newExchange(a.accepted, func() (pass, error) {
		realm, err := a.server.admit(service+"/"+host, a.login.realmOf(host))
		if err != nil {
			return pass{}, err
		}
		return a.login.passFor(service, host, realm)
	})
}

// admit checks an announced name, which has no realm, and returns the realm in which
// the server must prove it.
func (s Server) admit(name, usualRealm string) (realm string, err error) {
	expected, realm, _ := strings.Cut(s.Principal, "@")
	realm = cmp.Or(realm, usualRealm)
	if s.Pattern != "" {
		pattern, err := compileGlob(s.Pattern)
		if err != nil {
			return "", fmt.Errorf("%s.pattern: %w", s.Setting, err)
		}
		for _, realm := range []string{usualRealm, realm} {
			if pattern.MatchString(name + "@" + realm) {
				return realm, nil
			}
		}
		return "", fmt.Errorf("the server calls itself %q, which does not match %s.pattern=%s", name+"@"+usualRealm, s.Setting, s.Pattern)
	}
	if s.Principal == "" {
		return "", fmt.Errorf("the server calls itself %q, and neither %s nor %[2]s.pattern says who it should be", name, s.Setting)
	}
	for expected := range withHost(expected, s.Host) {
		if name == expected {
			return realm, nil
		}
	}
	return "", fmt.Errorf("the server at %s calls itself %q, but %s is %s; if both are right, set %[3]s.pattern", s.Host, name, s.Setting, s.Principal)
}

// withHost yields what a name such as nn/_HOST can stand for: the host as it is
// given, and only then its names in the DNS, which are what Hadoop uses.
func withHost(name, host string) iter.Seq[string] {
	return func(yield func(string) bool) {
		service, ok := strings.CutSuffix(name, "/_HOST")
		if !ok {
			yield(name)
			return
		}
		at := func(host string) bool { return yield(service + "/" + strings.ToLower(strings.TrimSuffix(host, "."))) }
		if !at(host) {
			return
		}
		ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
		defer cancel()
		addresses, _ := net.DefaultResolver.LookupHost(ctx, host) // a failure leaves no more names
		for _, address := range addresses {
			names, _ := net.DefaultResolver.LookupAddr(ctx, address)
			for _, canonical := range names {
				if !at(canonical) {
					return
				}
			}
		}
	}
}

// compileGlob reads Hadoop's globs: *, ?, [a-z], [!a-z], {one,other} and \ to escape.
func compileGlob(glob string) (*regexp.Regexp, error) {
	var expression strings.Builder
	var inSet bool
	var braces int
	for i := 0; i < len(glob); i++ {
		piece := regexp.QuoteMeta(glob[i : i+1])
		switch c := glob[i]; {
		case c == '\\' && i+1 < len(glob):
			i++
			piece = regexp.QuoteMeta(glob[i : i+1])
		case inSet && (c == '!' || c == '^') && glob[i-1] == '[':
			piece = "^"
		case c == '[' && !inSet, c == ']' && inSet:
			piece, inSet = string(c), !inSet
		case inSet:
		case c == '*':
			piece = ".*"
		case c == '?':
			piece = "."
		case c == '{':
			piece, braces = "(?:", braces+1
		case c == ',' && braces > 0:
			piece = "|"
		case c == '}' && braces > 0:
			piece, braces = ")", braces-1
		}
		expression.WriteString(piece)
	}
	return regexp.Compile("^(?:" + expression.String() + ")$")
}
