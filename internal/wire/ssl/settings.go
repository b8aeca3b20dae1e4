package ssl

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
)

const (
	verifierKey  = "hadoop.ssl.hostname.verifier"
	factoryKey   = "hadoop.ssl.keystores.factory.class"
	stockFactory = "org.apache.hadoop.security.ssl.FileBasedKeyStoresFactory"
	providersKey = "hadoop.security.credential.provider.path"
	clearTextKey = "hadoop.security.credential.clear-text-fallback" //nolint:gosec // a setting's name
	trustStore   = "ssl.client.truststore"
	keyStore     = "ssl.client.keystore"
)

// NewClient reads the stores that c names. Tez expects the ssl.client settings in c
// itself; if they are not there, they come from the site's ssl-client.xml.
// The error is an [*ipo.Unsupported] if a JVM might do better.
func NewClient(c *conf.Conf) (*Client, error) {
	if factory := c.Trimmed(factoryKey, stockFactory); factory != stockFactory {
		return nil, unsupported("%s=%s has no Go twin", factoryKey, factory)
	}
	client := &Client{roots: x509.NewCertPool()}
	client.minVersion, client.maxVersion = versions(c.Strings("hadoop.ssl.enabled.protocols"))
	mode := c.Trimmed(verifierKey, "DEFAULT")
	var ok bool
	if client.hosts, ok = hostCheckNamed(mode); !ok {
		return nil, fmt.Errorf("%s is %q: use DEFAULT, DEFAULT_AND_LOCALHOST, STRICT, STRICT_IE6 or ALLOW_ALL", verifierKey, mode)
	}
	s := stores{c}
	if s.location(trustStore) == "" {
		name := c.Get("hadoop.ssl.client.conf", "ssl-client.xml")
		var err error
		if s.Conf, err = c.WithResource(name); err != nil {
			return nil, err
		}
		if s.location(trustStore) == "" {
			return nil, unsupported("neither the job nor %s sets %s.location, which leaves the JVM's own trust store", name, trustStore)
		}
	}
	client.TrustStore = s.location(trustStore)
	err := s.read(trustStore, func(data []byte, password string) (err error) {
		client.Trusted, err = decodeTrusted(data, password)
		return err
	})
	if err == nil && c.Bool("hadoop.ssl.require.client.cert", false) {
		client.KeyStore = s.location(keyStore)
		err = s.read(keyStore, func(data []byte, password string) (err error) {
			client.identities, err = decodeKeys(data, password, s.Get(keyStore+".keypassword", password))
			return err
		})
	}
	if err != nil {
		return nil, err
	}
	for _, certificate := range client.Trusted {
		client.roots.AddCert(certificate)
	}
	return client, nil
}

// versions never goes below TLS 1.2. A list of older protocols alone is no limit,
// as it is none for Tez on a current JDK.
func versions(enabled []string) (lowest, highest uint16) {
	switch v12, v13 := slices.Contains(enabled, "TLSv1.2"), slices.Contains(enabled, "TLSv1.3"); {
	case v12 && !v13:
		return tls.VersionTLS12, tls.VersionTLS12
	case v13 && !v12:
		return tls.VersionTLS13, tls.VersionTLS13
	}
	return tls.VersionTLS12, tls.VersionTLS13
}

// stores are the settings that name key stores and their passwords.
type stores struct{ *conf.Conf }

func (s stores) location(store string) string { return s.Get(store+".location", "") }

func (s stores) read(store string, decode func(data []byte, password string) error) error {
	location, password := s.location(store), s.Get(store+".password", "")
	providers := s.Trimmed(providersKey, "") != ""
	switch kind := s.Get(store+".type", "jks"); {
	case !strings.EqualFold(kind, "jks") && !strings.EqualFold(kind, "pkcs12"):
		return unsupported("%s.type is %q, and only JKS and PKCS12 have Go twins", store, kind)
	case location == "":
		return fmt.Errorf("%s.location is not set", store)
	case providers && password == "" || !s.Bool(clearTextKey, true):
		return unsupported("%s.password is left to the credential providers of %s", store, providersKey)
	case password == "" && store == keyStore:
		return fmt.Errorf("%s.password is not set", store)
	}
	data, err := os.ReadFile(location)
	if err != nil {
		return fmt.Errorf("%s.location: %w", store, err)
	}
	switch err := decode(data, password); {
	case err == nil:
		return nil
	case errors.Is(err, errPassword) && !providers: // a provider's password would come first
		return fmt.Errorf("opening %s with the passwords of %s: %w", location, store, err)
	default:
		return unsupported("Go cannot read %s: %v", location, err)
	}
}

func unsupported(format string, args ...any) error {
	return ipo.Unsupportedf(ipo.ReasonSetting, "TLS: "+format, args...)
}
