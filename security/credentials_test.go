package security

import (
	"bytes"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	writableBody = "\x01\x01a\x02id\x06SECRET\x01k\x01s" + "\x01\x01b\x06SECRET"
	writableFile = "HDTS\x00" + writableBody
	protobufFile = "HDTS\x01\x26" + "\x0a\x17\x0a\x01a\x12\x12\x0a\x02id\x12\x06SECRET\x1a\x01k\x22\x01s" + "\x12\x0b\x0a\x01b\x1a\x06SECRET"
)

func TestBothFormats(t *testing.T) {
	for _, file := range []string{writableFile, protobufFile} {
		c, err := parseTokenFile([]byte(file))
		if err != nil {
			t.Fatal(err)
		}
		if body, err := c.MarshalBinary(); string(body) != writableBody {
			t.Errorf("got %q, %v", body, err)
		}
		byAlias, _ := c.Token("a")
		byService, _ := c.Select("k", "s")
		_, otherService := c.Select("k", "t")
		_, otherKind := c.Select("l", "s")
		if string(byAlias.Password) != "SECRET" || string(byService.Identifier) != "id" || otherService || otherKind {
			t.Errorf("got %v, %v, %v, %v", byAlias, byService, otherService, otherKind)
		}
		for n := range len(file) {
			if _, err := parseTokenFile([]byte(file[:n])); err == nil {
				t.Errorf("the first %d bytes of %q passed for a whole file", n, file)
			}
		}
	}
}

func TestErrorsNameTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tokens")
	for content, want := range map[string]string{"text": "HDTS", "HDTS\x02": "version 2", "HDTS\x00\x7f": "damaged"} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadTokenFile(path); err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", content, err)
		}
	}
}

func TestSecretsAreNotPrinted(t *testing.T) {
	c, err := ParseCredentials([]byte(writableBody))
	if err != nil {
		t.Fatal(err)
	}
	token, _ := c.Token("a")
	var out bytes.Buffer
	for _, v := range []any{token, &token, []Token{token}, struct{ T Token }{token}, c, *c} {
		for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%x", "%d"} {
			fmt.Fprintf(&out, verb, v)
		}
		slog.New(slog.NewTextHandler(&out, nil)).Info("", "v", v)
		slog.New(slog.NewJSONHandler(&out, nil)).Info("", "v", v)
	}
	for _, secret := range []string{"SECRET", "83 69 67", "534543", "0x53, 0x45", "U0VDUkVU"} {
		if strings.Contains(out.String(), secret) {
			t.Errorf("%s is in %s", secret, &out)
		}
	}
}

func FuzzTokenFile(f *testing.F) {
	f.Add([]byte(writableFile))
	f.Add([]byte(protobufFile))
	f.Fuzz(func(t *testing.T, file []byte) {
		c, err := parseTokenFile(file)
		if err != nil {
			return
		}
		body, _ := c.MarshalBinary()
		again, err := ParseCredentials(body)
		if second, _ := again.MarshalBinary(); err != nil || !bytes.Equal(body, second) {
			t.Errorf("%q came back as %q, %v", body, second, err)
		}
	})
}

func TestMergeKeepsTheReceiversEntries(t *testing.T) {
	own := NewCredentials(map[string]Token{"both": {Kind: "own"}})
	other := NewCredentials(map[string]Token{"both": {Kind: "other"}, "more": {Kind: "other"}})
	other.secrets = map[string][]byte{"key": []byte("secret")}
	merged := own.Merge(other).Merge(nil)
	both, _ := merged.Token("both")
	more, _ := merged.Token("more")
	if both.Kind != "own" || more.Kind != "other" || string(merged.secrets["key"]) != "secret" {
		t.Errorf("got %q, %q and %d secrets", both.Kind, more.Kind, len(merged.secrets))
	}
	if _, changed := own.Token("more"); changed {
		t.Error("the receiver has changed")
	}
}
