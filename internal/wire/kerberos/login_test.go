package kerberos

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/keytab"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, dir, name string, content []byte) string {
	path := filepath.Join(dir, name)
	must(t, os.WriteFile(path, content, 0o600))
	return path
}

func ticketFor(service ...string) messages.Ticket {
	return messages.Ticket{TktVNO: 5, Realm: "SITE", SName: types.PrincipalName{NameString: service}, EncPart: types.EncryptedData{Cipher: []byte{1}}}
}

// cacheUntil returns ada's cache, with a ticket for a service in the realm SITE.
func cacheUntil(t testing.TB, end time.Time, service string) []byte {
	number := func(n int64) []byte { return binary.BigEndian.AppendUint32(nil, uint32(n)) }
	field := func(s string) []byte { return append(number(int64(len(s))), s...) }
	ada := slices.Concat(number(1), number(1), field("SITE"), field("ada"))
	ticket := ticketFor(service, "SITE")
	encoded, err := ticket.Marshal()
	must(t, err)
	return slices.Concat([]byte{5, 4, 0, 0}, ada, ada, number(2), number(2), field("SITE"), field(service), field("SITE"),
		[]byte{0, 17}, field("sixteen-byte-key"), number(1), number(1), number(end.Unix()), number(0),
		make([]byte, 5), number(0), number(0), field(string(encoded)), field(""))
}

func TestOpenNamesTheFix(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("KRB5_CONFIG", save(t, dir, "krb5.conf", []byte("[libdefaults]\ndefault_realm = SITE\ndns_lookup_kdc = false")))
	valid := cacheUntil(t, time.Now().Add(time.Hour), "krbtgt")
	save(t, dir, "tkt", valid)
	save(t, dir, "old", cacheUntil(t, time.Now().Add(-time.Minute), "krbtgt"))
	save(t, dir, "service", cacheUntil(t, time.Now().Add(time.Hour), "nn"))
	save(t, dir, "cut", valid[:len(valid)-9])
	keys := keytab.New()
	for _, name := range []string{"ada", "bob"} {
		must(t, keys.AddEntry(name, "SITE", "password", time.Now(), 1, etypeID.AES128_CTS_HMAC_SHA1_96))
	}
	encoded, err := keys.Marshal()
	must(t, err)
	save(t, dir, "keytab", encoded)
	save(t, dir, "cut.keytab", encoded[:len(encoded)-9])

	elsewhere := fmt.Sprintf("run: export KRB5CCNAME=FILE:/tmp/krb5cc_%d && kinit", os.Getuid())
	for _, c := range []struct{ cache, keytab, principal, says, fix string }{
		{cache: "~/tkt"},
		{cache: "FILE:~/tkt", principal: "ada"},
		{cache: "DIR:~"},
		{cache: "DIR::~/tkt", principal: "ada@SITE"},
		{cache: "~/tkt", principal: "bob", says: "that of ada@SITE", fix: "run: kinit -c FILE:~/tkt bob"},
		{cache: "~/old", says: "expired", fix: "run: kinit -c FILE:~/old ada@SITE"},
		{cache: "~/service", says: "no ticket-granting", fix: "run: kinit -c FILE:~/service ada@SITE"},
		{cache: "~/cut", says: "damaged", fix: "run: kinit -c FILE:~/cut"},
		{cache: "~/it's $gone", says: "no Kerberos ticket cache", fix: `run: kinit -c 'FILE:~/it'\''s $gone'`},
		{cache: "KEYRING:persistent:1000", says: "KEYRING", fix: elsewhere},
		{cache: "KCM:", says: "KCM", fix: elsewhere},
		{keytab: "~/keytab", says: "several", fix: "give one of these as the principal: ada@SITE, bob@SITE"},
		{keytab: "~/keytab", principal: "eve", says: "no key for eve", fix: "give one of these as the principal: ada@SITE, bob@SITE"},
		{keytab: "~/keytab", principal: "bob", says: "KDC", fix: "check that this works: kinit -kt ~/keytab bob@SITE"},
		{keytab: "~/cut.keytab", says: "damaged", fix: "check it with: klist -k ~/cut.keytab"},
	} {
		inDir := strings.NewReplacer("~", dir).Replace
		t.Setenv("KRB5CCNAME", inDir(c.cache))
		login, err := Open(inDir(c.keytab), c.principal)
		if failed, ok := errors.AsType[*Error](err); ok && c.says != "" && strings.Contains(failed.Problem, c.says) && failed.Fix == inDir(c.fix) {
			continue
		}
		if err != nil || c.says != "" || login.Principal != "ada@SITE" || login.User() != "ada" {
			t.Errorf("%+v: got %v, %v", c, login, err)
		}
	}
}

