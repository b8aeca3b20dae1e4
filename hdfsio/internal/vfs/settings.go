package vfs

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/tezling/tezling/child/ipo"
)

// Qualify parses a path and completes it as Hadoop does: the scheme and the
// authority come from fs.defaultFS, and a relative path starts at the user's
// home directory, or for file: at the working directory.
func Qualify(config ipo.Config, user, text string) (Path, error) {
	p, err := ParsePath(text)
	if err != nil {
		return Path{}, err
	}
	if p.Scheme == "" || p.Authority == "" && p.Scheme != "file" {
		root, err := defaultFS(config)
		if err != nil {
			return Path{}, err
		}
		if p.Scheme == "" {
			p.Scheme = root.Scheme
		}
		if p.Authority == "" && p.Scheme == root.Scheme {
			p.Authority = root.Authority
		}
	}
	if p.Path == "" {
		p.Path = "/"
	}
	if strings.HasPrefix(p.Path, "/") {
		return p, nil
	}
	relative := p.Path
	if p.Scheme == "file" {
		if p.Path, err = os.Getwd(); err != nil {
			return Path{}, fmt.Errorf("resolving the relative path %s: %w", text, err)
		}
		return p.Join(relative), nil
	}
	p.Path = Setting(config, "dfs.user.home.dir.prefix", "/user")
	return p.Join(user, relative), nil
}

func defaultFS(config ipo.Config) (Path, error) {
	name := Setting(config, "fs.defaultFS", "file:///")
	switch {
	case name == "local": // Hadoop still takes both of these old forms
		name = "file:///"
	case !strings.Contains(name, "/"):
		name = "hdfs://" + name
	}
	root, err := ParsePath(name)
	if err != nil || root.Scheme == "" {
		return Path{}, fmt.Errorf("fs.defaultFS is %q; set it to a URI such as hdfs://host:8020", name)
	}
	return root, nil
}

// Setting returns a trimmed setting, or otherwise if it is unset or blank.
func Setting(config ipo.Config, key, otherwise string) string {
	value, _ := config.Lookup(key)
	if value = strings.TrimSpace(value); value != "" {
		return value
	}
	return otherwise
}

var umaskClause = regexp.MustCompile(`^\s*([ugoa]*)([+=-])([rwx]*)\s*$`)

// Umask returns the permissions that new files and directories do not get.
func Umask(config ipo.Config) (fs.FileMode, error) {
	const key = "fs.permissions.umask-mode"
	text := Setting(config, key, "022")
	if mask, err := strconv.ParseUint(strings.TrimPrefix(text, "+"), 8, 9); err == nil {
		return fs.FileMode(mask), nil
	}
	// The symbolic form lists what is allowed, starting from nothing.
	var allowed fs.FileMode
	for clause := range strings.SplitSeq(strings.TrimRight(text, ", "), ",") {
		m := umaskClause.FindStringSubmatch(clause)
		if m == nil {
			return 0, fmt.Errorf("%s is %q; set it to a mask such as 022 or u=rwx,g=rx,o=", key, text)
		}
		who := modeBits(m[1])
		if who == 0 {
			who = fs.ModePerm
		}
		switch what := who & modeBits(m[3]); m[2] {
		case "+":
			allowed |= what
		case "-":
			allowed &^= what
		default:
			allowed = allowed&^who | what
		}
	}
	return fs.ModePerm &^ allowed, nil
}

func modeBits(letters string) (bits fs.FileMode) {
	for _, letter := range letters {
		bits |= [...]fs.FileMode{0o700, 0o070, 0o007, 0o777, 0o444, 0o222, 0o111}[strings.IndexRune("ugoarwx", letter)]
	}
	return bits
}
