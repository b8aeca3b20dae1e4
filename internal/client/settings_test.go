package client

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	newEntry = "hdfs://nn/new.tar.gz#tezling"
	auxOn    = auxKey + "=" + newEntry
	hookOn   = "BASH_ENV=./tezling/hook.sh"
	envOn    = envKey + "=" + hookOn
)

func (s *Site) traps() []Finding {
	found := slices.Concat(s.checkURIs(), s.checkHook(), s.checkEnvironment(), s.checkSwitches())
	return slices.DeleteFunc(found, func(f Finding) bool { return f.Status == OK })
}

func TestSettingsAreMergedWithTheSites(t *testing.T) {
	for name, test := range map[string]struct {
		site, want []string
		warning    string
	}{
		"nothing set": {want: []string{auxOn, envOn}},
		"other entries and variables": {
			site: []string{"root=hdfs://nn", auxKey + "=${root}/a.jar,/b.zip#b", envKey + "=A=$HOME:x, IGNORED=1"},
			want: []string{auxKey + "=${root}/a.jar,/b.zip#b," + newEntry, envKey + "=A=$HOME:x, IGNORED=1," + hookOn},
		},
		"an older tezling": {
			site: []string{auxKey + "=/old.tgz#tezling,/a.jar", envKey + "=" + hookOn + ",A=1"},
			want: []string{auxKey + "=/a.jar," + newEntry, envKey + "=A=1," + hookOn},
		},
		"an older tezling under another name": {
			site: []string{auxKey + "=/tezling-v1-ab.tar.gz#native", envKey + "=BASH_ENV={{PWD}}/native/hook.sh"},
			want: []string{auxOn, envOn},
		},
		"an older tezling inside a variable": {
			site: []string{"extras=/a.jar,/old.tgz#tezling,/b.jar", auxKey + "=${extras}"},
			want: []string{auxKey + "=/a.jar,/b.jar," + newEntry, envOn},
		},
		"an older tezling with mistakes": {
			site: []string{auxKey + "=\n /tezling.tar.gz\n", envKey + "=A=1, BASH_ENV=$PWD/tezling/hook.sh\n"},
			want: []string{auxOn, envKey + "=A=1," + hookOn},
		},
		"a lone archive keeps its link": {
			site: []string{auxKey + "=/libs.tar.gz"},
			want: []string{auxKey + "=/libs.tar.gz#tezlib," + newEntry, envOn},
		},
		"the hook is in the cluster's default": {
			site: []string{clusterEnvKey + "=LD_LIBRARY_PATH=/x," + hookOn},
			want: []string{auxOn, clusterEnvKey + "=LD_LIBRARY_PATH=/x," + hookOn},
		},
		"the hook is in MapReduce's": {
			site: []string{"mapreduce.map.env=A=1," + hookOn},
			want: []string{auxOn, envOn, "mapreduce.map.env=A=1"},
		},
		"a script of the site's": {
			site: []string{clusterEnvKey + "=BASH_ENV=/etc/site/hook.sh", envOn},
			want: []string{auxOn, envKey + "="}, warning: "/etc/site/hook.sh",
		},
		"a script of the NodeManager's": {
			site: []string{adminEnvKey + ".BASH_ENV=/etc/site.sh"},
			want: []string{auxOn}, warning: "/etc/site.sh",
		},
	} {
		t.Run(name, func(t *testing.T) {
			settings, notes := siteWith(t, test.site...).switchOn("hdfs://nn/new.tar.gz")
			if diff := cmp.Diff(test.want, asOverrides(settings)); diff != "" {
				t.Error(diff)
			}
			if got := formatFindings(notes); !strings.Contains(got, test.warning) || test.warning == "" && got != "" {
				t.Errorf("warned %q", got)
			}
			if got := siteWith(t, append(test.site, test.want...)...).traps(); !slices.Equal(got, notes) {
				t.Errorf("doctor finds fault with the result:\n%s", formatFindings(got))
			}
		})
	}
}

func TestTraps(t *testing.T) {
	for _, test := range []struct {
		setting string
		status  Status
		message string
	}{
		{auxKey + "=/a.jar", Failed, "names no tezling bundle"},
		{auxKey + "=/tezling.tar.gz", Failed, "displaces Tez"},
		{auxOn + ",/tezling.tgz#b", Failed, "2 tezling bundles"},
		{auxKey + "=/a.jar, " + newEntry, Failed, "is no URI"},
		{auxKey + "=${unset}/a.tar.gz#tezling", Failed, "is no URI"},
		{auxKey + "=/tezling.tar.gz#native", Failed, "unpacked to ./native"},
		{libKey + "=/tez.tar.gz," + newEntry, Failed, "off the class path"},
		{envKey + "=A=1", Failed, "does not set BASH_ENV"},
		{envKey + "=A=1, " + hookOn, Failed, "does not trim"},
		{envOn + "\r\n", Failed, "does not trim"},
		{envKey + "=BASH_ENV=$PWD/tezling/hook.sh", Failed, "client expands"},
		{envKey + "=BASH_ENV=/etc/site.sh", Warning, "bash takes only one"},
		{"mapreduce.map.env=BASH_ENV=/etc/site.sh", Failed, "neither script runs"},
		{"mapreduce.reduce.env=" + hookOn, Failed, "more than once"},
		{adminEnvKey + "=" + hookOn, Failed, "every container"},
		{envOn + ",JAVA_HOME=/a,JAVA_HOME=/b", Failed, "no JVM can start"},
		{"tezling.enabled= FALSE ", Warning, "every task runs on the JVM"},
		{"tezling.enabled=no", Warning, "counts as true"},
		{"tezling.strict=true", Warning, "a job fails"},
		{"tez.local.mode=true", Warning, "no container"},
	} {
		got := siteWith(t, auxOn, envOn, test.setting).traps()
		if len(got) != 1 || got[0].Status != test.status || !strings.Contains(got[0].Message, test.message) || got[0].Fix == "" {
			t.Errorf("%q gives:\n%s", test.setting, formatFindings(got))
		}
	}
	got := formatFindings(siteWith(t, auxOn, clusterEnvKey+"="+hookOn).traps())
	if !strings.Contains(got, "LD_LIBRARY_PATH") {
		t.Errorf("the cluster's default without its libraries gives %q", got)
	}
}

func TestPrintedSettingsReadBackUnchanged(t *testing.T) {
	settings := []Setting{{auxKey, newEntry}, {envKey, "A=it's \"$HOME\" `x` <b> & é;\n\r\t*"}}
	sections := strings.Split((&Installation{Settings: settings}).String(), ":\n  ")
	words := func(section string) []string {
		text, _, _ := strings.Cut(section, "\n\nFor ")
		out, err := exec.Command("sh", "-c", `printf '%s\0' `+text).Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
	}
	pairs := asOverrides(settings)
	if diff := cmp.Diff([]string{"-D" + pairs[0], "-D" + pairs[1]}, words(sections[1])); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{"--hiveconf", pairs[0], "--hiveconf", pairs[1]}, words(sections[2])); diff != "" {
		t.Error(diff)
	}
	dir := t.TempDir()
	write(t, filepath.Join(dir, "core-site.xml"), "<configuration>"+sections[3]+"</configuration>")
	for _, s := range settings {
		if got := load(t, dir).config.Get(s.Key, ""); got != s.Value {
			t.Errorf("the XML sets %s to %q", s.Key, got)
		}
	}
}
