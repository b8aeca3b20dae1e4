package streaming

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/tezling/tezling/internal/base/conf"
)

// environment returns the inherited variables, under the job's settings, under
// those of -cmdenv.
func environment(inherited []string, settings *conf.Conf, workDir string) ([]string, error) {
	env := make(map[string]string)
	putAll := func(pairs []string) {
		for _, pair := range pairs {
			if name, value, ok := strings.Cut(pair, "="); ok {
				env[name] = value
			}
		}
	}
	putAll(inherited)
	env["PWD"] = workDir
	if isHook(env["BASH_ENV"], workDir) {
		delete(env, "BASH_ENV")
	}

	limit := settings.Int("stream.jobconf.truncate.limit", -1)
	putSetting := func(key string) {
		if value, ok := settings.Lookup(key); ok {
			env[variableName(key)] = truncate(value, limit)
		}
	}
	for key := range conf.OldNames() {
		// A Java task knows the old names of MapReduce, but has not loaded YARN's.
		if !strings.HasPrefix(key, "yarn.") || strings.HasPrefix(key, "yarn.app.mapreduce.") {
			putSetting(key)
		}
	}
	for key := range settings.Raw() {
		putSetting(key)
	}
	putAll(strings.Split(settings.Get("stream.addenvironment", ""), " "))

	env["TMPDIR"] = settings.Get("", "${java.io.tmpdir}")

	pairs := slices.Sorted(maps.Keys(env))
	for i, name := range pairs {
		pairs[i] = name + "=" + env[name]
	}
	return pairs, settings.Err()
}

// isHook reports whether a script is the one that starts tezling, and so would
// not be in the environment of a JVM.
func isHook(script, workDir string) bool {
	dir, name := filepath.Split(script)
	return name == "hook.sh" && isFile(resolve(workDir, dir+"tezling"))
}

// variableName has an underscore for each UTF-16 unit that is no ASCII letter or digit.
func variableName(key string) string {
	name := make([]byte, 0, len(key))
	for _, r := range key {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			name = append(name, byte(r))
		} else {
			name = append(name, "__"[:utf16.RuneLen(r)]...)
		}
	}
	return string(name)
}

// truncate keeps limit UTF-16 units, or all if that is negative.
func truncate(value string, limit int) string {
	if limit < 0 {
		return value
	}
	for i, r := range value {
		limit -= utf16.RuneLen(r)
		if limit < 0 {
			if limit == -1 && utf16.RuneLen(r) == 2 {
				return value[:i] + "?" // Java's spelling of half a character
			}
			return value[:i]
		}
	}
	return value
}

func getenv(env []string, name string) (value string) {
	for _, pair := range env {
		if v, ok := strings.CutPrefix(pair, name+"="); ok {
			value = v
		}
	}
	return value
}
