package plan

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/tezling/tezling/child/ipo"
)

// SplitPath cuts a Hadoop path into its scheme with any authority, and the rest.
func SplitPath(text string) (system, rest string) {
	i := strings.IndexAny(text, ":/")
	if i < 0 || !strings.HasPrefix(text[i:], ":/") {
		return "", text
	}
	end := i + 1
	if after, ok := strings.CutPrefix(text[end:], "//"); ok {
		authority, _, _ := strings.Cut(after, "/")
		end += len("//") + len(authority)
	}
	return text[:end], text[end:]
}

// Qualify returns a path with its file system, so that it means the same to the
// client, the AM and every task.
func (s Site) Qualify(text string) string {
	home, dir := SplitPath(s.WorkDir)
	system, rest := SplitPath(text)
	if system == "" && !path.IsAbs(rest) {
		rest = path.Join(dir, rest)
	}
	system = strings.TrimSuffix(system, "//")
	if system == "" || strings.HasPrefix(home, system+"//") {
		system = home
	}
	return system + path.Join("/", rest)
}

var globEscapes = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`)

// QualifyGlob is Qualify for an input, in which the characters of the working
// directory must stand for themselves.
func (s Site) QualifyGlob(glob string) string {
	home, dir := SplitPath(s.WorkDir)
	s.WorkDir = home + globEscapes.Replace(dir)
	return s.Qualify(glob)
}

// MaxTasks is the limit of a vertex's tasks. The AM and every producer keep a
// record for each, so a slip of the keyboard would use up their memory.
const MaxTasks = 1_000_000

// Check refuses a DAG with an input that matches nothing, an output that exists, a
// path that Go cannot reach, or too many tasks. It reports all of them together.
func (s Site) Check(ctx context.Context, dag *DAG) error {
	var problems []error
	owners := make(map[string]string) // of output directories; the members of a group share one
	for _, v := range dag.Vertices {
		if v.Parallelism > MaxTasks {
			problems = append(problems, fmt.Errorf("vertex %s has %d tasks, more than the limit of %d", v.Name, v.Parallelism, MaxTasks))
		}
		for _, source := range v.Sources {
			for _, input := range source.Paths {
				if err := s.checkInput(ctx, input); err != nil {
					problems = append(problems, fmt.Errorf("vertex %s: %w", v.Name, err))
				}
			}
		}
		for _, sink := range v.Sinks {
			if _, seen := owners[sink.Path]; seen || sink.Path == "" {
				continue
			}
			owners[sink.Path] = v.Name
			if err := s.checkOutput(ctx, sink.Path); err != nil {
				problems = append(problems, fmt.Errorf("vertex %s: %w", v.Name, err))
			}
		}
	}
	return errors.Join(problems...)
}

// checkInput stops at the first match. The rest is for whoever computes the splits.
func (s Site) checkInput(ctx context.Context, input string) error {
	if strings.Contains(input, "${") { // only the AM knows what its variables stand for
		system, _ := SplitPath(input)
		return s.stat(ctx, system+"/")
	}
	for _, err := range s.Inputs(ctx, input) {
		return err
	}
	return nil
}

func (s Site) checkOutput(ctx context.Context, dir string) error {
	switch err := s.stat(ctx, dir); {
	case err == nil:
		return pathError{fmt.Sprintf("the output directory %s already exists; remove it or name another", dir), fs.ErrExist}
	case errors.Is(err, fs.ErrNotExist):
		return nil
	default:
		return err
	}
}

func (s Site) stat(ctx context.Context, path string) error {
	if strings.Contains(path, "${") {
		return fmt.Errorf("the path %s holds ${, which Hadoop would take for a variable", path)
	}
	_, err := s.Files.Stat(ctx, s.Settings, path)
	return onlyJava(path, err)
}

func onlyJava(path string, err error) error {
	if _, ok := errors.AsType[*ipo.Unsupported](err); ok {
		return fmt.Errorf("only Java can use the path %s: %w", path, err)
	}
	return err
}

// pathError matches an error of package fs without repeating its words.
type pathError struct {
	message string
	kind    error
}

func (e pathError) Error() string { return e.message }
func (e pathError) Unwrap() error { return e.kind }
