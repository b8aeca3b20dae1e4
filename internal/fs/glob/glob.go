// Package glob finds the paths that a Hadoop pattern matches, on any file system.
//
//	?       one character
//	*       any characters of a name, a leading dot included
//	[a-c_]  one of these characters; [!a] and [^a] match any other
//	{a,b}   either text, which may hold patterns and slashes
//	\*      the character itself
//
// Unlike Hadoop, it accepts a colon in a name.
package glob

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path"
	"strings"
)

// FS is what a search needs of a file system. Paths are absolute and have no
// scheme. The error for a missing one matches [fs.ErrNotExist].
type FS interface {
	Stat(ctx context.Context, path string) (Entry, error)
	// List returns the entries of a directory, or a file's own entry.
	List(ctx context.Context, path string) ([]Entry, error)
}

// Entry is a file or a directory.
type Entry struct {
	Path  string
	IsDir bool
}

// Matches yields the paths that an absolute pattern matches, and lists no more
// directories than the caller's loop needs. An error is the last thing it yields.
//
// As in Hadoop, a path comes once for each choice of the alternatives that hold a
// slash, so {a/b,a/*} yields a/b twice.
func Matches(ctx context.Context, fsys FS, pattern string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		s := search{ctx: ctx, fsys: fsys, yield: yield, compiled: make(map[string]name)}
		err := s.expand(path.Clean(pattern), 0)
		if err != nil && !errors.Is(err, errEnough) {
			yield("", err)
		}
	}
}

// errEnough unwinds a search whose caller has left its loop.
var errEnough = errors.New("no more matches are wanted")

type search struct {
	ctx      context.Context
	fsys     FS
	yield    func(string, error) bool
	compiled map[string]name
}

// expand spells out the groups with a slash that start at from or later, since
// the other groups can be matched a name at a time.
func (s *search) expand(pattern string, from int) error {
	// Spelling out removes backslashes, so it can bring new groups to light.
	if err := checkSize(pattern); err != nil {
		return err
	}
	g, found := groupWithSlash(pattern, from)
	if !found {
		names := strings.FieldsFunc(path.Clean(pattern), func(c rune) bool { return c == '/' })
		return s.walk("/", names)
	}
	for _, alternative := range g.alternatives {
		if err := s.expand(pattern[:g.start]+alternative+pattern[g.end:], g.start); err != nil {
			return err
		}
	}
	return nil
}

// walk yields what the names match under dir.
func (s *search) walk(dir string, names []string) error {
	// A plain name is not looked for in a listing, which hides HDFS's .snapshot.
	for i, text := range names {
		n, err := s.compile(text)
		if err != nil {
			return err
		}
		if n.pattern != nil {
			return s.branch(dir, n, names[i+1:])
		}
		dir = path.Join(dir, n.plain)
	}
	if s.ctx.Err() != nil {
		return context.Cause(s.ctx)
	}
	_, err := s.fsys.Stat(s.ctx, dir)
	if err != nil {
		return unlessMissing(err)
	}
	return s.found(dir)
}

// branch goes on from each entry of dir that n matches.
func (s *search) branch(dir string, n name, rest []string) error {
	if s.ctx.Err() != nil {
		return context.Cause(s.ctx)
	}
	if len(rest) > 0 {
		// Hadoop refuses a malformed next name even if no entry leads to it.
		if _, err := s.compile(rest[0]); err != nil {
			return err
		}
	}
	entries, err := s.fsys.List(s.ctx, dir)
	if err != nil {
		return unlessMissing(err)
	}
	for _, entry := range entries {
		switch {
		case entry.Path == dir, !n.matches(path.Base(entry.Path)):
		case len(rest) == 0:
			err = s.found(entry.Path)
		case entry.IsDir:
			err = s.walk(entry.Path, rest)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *search) found(match string) error {
	if !s.yield(match, nil) {
		return errEnough
	}
	return nil
}

func (s *search) compile(text string) (name, error) {
	if n, ok := s.compiled[text]; ok {
		return n, nil
	}
	n, err := compileName(text)
	if err != nil {
		return name{}, fmt.Errorf("the pattern %.200q is malformed: %w", text, err)
	}
	s.compiled[text] = n
	return n, nil
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
