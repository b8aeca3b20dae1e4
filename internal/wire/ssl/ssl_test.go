package ssl

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pavlo-v-chernykh/keystore-go/v4"
	"software.sslmate.com/src/go-pkcs12"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
)

const password = "open-sesame"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// issue makes a certificate, which is an authority if it has no issuer.
func issue(t testing.TB, name string, issuer *tls.Certificate) tls.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{Subject: pkix.Name{CommonName: name}, NotAfter: time.Now().Add(time.Hour), IsCA: issuer == nil, BasicConstraintsValid: true}
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey)
	must(t, err)
	identity, err := newIdentity(key, [][]byte{der})
	must(t, err)
	return identity
}

// encodeStores returns a trust store of one certificate, and a key store of another.
func encodeStores(t testing.TB, format string, trusted, own tls.Certificate) (trust, keys []byte) {
	if format == "pkcs12" {
		encoder := pkcs12.Modern.WithIterations(1)
		trust, err := encoder.EncodeTrustStore([]*x509.Certificate{trusted.Leaf}, password)
		must(t, err)
		keys, err := encoder.Encode(own.PrivateKey, own.Leaf, nil, password)
		must(t, err)
		return trust, keys
	}
	key, err := x509.MarshalPKCS8PrivateKey(own.PrivateKey)
	must(t, err)
	trustStore, keyStore := keystore.New(), keystore.New()
	must(t, trustStore.SetTrustedCertificateEntry("ca", keystore.TrustedCertificateEntry{Certificate: keystore.Certificate{Type: "X.509", Content: trusted.Leaf.Raw}}))
	chain := []keystore.Certificate{{Type: "X.509", Content: own.Leaf.Raw}}
	must(t, keyStore.SetPrivateKeyEntry("own", keystore.PrivateKeyEntry{PrivateKey: key, CertificateChain: chain}, []byte(password)))
	var a, b bytes.Buffer
	must(t, errors.Join(trustStore.Store(&a, []byte(password)), keyStore.Store(&b, []byte(password))))
	return a.Bytes(), b.Bytes()
}

func save(t *testing.T, name string, data []byte) string {
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, data, 0o600))
	return path
}

// siteOf returns settings that name two stores, under each key=value of changes.
func siteOf(trust, keys string, changes ...string) *conf.Conf {
	c := conf.New(map[string]string{
		trustStore + ".location": trust, trustStore + ".password": password,
		keyStore + ".location": keys, keyStore + ".password": password,
		"hadoop.ssl.require.client.cert": "true",
	})
	for _, change := range changes {
		key, value, _ := strings.Cut(change, "=")
		c.Set(key, value)
	}
	return c
}

// talk reads a greeting from a server that goes by the name node1.
func talk(t *testing.T, c *conf.Conf, server *tls.Config) error {
	client, err := NewClient(c)
	if err != nil {
		return err
	}
	listener, err := tls.Listen("tcp", "127.0.0.1:0", server)
	must(t, err)
	defer listener.Close()
	go func() {
		if conn, err := listener.Accept(); err == nil {
			_, _ = io.WriteString(conn, "hello")
			_ = conn.Close()
		}
	}()
	conn, err := net.Dial("tcp", listener.Addr().String())
	must(t, err)
	if conn, err = client.Handshake(t.Context(), conn, "node1"); err != nil {
		return err
	}
	defer conn.Close()
	_, err = io.ReadFull(conn, make([]byte, 5))
	return err
}

func TestHandshakes(t *testing.T) {
	authority, stranger := issue(t, "Site CA", nil), issue(t, "Other CA", nil)
	node, clients := issue(t, "node1", &authority), x509.NewCertPool()
	clients.AddCert(authority.Leaf)
	for _, format := range []string{"jks", "pkcs12"} {
		trustData, keyData := encodeStores(t, format, authority, issue(t, "task", &authority))
		trust, keys := save(t, "trust", trustData), save(t, "keys", keyData)
		for _, c := range []struct {
			server   tls.Certificate
			change   string
			says     string
			handOver bool
		}{
			{server: node},
			{server: node, change: "hadoop.ssl.enabled.protocols=TLSv1,SSLv2Hello"},
			{server: node, change: trustStore + ".type=PKCS12"},
			{server: node, change: providersKey + "=jceks://file/other"},
			{server: issue(t, "node2", &authority), change: verifierKey + "= allow_all "},
			{server: issue(t, "node2", &authority), says: `"CN=node2" is for ["node2"]`},
			{server: issue(t, "node1", &stranger), change: verifierKey + "=ALLOW_ALL", says: `"CN=node1", issued by "CN=Other CA", is not trusted by ` + trust},
			{server: node, change: "hadoop.ssl.enabled.protocols=TLSv1.3", says: "protocol version"},
			{server: node, change: "hadoop.ssl.require.client.cert=false", says: "remote error"},
			{server: node, change: verifierKey + "=LAX", says: "STRICT_IE6"},
			{server: node, change: trustStore + ".password=sesame-2", says: "password is wrong"},
			{server: node, change: keyStore + ".password=", says: "keystore.password is not set"},
			{server: node, change: keyStore + ".location=missing", says: "missing"},
			{server: node, change: keyStore + ".keypassword=sesame-2", says: "password", handOver: format == "pkcs12"},
			{server: node, change: keyStore + ".type=bcfks", says: "bcfks", handOver: true},
			{server: node, change: factoryKey + "=com.example.Vault", says: "Vault", handOver: true},
			{server: node, change: clearTextKey + "=false", says: "credential providers", handOver: true},
			{server: node, change: trustStore + ".location=", says: "JVM's own", handOver: true},
		} {
			err := talk(t, siteOf(trust, keys, c.change), &tls.Config{
				Certificates: []tls.Certificate{c.server}, ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: clients, MaxVersion: tls.VersionTLS12,
			})
			text := fmt.Sprint(err)
			if (err == nil) != (c.says == "") || !strings.Contains(text, c.says) || strings.Contains(text, "sesame") || errors.As(err, new(*ipo.Unsupported)) != c.handOver {
				t.Errorf("%s with %q: got %v, want %q, hand-over %v", format, c.change, err, c.says, c.handOver)
			}
		}
	}
}