func TestProfileMergesFiles(t *testing.T) {
	dir, included := t.TempDir(), t.TempDir()
	save(t, included, "realm.conf", []byte("[realms]\nSITE = {\n kdc = kdc.site:88\n}\n[libdefaults]\ndefault_ccache_name = KCM:"))
	save(t, included, "realm.conf.old", []byte("[libdefaults]\ndefault_realm = OLD"))
	first := save(t, dir, "first", []byte("\ufeffincludedir "+included+"\r\n[libdefaults]\r\n default_realm = SITE\r\n dns_canonicalize_hostname = fallback\r\n"+
		" default_tgs_enctypes = DEFAULT -rc4\r\n[domain_realm]\r\n.site = SITE"))
	second := save(t, dir, "second", []byte("[libdefaults]\ndefault_realm = OTHER\n[realms]\nOTHER = {\n kdc = kdc.other\n}\n[domain_realm]\n.site = OTHER"))
	t.Setenv("KRB5_CONFIG", first+":"+dir+"/missing:"+second)
	p, err := loadProfile()
	must(t, err)
	defaults := p.config.LibDefaults
	if defaults.DefaultRealm != "SITE" || len(defaults.DefaultTGSEnctypeIDs) == 0 || len(p.config.Realms) != 2 || p.config.ResolveRealm("nn.site") != "SITE" || p.cacheName != "KCM:" {
		t.Errorf("got %+v with the cache %q", p.config, p.cacheName)
	}
	for _, name := range []string{dir + "/missing", save(t, dir, "loop", []byte("include "+dir+"/loop"))} {
		t.Setenv("KRB5_CONFIG", name)
		if _, err := loadProfile(); !strings.Contains(fmt.Sprint(err), name) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestServerMustBeTheExpectedOne(t *testing.T) {
	for _, c := range []struct{ principal, pattern, announced, realm string }{
		{"nn/_HOST@SITE", "", "nn/localhost", "SITE"},
		{"nn/fixed", "", "nn/fixed", "USUAL"},
		{"nn/_HOST@SITE", "", "nn/elsewhere", ""},
		{"nn/_HOST@SITE", "", "dn/localhost", ""},
		{"", "", "nn/localhost", ""},
		{"", "*", "any/one", "USUAL"},
		{"nn/_HOST@SITE", "{nn,hdfs}/m[0-9].?@SITE", "hdfs/m1.a", "SITE"},
		{"nn/_HOST@SITE", "nn/m[!0-9]@*", "nn/m1", ""},
		{"nn/_HOST@SITE", "nn/a.b@*", "nn/axb", ""},
		{"nn/_HOST@SITE", "nn/{", "nn/localhost", ""},
	} {
		realm, err := Server{Host: "LocalHost", Setting: "key", Principal: c.principal, Pattern: c.pattern}.admit(c.announced, "USUAL")
		if realm != c.realm || (err == nil) != (c.realm != "") {
			t.Errorf("%+v: got %q, %v", c, realm, err)
		}
	}
}

func FuzzParseCache(f *testing.F) {
	f.Add(cacheUntil(f, time.Now(), "krbtgt"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if cache, err := parseCache(data); err == nil && len(cache.Credentials) > len(data)/60 {
			t.Errorf("%d bytes hold %d tickets", len(data), len(cache.Credentials))
		}
	})
}
