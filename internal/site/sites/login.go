package sites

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

// The settings and variables of a login.
const (
	AuthenticationKey = "hadoop.security.authentication"
	PrincipalKey      = "dfs.namenode.kerberos.principal"
	RPCProtectionKey  = "hadoop.rpc.protection"
	TokenFileEnv      = "HADOOP_TOKEN_FILE_LOCATION" //nolint:gosec // a variable's name
	ProxyUserEnv      = "HADOOP_PROXY_USER"
)

// Store is the site's file systems, as one user sees them.
type Store struct {
	*filesys.Set
	Config   *conf.Conf
	User     string
	RealUser string // who logs in on behalf of the user, if that is another

	TokenFile string
	Tokens    *security.Credentials
	Kerberos  *kerberos.Login
	// NoKerberos is why that is nil on a secure site. It matters only at a server
	// for which there is no token.
	NoKerberos error
}

// Secure reports whether the site uses Kerberos.
func (s *Site) Secure() bool {
	return !strings.EqualFold(cmp.Or(s.Config.Trimmed(AuthenticationKey, ""), "simple"), "simple")
}

// Login is the only place that decides who the client is.
func (s *Site) Login() (_ *Store, err error) {
	files := &Store{Config: conf.Over(s.Config), User: os.Getenv("HADOOP_USER_NAME"), TokenFile: os.Getenv(TokenFileEnv)}
	// YARN shares a file between users only if all of them can read it.
	files.Config.Set("fs.permissions.umask-mode", "022")
	// Someone is waiting at a terminal.
	files.Config.Set("ipc.client.connect.max.retries", "1")
	files.Config.Set("ipc.client.rpc-timeout.ms", "30000")
	files.Config.Set("dfs.client.failover.max.attempts", "5")

	proxied, err := proxiedUser()
	if err != nil {
		return nil, err
	}
	var tokens *security.Credentials
	if files.TokenFile != "" {
		if tokens, err = ReadTokens(TokenFileEnv, files.TokenFile); err != nil {
			return nil, err
		}
	}
	if s.Secure() {
		files.Kerberos, files.NoKerberos = kerberos.Open(s.Keytab, s.Principal)
		if files.Kerberos != nil {
			files.User = files.Kerberos.User()
		}
	}
	if files.User == "" {
		me, err := user.Current()
		if err != nil {
			return nil, fmt.Errorf("set HADOOP_USER_NAME: %w", err)
		}
		files.User = me.Username
	}
	if proxied != "" {
		files.User, files.RealUser = proxied, files.User
	}
	files.Set = filesys.New(files.User)
	files.AddTokens(tokens)
	files.SetRealUser(files.RealUser)
	if s.Secure() {
		files.SetLogin(files.namenodeLogin)
	}
	if files.Kerberos != nil {
		files.SetWebLogin(files.Kerberos.Negotiate)
	}
	return files, nil
}

// proxiedUser returns the user for whom a service acts, if any. A name that cannot
// be honoured is an error, for the job would run with the service's own rights.
func proxiedUser() (string, error) {
	name, set := os.LookupEnv(ProxyUserEnv)
	if set && (name == "" || strings.ContainsAny(name, "/@")) {
		return "", fmt.Errorf("%s is %q; set it to a user's short name, or unset it", ProxyUserEnv, name)
	}
	return name, nil
}

// AddTokens adds tokens, in place of any that have the same aliases.
func (s *Store) AddTokens(tokens *security.Credentials) {
	s.Tokens = tokens.Merge(s.Tokens)
	s.SetCredentials(s.Tokens)
}

func (s *Store) namenodeLogin(_ context.Context, namenode ipc.Server) (ipc.Authenticator, error) {
	if s.NoKerberos != nil {
		return nil, s.NoKerberos
	}
	host, _, err := net.SplitHostPort(namenode.Address)
	if err != nil {
		return nil, err
	}
	server := kerberos.Server{Host: host, Setting: PrincipalKey, Principal: namenode.Principal, Pattern: s.Config.Trimmed(PrincipalKey+".pattern", "")}
	login, err := s.Kerberos.Authenticator(server, namenode.Protection)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", RPCProtectionKey, err)
	}
	return login, nil
}

// Close ends the connections and the login.
func (s *Store) Close() error {
	if s.Kerberos != nil {
		defer s.Kerberos.Close()
	}
	return s.Set.Close()
}

// ReadTokens reads the token file that a setting or a variable names.
func ReadTokens(namedBy, path string) (*security.Credentials, error) {
	tokens, err := security.ReadTokenFile(path)
	if err != nil {
		// Not wrapped, or a local file's error would pass for the cluster's.
		return nil, fmt.Errorf("%s: %s", namedBy, err.Error())
	}
	return tokens, nil
}