func TestStoresFromTheClassPath(t *testing.T) {
	node := issue(t, "node1", nil)
	trust, _ := encodeStores(t, "jks", node, node)
	xml := "<configuration><property><name>ssl.client.truststore.location</name><value>" + save(t, "trust", trust) + "</value></property></configuration>"
	site, err := conf.LoadDirs(filepath.Dir(save(t, "tls.xml", []byte(xml))))
	must(t, err)
	edge, err := conf.WithPayload(site, conf.EncodePayload(map[string]string{"hadoop.ssl.client.conf": "tls.xml"}))
	must(t, err)
	must(t, talk(t, edge, &tls.Config{Certificates: []tls.Certificate{node}}))

	edge.Set(providersKey, "jceks://file/passwords")
	if _, err := NewClient(edge); !errors.As(err, new(*ipo.Unsupported)) {
		t.Errorf("with the password left to a provider: %v", err)
	}
}

func TestStoresOfKeytool(t *testing.T) {
	if testing.Short() {
		t.Skip("needs Java")
	}
	for format, keyPassword := range map[string]string{"jks": "another-one", "pkcs12": password} {
		keys := filepath.Join(t.TempDir(), "keys")
		out, err := exec.Command("keytool", "-genkeypair", "-keyalg", "EC", "-dname", "CN=node1, CN=second, O=Site",
			"-keystore", keys, "-storetype", format, "-storepass", password, "-keypass", keyPassword).CombinedOutput()
		if err != nil {
			t.Fatalf("keytool: %v: %s", err, out)
		}
		// A key's own certificate is trusted, and the type may be left at jks.
		site := siteOf(keys, keys, keyStore+".keypassword="+keyPassword)
		client, err := NewClient(site)
		must(t, err)
		must(t, talk(t, site, &tls.Config{Certificates: client.identities, ClientAuth: tls.RequireAnyClientCert}))
		if leaf := client.Trusted[0]; (hostCheck{}).accepts("second", leaf) || !(hostCheck{everyCN: true}).accepts("second", leaf) {
			t.Errorf("%s: the second common name must count only for STRICT_IE6", format)
		}
	}
}

func TestHostChecks(t *testing.T) {
	const all = "DEFAULT DEFAULT_AND_LOCALHOST STRICT STRICT_IE6 ALLOW_ALL"
	for _, c := range []struct{ host, cn, alternative, acceptedBy string }{
		{"Node1.site.org", "node1.SITE.org", "", all},
		{"node1.site.org", "node1.site.org", "other.site.org", all},
		{"node1.site.org", "other", "node1.site.org", all},
		{"node1.site.org", "*.site.org", "", all},
		{"10.0.0.1", "10.0.0.1", "", all},
		{"node1.rack.site.org", "*.site.org", "", "DEFAULT DEFAULT_AND_LOCALHOST ALLOW_ALL"},
		{"localhost", "node1", "", "DEFAULT_AND_LOCALHOST ALLOW_ALL"},
		{"site.org", "*.site.org", "", "ALLOW_ALL"},
		{"evilsite.org", "*.site.org", "", "ALLOW_ALL"},
		{"site.co.uk", "*.co.uk", "", "ALLOW_ALL"},
		{"10.0.0.1", "*.0.0.1", "", "ALLOW_ALL"},
		{"node1", "*", "", "ALLOW_ALL"},
	} {
		certificate := issue(t, c.cn, nil).Leaf
		certificate.DNSNames = strings.Fields(c.alternative)
		var got []string
		for mode := range strings.FieldsSeq(all) {
			if check, _ := hostCheckNamed(mode); check.accepts(c.host, certificate) {
				got = append(got, mode)
			}
		}
		if strings.Join(got, " ") != c.acceptedBy {
			t.Errorf("%+v: accepted by %v", c, got)
		}
	}
}

func FuzzStores(f *testing.F) {
	identity := issue(f, "node1", nil)
	for _, format := range []string{"jks", "pkcs12"} {
		trust, keys := encodeStores(f, format, identity, identity)
		f.Add(trust)
		f.Add(keys)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, password := range []string{password, ""} { // with none, a changed JKS file gets past its digest
			_, _ = decodeTrusted(data, password)
			identities, err := decodeKeys(data, password, "open-sesame")
			for _, identity := range identities {
				if err == nil && identity.Leaf == nil {
					t.Error("a key has no certificate")
				}
			}
		}
	})
}
