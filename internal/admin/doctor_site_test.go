package admin

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tezling/tezling/internal/container/jvm"
	"github.com/tezling/tezling/internal/site/sites"
)

func TestDoctorNamesSiteFilesAndUnknownKeys(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{
		"hadoop/core-site.xml": `<c><include href="more.xml"/></c>`,
		"hadoop/more.xml":      `<c><property name="tezling.enable" value="false"/><property name="tezling.threads" value="2"/></c>`,
		"hadoop/tez-site.xml":  `<c/>`,
		"hadoop/yarn-site.xml": `<c/>`,
		"tez/yarn-site.xml":    `<c/>`,
		"tez/tez-site.xml":     `<c><property name="tezling.unread" value="1"/></c>`,
	} {
		write(t, name, content)
	}
	site, err := sites.Load("hadoop", "tez", []string{"Tezling.strict=true"})
	must(t, err)
	diagnosis, err := (&Site{Site: site}).Doctor(t.Context())
	must(t, err)
	var got []string
	for _, f := range diagnosis.Findings {
		if f.Check == "site" || f.Check == "settings" {
			got = append(got, string(f.Status)+": "+f.Message)
		}
	}
	want := []string{
		"ok: read hadoop/core-site.xml, hadoop/more.xml, hadoop/yarn-site.xml, hadoop/tez-site.xml",
		"warning: tez/tez-site.xml is not read, because hadoop/tez-site.xml comes first",
		"warning: Tezling.strict is not a setting of this tezling, so it has no effect",
		"warning: tezling.enable is not a setting of this tezling, so it has no effect",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestDoctorKnowsEveryKey(t *testing.T) {
	literal := regexp.MustCompile(`"(tezling\.[a-z][a-z0-9._-]*)"`)
	passedOver := []string{".cache", ".git", "minicluster", "scripts", "test", "testdata"}
	known := slices.Concat(ownKeys, payloadKeys, []string{jvm.JournalName})
	used := make(map[string]bool)
	must(t, filepath.WalkDir("../..", func(name string, entry fs.DirEntry, err error) error {
		isSource := strings.HasSuffix(name, ".go") || strings.HasSuffix(name, ".java")
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains(passedOver, entry.Name()):
			return fs.SkipDir
		case !isSource, strings.HasSuffix(name, "_test.go"), entry.Name() == "doctor_site.go":
			return nil
		}
		source, err := os.ReadFile(name)
		for _, match := range literal.FindAllStringSubmatch(string(source), -1) {
			used[match[1]] = true
			if !slices.Contains(known, match[1]) {
				t.Errorf("%s has the key %s: add it to a list in doctor_site.go", name, match[1])
			}
		}
		return err
	}))
	for _, key := range ownKeys {
		if !used[key] {
			t.Errorf("nothing reads %s", key)
		}
	}
}
