package admin

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/hive/plan"
	"github.com/tezling/tezling/internal/site/bundles"
	"github.com/tezling/tezling/internal/site/sites"
)

const (
	hiveSite = "hive-site.xml"

	preHooksKey  = "hive.exec.pre.hooks"
	postHooksKey = "hive.exec.post.hooks"
	assessKey    = "tezling.assess.dir"
)

// HiveEnv holds the variables by which Hive's own scripts find its files.
type HiveEnv struct{ Home, ConfDir, AuxJars string }

// WithHive makes a site Hive's, if a hive-site.xml is where Hive would look.
func (s *Site) WithHive(env HiveEnv, hadoopDir string) error {
	dir := env.ConfDir
	if dir == "" && env.Home != "" {
		dir = filepath.Join(env.Home, "conf")
	}
	file := filepath.Join(cmp.Or(dir, hadoopDir), hiveSite)
	_, err := os.Stat(file)
	if err != nil && env.ConfDir != "" {
		return fmt.Errorf("HIVE_CONF_DIR must be the directory of %s: %w", hiveSite, err)
	}
	if err == nil {
		s.hive = &env
		// HiveServer2 lays its own file over Hive's. A missing one adds nothing.
		return errors.Join(s.AddFile(file), s.AddFile(filepath.Join(filepath.Dir(file), "hiveserver2-site.xml")))
	}
	return nil
}

func trimmedEntries(list string) (entries []string) {
	for _, entry := range sites.Entries(list) {
		entry = strings.TrimSpace(entry)
		if entry != "" {
			entries = append(entries, entry)
		}
	}
	return entries
}

func (s *Site) namesHook(key string) bool {
	return slices.Contains(trimmedEntries(s.Config.Get(key, "")), plan.Hook)
}

// hooksWithOurs puts the hook last, so that it sees what the others have made of a query.
func (s *Site) hooksWithOurs() sites.Setting {
	return s.Edit(preHooksKey, func(list []string) []string {
		others := slices.DeleteFunc(trimmedEntries(strings.Join(list, ",")), func(hook string) bool { return hook == plan.Hook })
		return append(others, plan.Hook)
	})
}

// statementsFor uses what Hive reads for each query, since a pooled session has long had Tez's settings.
func (s *Site) statementsFor(bundle string) []string {
	statements := []string{"ADD ARCHIVE " + bundle}
	script := "./" + path.Base(bundle) + "/" + bundles.HookName
	for _, key := range []string{"mapreduce.map.env", "mapreduce.reduce.env"} {
		others := slices.DeleteFunc(sites.Entries(s.Config.Get(key, s.Config.Get("mapred.child.env", ""))), s.SetsHook)
		statements = append(statements, "SET "+key+"="+strings.Join(append(others, sites.BashEnv+script), ","))
	}
	return append(statements, "SET "+preHooksKey+"="+s.hooksWithOurs().Value)
}
