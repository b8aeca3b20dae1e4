package security

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/tezling/tezling/internal/base/writable"
	"github.com/tezling/tezling/internal/wire/pb/hadooppb"
)

// Credentials is a set of tokens and secret keys, each under an alias. Nil and
// the zero value are empty sets. Printing one shows no secret.
type Credentials struct {
	tokens  map[string]Token
	secrets map[string][]byte
}

// NewCredentials returns a set of the given tokens, which are keyed by alias.
func NewCredentials(tokens map[string]Token) *Credentials {
	return &Credentials{tokens: maps.Clone(tokens)}
}

// ReadTokenFile reads a file in either of Hadoop's formats, such as the one that
// HADOOP_TOKEN_FILE_LOCATION names.
func ReadTokenFile(path string) (*Credentials, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("read the token file: %w", err)
	}
	c, err := parseTokenFile(content)
	if err != nil {
		return nil, fmt.Errorf("read the token file %s: %w", path, err)
	}
	return c, nil
}

func parseTokenFile(content []byte) (*Credentials, error) {
	rest, ok := bytes.CutPrefix(content, []byte("HDTS"))
	if !ok || len(rest) == 0 {
		return nil, errors.New("it does not start with HDTS and a version, as Hadoop's token files do")
	}
	switch version, body := rest[0], rest[1:]; version {
	case 0:
		return ParseCredentials(body)
	case 1:
		return parseProtobuf(body)
	default:
		return nil, fmt.Errorf("its format is version %d; only 0 and 1 are known", version)
	}
}

func emptyCredentials() *Credentials {
	return &Credentials{tokens: map[string]Token{}, secrets: map[string][]byte{}}
}

// ParseCredentials decodes the body of a version 0 token file. As in Hadoop,
// bytes after its end are ignored.
func ParseCredentials(body []byte) (*Credentials, error) {
	d, c := writable.NewDecoder(bytes.Clone(body)), emptyCredentials()
	for range d.Count(d.VInt()) {
		alias := d.Text()
		c.tokens[alias] = Token{Identifier: d.VBytes(), Password: d.VBytes(), Kind: d.Text(), Service: d.Text()}
	}
	for range d.Count(d.VInt()) {
		alias := d.Text()
		c.secrets[alias] = d.VBytes()
	}
	if err := d.Err(); err != nil {
		return nil, fmt.Errorf("the credentials are damaged: %w", err)
	}
	return c, nil
}

func parseProtobuf(body []byte) (*Credentials, error) {
	var message hadooppb.Credentials
	content, n := protowire.ConsumeBytes(body)
	err := protowire.ParseError(n)
	if err == nil {
		err = proto.Unmarshal(content, &message)
	}
	if err != nil {
		return nil, fmt.Errorf("the credentials are damaged: %w", err)
	}
	c := emptyCredentials()
	for _, entry := range message.GetTokens() {
		t := entry.GetToken()
		c.tokens[entry.GetAlias()] = Token{t.GetIdentifier(), t.GetPassword(), t.GetKind(), t.GetService()}
	}
	for _, entry := range message.GetSecrets() {
		c.secrets[entry.GetAlias()] = entry.GetSecret()
	}
	return c, nil
}

// Merge returns a new set with the entries of c, and those of other whose aliases c lacks.
func (c *Credentials) Merge(other *Credentials) *Credentials {
	merged := emptyCredentials()
	for _, set := range []*Credentials{other, c} {
		if set != nil {
			maps.Copy(merged.tokens, set.tokens)
			maps.Copy(merged.secrets, set.secrets)
		}
	}
	return merged
}

// Token returns the token stored under an alias.
func (c *Credentials) Token(alias string) (Token, bool) {
	if c == nil {
		return Token{}, false
	}
	t, ok := c.tokens[alias]
	return t, ok
}

// Secret returns the secret key stored under an alias.
func (c *Credentials) Secret(alias string) ([]byte, bool) {
	if c == nil {
		return nil, false
	}
	secret, ok := c.secrets[alias]
	return bytes.Clone(secret), ok
}

// Select returns the token of a kind for a service, whatever its alias. Of
// several, it returns the one whose alias sorts first.
func (c *Credentials) Select(kind, service string) (Token, bool) {
	if c == nil {
		return Token{}, false
	}
	for _, alias := range slices.Sorted(maps.Keys(c.tokens)) {
		if t := c.tokens[alias]; t.Kind == kind && t.Service == service {
			return t, true
		}
	}
	return Token{}, false
}

// MarshalBinary returns what [ParseCredentials] reads, secrets included.
func (c *Credentials) MarshalBinary() ([]byte, error) {
	if c == nil {
		c = &Credentials{}
	}
	b := writable.AppendVInt(nil, int64(len(c.tokens)))
	for _, alias := range slices.Sorted(maps.Keys(c.tokens)) {
		t := c.tokens[alias]
		for _, field := range [][]byte{[]byte(alias), t.Identifier, t.Password, []byte(t.Kind), []byte(t.Service)} {
			b = writable.AppendText(b, field)
		}
	}
	b = writable.AppendVInt(b, int64(len(c.secrets)))
	for _, alias := range slices.Sorted(maps.Keys(c.secrets)) {
		b = writable.AppendText(writable.AppendText(b, alias), c.secrets[alias])
	}
	return b, nil
}

// Format implements [fmt.Formatter], so that no verb prints the secrets.
func (c Credentials) Format(f fmt.State, _ rune) {
	_, _ = io.WriteString(f, fmt.Sprintf("%d tokens and %d secret keys", len(c.tokens), len(c.secrets)))
}
