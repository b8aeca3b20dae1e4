package client

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"software.sslmate.com/src/go-pkcs12"
)

func TestDoctorOnSecuritySettings(t *testing.T) {
	empty, err := pkcs12.Modern.EncodeTrustStore(nil, "sesame")
	must(t, err)
	path := filepath.Join(t.TempDir(), "trust.p12")
	write(t, path, string(empty))
	const tls = tezTLSKey + "=true ssl.client.truststore.location=@ "
	for settings, want := range map[string]Finding{
		rpcProtectionKey + "=secret":                                      {Status: Failed, Message: "not a level"},
		authenticationKey + "=kerberos " + dataProtectionKey + "=privacy": {Status: OK, Message: "RPC: authentication; data transfer: privacy"},
		serviceTLSKey + "=true":                                           {Status: Warning, Message: "without TLS"},
		tezTLSKey + "=true":                                               {Status: Warning, Message: "run on the JVM"},
		tls + "ssl.client.truststore.location=@.missing":                  {Status: Warning, Message: "not checked"},
		tls + "ssl.client.truststore.password=sesame2":                    {Status: Failed, Message: "password is wrong"},
		tls + "ssl.client.truststore.password=sesame":                     {Status: Failed, Message: "trusts no certificate"},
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
