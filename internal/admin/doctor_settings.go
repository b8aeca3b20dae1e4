package admin

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/base/limits"
	"github.com/tezling/tezling/internal/site/bundles"
	"github.com/tezling/tezling/internal/site/findings"
	"github.com/tezling/tezling/internal/site/sites"
)

func (s *Site) missingTezSite() []findings.Finding {
	if s.HasTezSite {
		return nil
	}
	return []findings.Finding{findings.Warn("settings", "there is no tez-site.xml, so what it sets is not taken into account", "set TEZ_CONF_DIR to its directory")}
}

func (s *Site) checkURIs() (found []findings.Finding) {
	fail := func(fix, format string, args ...any) {
		found = append(found, findings.Fail("uris", fmt.Sprintf(format, args...), fix))
	}
	for _, entry := range sites.Entries(s.Config.Get(sites.AuxKey, "")) {
		if _, err := sites.URIToPath(entry); err != nil {
			fail("leave no space or line end around an entry, percent-encode its path, and define its variables", "in %s, %v", sites.AuxKey, err)
		}
	}
	if slices.ContainsFunc(sites.Entries(s.Config.Get(sites.LibKey, "")), sites.IsBundle) {
		fail("move it to "+sites.AuxKey, "the bundle is in %s, where a second entry takes Tez's own jars off the class path", sites.LibKey)
	}
	switch bundles := s.Bundles(); {
	case len(bundles) == 0:
		fail(reinstall, "%s names no tezling bundle, so tasks run on the JVM", sites.AuxKey)
	case len(bundles) > 1:
		fail(reinstall, "%s names %d tezling bundles", sites.AuxKey, len(bundles))
	case s.link() == "":
		fail("end the entry with #"+sites.LinkName, "%s has no #name; alone in %s, it displaces Tez itself", bundles[0], sites.AuxKey)
	}
	return found
}

// link returns the name of the bundle's directory in a container.
func (s *Site) link() string {
	bundles := s.Bundles()
	if len(bundles) == 0 {
		return sites.LinkName
	}
	_, link, _ := strings.Cut(strings.TrimSpace(bundles[0]), "#")
	return link
}

func (s *Site) checkHook() (found []findings.Finding) {
	fail := func(fix, format string, args ...any) {
		found = append(found, findings.Fail("hook", fmt.Sprintf(format, args...), fix))
	}
	write := "write it as " + sites.BashEnv + sites.HookPath
	var keys []string
	for _, key := range sites.EnvKeys {
		for _, entry := range sites.Entries(s.Config.Get(key, "")) {
			if !s.SetsHook(entry) {
				continue
			}
			keys = append(keys, key)
			script := strings.TrimPrefix(strings.TrimPrefix(entry, sites.BashEnv), "{{PWD}}/")
			switch {
			case entry != strings.TrimSpace(entry):
				fail(write+", with nothing around it", "Tez does not trim %q in %s", entry, key)
			case strings.Contains(script, "$"):
				fail(write, "the client expands the variable in %s, so the path is not the container's", entry)
			case s.link() != "" && path.Clean(script) != path.Join(s.link(), bundles.HookName):
				fail(reinstall, "%s sets %s, but the bundle is unpacked to ./%s", key, entry, s.link())
			}
		}
	}
	if slices.ContainsFunc(sites.Entries(s.Config.Get(sites.AdminEnvKey, "")), s.SetsHook) || s.IsHook(s.Config.Get(sites.AdminEnvKey+".BASH_ENV", "")) {
		fail("move it to "+sites.EnvKey, "%s gives the hook to every container of every application", sites.AdminEnvKey)
	}
	own := s.OwnScripts()
	switch {
	case len(keys) == 0 && len(own) == 0:
		fail(reinstall, "%s does not set %s%s, so tasks run on the JVM", sites.EnvKey, sites.BashEnv, sites.HookPath)
	case len(keys) == 0:
		for _, script := range own {
			found = append(found, sites.ChainHook(script))
		}
	case len(own) > 0:
		fail("remove the hook from "+keys[0]+", and "+sites.ChainHook(own[0]).Fix,
			"the hook in %s is joined to the BASH_ENV of %s with a colon, so neither script runs", keys[0], own[0].Key)
	// No task reads both of these.
	case len(keys) > 1 && !slices.Equal(keys, []string{"mapreduce.map.env", "mapreduce.reduce.env"}):
		fail(reinstall, "BASH_ENV is set more than once (%s), and Tez joins the values with a colon", strings.Join(keys, ", "))
	case keys[0] != sites.EnvKey && keys[0] != sites.ClusterEnvKey:
		found = append(found, findings.Warn("hook", "only MapReduce and Hive read "+keys[0], "for every Tez job, move the hook to "+sites.EnvKey))
	case len(found) == 0:
		found = append(found, findings.Pass("hook", keys[0]+" names the hook"))
	}
	return found
}

