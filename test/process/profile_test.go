package process

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func countWords(t *testing.T, settings map[string]string) (logDir, attempt string) {
	c := prepare(t, settings)
	text := []byte(strings.Repeat("some words to count\n", 100))
	a := c.assignTokenizer(c.write(t, "text", text), len(text))
	c.DismissWhenIdle()
	c.start(t)
	c.wantExit(t, 0)
	return c.dir, a.ID.String()
}

func TestOneSettingWritesProfiles(t *testing.T) {
	dir, attempt := countWords(t, map[string]string{"tezling.profile": " True "})
	for kind, sampleType := range map[string]string{"cpu": "nanoseconds", "heap": "inuse_space"} {
		f, err := os.Open(filepath.Join(dir, kind+"_"+attempt+".pprof"))
		if err != nil {
			t.Fatal(err)
		}
		defer f.Close()
		r, err := gzip.NewReader(f)
		if err != nil {
			t.Fatal(err)
		}
		if profile, err := io.ReadAll(r); err != nil || !strings.Contains(string(profile), sampleType) {
			t.Errorf("the %s profile does not name %s: %v", kind, sampleType, err)
		}
	}
}

func TestProfilesAreOffByDefault(t *testing.T) {
	dir, _ := countWords(t, nil)
	if files, _ := filepath.Glob(filepath.Join(dir, "*.pprof")); len(files) > 0 {
		t.Errorf("the task left %q", files)
	}
}
