package client

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/base/limits"
)

func (s *Site) missingTezSite() []Finding {
	if s.hasTezSite {
		return nil
	}
	return []Finding{warning("settings", "there is no tez-site.xml, so what it sets is not taken into account", "set TEZ_CONF_DIR to its directory")}
}

func (s *Site) checkURIs() (found []Finding) {
	fail := func(fix, format string, args ...any) {
		found = append(found, failure("uris", fmt.Sprintf(format, args...), fix))
	}
	for _, entry := range entries(s.config.Get(auxKey, "")) {
		if _, err := uriToPath(entry); err != nil {
			fail("leave no space or line end around an entry, percent-encode its path, and define its variables", "in %s, %v", auxKey, err)
		}
	}
	if slices.ContainsFunc(entries(s.config.Get(libKey, "")), isBundle) {
		fail("move it to "+auxKey, "the bundle is in %s, where a second entry takes Tez's own jars off the class path", libKey)
	}
	switch bundles := s.bundles(); {
	case len(bundles) == 0:
		fail(reinstall, "%s names no tezling bundle, so tasks run on the JVM", auxKey)
	case len(bundles) > 1:
		fail(reinstall, "%s names %d tezling bundles", auxKey, len(bundles))
	case s.link() == "":
		fail("end the entry with #"+linkName, "%s has no #name; alone in %s, it displaces Tez itself", bundles[0], auxKey)
	}
	return found
}

// link returns the name of the bundle's directory in a container.
func (s *Site) link() string {
	bundles := s.bundles()
	if len(bundles) == 0 {
		return linkName
	}
	_, link, _ := strings.Cut(strings.TrimSpace(bundles[0]), "#")
	return link
}

func (s *Site) checkHook() (found []Finding) {
	fail := func(fix, format string, args ...any) {
		found = append(found, failure("hook", fmt.Sprintf(format, args...), fix))
	}
	write := "write it as " + bashEnv + hookPath
	var keys []string
	for _, key := range envKeys {
		for _, entry := range entries(s.config.Get(key, "")) {
			if !s.setsHook(entry) {
				continue
			}
			keys = append(keys, key)
			script := strings.TrimPrefix(strings.TrimPrefix(entry, bashEnv), "{{PWD}}/")
			switch {
			case entry != strings.TrimSpace(entry):
				fail(write+", with nothing around it", "Tez does not trim %q in %s", entry, key)
			case strings.Contains(script, "$"):
				fail(write, "the client expands the variable in %s, so the path is not the container's", entry)
			case s.link() != "" && path.Clean(script) != path.Join(s.link(), hookName):
				fail(reinstall, "%s sets %s, but the bundle is unpacked to ./%s", key, entry, s.link())
			}
		}
	}
	if slices.ContainsFunc(entries(s.config.Get(adminEnvKey, "")), s.setsHook) || s.isHook(s.config.Get(adminEnvKey+".BASH_ENV", "")) {
		fail("move it to "+envKey, "%s gives the hook to every container of every application", adminEnvKey)
	}
	own := s.ownScripts()
	switch {
	case len(keys) == 0 && len(own) == 0:
		fail(reinstall, "%s does not set %s%s, so tasks run on the JVM", envKey, bashEnv, hookPath)
	case len(keys) == 0:
		for _, script := range own {
			found = append(found, chainHook(script))
		}
	case len(own) > 0:
		fail("remove the hook from "+keys[0]+", and "+chainHook(own[0]).Fix,
			"the hook in %s is joined to the BASH_ENV of %s with a colon, so neither script runs", keys[0], own[0].Key)
	// No task reads both of these.
	case len(keys) > 1 && !slices.Equal(keys, []string{"mapreduce.map.env", "mapreduce.reduce.env"}):
		fail(reinstall, "BASH_ENV is set more than once (%s), and Tez joins the values with a colon", strings.Join(keys, ", "))
	case keys[0] != envKey && keys[0] != clusterEnvKey:
		found = append(found, warning("hook", "only MapReduce and Hive read "+keys[0], "for every Tez job, move the hook to "+envKey))
	case len(found) == 0:
		found = append(found, passed("hook", keys[0]+" names the hook"))
	}
	return found
}

func (s *Site) checkEnvironment() (found []Finding) {
	variables := entries(s.config.Get(envKey, "") + "," + s.config.Get(clusterEnvKey, ""))
	count := func(name string) (n int) {
		for _, entry := range variables {
			if strings.HasPrefix(entry, name+"=") {
				n++
			}
		}
		return n
	}
	if count("JAVA_HOME") > 1 {
		found = append(found, failure("environment", "JAVA_HOME is set more than once, and Tez joins the values with a colon, so no JVM can start",
			"set it once, in "+envKey+" or "+clusterEnvKey))
	}
	if slices.ContainsFunc(entries(s.config.Get(clusterEnvKey, "")), s.setsHook) && count("LD_LIBRARY_PATH") == 0 {
		found = append(found, warning("environment", "setting "+clusterEnvKey+" drops its default, which gives JVM tasks Hadoop's native libraries",
			"add LD_LIBRARY_PATH=$HADOOP_COMMON_HOME/lib/native/ to it"))
	}
	if strings.HasSuffix(s.config.Trimmed("yarn.nodemanager.container-executor.class", ""), ".LinuxContainerExecutor") {
		found = append(found, warning("environment", "the hook has not been tested under LinuxContainerExecutor or Docker",
			"run one job, and look for NATIVE_TASKS in its counters"))
	}
	return found
}

func (s *Site) checkMemory() (found []Finding) {
	size := s.config.Int64("tez.task.resource.memory.mb", 1024)
	if _, err := limits.Find(s.config, limits.Cgroups{}, size<<20); err != nil {
		found = append(found, failure("memory", err.Error(), "correct the setting; until then, tasks run on the JVM"))
	}
	if cause, fix := limits.VirtualTrap(s.config, size); cause != "" {
		found = append(found, warning("memory", cause, fix))
	}
	return found
}

func (s *Site) checkSwitches() (found []Finding) {
	for _, trap := range []struct {
		key     string
		def     bool
		ifMoved string
	}{
		{"tezling.enabled", true, "every task runs on the JVM"},
		{"tezling.strict", false, "a job fails if one of its tasks needs Java"},
		{"tez.local.mode", false, "tasks run inside the client's JVM, with no container"},
	} {
		switch value := s.config.Trimmed(trap.key, ""); {
		case s.config.Bool(trap.key, trap.def) != trap.def:
			found = append(found, warning("settings", fmt.Sprintf("%s is %s, so %s", trap.key, value, trap.ifMoved), "remove the setting, unless you mean that"))
		case value != "" && !strings.EqualFold(value, fmt.Sprint(trap.def)):
			found = append(found, warning("settings", fmt.Sprintf("%s is %q, which counts as %t", trap.key, value, trap.def), "write true or false"))
		}
	}
	return found
}
