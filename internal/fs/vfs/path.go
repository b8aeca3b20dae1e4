package vfs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
)

// Path is Hadoop's Path. Its text looks like a URI but is never percent-encoded
// and has no query or fragment: every character of a name stands for itself.
type Path struct {
	Scheme    string // such as hdfs; may be empty
	Authority string // such as host:8020; may be empty
	Path      string // with no repeated or final slash and no needless dots
}

var schemeSyntax = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*$`)

// ParsePath reads the text of a path as Hadoop does.
func ParsePath(text string) (Path, error) {
	if text == "" {
		return Path{}, errors.New("a path cannot be empty")
	}
	var p Path
	rest := text
	if i := strings.IndexAny(text, ":/"); i >= 0 && text[i] == ':' {
		p.Scheme, rest = text[:i], text[i+1:]
		if !schemeSyntax.MatchString(p.Scheme) || !strings.HasPrefix(rest, "/") {
			return Path{}, fmt.Errorf("the path %q has a colon before its first slash but does not begin like hdfs:/; write it as an absolute path", text)
		}
	}
	if len(rest) > 2 && strings.HasPrefix(rest, "//") {
		p.Authority, _, _ = strings.Cut(rest[2:], "/")
		rest = rest[2+len(p.Authority):]
	}
	if rest != "" {
		p.Path = path.Clean(rest)
	}
	return p, nil
}

// String returns the text that Hadoop prints for the path.
func (p Path) String() string {
	var prefix string
	if p.Scheme != "" {
		prefix = p.Scheme + ":"
	}
	if p.Authority != "" {
		prefix += "//" + p.Authority
	}
	return prefix + p.Path
}

// Join returns the path of a descendant. The names are taken literally.
func (p Path) Join(names ...string) Path {
	if p.Path == "" && p.Authority != "" {
		p.Path = "/"
	}
	p.Path = path.Join(p.Path, path.Join(names...))
	return p
}

// Under completes a path from a qualified directory: with its scheme, with its authority
// if the schemes agree, and with its path if p is relative.
func (p Path) Under(dir Path) Path {
	if p.isRelative() {
		p.Path = path.Join(dir.Path, p.Path)
	}
	p.Path = path.Join("/", p.Path)
	p.Scheme = cmp.Or(p.Scheme, dir.Scheme)
	if p.Scheme == dir.Scheme {
		p.Authority = cmp.Or(p.Authority, dir.Authority)
	}
	return p
}

func (p Path) isRelative() bool { return p.Scheme == "" && p.Authority == "" && !path.IsAbs(p.Path) }

// SplitPath cuts a qualified path into its scheme with any authority, and the rest.
func SplitPath(qualified string) (root, rest string) {
	p, err := ParsePath(qualified)
	if err != nil {
		return "", qualified
	}
	return Path{Scheme: p.Scheme, Authority: p.Authority}.String(), p.Path
}

// Dir returns the parent directory. The root is its own parent.
func (p Path) Dir() Path { return p.Join("..") }

// Name returns the path's last name, which is empty for the root.
func (p Path) Name() string {
	_, name := path.Split(p.Path)
	return name
}

// Error returns err as the failure of an operation on p, or nil if err is nil.
func (p Path) Error(op string, err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := err.(*fs.PathError); ok && inner.Path == p.Path { //nolint:errorlint // only a direct cause repeats the path
		err = inner.Err
	}
	return &fs.PathError{Op: op, Path: p.String(), Err: err}
}
