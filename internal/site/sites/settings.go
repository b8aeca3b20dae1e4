package sites

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/site/bundles"
	"github.com/tezling/tezling/internal/site/findings"
)

// The settings that switch tezling on, and what goes into them.
const (
	AuxKey        = "tez.aux.uris"
	LibKey        = "tez.lib.uris"
	EnvKey        = "tez.task.launch.env"
	ClusterEnvKey = "tez.task.launch.cluster-default.env"
	AdminEnvKey   = "yarn.nodemanager.admin-env"

	// LinkName is the bundle's directory in a container.
	LinkName = "tezling"
	HookPath = "./" + LinkName + "/" + bundles.HookName
	BashEnv  = "BASH_ENV="
)

// EnvKeys are the lists of variables that reach a task. Tez joins the values of
// a variable that several set with colons. MapReduce and Hive read the last four.
var EnvKeys = []string{EnvKey, ClusterEnvKey, "mapreduce.admin.user.env", "mapreduce.map.env", "mapreduce.reduce.env", "mapred.child.env"}

// Setting is a key and the value that it should have.
type Setting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// ParseSetting reads the argument of -D.
func ParseSetting(text string) (Setting, error) {
	key, value, ok := strings.Cut(text, "=")
	key = strings.TrimSpace(key)
	if !ok || key == "" {
		return Setting{}, fmt.Errorf("-D takes KEY=VALUE, not %q", text)
	}
	return Setting{key, value}, nil
}

// Entries splits a list at commas. Like Tez, it trims nothing.
func Entries(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
}

// IsBundle reports whether an entry of tez.aux.uris is meant to be tezling's.
func IsBundle(entry string) bool {
	location, link, _ := strings.Cut(strings.TrimSpace(entry), "#")
	name := path.Base(location)
	return link == LinkName || bundles.IsTarGz(name) && (strings.HasPrefix(name, "tezling-") || strings.HasPrefix(name, "tezling."))
}

// IsHook reports whether a value of BASH_ENV is meant to be tezling's.
func (s *Site) IsHook(script string) bool {
	dir, name := path.Split(strings.TrimSpace(script))
	return name == bundles.HookName && (path.Base(dir) == LinkName || slices.ContainsFunc(s.Bundles(), func(entry string) bool {
		return strings.HasSuffix(strings.TrimSpace(entry), "#"+path.Base(dir))
	}))
}

// SetsHook reports whether an entry of a list of variables is meant to name the hook.
func (s *Site) SetsHook(entry string) bool {
	script, ok := strings.CutPrefix(strings.TrimSpace(entry), BashEnv)
	return ok && s.IsHook(script)
}

// Bundles returns the entries of tez.aux.uris that are meant to be tezling's.
func (s *Site) Bundles() []string {
	return slices.DeleteFunc(Entries(s.Config.Get(AuxKey, "")), func(entry string) bool { return !IsBundle(entry) })
}

// OwnScripts returns each BASH_ENV that is the site's own, with its key.
func (s *Site) OwnScripts() (scripts []Setting) {
	add := func(key, script string) {
		if !s.IsHook(script) {
			scripts = append(scripts, Setting{key, script})
		}
	}
	for _, key := range append(slices.Clone(EnvKeys), AdminEnvKey) {
		for _, entry := range Entries(s.Config.Get(key, "")) {
			if script, ok := strings.CutPrefix(entry, BashEnv); ok {
				add(key, script)
			}
		}
	}
	if script, ok := s.Config.Lookup(AdminEnvKey + ".BASH_ENV"); ok {
		add(AdminEnvKey+".BASH_ENV", script)
	}
	return scripts
}

// ChainHook is the advice for a site that has a BASH_ENV of its own.
func ChainHook(script Setting) findings.Finding {
	return findings.Warn("hook",
		fmt.Sprintf("%s sets BASH_ENV to %q, and bash takes only one: tasks stay on the JVM unless that script sources the hook", script.Key, script.Value),
		fmt.Sprintf("end the script with: if [ -r %s ]; then . %[1]s; fi", HookPath))
}

// SwitchOn returns the settings that make jobs run the bundle at a URI, and keep
// all else that the site sets.
func (s *Site) SwitchOn(uri string) (settings []Setting, notes []findings.Finding) {
	settings = []Setting{s.Edit(AuxKey, func(list []string) []string {
		// Tez gives this name to an archive only while it is alone in the list.
		if len(list) == 1 && bundles.IsArchive(list[0]) && !strings.Contains(list[0], "#") && !IsBundle(list[0]) {
			list[0] += "#tezlib"
		}
		return append(slices.DeleteFunc(list, IsBundle), uri+"#"+LinkName)
	})}

	home := EnvKey
	if slices.ContainsFunc(Entries(s.Config.Get(ClusterEnvKey, "")), s.SetsHook) {
		home = ClusterEnvKey
	}
	for _, script := range s.OwnScripts() {
		home, notes = "", append(notes, ChainHook(script))
	}
	for _, key := range EnvKeys {
		if key != home && !slices.ContainsFunc(Entries(s.Config.Get(key, "")), s.SetsHook) {
			continue
		}
		settings = append(settings, s.Edit(key, func(list []string) []string {
			list = slices.DeleteFunc(list, s.SetsHook)
			if key == home {
				list = append(list, BashEnv+HookPath)
			}
			return list
		}))
	}
	return settings, notes
}

// Edit changes a list. It keeps the ${variables} that the site wrote, unless one
// hides something that has to change.
func (s *Site) Edit(key string, change func([]string) []string) Setting {
	apply := func(list string) string { return strings.Join(change(Entries(list)), ",") }
	expanded, written := apply(s.Config.Get(key, "")), apply(maps.Collect(s.Config.Raw())[key])
	trial := conf.Over(s.Config)
	trial.Set(key, written)
	if trial.Get(key, "") == expanded {
		return Setting{key, written}
	}
	return Setting{key, expanded}
}
