package ssl

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
)

func TestHostChecksAgreeWithJava(t *testing.T) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	var request []byte
	var cases, ours []string
	// Common names, in the order of their encoding, and then alternative names.
	for _, names := range []string{
		"Node1.site.org|", "*.site.org|", "*.org|", "*.co.uk|", "*.0.0.1|", "*|", "10.0.0.1|",
		"node1 node1.site.org|", "node1|node1.site.org", "other|*.site.org",
	} {
		common, alternative, _ := strings.Cut(names, "|")
		template := &x509.Certificate{DNSNames: strings.Fields(alternative)}
		var subject pkix.RDNSequence
		for name := range strings.FieldsSeq(common) {
			subject = append(subject, pkix.RelativeDistinguishedNameSET{{Type: asn1.ObjectIdentifier{2, 5, 4, 3}, Value: name}})
		}
		var err error
		template.RawSubject, err = asn1.Marshal(subject)
		must(t, err)
		der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
		must(t, err)
		certificate, err := x509.ParseCertificate(der)
		must(t, err)
		for host := range strings.FieldsSeq("node1 NODE1.site.org a.node1.site.org site.org site.co.uk 10.0.0.1 localhost 127.0.0.1") {
			for mode := range strings.FieldsSeq("DEFAULT DEFAULT_AND_LOCALHOST STRICT STRICT_IE6 ALLOW_ALL") {
				request = fmt.Appendln(request, mode, host, base64.StdEncoding.EncodeToString(der))
				check, _ := hostCheckNamed(mode)
				cases, ours = append(cases, fmt.Sprint(mode, " ", host, " ", names)), append(ours, fmt.Sprint(check.accepts(host, certificate)))
			}
		}
	}
	theirs := strings.Fields(string(minicluster.Java(t, request, "tezling.ssl.HostChecks")))
	if len(theirs) != len(ours) {
		t.Fatalf("Java gave %d answers to %d cases", len(theirs), len(ours))
	}
	for i, name := range cases {
		if ours[i] != theirs[i] {
			t.Errorf("%s: Go says %s, Java %s", name, ours[i], theirs[i])
		}
	}
}
