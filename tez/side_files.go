package tez

import (
	"path/filepath"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/hdfsio"
)

type dagOption func(*DAG)

func (f dagOption) applyToDAG(d *DAG) { f(d) }

// SideFiles gives every task a copy of some files of the client, which [Task.SideFile] finds by
// their names. To give one another name, write PATH#NAME.
func SideFiles(paths ...string) DAGOption {
	return dagOption(func(d *DAG) { d.files = append(d.files, paths...) })
}

// SideArchives is [SideFiles] for zip, jar, tar, tar.gz and tgz files, each of which is unpacked into a
// directory of its name.
func SideArchives(paths ...string) DAGOption {
	return dagOption(func(d *DAG) { d.archives = append(d.archives, paths...) })
}

// SideFile returns the local path of what [SideFiles] or [SideArchives] has shipped under a name.
// Other tasks share it, so it must not be changed.
func (t *Task) SideFile(name string) string { return filepath.Join(t.part.WorkDir, name) }

// FileSystems returns the container's way to HDFS and other storage, which has the job's tokens, and the
// configuration that its methods need. Do not close it. What a task writes there is outside the job's
// commit, and several attempts at one task may run at once.
func (t *Task) FileSystems() (*hdfsio.FileSystems, ipo.Config) { return t.files, t.part.Config }
