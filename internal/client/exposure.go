package client

import (
	"context"
	"fmt"
	"path"

	"github.com/tezling/tezling/internal/fs/filesys"
	"github.com/tezling/tezling/internal/fs/vfs"
)

// exposure is who else can use or change a file.
type exposure struct {
	private  string // the file or ancestor that keeps it out of YARN's public cache
	writable string // the file or ancestor through which anyone could replace it
}

func (s *store) exposure(ctx context.Context, file filesys.FileInfo) (e exposure, err error) {
	if file.Mode&0o004 == 0 {
		e.private = file.Path
	}
	if file.Mode&0o002 != 0 {
		e.writable = file.Path
	}
	root, rest := vfs.SplitPath(file.Path)
	for parent := true; rest != "/"; parent = false {
		rest = path.Dir(rest)
		dir, err := s.Stat(ctx, s.config, root+rest)
		if err != nil {
			return e, err
		}
		if dir.Mode&0o001 == 0 {
			e.private = dir.Path
		}
		// Further up, such a directory is usually /tmp, with its sticky bit.
		if parent && dir.Mode&0o002 != 0 {
			e.writable = dir.Path
		}
	}
	return e, nil
}

// findings returns a warning for each way in which the permissions fall short.
func (e exposure) findings() (found []Finding) {
	if e.private != "" {
		found = append(found, warning("permissions",
			fmt.Sprintf("not everyone can read %s, so other users' jobs cannot start, and YARN keeps a copy for each user who can", e.private),
			"run: hdfs dfs -chmod o+rX "+shellQuote(e.private)))
	}
	if e.writable != "" {
		found = append(found, warning("permissions",
			fmt.Sprintf("anyone can write to %s, and every task runs what the bundle holds", e.writable),
			"run: hdfs dfs -chmod o-w "+shellQuote(e.writable)))
	}
	return found
}
