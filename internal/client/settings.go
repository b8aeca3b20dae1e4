package client

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/base/conf"
)

const (
	auxKey        = "tez.aux.uris"
	libKey        = "tez.lib.uris"
	envKey        = "tez.task.launch.env"
	clusterEnvKey = "tez.task.launch.cluster-default.env"
	adminEnvKey   = "yarn.nodemanager.admin-env"

	// linkName is the bundle's directory in a container.
	linkName = "tezling"
	hookPath = "./" + linkName + "/" + hookName
	bashEnv  = "BASH_ENV="
)

// envKeys are the lists of variables that reach a task. Tez joins the values of
// a variable that several set with colons. MapReduce and Hive read the last four.
var envKeys = []string{envKey, clusterEnvKey, "mapreduce.admin.user.env", "mapreduce.map.env", "mapreduce.reduce.env", "mapred.child.env"}

// Setting is a key and the value that it should have.
type Setting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// ParseSetting reads the argument of -D.
func ParseSetting(text string) (Setting, error) {
	key, value, ok := strings.Cut(text, "=")
	if key = strings.TrimSpace(key); !ok || key == "" {
		return Setting{}, fmt.Errorf("-D takes KEY=VALUE, not %q", text)
	}
	return Setting{key, value}, nil
}

// entries splits a list at commas. Like Tez, it trims nothing.
func entries(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
}

// isBundle reports whether an entry of tez.aux.uris is meant to be tezling's.
func isBundle(entry string) bool {
	location, link, _ := strings.Cut(strings.TrimSpace(entry), "#")
	name := path.Base(location)
	return link == linkName || isTarGz(name) && (strings.HasPrefix(name, "tezling-") || strings.HasPrefix(name, "tezling."))
}

// isHook reports whether a value of BASH_ENV is meant to be tezling's.
func (s *Site) isHook(script string) bool {
	dir, name := path.Split(strings.TrimSpace(script))
	return name == hookName && (path.Base(dir) == linkName || slices.ContainsFunc(s.bundles(), func(entry string) bool {
		return strings.HasSuffix(strings.TrimSpace(entry), "#"+path.Base(dir))
	}))
}

// setsHook reports whether an entry of a list of variables is meant to name the hook.
func (s *Site) setsHook(entry string) bool {
	script, ok := strings.CutPrefix(strings.TrimSpace(entry), bashEnv)
	return ok && s.isHook(script)
}

func (s *Site) bundles() []string {
	return slices.DeleteFunc(entries(s.config.Get(auxKey, "")), func(entry string) bool { return !isBundle(entry) })
}

// ownScripts returns each BASH_ENV that is the site's own, with its key.
func (s *Site) ownScripts() (scripts []Setting) {
	add := func(key, script string) {
		if !s.isHook(script) {
			scripts = append(scripts, Setting{key, script})
		}
	}
	for _, key := range append(slices.Clone(envKeys), adminEnvKey) {
		for _, entry := range entries(s.config.Get(key, "")) {
			if script, ok := strings.CutPrefix(entry, bashEnv); ok {
				add(key, script)
			}
		}
	}
	if script, ok := s.config.Lookup(adminEnvKey + ".BASH_ENV"); ok {
		add(adminEnvKey+".BASH_ENV", script)
	}
	return scripts
}

// chainHook is the advice for a site that has a BASH_ENV of its own.
func chainHook(script Setting) Finding {
	return warning("hook",
		fmt.Sprintf("%s sets BASH_ENV to %q, and bash takes only one: tasks stay on the JVM unless that script sources the hook", script.Key, script.Value),
		fmt.Sprintf("end the script with: if [ -r %s ]; then . %[1]s; fi", hookPath))
}

// switchOn returns the settings that make jobs run the bundle at a URI, and keep
// all else that the site sets.
func (s *Site) switchOn(uri string) (settings []Setting, notes []Finding) {
	settings = []Setting{s.edit(auxKey, func(list []string) []string {
		// Tez gives this name to an archive only while it is alone in the list.
		if len(list) == 1 && isArchive(list[0]) && !strings.Contains(list[0], "#") && !isBundle(list[0]) {
			list[0] += "#tezlib"
		}
		return append(slices.DeleteFunc(list, isBundle), uri+"#"+linkName)
	})}

	home := envKey
	if slices.ContainsFunc(entries(s.config.Get(clusterEnvKey, "")), s.setsHook) {
		home = clusterEnvKey
	}
	for _, script := range s.ownScripts() {
		home, notes = "", append(notes, chainHook(script))
	}
	for _, key := range envKeys {
		if key != home && !slices.ContainsFunc(entries(s.config.Get(key, "")), s.setsHook) {
			continue
		}
		settings = append(settings, s.edit(key, func(list []string) []string {
			if list = slices.DeleteFunc(list, s.setsHook); key == home {
				list = append(list, bashEnv+hookPath)
			}
			return list
		}))
	}
	return settings, notes
}

// edit changes a list. It keeps the ${variables} that the site wrote, unless one
// hides something that has to change.
func (s *Site) edit(key string, change func([]string) []string) Setting {
	apply := func(list string) string { return strings.Join(change(entries(list)), ",") }
	expanded, written := apply(s.config.Get(key, "")), apply(maps.Collect(s.config.Raw())[key])
	trial := conf.Over(s.config)
	if trial.Set(key, written); trial.Get(key, "") == expanded {
		return Setting{key, written}
	}
	return Setting{key, expanded}
}
