package paths

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/filesys"
	"github.com/tezling/tezling/internal/submit/plan"
)

func TestCheckMatchesInputs(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a [b] {c,d/e}")
	err := errors.Join(os.MkdirAll(dir+"/logs/_tmp", 0o700), os.WriteFile(dir+"/logs/log-1", nil, 0o600), os.Symlink("loop", dir+"/logs/loop"))
	if err != nil {
		t.Fatal(err)
	}
	site, files := plan.Site{WorkDir: "file:" + dir}, Files{filesys.New("ann"), conf.New(nil)}
	for pattern, want := range map[string]error{
		"logs": nil, "logs/log[-_]*": nil, "{gone/*,logs/*}": nil, "${a.variable}/x": nil,
		"gone": fs.ErrNotExist, "logs/*2": fs.ErrNotExist, "*/*/*": fs.ErrNotExist, "logs/_*": fs.ErrNotExist, "logs/log-1/*": fs.ErrNotExist,
	} {
		dag := &plan.DAG{Vertices: []*plan.Vertex{{Parallelism: plan.MaxTasks, Sources: []plan.Source{{Paths: []string{site.QualifyGlob(pattern)}}}}}}
		if err := files.Check(t.Context(), dag); !errors.Is(err, want) {
			t.Errorf("%s gives %v, want %v", pattern, err, want)
		}
	}
}
