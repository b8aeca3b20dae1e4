package admin

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/tezling/tezling/internal/container/protocol"
	"github.com/tezling/tezling/internal/site/findings"
	"github.com/tezling/tezling/internal/site/sites"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// diagnose requires that the doctor gives a check this status and message.
func diagnose(t *testing.T, site *Site, check string, status findings.Status, message string) {
	t.Helper()
	d, err := site.Doctor(t.Context())
	must(t, err)
	if d.Healthy != (status != findings.Failed) || !slices.ContainsFunc(d.Findings, func(f findings.Finding) bool {
		return f.Check == check && f.Status == status && strings.Contains(f.Message, message)
	}) {
		t.Errorf("want %s %s with %q, got:\n%s", status, check, message, d)
	}
}

func TestInstallAndDoctor(t *testing.T) {
	c, bundle := minicluster.Shared(t), ownBundle(t)
	parent := c.TempDir(t)
	dir := parent + "/a b,c#é%"
	site := load(t, c.ConfDir(), "fs.permissions.umask-mode=077")
	install := func() *Installation {
		t.Helper()
		installed, err := site.Install(t.Context(), bundle, dir)
		must(t, err)
		files, err := c.ReadDir(dir)
		must(t, err)
		if name := "tezling-v1.2.3_dirty-" + installed.SHA256[:16] + ".tar.gz"; len(files) != 1 || !bytes.Equal(files[name], bundle.Archive) {
			t.Fatalf("want only the bundle, as %s; got %q", name, slices.Collect(maps.Keys(files)))
		}
		return installed
	}

	var racing errgroup.Group
	for range 2 {
		other := load(t, c.ConfDir(), "fs.permissions.umask-mode=077")
		racing.Go(func() error {
			_, err := other.Install(t.Context(), bundle, dir)
			return err
		})
	}
	must(t, racing.Wait())
	entries, err := c.FS.ReadDir(dir)
	must(t, err)
	first, name := entries[0], path.Join(dir, entries[0].Name())

	installed := install()
	again, err := c.FS.Stat(name)
	must(t, err)
	if installed.Uploaded || !again.ModTime().Equal(first.ModTime()) || again.Mode().Perm() != 0o644 {
		t.Errorf("installing again: uploaded %t, mode %v, time %v after %v", installed.Uploaded, again.Mode(), again.ModTime(), first.ModTime())
	}
	if want := "hdfs://" + c.NameNode + parent + "/a%20b%2Cc%23%C3%A9%25/" + first.Name(); installed.URI != want {
		t.Errorf("the URI is %s, want %s", installed.URI, want)
	}
	if warnings := findings.Format(installed.Warnings); strings.Contains(warnings, "permissions") {
		t.Error(warnings)
	}

	on := load(t, c.ConfDir(), asOverrides(installed.Settings)...)
	diagnose(t, on, "tez", findings.OK, "is Tez 0.")
	must(t, c.FS.Chmod(parent, 0o750))
	diagnose(t, on, "permissions", findings.Warning, "not everyone can read hdfs://"+c.NameNode+parent+",")
	must(t, c.FS.Chmod(parent, 0o755))
	must(t, c.FS.Chmod(dir, 0o777))
	diagnose(t, on, "permissions", findings.Warning, "anyone can write")

	must(t, c.FS.Remove(name))
	diagnose(t, on, "bundle", findings.Failed, "does not exist")
	must(t, c.Put(name, bytes.NewReader(bundle.Archive[:len(bundle.Archive)-4])))
	diagnose(t, on, "bundle", findings.Failed, "cannot be unpacked")
	if !install().Uploaded {
		t.Error("the damaged bundle was not replaced")
	}

	t.Setenv("HADOOP_USER_NAME", "visitor")
	if _, err := site.Install(t.Context(), bundle, parent+"/other"); !errors.Is(err, sites.ErrCluster) || !strings.Contains(err.Error(), "--dir") {
		t.Errorf("in another user's directory: %v", err)
	}
}

func TestDoctorFindsTezInEachLayout(t *testing.T) {
	c := minicluster.Shared(t)
	dir, site := c.TempDir(t), load(t, c.ConfDir())
	files, err := site.login()
	must(t, err)
	defer files.Close()
	stock, err := sites.URIToPath(site.Config.Get(sites.LibKey, ""))
	must(t, err)
	jars := make(map[string][]byte)
	must(t, files.walkArchive(t.Context(), stock, func(member string, content io.Reader) (err error) {
		if protocol.IsJar(member) {
			module, _, _ := strings.Cut(path.Base(member), "-0.")
			jars[module+".jar"], err = io.ReadAll(content)
		}
		return err
	}))
	zipped := func(members map[string][]byte) io.Reader {
		var out bytes.Buffer
		archive := zip.NewWriter(&out)
		for name, content := range members {
			member, err := archive.Create(name)
			must(t, err)
			_, err = member.Write(content)
			must(t, err)
		}
		must(t, archive.Close())
		return &out
	}
	for name, jar := range jars {
		must(t, c.Put(dir+"/jars/"+name, bytes.NewReader(jar)))
	}
	must(t, c.Put(dir+"/jars/tez-api-1-tests.jar", zipped(nil)))
	must(t, c.Put(dir+"/lib/guava.jar", zipped(nil)))
	must(t, c.Put(dir+"/tez.zip", zipped(jars)))
	must(t, c.Put(dir+"/unknown/tez-common-9.jar", zipped(map[string][]byte{"org/apache/tez/dag/records/TezID.class": nil})))

	const singly = "@/jars/tez-api.jar,@/jars/tez-common.jar,@/jars/tez-runtime-internals.jar"
	for list, want := range map[string]findings.Finding{
		"@/lib,@/jars":      {Status: findings.OK, Message: "is Tez 0."},
		singly:              {Status: findings.OK, Message: "is Tez 0."},
		"@/tez.zip#tez":     {Status: findings.OK, Message: "is Tez 0."},
		"gs://b/tez.tar.gz": {Status: findings.Warning, Message: "not checked"},
		"@/unknown,@/jars":  {Status: findings.Failed, Message: "would run on the JVM"},
		"@/lib":             {Status: findings.Failed, Message: "no tez-api jar"},
		"@/missing.tar.gz":  {Status: findings.Failed, Message: "missing.tar.gz"},
		"":                  {Status: findings.Failed, Message: "not set"},
	} {
		got := load(t, c.ConfDir(), sites.LibKey+"="+strings.ReplaceAll(list, "@", dir)).checkTez(t.Context(), files)
		if got.Status != want.Status || !strings.Contains(got.Message, want.Message) {
			t.Errorf("%q gives %+v", list, got)
		}
	}
}
