package sites

import (
	"context"
	"path"
	"strings"

	"github.com/tezling/tezling/internal/fs/filesys"
	"github.com/tezling/tezling/internal/fs/vfs"
)

// Exposure is who else can use or change a file.
type Exposure struct {
	Private  string // the file or ancestor that keeps it out of YARN's public cache
	Writable string // the file or ancestor through which anyone could replace it
}

// Exposure examines a file and its ancestors.
func (s *Store) Exposure(ctx context.Context, file filesys.FileInfo) (e Exposure, err error) {
	if file.Mode&0o004 == 0 {
		e.Private = file.Path
	}
	if file.Mode&0o002 != 0 {
		e.Writable = file.Path
	}
	target, err := s.Target(s.Config, file.Path)
	if err != nil {
		return e, err
	}
	root, rest := vfs.SplitPath(target)
	if strings.HasPrefix(root, "s3a:") { // its modes are made up
		return Exposure{}, nil
	}
	for parent := true; rest != "/"; parent = false {
		rest = path.Dir(rest)
		dir, err := s.Stat(ctx, s.Config, root+rest)
		if err != nil {
			return e, err
		}
		if dir.Mode&0o001 == 0 {
			e.Private = dir.Path
		}
		// Further up, such a directory is usually /tmp, with its sticky bit.
		if parent && dir.Mode&0o002 != 0 {
			e.Writable = dir.Path
		}
	}
	return e, nil
}
