package vfs

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
)

// Qualify parses a path and completes it as Hadoop does: the scheme and the
// authority come from fs.defaultFS, and a relative path starts at the user's
// home directory, or for file: at the working directory.
func Qualify(config ipo.Config, user, text string) (Path, error) {
	p, err := ParsePath(text)
	if err != nil {
		return Path{}, err
	}
	var dir Path
	if p.Scheme == "" || p.Authority == "" && p.Scheme != "file" {
		if dir, err = defaultFS(config); err != nil {
			return Path{}, err
		}
	}
	switch {
	case !p.isRelative():
	case dir.Scheme == "file":
		if dir.Path, err = os.Getwd(); err != nil {
			return Path{}, fmt.Errorf("resolving the relative path %s: %w", text, err)
		}
	default:
		dir.Path = homes(conf.Over(config), dir) + "/" + user
	}
	return p.Under(dir), nil
}

// homes returns the directory of a file system that holds the users' own.
func homes(c *conf.Conf, root Path) string {
	switch root.Scheme {
	case "viewfs":
		return c.Get(MountTablePrefix(c, root)+"homedir", "/user")
	case "s3a":
		return "/user"
	}
	return c.Trimmed("dfs.user.home.dir.prefix", "/user")
}

// MountTablePrefix returns how the settings of a viewfs: path's mount table begin.
func MountTablePrefix(c *conf.Conf, p Path) string {
	const prefix = "fs.viewfs.mounttable."
	name := p.Authority
	if c.Bool("fs.viewfs.ignore.port.in.mount.table.name", false) {
		name, _, _ = strings.Cut(name, ":")
	}
	return prefix + cmp.Or(name, c.Get(prefix+"default.name.key", "default")) + "."
}

func defaultFS(config ipo.Config) (Path, error) {
	name := conf.Over(config).Trimmed("fs.defaultFS", "file:///")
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

// Require returns an *ipo.Unsupported if a setting has any value but the one
// that Go implements.
func Require(c *conf.Conf, key, only string) error {
	if value := c.Trimmed(key, ""); value != "" && !strings.EqualFold(value, only) {
		return Unsupportedf("%s is %q, which Go does not implement", key, value)
	}
	return nil
}

var umaskClause = regexp.MustCompile(`^\s*([ugoa]*)([+=-])([rwx]*)\s*$`)

// Umask returns the permissions that new files and directories do not get.
func Umask(c *conf.Conf) (fs.FileMode, error) {
	const key = "fs.permissions.umask-mode"
	text := c.Trimmed(key, "022")
	if mask, err := strconv.ParseUint(strings.TrimPrefix(text, "+"), 8, 9); err == nil {
		return fs.FileMode(mask), nil
	}
	// The symbolic form lists what is allowed. Unlike in chmod, each clause starts
	// from nothing for those whom it names.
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
		allowed &^= who
		if m[2] != "-" {
			allowed |= who & modeBits(m[3])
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
