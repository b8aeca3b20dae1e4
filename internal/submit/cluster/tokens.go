package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/site/sites"
	"github.com/tezling/tezling/security"
)

// This file gets a job the tokens that Tez's and YARN's own clients would.

const (
	sessionTokenAlias = "SessionToken"
	credentialsKey    = "tez.credentials.path"
	noRenewalKey      = "tez.job.fs-servers.token-renewal.exclude"
)

// readCredentials adds the tokens and secret keys of the job's own file. The client
// uses them too, since it looks at the paths that they were given for.
func (r *Runner) readCredentials() error {
	path := r.site.Config.Trimmed(credentialsKey, "")
	if path == "" {
		return nil
	}
	given, err := sites.ReadTokens(credentialsKey, localPath(path))
	if err != nil {
		return err
	}
	r.given = given
	r.files.AddTokens(given)
	return nil
}

// localPath takes the scheme from a file: URI, as Hadoop's client does.
func localPath(path string) string { return strings.TrimPrefix(path, "file:") }

// newSessionToken makes the secret that the AM, its tasks and the shuffle share.
// They look it up by the application's id.
func newSessionToken(id string) security.Token {
	password := make([]byte, 32)
	_, _ = rand.Read(password) // never fails
	return security.Token{Identifier: writable.AppendText(nil, id), Password: password, Kind: "tez.job", Service: id}
}

// getSessionTokens gets the tokens that do not depend on a DAG.
func (a *application) getSessionTokens(ctx context.Context) error {
	a.tokens = map[string]security.Token{sessionTokenAlias: newSessionToken(a.String())}
	a.tokenRoots = make(map[string]bool)
	if !a.site.Secure() {
		return nil
	}
	paths := slices.Concat(a.config.Strings("tez.job.fs-servers"), a.config.Strings("tez.simple.history.logging.dir"))
	for _, r := range a.resources {
		paths = append(paths, r.GetPath())
	}
	if err := a.addTokens(ctx, paths); err != nil {
		return err
	}
	if err := a.addTokens(ctx, []string{a.logDir()}); err != nil {
		a.logf("warning: the nodes may not be able to keep this job's logs, for there is no token for their directory: %v", err)
	}
	return a.addTimelineToken(ctx)
}

// logDir returns where the nodes gather an application's logs, with its tokens.
func (a *application) logDir() string {
	format := append(a.config.Strings("yarn.log-aggregation.file-formats"), "TFile")[0]
	own := a.config.Trimmed("yarn.log-aggregation."+format+".remote-app-log-dir", "")
	return cmp.Or(own, a.config.Trimmed("yarn.nodemanager.remote-app-log-dir", "/tmp/logs"))
}

// addTokens gets the delegation tokens of each file system that has one of the paths.
func (a *application) addTokens(ctx context.Context, paths []string) error {
	if !a.site.Secure() {
		return nil
	}
	for _, path := range paths {
		root, _ := vfs.SplitPath(a.Site().Qualify(path))
		if a.tokenRoots[root] {
			continue
		}
		renewer, err := a.renewerFor(root)
		if err != nil {
			return err
		}
		tokens, err := a.files.DelegationTokens(ctx, a.files.Config, root+"/", renewer)
		switch {
		case errors.Is(err, vfs.ErrKeyToken) && ctx.Err() == nil:
			a.logf("warning: %v", err)
		case err != nil:
			return err
		}
		for alias, token := range tokens {
			if _, held := a.tokens[alias]; !held {
				a.tokens[alias] = token
			}
		}
		a.tokenRoots[root] = true
	}
	return nil
}

// renewerFor returns who may renew a file system's token. YARN refuses a job with a
// token that it cannot renew, as that of another realm, unless it has no renewer.
func (a *application) renewerFor(root string) (string, error) {
	address, err := url.Parse(root)
	if err == nil && slices.Contains(a.config.Strings(noRenewalKey), address.Hostname()) {
		return "", nil
	}
	return a.rm.renewer()
}

// tokenFile returns the job's credentials in the format of container_tokens.
func (a *application) tokenFile() []byte {
	body, _ := security.NewCredentials(a.tokens).Merge(a.given).MarshalBinary() // cannot fail
	return append([]byte("HDTS\x00"), body...)
}
