package secure

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tezling/tezling/security"
)

const storePassword = "store-password"

func (s *site) noSecretIsLogged(t *testing.T) {
	secrets := s.secrets(t)
	texts := maps.Clone(s.printed)
	for _, file := range append(s.glob(t, "*-logDir-*/*/*/*"), filepath.Join(s.Dir, "cluster.log")) {
		text, err := os.ReadFile(file)
		must(t, err)
		texts[file] = string(text)
	}
	if !slices.ContainsFunc(slices.Collect(maps.Values(texts)), func(text string) bool { return strings.Contains(text, "tezling starting") }) {
		t.Error("tezling's logs are not among those searched")
	}
	t.Logf("searching %d texts for %d secrets", len(texts), len(secrets))
	for secret, kind := range secrets {
		for name, text := range texts {
			// Tez's AM writes the job's settings into its history, on any runtime.
			if secret == storePassword && strings.HasPrefix(filepath.Base(name), "history.txt") {
				continue
			}
			if reveals(text, []byte(secret)) {
				t.Errorf("%s reveals a secret: %s", name, kind)
			}
		}
	}
}

// secrets returns what each secret is, by its bytes.
func (s *site) secrets(t *testing.T) map[string]string {
	t.Helper()
	secrets := map[string]string{storePassword: "the key stores' password"}
	aliases := []string{"SessionToken", "ha-hdfs:" + s.NameNode, strings.Replace(s.NameNode, "localhost", "127.0.0.1", 1)}
	for _, file := range append(s.glob(t, "*-localDir-*/nmPrivate/*/*/container_*.tokens"), s.tokenFiles...) {
		credentials, err := security.ReadTokenFile(file)
		must(t, err)
		for _, alias := range aliases {
			if token, ok := credentials.Token(alias); ok {
				secrets[string(token.Password)] = token.Kind
			}
		}
	}
	if kinds := slices.Compact(slices.Sorted(maps.Values(secrets))); len(kinds) != 3 {
		t.Errorf("the secrets found are %q, want a password, HDFS tokens and job tokens", kinds)
	}
	return secrets
}

// reveals looks for a secret in each form that a program might print.
func reveals(text string, secret []byte) bool {
	forms := []string{string(secret), strings.Trim(fmt.Sprintf("%d", secret), "[]"), strings.Trim(strconv.Quote(string(secret)), `"`)}
	for _, format := range []string{"%x", "%X", "% x"} {
		forms = append(forms, fmt.Sprintf(format, secret))
	}
	// Inside a longer value, a secret can start at any of base64's three phases.
	for skip := range 3 {
		whole := secret[skip:][:(len(secret)-skip)/3*3]
		forms = append(forms, base64.StdEncoding.EncodeToString(whole), base64.URLEncoding.EncodeToString(whole))
	}
	return slices.ContainsFunc(forms, func(form string) bool { return strings.Contains(text, form) })
}

func TestTheSearchFindsASecret(t *testing.T) {
	secret := bytes.Repeat([]byte("\xfb\xff\x00a\n"), 4)
	for padding := range 3 {
		value := slices.Concat(make([]byte, padding), secret, []byte("end"))
		for _, format := range []string{"%s", "%v", "%q", "%x", "%X", "% x"} {
			if !reveals(fmt.Sprintf(format, value), secret) {
				t.Errorf("%s hides it", format)
			}
		}
		if !reveals(base64.StdEncoding.EncodeToString(value), secret) || !reveals(base64.RawURLEncoding.EncodeToString(value), secret) {
			t.Errorf("base64 hides it after %d bytes", padding)
		}
	}
}
