package shuffle

import (
	"crypto/x509"
	"os"
	"path/filepath"
	"testing"

	"software.sslmate.com/src/go-pkcs12"

	"github.com/tezling/tezling/internal/testkit/shuffletest"
)

func TestInputOverTLS(t *testing.T) { bothInputs(t, testInputOverTLS) }

func testInputOverTLS(t *testing.T, with settingsFunc) {
	server, certificate := shuffletest.NewTLSServer(t, []byte(rigSecret))
	trusting := func(trusted ...*x509.Certificate) (*inputRig, string) {
		path := filepath.Join(t.TempDir(), "trust.p12")
		store, err := pkcs12.Modern.EncodeTrustStore(trusted, "secret")
		if err == nil {
			err = os.WriteFile(path, store, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
		r := startInputRig(t, rigService(rigPort), newInputPart(t, 1, with(map[string]string{
			"tez.runtime.shuffle.ssl.enable": "true", "ssl.client.truststore.location": path, "ssl.client.truststore.password": "secret",
		})), rigGrant)
		r.server = server
		return r, path
	}
	records := shuffletest.Sorted("unique", 0, 1000)

	r, path := trusting()
	o := r.output(0, records)
	r.publish(o)
	expectMention(t, r.blamed(o).Diagnostics, certificate.Subject.String(), "not trusted by "+path)
	if n := server.Requests.Load(); n != 0 {
		t.Errorf("an untrusted server got %d requests", n)
	}

	r, _ = trusting(certificate)
	r.publish(r.output(0, records))
	r.expect(records)
}
