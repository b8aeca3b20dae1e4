package admin

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tezling/tezling/internal/site/findings"
	"github.com/tezling/tezling/internal/site/sites"
)

const (
	newEntry = "hdfs://nn/new.tar.gz#tezling"
	auxOn    = sites.AuxKey + "=" + newEntry
	hookOn   = "BASH_ENV=./tezling/hook.sh"
	envOn    = sites.EnvKey + "=" + hookOn
)

func (s *Site) traps() []findings.Finding {
	found := slices.Concat(s.checkURIs(), s.checkHook(), s.checkEnvironment(), s.checkSwitches())
	return slices.DeleteFunc(found, func(f findings.Finding) bool { return f.Status == findings.OK })
}

func TestSettingsAreMergedWithTheSites(t *testing.T) {
	for name, test := range map[string]struct {
		site, want []string
		warning    string
	}{
		"nothing set": {want: []string{auxOn, envOn}},
		"other entries and variables": {
			site: []string{"root=hdfs://nn", sites.AuxKey + "=${root}/a.jar,/b.zip#b", sites.EnvKey + "=A=$HOME:x, IGNORED=1"},
			want: []string{sites.AuxKey + "=${root}/a.jar,/b.zip#b," + newEntry, sites.EnvKey + "=A=$HOME:x, IGNORED=1," + hookOn},
		},
		"an older tezling": {
			site: []string{sites.AuxKey + "=/old.tgz#tezling,/a.jar", sites.EnvKey + "=" + hookOn + ",A=1"},
			want: []string{sites.AuxKey + "=/a.jar," + newEntry, sites.EnvKey + "=A=1," + hookOn},
		},
		"an older tezling under another name": {
			site: []string{sites.AuxKey + "=/tezling-v1-ab.tar.gz#native", sites.EnvKey + "=BASH_ENV={{PWD}}/native/hook.sh"},
			want: []string{auxOn, envOn},
		},
		"an older tezling inside a variable": {
			site: []string{"extras=/a.jar,/old.tgz#tezling,/b.jar", sites.AuxKey + "=${extras}"},
			want: []string{sites.AuxKey + "=/a.jar,/b.jar," + newEntry, envOn},
		},
		"an older tezling with mistakes": {
			site: []string{sites.AuxKey + "=\n /tezling.tar.gz\n", sites.EnvKey + "=A=1, BASH_ENV=$PWD/tezling/hook.sh\n"},
			want: []string{auxOn, sites.EnvKey + "=A=1," + hookOn},
		},
		"a lone archive keeps its link": {
			site: []string{sites.AuxKey + "=/libs.tar.gz"},
			want: []string{sites.AuxKey + "=/libs.tar.gz#tezlib," + newEntry, envOn},
		},
		"the hook is in the cluster's default": {
			site: []string{sites.ClusterEnvKey + "=LD_LIBRARY_PATH=/x," + hookOn},
			want: []string{auxOn, sites.ClusterEnvKey + "=LD_LIBRARY_PATH=/x," + hookOn},
		},
		"the hook is in MapReduce's": {
			site: []string{"mapreduce.map.env=A=1," + hookOn},
			want: []string{auxOn, envOn, "mapreduce.map.env=A=1"},
		},
		"a script of the site's": {
			site: []string{sites.ClusterEnvKey + "=BASH_ENV=/etc/site/hook.sh", envOn},
			want: []string{auxOn, sites.EnvKey + "="}, warning: "/etc/site/hook.sh",
		},
		"a script of the NodeManager's": {
			site: []string{sites.AdminEnvKey + ".BASH_ENV=/etc/site.sh"},
			want: []string{auxOn}, warning: "/etc/site.sh",
		},
	} {
		t.Run(name, func(t *testing.T) {
			settings, notes := siteWith(t, test.site...).SwitchOn("hdfs://nn/new.tar.gz")
			if diff := cmp.Diff(test.want, asOverrides(settings)); diff != "" {
				t.Error(diff)
			}
			if got := findings.Format(notes); !strings.Contains(got, test.warning) || test.warning == "" && got != "" {
				t.Errorf("warned %q", got)
			}
			if got := siteWith(t, append(test.site, test.want...)...).traps(); !slices.Equal(got, notes) {
				t.Errorf("doctor finds fault with the result:\n%s", findings.Format(got))
			}
		})
	}
}

func TestTraps(t *testing.T) {
	for _, test := range []struct {
		setting string
		status  findings.Status
		message string
	}{
		{sites.AuxKey + "=/a.jar", findings.Failed, "names no tezling bundle"},
		{sites.AuxKey + "=/tezling.tar.gz", findings.Failed, "displaces Tez"},
		{auxOn + ",/tezling.tgz#b", findings.Failed, "2 tezling bundles"},
		{sites.AuxKey + "=/a.jar, " + newEntry, findings.Failed, "is no URI"},
		{sites.AuxKey + "=${unset}/a.tar.gz#tezling", findings.Failed, "is no URI"},
		{sites.AuxKey + "=/tezling.tar.gz#native", findings.Failed, "unpacked to ./native"},
		{sites.LibKey + "=/tez.tar.gz," + newEntry, findings.Failed, "off the class path"},
		{sites.EnvKey + "=A=1", findings.Failed, "does not set BASH_ENV"},
		{sites.EnvKey + "=A=1, " + hookOn, findings.Failed, "does not trim"},
		{envOn + "\r\n", findings.Failed, "does not trim"},
		{sites.EnvKey + "=BASH_ENV=$PWD/tezling/hook.sh", findings.Failed, "client expands"},
		{sites.EnvKey + "=BASH_ENV=/etc/site.sh", findings.Warning, "bash takes only one"},
		{"mapreduce.map.env=BASH_ENV=/etc/site.sh", findings.Failed, "neither script runs"},
		{"mapreduce.reduce.env=" + hookOn, findings.Failed, "more than once"},
		{sites.AdminEnvKey + "=" + hookOn, findings.Failed, "every container"},
		{envOn + ",JAVA_HOME=/a,JAVA_HOME=/b", findings.Failed, "no JVM can start"},
		{"tezling.enabled= FALSE ", findings.Warning, "every task runs on the JVM"},
		{"tezling.enabled=no", findings.Warning, "counts as true"},
		{"tezling.strict=true", findings.Warning, "a job fails"},
		{"tez.local.mode=true", findings.Warning, "no container"},
	} {
		got := siteWith(t, auxOn, envOn, test.setting).traps()
		if len(got) != 1 || got[0].Status != test.status || !strings.Contains(got[0].Message, test.message) || got[0].Fix == "" {
			t.Errorf("%q gives:\n%s", test.setting, findings.Format(got))
		}
	}
	got := findings.Format(siteWith(t, auxOn, sites.ClusterEnvKey+"="+hookOn).traps())
	if !strings.Contains(got, "LD_LIBRARY_PATH") {
		t.Errorf("the cluster's default without its libraries gives %q", got)
	}
}

func TestPrintedSettingsReadBackUnchanged(t *testing.T) {
	settings := []sites.Setting{{Key: sites.AuxKey, Value: newEntry}, {Key: sites.EnvKey, Value: "A=it's \"$HOME\" `x` <b> & é;\n\r\t*"}}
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
		if got := load(t, dir).Config.Get(s.Key, ""); got != s.Value {
			t.Errorf("the XML sets %s to %q", s.Key, got)
		}
	}
}
