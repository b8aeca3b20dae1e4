package minicluster

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/colinmarc/hdfs/v2"
	"github.com/colinmarc/hdfs/v2/hadoopconf"
)

// clusterVariable names the directory of a cluster that is already running.
const clusterVariable = "TEZLING_CLUSTER"

// Cluster is a running mini cluster. It is safe for concurrent use.
type Cluster struct {
	Dir      string       // local directory with its settings, data and logs
	NameNode string       // host:port, or under [HA] the name service
	FS       *hdfs.Client // logged in as the superuser, or under [Kerberos] as [User]

	owned  bool
	bundle func() (string, error)
}

// Open attaches to the cluster that TEZLING_CLUSTER names, or else starts one
// with the given settings.
func Open(ctx context.Context, settings ...string) (*Cluster, error) {
	dir := os.Getenv(clusterVariable)
	if dir == "" {
		return Start(ctx, settings...)
	}
	if _, err := output(script(ctx, "status", dir)); err != nil {
		return nil, err
	}
	return attach(dir)
}

// Start starts a cluster of the caller's own, in a temporary directory. Each
// setting is a key=value that overrides minicluster-site.xml.
func Start(ctx context.Context, settings ...string) (*Cluster, error) {
	dir, err := os.MkdirTemp("", "tezling-cluster.")
	if err != nil {
		return nil, err
	}
	if _, err := output(script(ctx, append([]string{"start", dir}, settings...)...)); err != nil {
		return nil, errors.Join(err, remove(dir))
	}
	c, err := attach(dir)
	if err != nil {
		return nil, errors.Join(err, remove(dir))
	}
	c.owned = true
	return c, nil
}

func attach(dir string) (*Cluster, error) {
	c := &Cluster{Dir: dir}
	c.bundle = sync.OnceValues(c.uploadBundle)
	site, err := hadoopconf.Load(c.ConfDir())
	if err != nil {
		return nil, err
	}
	c.NameNode = strings.TrimPrefix(site["fs.defaultFS"], "hdfs://")
	options, err := c.clientOptions(site)
	if err != nil {
		return nil, err
	}
	c.FS, err = hdfs.NewClient(options)
	if err != nil {
		return nil, err
	}
	return c, nil
}

// Close stops and removes a cluster that was started for the caller, and only
// detaches from any other.
func (c *Cluster) Close() error {
	err := c.FS.Close()
	if c.owned {
		err = errors.Join(err, remove(c.Dir))
	}
	return err
}

// Stop is Close, except that the cluster's directory stays, with the logs. The
// cluster must come from [Start].
func (c *Cluster) Stop() error {
	_, err := output(script(context.Background(), "stop", c.Dir))
	return errors.Join(c.FS.Close(), err)
}

func remove(dir string) error {
	if _, err := output(script(context.Background(), "stop", dir)); err != nil {
		return err
	}
	return os.RemoveAll(dir)
}

// ConfDir returns the directory of the cluster's site files.
func (c *Cluster) ConfDir() string { return filepath.Join(c.Dir, "conf") }

// Put writes a new HDFS file, and makes its directory if need be.
func (c *Cluster) Put(name string, r io.Reader) error {
	if err := c.FS.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	w, err := c.FS.Create(name)
	if err != nil {
		return err
	}
	if _, err := io.Copy(w, r); err != nil {
		return errors.Join(err, w.Close())
	}
	// The NameNode may hear of the last block only after the first Close.
	return poll(context.Background(), func() (bool, error) {
		err := w.Close()
		return !hdfs.IsErrReplicating(err), err
	})
}

// ReadDir returns the contents of each file in an HDFS directory, by name. A
// subdirectory is listed as its name and a slash, with no contents.
func (c *Cluster) ReadDir(dir string) (map[string][]byte, error) {
	entries, err := c.FS.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	files := make(map[string][]byte)
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() {
			files[name+"/"] = nil
		} else if files[name], err = c.FS.ReadFile(path.Join(dir, name)); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// Download copies an HDFS directory into a new local one.
func (c *Cluster) Download(remote, local string) error {
	entries, err := c.FS.ReadDir(remote)
	if err == nil {
		err = os.Mkdir(local, 0o755)
	}
	for i := 0; i < len(entries) && err == nil; i++ {
		name := entries[i].Name()
		download := c.FS.CopyToLocal
		if entries[i].IsDir() {
			download = c.Download
		}
		err = download(path.Join(remote, name), filepath.Join(local, name))
	}
	return err
}

// Bundle returns the URI of tezling's archive in HDFS. The first call builds it
// from the working tree.
func (c *Cluster) Bundle() (string, error) { return c.bundle() }

func (c *Cluster) uploadBundle() (string, error) {
	dir, err := os.MkdirTemp("", "tezling-bundle.")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	binary, archive := filepath.Join(dir, "tezling"), filepath.Join(dir, "tezling.tar.gz")

	build := exec.Command("go", "build", "-trimpath", "-o", binary, "./cmd/tezling")
	build.Dir = moduleRoot()
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	for _, cmd := range []*exec.Cmd{build, exec.Command(binary, "bundle", archive)} {
		if _, err := output(cmd); err != nil {
			return "", err
		}
	}
	f, err := os.Open(archive)
	if err != nil {
		return "", err
	}
	defer f.Close()
	name := path.Join("/apps", filepath.Base(dir), "tezling.tar.gz")
	return "hdfs://" + c.NameNode + name, c.Put(name, f)
}
