// Package filebridge gives the client and the stock twins what they need of the
// file systems, without package hdfsio exporting it.
package filebridge

import (
	"context"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/wire/ipc"
	"github.com/tezling/tezling/security"
)

// Files is the part of an hdfsio.FileSystems that is not public. Paths are Hadoop's.
type Files interface {
	// SetLogin gives a way to log in to the secure NameNodes for which there is no
	// token. It is asked before each connection.
	SetLogin(login func(context.Context, ipc.Server) (ipc.Authenticator, error))

	// SetRealUser names who logs in on behalf of the user. Call it before any use.
	SetRealUser(name string)

	// Inspect returns an *ipo.Unsupported if a path, or else its nearest existing
	// ancestor, is stored in a way that only Java can handle.
	Inspect(ctx context.Context, config ipo.Config, path string) error

	// DelegationToken returns a token for the file system of a path: the one in the
	// credentials, or else a new one that renewer may renew. It reports false if the
	// file system needs none.
	DelegationToken(ctx context.Context, config ipo.Config, path, renewer string) (security.Token, bool, error)

	// ReadSequenceFile calls visit with each record of a SequenceFile, serialized and
	// borrowed for the call, and returns the records' classes. A class or a codec that
	// is not in the catalog gives an *ipo.Unsupported.
	ReadSequenceFile(ctx context.Context, config ipo.Config, catalog *ipo.Catalog, path string, visit func(key, value []byte) error) (ipo.Schema, error)
}

// Of takes an *hdfsio.FileSystems. Package hdfsio sets it.
var Of func(systems any) Files
