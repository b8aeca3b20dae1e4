package kerberos

import (
	"bytes"
	"encoding/asn1"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jcmturner/gokrb5/v8/gssapi"
	"github.com/jcmturner/gokrb5/v8/iana/chksumtype"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/iana/flags"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"

	"github.com/tezling/tezling/internal/wire/ipc/digest"
)

// level is a level of protection, as its bit in SASL's negotiation.
type level byte

const (
	authentication level = 1 << iota
	integrity
	privacy
)

// String names every level in a set.
func (l level) String() string {
	var names []string
	for i, name := range []string{"authentication", "integrity", "privacy"} {
		if l&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ",")
}

func parseLevels(list string) (levels []level, err error) {
	names, err := digest.ParseLevels(list)
	if err != nil {
		return nil, err
	}
	if names == nil {
		return []level{authentication}, nil
	}
	bits := map[digest.QOP]level{digest.Auth: authentication, digest.Integrity: integrity, digest.Privacy: privacy}
	for _, name := range names {
		levels = append(levels, bits[name])
	}
	return levels, nil
}

const (
	// A context token is [APPLICATION 0] around Kerberos's OID, a kind and a message.
	mechanismOID = "\x06\x09\x2a\x86\x48\x86\xf7\x12\x01\x02\x02"
	requestKind  = "\x01\x00"
	replyKind    = "\x02\x00"

	maxBuffer = 1<<24 - 1
)

// exchange is one login:
//
//	client: ticket and authenticator   server: proof that it could read them
//	client: nothing                    server: wrap(its levels, u24 buffer size)
//	client: wrap(the chosen level, u24 buffer size)
type exchange struct {
	layer

	accepted []level
	getPass  func() (pass, error)
	next     func(challenge []byte) ([]byte, error) // nil once the login is over
	done     bool
	maxWrap  int

	sessionKey types.EncryptionKey
	sent       types.Authenticator
}

func newExchange(accepted []level, getPass func() (pass, error)) *exchange {
	x := &exchange{accepted: accepted, getPass: getPass}
	x.next = x.request
	return x
}

func (x *exchange) Step(challenge []byte) ([]byte, error) {
	step := x.next
	if step == nil {
		return nil, errors.New("the server went on after the end of the Kerberos login")
	}
	x.next = nil
	return step(challenge)
}

func (x *exchange) Done() bool { return x.done }

func (x *exchange) MaxWrap() int { return x.maxWrap }

func (x *exchange) request([]byte) ([]byte, error) {
	p, err := x.getPass()
	if err != nil {
		return nil, err
	}
	if x.sent, err = types.NewAuthenticator(p.realm, p.user); err != nil {
		return nil, err
	}
	// With a subkey of AES, messages have one format, whatever the ticket's key.
	keyType, keySize := p.key.KeyType, len(p.key.KeyValue)
	if !isAES(keyType) {
		keyType, keySize = etypeID.AES256_CTS_HMAC_SHA1_96, 32
	}
	if err := x.sent.GenerateSeqNumberAndSubKey(keyType, keySize); err != nil {
		return nil, err
	}
	// The checksum's place holds 16 empty bytes of channel bindings, and the services wanted.
	wishes := append(binary.LittleEndian.AppendUint32(nil, 16), make([]byte, 16)...)
	wishes = binary.LittleEndian.AppendUint32(wishes,
		gssapi.ContextFlagMutual|gssapi.ContextFlagReplay|gssapi.ContextFlagSequence|gssapi.ContextFlagConf|gssapi.ContextFlagInteg)
	x.sent.Cksum = types.Checksum{CksumType: chksumtype.GSSAPI, Checksum: wishes}
	request, err := messages.NewAPReq(p.ticket, p.key, x.sent)
	if err != nil {
		return nil, err
	}
	types.SetFlag(&request.APOptions, flags.APOptionMutualRequired)
	message, err := request.Marshal()
	if err != nil {
		return nil, err
	}
	x.sessionKey, x.next = p.key, x.checkProof
	return contextToken(requestKind, message)
}

func contextToken(kind string, message []byte) ([]byte, error) {
	return asn1.Marshal(asn1.RawValue{Class: asn1.ClassApplication, IsCompound: true, Bytes: append([]byte(mechanismOID+kind), message...)})
}

func (x *exchange) checkProof(token []byte) ([]byte, error) {
	proof, err := x.openProof(token)
	if err == nil && (proof.CTime.Unix() != x.sent.CTime.Unix() || proof.Cusec != x.sent.Cusec) {
		err = errors.New("it answered another request")
	}
	if err != nil {
		return nil, fmt.Errorf("the server did not prove who it is: %w", err)
	}
	x.layer = layer{key: x.sent.SubKey, sendNumber: uint64(x.sent.SeqNumber), receiveNumber: uint32(proof.SequenceNumber)}
	if len(proof.Subkey.KeyValue) > 0 {
		x.key, x.keyFlag = proof.Subkey, serverKeyFlag
	}
	if !isAES(x.key.KeyType) {
		return nil, fmt.Errorf("the server chose a key of type %d, and tezling protects messages only with AES", x.key.KeyType)
	}
	x.next = x.negotiate
	return []byte{}, nil // Hadoop tells an empty token from none
}

func (x *exchange) openProof(token []byte) (proof messages.EncAPRepPart, err error) {
	var outer asn1.RawValue
	if _, err := asn1.Unmarshal(token, &outer); err != nil {
		return proof, err
	}
	message, ok := bytes.CutPrefix(outer.Bytes, []byte(mechanismOID+replyKind))
	if !ok {
		return proof, errors.New("its answer is no Kerberos reply")
	}
	var reply messages.APRep
	if err := reply.Unmarshal(message); err != nil {
		return proof, err
	}
	plain, err := decrypt(x.sessionKey, reply.EncPart.Cipher, keyusage.AP_REP_ENCPART)
	if err != nil {
		return proof, err
	}
	err = proof.Unmarshal(plain)
	return proof, err
}

func (x *exchange) negotiate(token []byte) ([]byte, error) {
	offer, err := x.Unwrap(token)
	if err != nil {
		return nil, err
	}
	if len(offer) != 4 {
		return nil, fmt.Errorf("the server's offer of protection has %d bytes, not 4", len(offer))
	}
	offered := level(offer[0])
	i := slices.IndexFunc(x.accepted, func(l level) bool { return l&offered != 0 })
	if i < 0 {
		return nil, fmt.Errorf("the server offers the protection %q, but hadoop.rpc.protection demands one of %q", offered, x.accepted)
	}
	chosen := x.accepted[i]
	choice := uint32(chosen) << 24
	if chosen != authentication {
		choice |= maxBuffer
		x.maxWrap = int(binary.BigEndian.Uint32(offer)&maxBuffer) - maxOverhead
		if x.maxWrap <= 0 {
			return nil, errors.New("the server's buffer is too small for any message")
		}
	}
	response, err := x.Wrap(binary.BigEndian.AppendUint32(nil, choice))
	x.sealed, x.done = chosen == privacy, err == nil
	return response, err
}
