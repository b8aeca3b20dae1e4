//go:build long

package sdk

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

// startMIT runs MIT's KDC on the loopback address, and logs the user in with kinit and a
// password. It returns a directory with the files that the mini cluster needs.
func startMIT(t *testing.T) (dir string) {
	dir, address := t.TempDir(), closedPort(t)
	krb5 := fmt.Sprintf(`[libdefaults]
default_realm = %[1]s
dns_lookup_kdc = false
dns_lookup_realm = false
udp_preference_limit = 1
[realms]
%[1]s = {
	kdc = %[2]s
}
`, minicluster.Realm, address)
	kdc := fmt.Sprintf(`[realms]
%s = {
	database_name = %s/principals
	key_stash_file = %[2]s/stash
	kdc_listen = %s
	kdc_tcp_listen = %[3]s
	default_principal_flags = +preauth
}
`, minicluster.Realm, dir, address)
	must(t, os.WriteFile(filepath.Join(dir, "krb5.conf"), []byte(krb5), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "kdc.conf"), []byte(kdc), 0o600))
	t.Setenv("PATH", os.Getenv("PATH")+":/usr/sbin")
	command := func(input string, words ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
		cmd.Dir, cmd.Stdin = dir, strings.NewReader(input)
		cmd.Env = append(os.Environ(), "KRB5_CONFIG="+dir+"/krb5.conf", "KRB5_KDC_PROFILE="+dir+"/kdc.conf", "KRB5CCNAME=FILE:"+dir+"/user.ccache")
		return cmd
	}
	run := func(input string, words ...string) {
		if output, err := command(input, words...).CombinedOutput(); err != nil {
			t.Fatalf("%s, of Debian's krb5-kdc, krb5-admin-server or krb5-user: %v\n%s", words[0], err, output)
		}
	}
	run("", "kdb5_util", "create", "-s", "-P", "master")
	run(`addprinc -randkey hadoop/localhost
addprinc -randkey HTTP/localhost
addprinc -pw open-sesame tester
ktadd -k daemon.keytab hadoop/localhost HTTP/localhost
ktadd -norandkey -k user.keytab tester
`, "kadmin.local")

	server := command("", "krb5kdc", "-n")
	must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			must(t, conn.Close())
			break
		}
	}
	run("open-sesame\n", "kinit", minicluster.User)
	return dir
}

func TestKerberosOfMIT(t *testing.T) {
	s := newSite(t, start(t, minicluster.Kerberos, "minicluster.kdc.dir="+startMIT(t)), nil)
	s.countWords(t)
	binary := jobtest.Build(t, "cmd/tezling")
	tezling := func(args ...string) []byte {
		output, err := s.command(t, binary, args...).Output()
		if err != nil {
			t.Fatalf("%s: %v\n%s", args[0], err, output)
		}
		return output
	}
	var installed struct{ Settings []struct{ Key, Value string } }
	must(t, json.Unmarshal(tezling("install", "--json"), &installed))
	doctor := []string{"doctor"}
	for _, setting := range installed.Settings {
		doctor = append(doctor, "-D"+setting.Key+"="+setting.Value)
	}
	expect(t, string(tezling(doctor...)), "tester@EXAMPLE.COM, from "+s.TicketCache(), "as tester")
	expect(t, string(tezling(append(doctor, "--keytab", s.Keytab())...)), "tester@EXAMPLE.COM, from the keytab", "as tester")
}
