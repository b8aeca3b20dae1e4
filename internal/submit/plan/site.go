package plan

import (
	"strings"

	"github.com/tezling/tezling/internal/fs/vfs"
)

// Qualify returns a path with its file system, so that it means the same to the
// client, the AM and every task.
func (s Site) Qualify(text string) string {
	dir, _ := vfs.ParsePath(s.WorkDir) // a picture of a DAG has none
	p, err := vfs.ParsePath(text)
	if first, _, _ := strings.Cut(text, "/"); err != nil && strings.Contains(text, ":/") && strings.HasSuffix(first, ":") {
		return text // a mistyped scheme, which the file system will name
	}
	if err != nil || p.Scheme == "" { // 09:00 is a name here, and //a has no host
		p = vfs.Path{Path: text}
	}
	return p.Under(dir).String()
}

var globEscapes = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`)

// EscapeGlob returns the glob that matches only a path.
func EscapeGlob(path string) string {
	root, rest := vfs.SplitPath(path)
	return root + globEscapes.Replace(rest)
}

// QualifyGlob is Qualify for an input, in which the characters of the working
// directory must stand for themselves.
func (s Site) QualifyGlob(glob string) string {
	s.WorkDir = EscapeGlob(s.WorkDir)
	return s.Qualify(glob)
}
