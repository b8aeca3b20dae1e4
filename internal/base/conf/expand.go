package conf

import (
	"fmt"
	"os"
	"os/user"
	"strings"
	"sync"
)

// maxSubstitutions is Hadoop's limit: a value that needs this many fails.
const maxSubstitutions = 20

// expand replaces variables from the left, and stops at the first that is
// unbound. A variable that refers to itself leaves the whole value as written.
func (c *Conf) expand(key, written string) string {
	value := written
	for range maxSubstitutions {
		start, end := findVariable(value)
		if start < 0 {
			return value
		}
		replacement, ok := c.variable(value[start+len("${") : end-len("}")])
		if !ok {
			return value
		}
		if strings.Contains(replacement, value[start:end]) {
			return written
		}
		value = value[:start] + replacement + value[end:]
	}
	c.fail(fmt.Errorf("setting %s needs %d or more ${} substitutions: look for settings that refer to each other", key, maxSubstitutions))
	return written
}

// findVariable returns the bounds of the first ${name} whose name is not empty
// and has no space or dollar sign, or -1. Nested variables thus go inside out.
func findVariable(s string) (start, end int) {
	for {
		skip := strings.Index(s[end:], "${")
		if skip < 0 {
			return -1, -1
		}
		start = end + skip
		length := strings.IndexAny(s[start+2:], "}$ ")
		if length < 0 {
			return -1, -1
		}
		end = start + 2 + length
		if length > 0 && s[end] == '}' {
			return start, end + 1
		}
	}
}

func (c *Conf) variable(name string) (value string, ok bool) {
	if spec, isEnv := strings.CutPrefix(name, "env."); isEnv && spec != "" {
		value, ok = fromEnvironment(spec)
	} else if value, ok = c.properties[name]; !ok {
		value, ok = builtInProperties()[name]
	}
	if ok {
		return value, true
	}
	return c.raw(name)
}

// fromEnvironment reads NAME, NAME-default or NAME:-default as a shell does.
func fromEnvironment(spec string) (string, bool) {
	name, fallback, hasFallback := strings.Cut(spec, "-")
	if !hasFallback {
		return os.LookupEnv(name)
	}
	name, emptyIsUnset := strings.CutSuffix(name, ":")
	if value, ok := os.LookupEnv(name); ok && (value != "" || !emptyIsUnset) {
		return value, true
	}
	return fallback, true
}

// builtInProperties are the system properties that every JVM has without a -D
// option, less those that describe the JVM or the operating system.
var builtInProperties = sync.OnceValue(func() map[string]string {
	properties := map[string]string{
		"file.separator": "/",
		"path.separator": ":",
		"line.separator": "\n",
		"java.io.tmpdir": "/tmp",
	}
	if u, err := user.Current(); err == nil {
		properties["user.name"], properties["user.home"] = u.Username, u.HomeDir
	}
	if dir, err := os.Getwd(); err == nil {
		properties["user.dir"] = dir
	}
	return properties
})
