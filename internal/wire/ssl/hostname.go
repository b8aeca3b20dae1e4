package ssl

import (
	"crypto/x509"
	"encoding/asn1"
	"slices"
	"strings"
)

// hostCheck is a mode of hadoop.ssl.hostname.verifier.
type hostCheck struct {
	anyHost   bool
	localhost bool // this machine's loopback names need no match
	oneLevel  bool // a wildcard stands for one label
	everyCN   bool // not only the first
}

func hostCheckNamed(mode string) (check hostCheck, ok bool) {
	check, ok = map[string]hostCheck{
		"DEFAULT":               {},
		"DEFAULT_AND_LOCALHOST": {localhost: true},
		"STRICT":                {oneLevel: true},
		"STRICT_IE6":            {oneLevel: true, everyCN: true},
		"ALLOW_ALL":             {anyHost: true},
	}[strings.ToUpper(mode)]
	return check, ok
}

// accepts applies the standard rules first, since Java asks Hadoop's verifier
// only about a certificate that has failed them.
func (h hostCheck) accepts(host string, certificate *x509.Certificate) bool {
	host = strings.ToLower(host)
	if h.anyHost || certificate.VerifyHostname(host) == nil {
		return true
	}
	if h.localhost && slices.Contains([]string{"::1", "127.0.0.1", "localhost", "localhost.localdomain"}, host) {
		return true
	}
	return slices.ContainsFunc(h.names(certificate), func(name string) bool {
		name = strings.ToLower(name)
		if !isWildcard(name) {
			return host == name
		}
		return strings.HasSuffix(host, name[1:]) && (!h.oneLevel || strings.Count(host, ".") == strings.Count(name, "."))
	})
}

// names returns what a host may match. Unlike in the standard rules, a common name
// counts even beside alternative names. Java's first one is the last in the encoding.
func (h hostCheck) names(certificate *x509.Certificate) []string {
	var names []string
	for _, attribute := range slices.Backward(certificate.Subject.Names) {
		name, ok := attribute.Value.(string)
		if ok && attribute.Type.Equal(asn1.ObjectIdentifier{2, 5, 4, 3}) && (h.everyCN || names == nil) {
			names = append(names, name)
		}
	}
	return append(names, certificate.DNSNames...)
}

// isWildcard leaves out those over addresses, and over registries such as *.co.uk.
func isWildcard(name string) bool {
	labels := strings.Split(name, ".")
	last := labels[len(labels)-1]
	if len(labels) < 2 || labels[0] != "*" || last != "" && last[0] >= '0' && last[0] <= '9' {
		return false
	}
	registries := []string{"ac", "co", "com", "ed", "edu", "go", "gouv", "gov", "info", "lg", "ne", "net", "or", "org"}
	return len(labels) != 3 || len(last) != 2 || !slices.Contains(registries, labels[1])
}
