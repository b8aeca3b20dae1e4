package client

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"os/user"
	"strings"

	"github.com/tezling/tezling/hdfsio"
	"github.com/tezling/tezling/internal/conf"
	"github.com/tezling/tezling/internal/filebridge"
	"github.com/tezling/tezling/internal/ipc"
	"github.com/tezling/tezling/internal/kerberos"
	"github.com/tezling/tezling/security"
)

const (
	authenticationKey = "hadoop.security.authentication"
	principalKey      = "dfs.namenode.kerberos.principal"
	tokenFileEnv      = "HADOOP_TOKEN_FILE_LOCATION" //nolint:gosec // a variable's name
)

// store is the site's file systems, as one user sees them.
type store struct {
	*hdfsio.FileSystems
	config *conf.Conf
	user   string

	tokenFile string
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

	var tokens *security.Credentials
	if files.tokenFile != "" {
		if tokens, err = security.ReadTokenFile(files.tokenFile); err != nil {
			// Not wrapped, or a local file's error would pass for the cluster's.
			return nil, fmt.Errorf("%s: %s", tokenFileEnv, err.Error())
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
	files.FileSystems = hdfsio.NewFileSystems(files.user)
	files.SetCredentials(tokens)
	if s.secure() {
		filebridge.Of(files.FileSystems).SetLogin(files.namenodeLogin)
	}
	return files, nil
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
	return s.FileSystems.Close()
}
