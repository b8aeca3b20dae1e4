// Package kerberos logs a client command in, from a ticket cache or a keytab, and
// proves that login to Hadoop's RPC servers by SASL's GSSAPI mechanism (RFC 4752).
// Tasks have tokens and never come here, so that no job puts load on the KDC.
package kerberos

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/keytab"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"

	"github.com/tezling/tezling/internal/base/panics"
)

// Login is a user whom a KDC knows. It is safe for concurrent use, and printing it
// shows no key.
type Login struct {
	Principal string    // with its realm
	Source    string    // the cache or the keytab
	Expires   time.Time // zero with a keytab, which gets new tickets by itself

	mu     sync.Mutex // guards the client's table of realms
	client *client.Client
}

// Error is a failed login, with what the user can do about it.
type Error struct{ Problem, Fix string }

func (e *Error) Error() string { return e.Problem + "; " + e.Fix }

// Open logs in from a keytab, or if that is empty takes the ticket that kinit left.
// The principal may have _HOST for this machine's name, and may leave out the default
// realm. It may be empty unless a keytab holds several. The error is an [*Error].
func Open(keytabPath, principal string) (*Login, error) {
	site, err := loadProfile()
	if err != nil {
		return nil, err
	}
	if keytabPath != "" {
		return fromKeytab(site, keytabPath, principal)
	}
	return fromCache(site, principal)
}

func fromCache(site profile, principal string) (*Login, error) {
	path, err := findCache(site.cacheName)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, &Error{"there is no Kerberos ticket cache at " + path, kinit(path, principal)}
	} else if err != nil {
		return nil, &Error{err.Error(), kinitElsewhere()}
	}
	cache, err := parseCache(data)
	if err != nil {
		return nil, &Error{fmt.Sprintf("the ticket cache %s %v", path, err), kinit(path, principal)}
	}
	realm := cache.GetClientRealm()
	l := &Login{Principal: cache.GetClientPrincipalName().PrincipalNameString() + "@" + realm, Source: path}
	if _, err := choosePrincipal(principal, site.config.LibDefaults.DefaultRealm, []string{l.Principal}); err != nil {
		return nil, &Error{fmt.Sprintf("the ticket in %s is that of %s", path, l.Principal), kinit(path, principal)}
	}
	tgt, ok := cache.GetEntry(types.PrincipalName{NameString: []string{"krbtgt", realm}})
	if !ok {
		return nil, &Error{path + " holds no ticket-granting ticket", kinit(path, l.Principal)}
	}
	l.Expires = tgt.EndTime
	if err := l.checkExpiry(); err != nil {
		return nil, err
	}
	err = panics.Catch(func() (err error) {
		l.client, err = client.NewFromCCache(cache, site.config, client.DisablePAFXFAST(true))
		return err
	})
	if err != nil {
		return nil, &Error{fmt.Sprintf("the ticket cache %s %v", path, errDamaged), kinit(path, l.Principal)}
	}
	return l, nil
}

func fromKeytab(site profile, path, principal string) (*Login, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, &Error{err.Error(), "name a keytab that you can read"}
	}
	keys := keytab.New()
	// The library's errors quote the file, keys and all.
	if panics.Catch(func() error { return keys.Unmarshal(data) }) != nil || len(keys.Entries) == 0 {
		return nil, &Error{path + " is not a keytab, or is damaged", "check it with: klist -k " + quote(path)}
	}
	keyTypes := make(map[string][]int32)
	for _, entry := range keys.Entries {
		name := strings.Join(entry.Principal.Components, "/") + "@" + entry.Principal.Realm
		keyTypes[name] = append(keyTypes[name], entry.Key.KeyType)
	}
	held := slices.Sorted(maps.Keys(keyTypes))
	if principal, err = choosePrincipal(principal, site.config.LibDefaults.DefaultRealm, held); err != nil {
		return nil, &Error{fmt.Sprintf("the keytab %s %v", path, err), "give one of these as the principal: " + strings.Join(held, ", ")}
	}
	// The KDC answers under the first type of key that it is asked for.
	asked := &site.config.LibDefaults.DefaultTktEnctypeIDs
	*asked = slices.DeleteFunc(slices.Clone(*asked), func(t int32) bool { return !slices.Contains(keyTypes[principal], t) })
	name, realm, _ := strings.Cut(principal, "@")
	l := &Login{Principal: principal, Source: path, client: client.NewWithKeytab(name, realm, keys, site.config, client.DisablePAFXFAST(true))}
	if err := panics.Catch(l.client.Login); err != nil {
		return nil, &Error{fmt.Sprintf("logging in as %s: %v", principal, err), fmt.Sprintf("check that this works: kinit -kt %s %s", quote(path), quote(principal))}
	}
	return l, nil
}

func choosePrincipal(wanted, defaultRealm string, held []string) (string, error) {
	if wanted == "" {
		if len(held) > 1 {
			return "", errors.New("holds several principals")
		}
		return held[0], nil
	}
	name, realm, _ := strings.Cut(wanted, "@")
	host, _ := os.Hostname() // without one, the name matches nothing
	for name := range withHost(name, host) {
		if principal := name + "@" + cmp.Or(realm, defaultRealm); slices.Contains(held, principal) {
			return principal, nil
		}
	}
	return "", fmt.Errorf("has no key for %s", wanted)
}

// User returns the principal's first component. Hadoop's servers apply their own
// rules, which usually come to the same.
func (l *Login) User() string { return l.Principal[:strings.IndexAny(l.Principal, "/@")] }

func (l *Login) String() string { return l.Principal }

// Close forgets the tickets, and stops their renewal.
func (l *Login) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.client.Destroy()
}

func (l *Login) checkExpiry() error {
	if l.Expires.IsZero() || time.Now().Before(l.Expires) {
		return nil
	}
	return &Error{fmt.Sprintf("the Kerberos ticket of %s expired at %s", l.Principal, l.Expires.Format(time.RFC3339)), kinit(l.Source, l.Principal)}
}

// pass is what a user shows to one service.
type pass struct {
	ticket messages.Ticket
	key    types.EncryptionKey
	user   types.PrincipalName
	realm  string // the user's
}

// realmOf returns the realm that krb5.conf gives to a host's services.
func (l *Login) realmOf(host string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return cmp.Or(l.client.Config.ResolveRealm(host), l.client.Config.LibDefaults.DefaultRealm, l.client.Credentials.Realm())
}

func (l *Login) passFor(service, host, realm string) (pass, error) {
	if err := l.checkExpiry(); err != nil {
		return pass{}, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.client.Config.DomainRealm[host] = realm // the library takes a realm in no other way
	p := pass{user: l.client.Credentials.CName(), realm: l.client.Credentials.Realm()}
	err := panics.Catch(func() (err error) {
		p.ticket, p.key, err = l.client.GetServiceTicket(service + "/" + host)
		return err
	})
	if err != nil {
		return p, fmt.Errorf("getting %s a ticket for %s/%s@%s: %w", l.Principal, service, host, realm, err)
	}
	return p, nil
}
