package glob

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

var files = []string{
	"a/1", "a/2", "a/b/1", "a/.x", "a/_y", "b/a", "b/b/a", "ab", "a.b", "a,b", "a-b", "a+", "a b", "1",
	"log-1", "log_2", "log.3", "[a]", "{a,b}", "*", "?", "!", "^", "]", "-", `\`, "$", "(a|b)", "a\nb",
}

// tree is an [FS] that counts its listings.
type tree struct {
	fstest.MapFS
	listings int
}

func newTree(root string) *tree {
	t := &tree{MapFS: fstest.MapFS{}}
	for _, name := range files {
		t.MapFS[path.Join(root, name)[1:]] = &fstest.MapFile{}
	}
	return t
}

func (t *tree) Stat(_ context.Context, name string) (Entry, error) {
	info, err := fs.Stat(t.MapFS, path.Join(".", name))
	return Entry{name, err == nil && info.IsDir()}, err
}

func (t *tree) List(ctx context.Context, dir string) ([]Entry, error) {
	t.listings++
	self, err := t.Stat(ctx, dir)
	if !self.IsDir {
		return []Entry{self}, err
	}
	children, err := t.ReadDir(path.Join(".", dir))
	var entries []Entry
	for _, child := range children {
		entries = append(entries, Entry{path.Join(dir, child.Name()), child.IsDir()})
	}
	return entries, err
}

func all(ctx context.Context, fsys FS, pattern string) (matches []string, _ error) {
	for match, err := range Matches(ctx, fsys, pattern) {
		if err != nil {
			return nil, err
		}
		matches = append(matches, match)
	}
	slices.Sort(matches)
	return matches, nil
}

var examples = map[string]string{
	"log[-_]*": "/log-1 /log_2", "log[_-]?": "/log-1 /log_2", "log[!-_]*": "/log.3", "log[^.]1": "/log-1",
	"a/*": "/a/.x /a/1 /a/2 /a/_y /a/b", "*/b/?": "/a/b/1 /b/b/a", "ab/*": "", "a/../ab": "/ab", "a//1/": "/a/1",
	"{a,a}b": "/ab", "{a,ab}": "/a /ab", "{a/1,a/[12]}": "/a/1 /a/1 /a/2", "{b/{a,b/a},ab}": "/ab /b/a /b/b/a",
	`\[a\]`: "/[a]", `\{a,b}`: "/{a,b}", "[]]": "/]", "(a|b)*": "/(a|b)", `log?\d`: "/log-1 /log.3 /log_2", "gone/*": "",
}

func TestMatches(t *testing.T) {
	for pattern, want := range examples {
		got, err := all(t.Context(), newTree("/"), "/"+pattern)
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s matches %q, %v; want %q", pattern, got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for pattern, want := range map[string]string{
		"{a": "no }", "[a": "no ]", `a\`: "backslash", "[b-a]": "range",
		strings.Repeat("{a,b}", 30):                        "limit of 1000000 choices",
		strings.Repeat("{a/,b/}", 30):                      "limit of 1000000 choices",
		"{" + strings.Repeat(`\{a/\,b/\}`, 30) + "}":       "limit of 1000000 choices",
		strings.Repeat("{", 2000):                          "limit of 1000 groups",
		strings.Repeat("{a/}", 100_000):                    "limit of 1000 groups",
		"{" + strings.Repeat(",", MaxChoices) + "}":        "limit of 1000000 choices",
		strings.Repeat("{0,1,2,3,4,5,6,7,8,9}", 6) + "{,}": "limit of 1000000 choices",
	} {
		fsys := newTree("/")
		_, err := all(t.Context(), fsys, "/"+pattern)
		if err == nil || !strings.Contains(err.Error(), want) || fsys.listings > 0 {
			t.Errorf("%.40s gives %v after %d listings; want %q", pattern, err, fsys.listings, want)
		}
	}
	if _, err := all(t.Context(), newTree("/"), "/"+strings.Repeat("{0,1,2,3,4,5,6,7,8,9}", 6)); err != nil {
		t.Errorf("a pattern at the limit gives %v", err)
	}
}

func TestSearchEndsEarly(t *testing.T) {
	fsys := newTree("/")
	for _, err := range Matches(t.Context(), fsys, "/*/*") {
		if err != nil {
			t.Fatal(err)
		}
		break
	}
	if fsys.listings != 2 {
		t.Errorf("the first match took %d listings", fsys.listings)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, pattern := range []string{"/*", "/{a/,b/}1"} {
		if _, err := all(ctx, fsys, pattern); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled search for %s gives %v", pattern, err)
		}
	}
}

func TestAgainstJava(t *testing.T) {
	root := t.TempDir()
	for _, name := range files {
		name = path.Join(root, name)
		if err := errors.Join(os.MkdirAll(path.Dir(name), 0o755), os.WriteFile(name, nil, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	patterns := []string{root + `/{\é,a}`, root + "/[é-ü😀a]", root + `/\Qa*`}
	for pattern := range examples {
		patterns = append(patterns, root+"/"+pattern)
	}
	pieces := strings.Fields(`a a b b 1 log * * * ? / / { } , [ ] ! ^ - _ \ + $ ( | ) .b {a,b} {a/,b/} {*,a/*} [a-b] [!a] \* \{ \d`)
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		pattern := root + "/"
		for range 1 + random.IntN(6) {
			pattern += pieces[random.IntN(len(pieces))]
		}
		patterns = append(patterns, pattern)
	}
	question, err := json.Marshal(patterns)
	if err != nil {
		t.Fatal(err)
	}
	var answers [][]string
	if err := json.Unmarshal(minicluster.Java(t, question, "tezling.glob.Oracle"), &answers); err != nil {
		t.Fatal(err)
	}
	fsys, matched := newTree(root), 0
	for i, pattern := range patterns {
		got, err := all(t.Context(), fsys, pattern)
		want := answers[i]
		slices.Sort(want) // Java goes by their percent-encoded form
		if (err != nil) != (want == nil) || !slices.Equal(got, want) {
			t.Errorf("%s matches %q, %v; in Java %q (refused: %t)", pattern, got, err, want, want == nil)
		}
		matched += min(len(want), 1)
	}
	if matched < len(patterns)/20 {
		t.Errorf("only %d patterns match anything", matched)
	}
}

func FuzzMatches(f *testing.F) {
	for pattern := range examples {
		f.Add(pattern)
	}
	fsys := newTree("/")
	f.Fuzz(func(t *testing.T, pattern string) {
		if len(pattern) > 60 { // the number of choices grows exponentially
			t.Skip()
		}
		matches, _ := all(t.Context(), fsys, "/"+pattern)
		for _, match := range matches {
			if _, err := fsys.Stat(t.Context(), match); err != nil {
				t.Errorf("%q matches %q: %v", pattern, match, err)
			}
		}
	})
}
