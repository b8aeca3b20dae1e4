// Package sites is a cluster as a client sees it: its settings, the login to its file
// systems, and the edits that switch tezling on.
package sites

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
)

// The classes of error that have their own exit codes.
var (
	ErrCluster     = errors.New("the cluster could not be used")
	ErrUnsupported = errors.New("tezling cannot reach this site's file system")
)

// Site is a cluster as a Tez client would see it.
type Site struct {
	// Keytab and Principal choose the Kerberos login. Without a keytab, it is kinit's.
	Keytab, Principal string

	Config     *conf.Conf
	HasTezSite bool
}

// Load reads the site files in the values of HADOOP_CONF_DIR and
// TEZ_CONF_DIR, and puts each key=value of overrides on top, as -D does.
func Load(hadoopDir, tezDir string, overrides []string) (*Site, error) {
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
	site := &Site{HasTezSite: err == nil}
	// A site file that both have is Hadoop's own, as on the hadoop command's class path.
	if site.Config, err = conf.LoadDirs(hadoopDir, tezDir); err != nil {
		return nil, err
	}
	for _, override := range overrides {
		setting, err := ParseSetting(override)
		if err != nil {
			return nil, err
		}
		site.Config.Set(setting.Key, setting.Value)
	}
	return site, nil
}

// AddFile puts a further site file on top of the others, and under the overrides.
func (s *Site) AddFile(name string) error {
	config, err := s.Config.WithFile(name)
	if err == nil {
		s.Config = config
	}
	return err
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
