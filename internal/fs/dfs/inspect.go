package dfs

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/fs/vfs"
	"github.com/tezling/tezling/internal/wire/pb/hdfspb"
)

func (f *fileSystem) Inspect(ctx context.Context, p vfs.Path) error {
	if strings.HasPrefix(p.Path+"/", "/.reserved/raw/") {
		return vfs.Unsupportedf("%s names the raw bytes of encrypted files", p)
	}
	if _, err := f.serverDefaults(ctx); err != nil {
		return p.Error("inspect", err)
	}
	for {
		status, err := f.stat(ctx, p)
		if err == nil {
			return f.checkStorage(ctx, p, status)
		}
		if !errors.Is(err, fs.ErrNotExist) || p == p.Dir() {
			return p.Error("inspect", err)
		}
		p = p.Dir()
	}
}

// checkStorage returns an *ipo.Unsupported for a path that only Java can handle.
func (f *fileSystem) checkStorage(ctx context.Context, p vfs.Path, s *hdfspb.FileStatus) error {
	if s.GetType() == hdfspb.FileStatus_SYMLINK {
		return vfs.Unsupportedf("%s is a symbolic link", p)
	}
	if s.Coding != nil {
		if _, err := codingOf(s.Coding); err != nil {
			return forPath(p, err)
		}
	}
	if !encrypted(s) {
		return nil
	}
	return forPath(p, f.checkZone(ctx, p, s.Encryption))
}

// forPath names a path in a reason for a hand-over, which is shown without the errors around it.
func forPath(p vfs.Path, err error) error {
	if reason, ok := errors.AsType[*ipo.Unsupported](err); ok {
		return ipo.Unsupportedf(reason.Code, "%s: %s", p, reason.Reason)
	}
	return err
}

func encrypted(s *hdfspb.FileStatus) bool {
	return s.Encryption != nil || s.GetFlags()&uint32(hdfspb.FileStatus_ENCRYPTED) != 0
}

// checkZone takes a file's encryption, which a directory does not have.
func (f *fileSystem) checkZone(ctx context.Context, p vfs.Path, e *hdfspb.Encryption) error {
	suite, version := e.GetSuite(), e.GetVersion()
	if e == nil {
		var response hdfspb.ZoneResponse
		switch err := f.call(ctx, "getEZForPath", &hdfspb.FileStatusRequest{Src: &p.Path}, &response); {
		case errors.Is(err, fs.ErrPermission): // writing takes no right to read, and creating a file checks again
			suite, version = zoneSuite, zoneVersion
		case err != nil:
			return p.Error("inspect", err)
		default:
			suite, version = response.GetZone().GetSuite(), response.GetZone().GetVersion()
		}
	}
	if err := checkCipher(suite, version); err != nil {
		return err
	}
	_, err := f.keyServer(ctx)
	return err
}

// Replicated implements vfs.Replicator.
func (f *fileSystem) Replicated(ctx context.Context, p vfs.Path) (bool, error) {
	status, err := f.stat(ctx, p)
	return err == nil && status.Coding == nil && !encrypted(status), p.Error("inspect", err)
}
