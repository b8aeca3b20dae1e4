package plan

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/filesys"
)

func TestCheckMatchesInputs(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a [b] {c,d/e}")
	err := errors.Join(os.MkdirAll(dir+"/logs/_tmp", 0o700), os.WriteFile(dir+"/logs/log-1", nil, 0o600), os.Symlink("loop", dir+"/logs/loop"))
	if err != nil {
		t.Fatal(err)
	}
	site := Site{Files: filesys.New("ann"), Settings: conf.New(nil), WorkDir: "file:" + dir}
	for pattern, want := range map[string]error{
		"logs": nil, "logs/log[-_]*": nil, "{gone/*,logs/*}": nil, "${a.variable}/x": nil,
		"gone": fs.ErrNotExist, "logs/*2": fs.ErrNotExist, "*/*/*": fs.ErrNotExist, "logs/_*": fs.ErrNotExist, "logs/log-1/*": fs.ErrNotExist,
	} {
		dag := &DAG{Vertices: []*Vertex{{Parallelism: MaxTasks, Sources: []Source{{Paths: []string{site.QualifyGlob(pattern)}}}}}}
		if err := site.Check(t.Context(), dag); !errors.Is(err, want) {
			t.Errorf("%s gives %v, want %v", pattern, err, want)
		}
	}
}

func TestQualify(t *testing.T) {
	for _, c := range []struct{ workDir, path, want string }{
		{"hdfs://nn:8020/user/ann", "in", "hdfs://nn:8020/user/ann/in"},
		{"hdfs://nn:8020/user/ann", "../bob//in/", "hdfs://nn:8020/user/bob/in"},
		{"hdfs://nn:8020/user/ann", "/in", "hdfs://nn:8020/in"},
		{"hdfs://nn:8020/user/ann", "hdfs:///in", "hdfs://nn:8020/in"},
		{"hdfs://nn:8020/user/ann", "hdfs:/in", "hdfs://nn:8020/in"},
		{"hdfs://nn:8020/user/ann", "hdfs://other", "hdfs://other/"},
		{"hdfs://nn:8020/user/ann", "file:///tmp/in", "file:/tmp/in"},
		{"file:/home/ann", "in", "file:/home/ann/in"},
		{"file:/home/ann", "logs/09:00", "file:/home/ann/logs/09:00"},
		{"file:/home/ann", "s3a://bucket/key", "s3a://bucket/key"},
	} {
		if got := (Site{WorkDir: c.workDir}).Qualify(c.path); got != c.want {
			t.Errorf("%s in %s is %s, want %s", c.path, c.workDir, got, c.want)
		}
	}
}
