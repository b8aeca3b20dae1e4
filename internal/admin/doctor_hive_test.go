package admin

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tezling/tezling/internal/container/jars"
	"github.com/tezling/tezling/internal/hive/plan"
	"github.com/tezling/tezling/internal/site/findings"
)

// hiveSiteWith returns a site whose hive-site.xml has each key=value, and Hive's home.
func hiveSiteWith(t *testing.T, settings ...string) (*Site, string) {
	home, properties := t.TempDir(), ""
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		properties += "<property><name>" + key + "</name><value>" + value + "</value></property>\r\n"
	}
	write(t, filepath.Join(home, "conf", hiveSite), "\ufeff<configuration>"+properties+"</configuration>")
	site := siteWith(t)
	must(t, site.WithHive(HiveEnv{Home: home}, ""))
	return site, home
}

func summary(found []findings.Finding) (lines string) {
	for _, f := range found {
		lines += string(f.Status) + ": " + f.Message + "\n"
	}
	return lines
}

func TestInstallKeepsHivesOtherHooks(t *testing.T) {
	site, _ := hiveSiteWith(t, preHooksKey+"=\n  a.Audit ,\n "+plan.Hook+", b.Lineage\n", "mapreduce.map.env=TZ=UTC")
	want := []string{
		"ADD ARCHIVE hdfs://nn/tezling-1-ab.tar.gz",
		"SET mapreduce.map.env=TZ=UTC,BASH_ENV=./tezling-1-ab.tar.gz/hook.sh",
		"SET mapreduce.reduce.env=BASH_ENV=./tezling-1-ab.tar.gz/hook.sh",
		"SET hive.exec.pre.hooks=a.Audit,b.Lineage," + plan.Hook,
	}
	if diff := cmp.Diff(want, site.statementsFor("hdfs://nn/tezling-1-ab.tar.gz")); diff != "" {
		t.Error(diff)
	}
}

func TestServersOwnFileWins(t *testing.T) {
	_, home := hiveSiteWith(t, preHooksKey+"=a.Audit")
	write(t, filepath.Join(home, "conf", "hiveserver2-site.xml"), `<c><property name="hive.exec.pre.hooks" value="b.Audit"/></c>`)
	site := siteWith(t)
	must(t, site.WithHive(HiveEnv{ConfDir: filepath.Join(home, "conf")}, ""))
	if got := site.hooksWithOurs().Value; got != "b.Audit,"+plan.Hook {
		t.Error(got)
	}
}

func TestDoctorChecksHivesSettings(t *testing.T) {
	const hooked = preHooksKey + "=a.Audit, " + plan.Hook
	for want, settings := range map[string][]string{
		"ok: hive.exec.pre.hooks names":              {hooked},
		"warning: hive.exec.pre.hooks does not name": {preHooksKey + "=a.Audit"},
		"warning: Hive uses LLAP":                    {hooked, "hive.execution.mode= LLAP "},
		"warning: hive.execution.engine":             {hooked, "hive.execution.engine=mr"},
		"warning: the hook only observes":            {hooked, assessKey + "=/records", postHooksKey + "=" + plan.Hook},
		"but nothing is recorded":                    {hooked, assessKey + "=/records"},
	} {
		site, _ := hiveSiteWith(t, settings...)
		if got := summary(site.checkHiveSettings()); !strings.Contains(got, want) {
			t.Errorf("want %q, got:\n%s", want, got)
		}
	}
	if got := siteWith(t).checkHiveSettings(); got != nil {
		t.Errorf("a site without Hive gets %v", got)
	}
}

func TestDoctorComparesTheHookWithTheBundles(t *testing.T) {
	site, home := hiveSiteWith(t, preHooksKey+"="+plan.Hook)
	files, err := site.login()
	must(t, err)
	defer files.Close()
	check := func(binary []byte, want string) {
		t.Helper()
		if got := summary(site.checkHookJar(t.Context(), files, binary)); !strings.Contains(got, want) || strings.Count(got, "\n") != 1 {
			t.Errorf("want %q, got:\n%s", want, got)
		}
	}
	binary := slices.Concat([]byte("code"), jars.Hive, jars.Shim)
	write(t, filepath.Join(home, "lib", "other.jar"), string(jars.Shim))
	check(binary, "the hook is not in")
	write(t, filepath.Join(home, "auxlib", "any name.jar"), string(jars.Hive))
	check(binary, "is the hook of the bundle's release")
	check(jars.Shim, "is the hook of another release")
}

func TestDoctorAdvisesShorterWaits(t *testing.T) {
	untuned, _ := hiveSiteWith(t)
	advice := findings.Format(untuned.checkWaits())
	var settings []string
	for key, value := range ShorterWaits() {
		settings = append(settings, key+"="+value)
		if !strings.Contains(advice, key) || !strings.Contains(advice, "set it to "+value+"\n") {
			t.Errorf("no advice of %s=%s in:\n%s", key, value, advice)
		}
	}
	tuned, _ := hiveSiteWith(t, settings...)
	if found := slices.Concat(tuned.checkWaits(), siteWith(t).checkWaits()); len(found) > 0 {
		t.Errorf("a tuned site, or one without Hive, gets %v", found)
	}
}
