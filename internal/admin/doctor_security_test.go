package admin

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"software.sslmate.com/src/go-pkcs12"

	"github.com/tezling/tezling/internal/site/findings"
	"github.com/tezling/tezling/internal/site/sites"
)

func TestDoctorOnSecuritySettings(t *testing.T) {
	empty, err := pkcs12.Modern.EncodeTrustStore(nil, "sesame")
	must(t, err)
	path := filepath.Join(t.TempDir(), "trust.p12")
	write(t, path, string(empty))
	const tls = tezTLSKey + "=true ssl.client.truststore.location=@ "
	for settings, want := range map[string]findings.Finding{
		sites.RPCProtectionKey + "=secret":                                      {Status: findings.Failed, Message: "not a level"},
		sites.AuthenticationKey + "=kerberos " + dataProtectionKey + "=privacy": {Status: findings.OK, Message: "RPC: authentication; data transfer: privacy"},
		serviceTLSKey + "=true":                                                 {Status: findings.Warning, Message: "without TLS"},
		tezTLSKey + "=true":                                                     {Status: findings.Warning, Message: "run on the JVM"},
		tls + "ssl.client.truststore.location=@.missing":                        {Status: findings.Warning, Message: "not checked"},
		tls + "ssl.client.truststore.password=sesame2":                          {Status: findings.Failed, Message: "password is wrong"},
		tls + "ssl.client.truststore.password=sesame":                           {Status: findings.Failed, Message: "trusts no certificate"},
	} {
		fields := strings.Fields(settings)
		for i := range fields {
			fields[i] = strings.ReplaceAll(fields[i], "@", path)
		}
		site := siteWith(t, fields...)
		got := slices.Concat(site.checkProtection(), site.checkShuffleTLS())
		if len(got) != 1 || got[0].Status != want.Status || !strings.Contains(got[0].Message, want.Message) || strings.Contains(got[0].Message, "sesame") {
			t.Errorf("%s gives %+v", settings, got)
		}
	}
}
