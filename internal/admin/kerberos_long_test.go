//go:build long

package admin

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/site/sites"
	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func TestCommandsWithKerberosAndHA(t *testing.T) {
	c, err := minicluster.Start(t.Context(), minicluster.HDFSOnly, minicluster.Kerberos, minicluster.HA,
		"minicluster.datanodes=1", "dfs.replication=1", sites.RPCProtectionKey+"=authentication,integrity,privacy")
	must(t, err)
	defer c.Close()
	t.Setenv("KRB5_CONFIG", c.Krb5Conf())
	noCache := filepath.Join(t.TempDir(), "none")
	t.Setenv("KRB5CCNAME", noCache)
	// A long name makes a request that is wrapped in several pieces.
	long := "/" + strings.Repeat("x", 200_000)

	for _, level := range []string{"authentication", "integrity", "privacy"} {
		for _, source := range []string{"cache", "keytab", "token"} {
			t.Run(level+" "+source, func(t *testing.T) {
				site := load(t, c.ConfDir(), sites.RPCProtectionKey+"="+level)
				switch source {
				case "cache":
					t.Setenv("KRB5CCNAME", "FILE:"+c.TicketCache())
				case "keytab":
					site.Keytab = c.Keytab()
				case "token":
					t.Setenv(sites.TokenFileEnv, c.TokenFile())
				}
				files, err := site.login()
				must(t, err)
				defer files.Close()
				if _, err := files.Stat(t.Context(), files.Config, long); !errors.Is(err, fs.ErrNotExist) {
					t.Fatalf("a long request: %.300v", err)
				}
				installed, err := site.Install(t.Context(), ownBundle(t), "/apps/"+level+"/"+source)
				must(t, err)
				if !installed.Uploaded {
					t.Error("nothing was uploaded")
				}
			})
		}
	}

	diagnose := func(keytab string, settings ...string) string {
		site := load(t, c.ConfDir(), settings...)
		site.Keytab = keytab
		diagnosis, _ := site.Doctor(t.Context())
		return diagnosis.String()
	}
	expect := func(report string, parts ...string) {
		t.Helper()
		for _, part := range parts {
			if !strings.Contains(report, part) {
				t.Errorf("no %q in:\n%s", part, report)
			}
		}
	}
	expect(diagnose(""), "fix: run: kinit -c FILE:"+noCache)
	expect(diagnose(c.Keytab()), "tester@EXAMPLE.COM, from the keytab", "reached hdfs://mini/ as tester", "answers", "stands by", "RPC: authentication,integrity,privacy")
	expect(diagnose(c.Keytab(), sites.PrincipalKey+"=other/_HOST@EXAMPLE.COM"), `calls itself "hadoop/localhost"`)
	expect(diagnose(c.Keytab(), sites.PrincipalKey+"=other/_HOST@EXAMPLE.COM", sites.PrincipalKey+".pattern={nn,hadoop}/*@EXAMPLE.COM"), "reached hdfs://mini/")
	expect(diagnose(c.Keytab(), sites.PrincipalKey+".pattern=nn/*"), "does not match")
	must(t, c.CrashNameNode(t.Context()))
	expect(diagnose(c.Keytab()), "reached hdfs://mini/", "nn0 cannot take over")
}
