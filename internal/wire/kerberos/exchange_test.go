package kerberos

import (
	"bytes"
	"encoding/asn1"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jcmturner/gokrb5/v8/crypto"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"
)

var sessionKey = types.EncryptionKey{KeyType: etypeID.AES128_CTS_HMAC_SHA1_96, KeyValue: []byte("sixteen-byte-key")}

// begun returns an exchange that waits for the server's proof.
func begun(t testing.TB, protection string) *exchange {
	levels, err := parseLevels(protection)
	must(t, err)
	x := newExchange(levels, func() (pass, error) {
		return pass{ticketFor("nn", "host"), sessionKey, types.PrincipalName{NameString: []string{"ada"}}, "SITE"}, nil
	})
	_, err = x.Step(nil)
	must(t, err)
	return x
}

// proof is a server's answer to a request, under a key.
func proof(t testing.TB, request types.Authenticator, key types.EncryptionKey) []byte {
	tagged := func(tag byte, value any) []byte {
		inner, err := asn1.Marshal(value)
		must(t, err)
		outer, err := asn1.Marshal(asn1.RawValue{Class: asn1.ClassApplication, Tag: int(tag), IsCompound: true, Bytes: inner})
		must(t, err)
		return outer
	}
	sealed, err := crypto.GetEncryptedData(tagged(27, messages.EncAPRepPart{CTime: request.CTime, Cusec: request.Cusec, SequenceNumber: 7}), key, keyusage.AP_REP_ENCPART, 0)
	must(t, err)
	token, err := contextToken(replyKind, tagged(15, messages.APRep{PVNO: 5, MsgType: 15, EncPart: sealed}))
	must(t, err)
	return token
}

// fromServer wraps a message, and rotates it as Windows does.
func fromServer(t testing.TB, key types.EncryptionKey, sealed bool, number uint64, message string) []byte {
	cipher, err := crypto.GetEtype(key.KeyType)
	must(t, err)
	header := binary.BigEndian.AppendUint64([]byte{5, 4, fromServerFlag, 0xff, 0, 0, 0, 0}, number)
	var body []byte
	if sealed {
		header[2] |= sealedFlag
		_, body, err = cipher.EncryptMessage(key.KeyValue, append([]byte(message), header...), keyusage.GSSAPI_ACCEPTOR_SEAL)
	} else {
		body, err = cipher.GetChecksumHash(key.KeyValue, append([]byte(message), header...), keyusage.GSSAPI_ACCEPTOR_SEAL)
		header[5], body = byte(len(body)), append([]byte(message), body...)
	}
	must(t, err)
	header[7] = 12
	return slices.Concat(header, body[len(body)-12:], body[:len(body)-12])
}

// offered returns an exchange after the server's offer of a set of levels.
func offered(t *testing.T, protection string, offer level) (*exchange, error) {
	x := begun(t, protection)
	_, err := x.Step(proof(t, x.sent, sessionKey))
	must(t, err)
	_, err = x.Step(fromServer(t, x.key, false, 7, string([]byte{byte(offer), 1, 0, 0})))
	return x, err
}

func TestServerMustProveItself(t *testing.T) {
	for name, answer := range map[string]func(types.Authenticator) []byte{
		"nothing": func(types.Authenticator) []byte { return nil },
		"another key": func(request types.Authenticator) []byte {
			return proof(t, request, types.EncryptionKey{KeyType: sessionKey.KeyType, KeyValue: make([]byte, 16)})
		},
		"an old answer": func(request types.Authenticator) []byte {
			request.Cusec++
			return proof(t, request, sessionKey)
		},
	} {
		x := begun(t, "")
		if _, err := x.Step(answer(x.sent)); !strings.Contains(fmt.Sprint(err), "did not prove") || x.Done() {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestNoDowngrade(t *testing.T) {
	x, err := offered(t, " Privacy", authentication|integrity)
	if x.Done() || !strings.Contains(fmt.Sprint(err), `offers the protection "authentication,integrity"`) {
		t.Errorf("got %v", err)
	}
	x, err = offered(t, "privacy,integrity", authentication|integrity|privacy)
	must(t, err)
	if _, err := x.Unwrap(fromServer(t, x.key, false, 8, "reply")); !strings.Contains(fmt.Sprint(err), "in the clear") {
		t.Errorf("got %v", err)
	}
	if token, err := x.Wrap([]byte("request")); err != nil || bytes.Contains(token, []byte("request")) {
		t.Errorf("got %q, %v", token, err)
	}
}

func TestChangedAndRepeatedMessagesAreRefused(t *testing.T) {
	for _, chosen := range []level{integrity, privacy} {
		x, err := offered(t, chosen.String(), chosen)
		must(t, err)
		token := fromServer(t, x.key, chosen == privacy, 8, "reply")
		for i := range token {
			changed := slices.Clone(token)
			changed[i] ^= 1
			for _, bad := range [][]byte{changed, token[:i]} {
				if _, err := x.Unwrap(bad); err == nil {
					t.Fatalf("%v: a fault at byte %d passed", chosen, i)
				}
			}
		}
		if message, err := x.Unwrap(token); err != nil || string(message) != "reply" {
			t.Errorf("%v: got %q, %v", chosen, message, err)
		}
		if _, err := x.Unwrap(token); err == nil {
			t.Errorf("%v: a repeat passed", chosen)
		}
	}
}

func FuzzServerTokens(f *testing.F) {
	f.Add(proof(f, begun(f, "").sent, sessionKey))
	f.Add(fromServer(f, sessionKey, true, 0, "reply"))
	f.Add(fromServer(f, sessionKey, false, 0, "reply"))
	f.Fuzz(func(t *testing.T, token []byte) {
		x := &exchange{layer: layer{key: sessionKey}, sessionKey: sessionKey}
		_, _ = x.openProof(token)
		if message, err := x.Unwrap(token); err == nil && string(message) != "reply" {
			t.Errorf("%q was forged", message)
		}
	})
}
