package client

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"os/user"
	"strings"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/filesys"
	"github.com/tezling/tezling/internal/wire/ipc"
	"github.com/tezling/tezling/internal/wire/kerberos"
	"github.com/tezling/tezling/security"
)

const (
	authenticationKey = "hadoop.security.authentication"
	principalKey      = "dfs.namenode.kerberos.principal"
	tokenFileEnv      = "HADOOP_TOKEN_FILE_LOCATION" //nolint:gosec // a variable's name
	proxyUserEnv      = "HADOOP_PROXY_USER"
)

// store is the site's file systems, as one user sees them.
type store struct {
	*filesys.Set
	config   *conf.Conf
	user     string
	realUser string // who logs in on behalf of the user, if that is another

	tokenFile string
	tokens    *security.Credentials
	kerberos  *kerberos.Login
	// noKerberos is why that is nil on a secure site. It matters only at a server
	// for which there is no token.
	noKerberos error
}

func (s *Site) secure() bool {
	return !strings.EqualFold(cmp.Or(s.config.Trimmed(authenticationKey, ""), "simple"), "simple")
}

// login is the only place that decides who the client is.
func (s *Site) login() (_ *store, err error) {
	files := &store{config: conf.Over(s.config), user: os.Getenv("HADOOP_USER_NAME"), tokenFile: os.Getenv(tokenFileEnv)}
	// YARN shares a file between users only if all of them can read it.
	files.config.Set("fs.permissions.umask-mode", "022")
	// Someone is waiting at a terminal.
	files.config.Set("ipc.client.connect.max.retries", "1")
	files.config.Set("ipc.client.rpc-timeout.ms", "30000")
	files.config.Set("dfs.client.failover.max.attempts", "5")

	proxied, err := proxiedUser()
	if err != nil {
		return nil, err
	}
	var tokens *security.Credentials
	if files.tokenFile != "" {
		if tokens, err = readTokens(tokenFileEnv, files.tokenFile); err != nil {
			return nil, err
		}
	}
	if s.secure() {
		if files.kerberos, files.noKerberos = kerberos.Open(s.Keytab, s.Principal); files.kerberos != nil {
			files.user = files.kerberos.User()
		}
	}
	if files.user == "" {
		me, err := user.Current()
		if err != nil {
			return nil, fmt.Errorf("set HADOOP_USER_NAME: %w", err)
		}
		files.user = me.Username
	}
	if proxied != "" {
		files.user, files.realUser = proxied, files.user
	}
	files.Set = filesys.New(files.user)
	files.addTokens(tokens)
	files.SetRealUser(files.realUser)
	if s.secure() {
		files.SetLogin(files.namenodeLogin)
	}
	return files, nil
}

// proxiedUser returns the user for whom a service acts, if any. A name that cannot
// be honoured is an error, for the job would run with the service's own rights.
func proxiedUser() (string, error) {
	name, set := os.LookupEnv(proxyUserEnv)
	if set && (name == "" || strings.ContainsAny(name, "/@")) {
		return "", fmt.Errorf("%s is %q; set it to a user's short name, or unset it", proxyUserEnv, name)
	}
	return name, nil
}

// addTokens adds tokens, in place of any that have the same aliases.
func (s *store) addTokens(tokens *security.Credentials) {
	s.tokens = tokens.Merge(s.tokens)
	s.SetCredentials(s.tokens)
}

func (s *store) namenodeLogin(_ context.Context, namenode ipc.Server) (ipc.Authenticator, error) {
	if s.noKerberos != nil {
		return nil, s.noKerberos
	}
	host, _, err := net.SplitHostPort(namenode.Address)
	if err != nil {
		return nil, err
	}
	server := kerberos.Server{Host: host, Setting: principalKey, Principal: namenode.Principal, Pattern: s.config.Trimmed(principalKey+".pattern", "")}
	login, err := s.kerberos.Authenticator(server, namenode.Protection)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", rpcProtectionKey, err)
	}
	return login, nil
}

func (s *store) Close() error {
	if s.kerberos != nil {
		defer s.kerberos.Close()
	}
	return s.Set.Close()
}
