package cluster

import (
	"errors"
	"math"
	"net"
	"strings"
	"time"

	"github.com/tezling/tezling/internal/site/sites"
	"github.com/tezling/tezling/internal/wire/ipc"
)

func callOptions(s *sites.Store, protocol string, caller *ipc.Caller) ipc.Options {
	return ipc.Options{
		Protocol: protocol, User: s.User, RealUser: s.RealUser, Caller: caller, ConnectTimeout: connectTimeout,
		AllowSimple: s.Config.Bool("ipc.client.fallback-to-simple-auth-allowed", false),
	}
}

// withPort gives an address the usual port, unless it has one.
func withPort(address, port string) string {
	if _, _, err := net.SplitHostPort(address); err == nil {
		return address
	}
	return net.JoinHostPort(strings.Trim(address, "[]"), port)
}

// threw reports whether a server answered with an exception of a class.
func threw(err error, class string) bool {
	remote, ok := errors.AsType[*ipc.RemoteError](err)
	return ok && strings.HasSuffix(remote.Class, "."+class)
}

// brief drops the stack trace from a server's exception.
func brief(err error) error {
	if remote, ok := errors.AsType[*ipc.RemoteError](err); ok {
		message, _, _ := strings.Cut(remote.Message, "\n\tat ")
		return &ipc.RemoteError{Class: remote.Class, Message: strings.TrimSpace(message)}
	}
	return err
}

// limit reads a setting's time limit, where a negative one means none.
func limit(n int, unit time.Duration) time.Duration {
	if n < 0 {
		return math.MaxInt64
	}
	return time.Duration(n) * unit
}
