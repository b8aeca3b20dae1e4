package digest

import (
	"bytes"
	"strings"
	"testing"
)

// The example of RFC 2831, section 4.
func TestKnownExchange(t *testing.T) {
	for proof, valid := range map[string]bool{"ea40f60335c427b5527b84dbabcdfffd": true, "ea40f60335c427b5527b84dbabcdfffe": false, "": false} {
		c := NewClient("chris", "secret", "imap/elwood.innosoft.com", []QOP{Auth})
		c.cnonce = "OA6MHXh6VqTrRk"
		response, err := c.Step([]byte(`realm="elwood.innosoft.com",nonce="OA6MG9tEQGm2hh",qop="auth", algorithm=md5-sess,charset=utf-8`))
		if !bytes.Contains(response, []byte("response=d388dad90d4bbd760a152321f2143af7")) {
			t.Errorf("got %s, %v", response, err)
		}
		if _, err := c.Step([]byte("rspauth=" + proof)); (err == nil) != valid || c.Done() != valid {
			t.Errorf("proof %q: got %v", proof, err)
		}
	}
}

func TestChallenges(t *testing.T) {
	for challenge, want := range map[string]string{
		`qop="auth,auth-int, auth-conf",cipher="3des,rc4"`: "qop=auth-conf",
		`qop="auth,auth-int"`:                              "qop=auth-int",
		`qop="auth"`:                                       "hadoop.rpc.protection",
		``:                                                 "hadoop.rpc.protection",
		`qop=auth-conf,cipher="des,rc4-40"`:                "only rc4",
		`qop=auth-int,maxbuf=16`:                           "buffer size",
		`qop="auth-int`:                                    "name=value",
	} {
		got, err := NewClient("u", "p", "/", []QOP{Privacy, Integrity}).Step([]byte("nonce=n,algorithm=md5-sess," + challenge))
		if err != nil {
			got = []byte(err.Error())
		}
		if !strings.Contains(string(got), want) {
			t.Errorf("%s: got %s, want %s", challenge, got, want)
		}
	}
}

func TestLayerNoticesEveryChange(t *testing.T) {
	const message = "a plain message"
	for _, qop := range []QOP{Integrity, Privacy} {
		agreed := &terms{qop: qop}
		sender := newLayer(agreed, 100, toServer, toClient)
		token, err := sender.Wrap([]byte(message))
		if err != nil || bytes.Contains(token, []byte(message)) != (qop == Integrity) {
			t.Fatalf("%s: got %q, %v", qop, token, err)
		}
		for i := range token {
			changed := bytes.Clone(token)
			changed[i] ^= 1
			for _, bad := range [][]byte{changed, bytes.Clone(token[:i])} {
				receiver := newLayer(agreed, 100, toClient, toServer)
				if _, err := receiver.Unwrap(bad); err == nil {
					t.Errorf("%s: %x passed", qop, bad)
				}
			}
		}
		receiver := newLayer(agreed, 100, toClient, toServer)
		if got, err := receiver.Unwrap(bytes.Clone(token)); string(got) != message {
			t.Errorf("%s: got %q, %v", qop, got, err)
		}
		if _, err := receiver.Unwrap(token); err == nil {
			t.Errorf("%s: a repeated message passed", qop)
		}
	}
}

func FuzzChallenge(f *testing.F) {
	f.Add(NewServer("u", "p", `r"\`, "/", Privacy).Challenge())
	f.Fuzz(func(t *testing.T, challenge []byte) {
		c := NewClient("u", "p", "/", []QOP{Privacy, Auth})
		if response, err := c.Step(challenge); err == nil && len(response) <= maxMessage {
			if got, err := parseFields(response); err != nil || got["nonce"] != c.nonce || got["realm"] != c.realm {
				t.Errorf("%q parses as %q, %v", response, got, err)
			}
		}
	})
}
