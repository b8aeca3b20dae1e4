package client

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/hdfsio"
	"github.com/tezling/tezling/internal/conf"
	"github.com/tezling/tezling/internal/plan"
)

// The classes of error that have their own exit codes.
var (
	ErrCluster     = errors.New("the cluster could not be used")
	ErrUnsupported = errors.New("tezling cannot reach this site's file system")
)

// byHand is the way round ErrUnsupported.
const byHand = "write the archive with `tezling bundle`, and upload it with `hdfs dfs -put`"

// Site is a cluster as a Tez client would see it.
type Site struct {
	// Keytab and Principal choose the Kerberos login. Without a keytab, it is kinit's.
	Keytab, Principal string

	config     *conf.Conf
	hasTezSite bool
}

// LoadSite reads the site files in the values of HADOOP_CONF_DIR and
// TEZ_CONF_DIR, and puts each key=value of overrides on top, as -D does.
func LoadSite(hadoopDir, tezDir string, overrides []string) (*Site, error) {
	if hadoopDir == "" {
		return nil, errors.New("set HADOOP_CONF_DIR to the directory of the cluster's core-site.xml")
	}
	if _, err := os.Stat(filepath.Join(hadoopDir, "core-site.xml")); err != nil {
		return nil, fmt.Errorf("HADOOP_CONF_DIR must be the directory of the cluster's core-site.xml: %w", err)
	}
	_, err := os.Stat(filepath.Join(tezDir, "tez-site.xml"))
	if tezDir == "" {
		_, err = os.Stat(filepath.Join(hadoopDir, "tez-site.xml"))
	} else if err != nil {
		return nil, fmt.Errorf("TEZ_CONF_DIR must be the directory of tez-site.xml: %w", err)
	}
	site := &Site{hasTezSite: err == nil}
	// A site file that both have is Hadoop's own, as on the hadoop command's class path.
	if site.config, err = conf.LoadDirs(hadoopDir, tezDir); err != nil {
		return nil, err
	}
	for _, override := range overrides {
		setting, err := ParseSetting(override)
		if err != nil {
			return nil, err
		}
		site.config.Set(setting.Key, setting.Value)
	}
	return site, nil
}

// Classify puts a file system's error in its class.
func Classify(err error) error {
	if _, ok := errors.AsType[*ipo.Unsupported](err); ok {
		return fmt.Errorf("%w: %w", ErrUnsupported, err)
	}
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%w: %w", ErrCluster, err)
	}
	return err
}

// exposure is who else can use or change a file.
type exposure struct {
	private  string // the file or ancestor that keeps it out of YARN's public cache
	writable string // the file or ancestor through which anyone could replace it
}

func (s *store) exposure(ctx context.Context, file hdfsio.FileInfo) (e exposure, err error) {
	if file.Mode&0o004 == 0 {
		e.private = file.Path
	}
	if file.Mode&0o002 != 0 {
		e.writable = file.Path
	}
	root, rest := plan.SplitPath(file.Path)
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

// pathToURI encodes a qualified Hadoop path for a list such as tez.aux.uris.
func pathToURI(qualified string) string {
	root, rest := plan.SplitPath(qualified)
	return root + strings.ReplaceAll((&url.URL{Path: rest}).EscapedPath(), ",", "%2C")
}

// uriToPath decodes an entry of such a list, and refuses what java.net.URI does.
func uriToPath(entry string) (string, error) {
	if i := strings.IndexAny(entry, " \t\r\n\"<>\\^`{|}"); i >= 0 {
		return "", fmt.Errorf("%q is no URI, because it holds %q", entry, entry[i])
	}
	location, _, _ := strings.Cut(entry, "#")
	return url.PathUnescape(location)
}
