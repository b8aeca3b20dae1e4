package kerberos

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/jcmturner/gokrb5/v8/credentials"
	"github.com/jcmturner/gokrb5/v8/types"
	"golang.org/x/crypto/cryptobyte"
)

var errDamaged = errors.New("is damaged, or is no ticket cache")

// usualCache is where Hadoop's own commands look.
func usualCache() string { return "/tmp/krb5cc_" + strconv.Itoa(os.Getuid()) }

// findCache returns the file of the user's cache, given krb5.conf's default_ccache_name.
func findCache(siteName string) (string, error) {
	name := os.Getenv("KRB5CCNAME")
	if name == "" {
		uid := strconv.Itoa(os.Getuid())
		name = strings.NewReplacer("%{uid}", uid, "%{euid}", uid, "%{USERID}", uid, "%{TEMP}", "/tmp").Replace(siteName)
		if _, err := os.Stat(usualCache()); err == nil || name == "" {
			return usualCache(), nil
		}
	}
	kind, path, ok := strings.Cut(name, ":")
	switch {
	case !ok || strings.Contains(kind, "/"):
		return name, nil
	case strings.EqualFold(kind, "FILE"):
		return path, nil
	case kind == "DIR" && strings.HasPrefix(path, ":"):
		return path[1:], nil
	case kind == "DIR":
		primary, _ := os.ReadFile(filepath.Join(path, "primary")) // a new collection has none
		return filepath.Join(path, cmp.Or(strings.TrimSpace(string(primary)), "tkt")), nil
	}
	return "", &Error{"the ticket cache " + name + " is not a file, and tezling reads no other kind", kinitElsewhere()}
}

// kinit names the cache, since kinit's default may be another.
func kinit(path, principal string) string {
	line := "run: kinit -c " + quote("FILE:"+path)
	if principal != "" {
		line += " " + quote(principal)
	}
	return line
}

func kinitElsewhere() string { return "run: export KRB5CCNAME=FILE:" + usualCache() + " && kinit" }

// quote makes one word of a shell's command line.
func quote(word string) string {
	if strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:@") == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// parseCache reads versions 3 and 4 of MIT's file format. The library's own parser
// believes every length in the file.
func parseCache(data []byte) (*credentials.CCache, error) {
	r := cacheReader{rest: data}
	version := r.uint16()
	if version == 0x504 {
		r.bytes(int(r.uint16()))
	} else if version != 0x503 {
		return nil, errDamaged
	}
	cache := &credentials.CCache{Version: uint8(version)}
	cache.DefaultPrincipal.Realm, cache.DefaultPrincipal.PrincipalName = r.principal()
	for !r.failed && !r.rest.Empty() {
		c := new(credentials.Credential)
		c.Client.Realm, c.Client.PrincipalName = r.principal()
		c.Server.Realm, c.Server.PrincipalName = r.principal()
		if version == 0x503 {
			r.uint16() // it has the key's type twice
		}
		c.Key = types.EncryptionKey{KeyType: int32(r.uint16()), KeyValue: r.field()}
		c.AuthTime, c.StartTime, c.EndTime, c.RenewTill = r.time(), r.time(), r.time(), r.time()
		r.bytes(5)    // flags
		for range 2 { // addresses and authorization data
			for n := r.uint32(); n > 0 && !r.failed; n-- {
				r.uint16()
				r.field()
			}
		}
		c.Ticket, c.SecondTicket = r.field(), r.field()
		cache.Credentials = append(cache.Credentials, c)
	}
	if r.failed {
		return nil, errDamaged
	}
	return cache, nil
}

type cacheReader struct {
	rest   cryptobyte.String
	failed bool
}

func (r *cacheReader) uint16() (n uint16) {
	r.failed = r.failed || !r.rest.ReadUint16(&n)
	return n
}

func (r *cacheReader) uint32() (n uint32) {
	r.failed = r.failed || !r.rest.ReadUint32(&n)
	return n
}

func (r *cacheReader) bytes(n int) (b []byte) {
	r.failed = r.failed || !r.rest.ReadBytes(&b, n)
	return b
}

func (r *cacheReader) field() []byte { return r.bytes(int(r.uint32())) }

func (r *cacheReader) time() time.Time { return time.Unix(int64(r.uint32()), 0) }

func (r *cacheReader) principal() (realm string, name types.PrincipalName) {
	name.NameType = int32(r.uint32())
	n := r.uint32()
	realm = string(r.field())
	for ; n > 0 && !r.failed; n-- {
		name.NameString = append(name.NameString, string(r.field()))
	}
	return realm, name
}
