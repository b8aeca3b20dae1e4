package subprocess

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/tezling/tezling/internal/base/conf"
)

// Environment is a command's variables.
type Environment map[string]string

// Inherit returns the variables that a task's JVM would have, given those of this process.
func Inherit(pairs []string, workDir string) Environment {
	env := make(Environment)
	env.PutPairs(pairs)
	env["PWD"] = workDir
	if isHook(env["BASH_ENV"], workDir) {
		delete(env, "BASH_ENV")
	}
	return env
}

// PutPairs takes texts of the form NAME=VALUE, and ignores others.
func (e Environment) PutPairs(pairs []string) {
	for _, pair := range pairs {
		if name, value, ok := strings.Cut(pair, "="); ok {
			e[name] = value
		}
	}
}

// Put adds a setting. Its value is cut to a limit, unless that is negative.
func (e Environment) Put(key, value string, limit int) { e[variableName(key)] = truncate(value, limit) }

// PutSettings adds all settings but some, under their old names too.
func (e Environment) PutSettings(settings *conf.Conf, limit int, except ...string) {
	put := func(key string) {
		if value, ok := settings.Lookup(key); ok && !slices.Contains(except, key) {
			e.Put(key, value, limit)
		}
	}
	for key := range conf.OldNames() {
		// A Java task knows the old names of MapReduce, but has not loaded YARN's.
		if !strings.HasPrefix(key, "yarn.") || strings.HasPrefix(key, "yarn.app.mapreduce.") {
			put(key)
		}
	}
	for key := range settings.Raw() {
		put(key)
	}
}

// Pairs returns the variables as [Start] takes them.
func (e Environment) Pairs() []string {
	pairs := slices.Sorted(maps.Keys(e))
	for i, name := range pairs {
		pairs[i] = name + "=" + e[name]
	}
	return pairs
}

// isHook reports whether a script is the one that starts tezling, and so would
// not be in the environment of a JVM.
func isHook(script, workDir string) bool {
	dir, name := filepath.Split(script)
	return name == "hook.sh" && IsFile(Resolve(workDir, dir+"tezling"))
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
