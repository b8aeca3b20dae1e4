package ssl

import (
	"bytes"
	"crypto"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"

	"github.com/pavlo-v-chernykh/keystore-go/v4"
	"golang.org/x/text/encoding/charmap"
	"software.sslmate.com/src/go-pkcs12"
)

var errPassword = errors.New("the password is wrong, or the file is damaged")

// isJKS goes by content, since Java opens either format under either type.
func isJKS(data []byte) bool { return bytes.HasPrefix(data, []byte{0xfe, 0xed, 0xfe, 0xed}) }

// decodeTrusted returns the certificates that Java trusts in a store: the trusted
// entries, and the first of each key's chain.
func decodeTrusted(data []byte, password string) ([]*x509.Certificate, error) {
	if !isJKS(data) {
		trusted, err := pkcs12.DecodeTrustStore(data, password)
		if err == nil {
			return trusted, nil
		}
		if _, leaf, others, err := pkcs12.DecodeChain(data, password); err == nil && len(others) == 0 {
			return []*x509.Certificate{leaf}, nil // of several, some might be trusted entries and some not
		}
		return nil, pkcs12Error(err, password)
	}
	store, err := openJKS(data, password)
	if err != nil {
		return nil, err
	}
	var trusted []*x509.Certificate
	for _, alias := range store.Aliases() {
		var der []byte
		if entry, err := store.GetTrustedCertificateEntry(alias); err == nil {
			der = entry.Certificate.Content
		} else if chain, _ := store.GetPrivateKeyEntryCertificateChain(alias); len(chain) > 0 {
			der = chain[0].Content
		}
		certificate, err := x509.ParseCertificate(der)
		if err != nil {
			return nil, fmt.Errorf("entry %q: %w", alias, err)
		}
		trusted = append(trusted, certificate)
	}
	return trusted, nil
}

// decodeKeys returns a store's private keys with their chains.
func decodeKeys(data []byte, password, keyPassword string) ([]tls.Certificate, error) {
	if !isJKS(data) {
		if keyPassword != password {
			return nil, errors.New("its key has a password of its own")
		}
		key, leaf, others, err := pkcs12.DecodeChain(data, password)
		if err != nil {
			return nil, pkcs12Error(err, password)
		}
		chain := [][]byte{leaf.Raw}
		for _, certificate := range others {
			chain = append(chain, certificate.Raw)
		}
		identity, err := newIdentity(key, chain)
		return []tls.Certificate{identity}, err
	}
	store, err := openJKS(data, password)
	if err != nil {
		return nil, err
	}
	var identities []tls.Certificate
	for _, alias := range store.Aliases() {
		if store.IsPrivateKeyEntry(alias) {
			identity, err := jksIdentity(store, alias, keyPassword)
			if err != nil {
				return nil, fmt.Errorf("key %q: %w", alias, err)
			}
			identities = append(identities, identity)
		}
	}
	return identities, nil
}

func jksIdentity(store keystore.KeyStore, alias, password string) (tls.Certificate, error) {
	secret, err := jksPassword(password)
	if err != nil {
		return tls.Certificate{}, err
	}
	entry, err := store.GetPrivateKeyEntry(alias, secret)
	if err != nil {
		return tls.Certificate{}, errPassword
	}
	key, err := x509.ParsePKCS8PrivateKey(entry.PrivateKey)
	if err != nil {
		return tls.Certificate{}, err
	}
	var chain [][]byte
	for _, certificate := range entry.CertificateChain {
		chain = append(chain, certificate.Content)
	}
	return newIdentity(key, chain)
}

func newIdentity(key any, chain [][]byte) (tls.Certificate, error) {
	if len(chain) == 0 {
		return tls.Certificate{}, errors.New("the key has no certificate")
	}
	leaf, err := x509.ParseCertificate(chain[0])
	if err != nil {
		return tls.Certificate{}, err
	}
	if signer, ok := key.(crypto.Signer); ok {
		if public, ok := signer.Public().(interface{ Equal(crypto.PublicKey) bool }); ok && public.Equal(leaf.PublicKey) {
			return tls.Certificate{Certificate: chain, PrivateKey: key, Leaf: leaf}, nil
		}
	}
	return tls.Certificate{}, errors.New("the first certificate does not belong to the key")
}

// openJKS skips the check of the file's digest if there is no password, as Java does.
func openJKS(data []byte, password string) (keystore.KeyStore, error) {
	store := keystore.New(keystore.WithOrderedAliases(), keystore.WithCaseExactAliases())
	secret, err := jksPassword(password)
	if err != nil {
		return store, err
	}
	err = store.Load(bytes.NewReader(data), secret)
	switch {
	case err == nil || err.Error() != "got invalid digest": // the library has no sentinel
		return store, err
	case password == "":
		return store, nil
	}
	return store, errPassword
}

// jksPassword suits the library, which widens each byte to a Java char.
func jksPassword(password string) ([]byte, error) {
	secret, err := charmap.ISO8859_1.NewEncoder().Bytes([]byte(password))
	if err != nil {
		return nil, errors.New("its password has characters outside Latin-1")
	}
	return secret, nil
}

func pkcs12Error(err error, password string) error {
	if password != "" && errors.Is(err, pkcs12.ErrIncorrectPassword) {
		return errPassword
	}
	return err
}