func (s *Site) checkEnvironment() (found []findings.Finding) {
	variables := sites.Entries(s.Config.Get(sites.EnvKey, "") + "," + s.Config.Get(sites.ClusterEnvKey, ""))
	count := func(name string) (n int) {
		for _, entry := range variables {
			if strings.HasPrefix(entry, name+"=") {
				n++
			}
		}
		return n
	}
	if count("JAVA_HOME") > 1 {
		found = append(found, findings.Fail("environment", "JAVA_HOME is set more than once, and Tez joins the values with a colon, so no JVM can start",
			"set it once, in "+sites.EnvKey+" or "+sites.ClusterEnvKey))
	}
	if slices.ContainsFunc(sites.Entries(s.Config.Get(sites.ClusterEnvKey, "")), s.SetsHook) && count("LD_LIBRARY_PATH") == 0 {
		found = append(found, findings.Warn("environment", "setting "+sites.ClusterEnvKey+" drops its default, which gives JVM tasks Hadoop's native libraries",
			"add LD_LIBRARY_PATH=$HADOOP_COMMON_HOME/lib/native/ to it"))
	}
	if strings.HasSuffix(s.Config.Trimmed("yarn.nodemanager.container-executor.class", ""), ".LinuxContainerExecutor") {
		found = append(found, findings.Warn("environment", "the hook has not been tested under LinuxContainerExecutor or Docker",
			"run one job, and look for NATIVE_TASKS in its counters"))
	}
	return found
}

func (s *Site) checkMemory() (found []findings.Finding) {
	size := s.Config.Int64("tez.task.resource.memory.mb", 1024)
	if _, err := limits.Find(s.Config, limits.Cgroups{}, size<<20); err != nil {
		found = append(found, findings.Fail("memory", err.Error(), "correct the setting; until then, tasks run on the JVM"))
	}
	if cause, fix := limits.VirtualTrap(s.Config, size); cause != "" {
		found = append(found, findings.Warn("memory", cause, fix))
	}
	return found
}

func (s *Site) checkSwitches() (found []findings.Finding) {
	for _, trap := range []struct {
		key     string
		def     bool
		ifMoved string
	}{
		{conf.EnabledKey, true, "every task runs on the JVM"},
		{conf.UserEnabledKey, true, "every task runs on the JVM"},
		{"tezling.strict", false, "a job fails if one of its tasks needs Java"},
		{"tez.local.mode", false, "tasks run inside the client's JVM, with no container"},
	} {
		switch value := s.Config.Trimmed(trap.key, ""); {
		case s.Config.Bool(trap.key, trap.def) != trap.def:
			found = append(found, findings.Warn("settings", fmt.Sprintf("%s is %s, so %s", trap.key, value, trap.ifMoved), "remove the setting, unless you mean that"))
		case value != "" && !strings.EqualFold(value, fmt.Sprint(trap.def)):
			found = append(found, findings.Warn("settings", fmt.Sprintf("%s is %q, which counts as %t", trap.key, value, trap.def), "write true or false"))
		}
	}
	return found
}
