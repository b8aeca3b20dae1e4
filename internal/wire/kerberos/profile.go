package kerberos

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jcmturner/gokrb5/v8/config"

	"github.com/tezling/tezling/internal/base/panics"
)

const (
	maxIncludeDepth = 8
	// usualKeyTypes are asked for unless krb5.conf names others. The library's default lacks SHA-2.
	usualKeyTypes = "aes256-cts-hmac-sha1-96 aes128-cts-hmac-sha1-96 aes256-cts-hmac-sha384-192 aes128-cts-hmac-sha256-128"
)

// profile is the site's krb5.conf.
type profile struct {
	config    *config.Config
	cacheName string
}

// loadProfile merges the files of KRB5_CONFIG and what they include, which the
// library does not do.
func loadProfile() (profile, error) {
	names := cmp.Or(os.Getenv("KRB5_CONFIG"), "/etc/krb5.conf")
	fail := func(err error) (profile, error) {
		return profile{}, &Error{fmt.Sprintf("reading %s: %v", names, err), "set KRB5_CONFIG to the cluster's krb5.conf"}
	}
	all, found := sections{}, false
	for _, name := range filepath.SplitList(names) {
		if _, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		found = true
		if err := all.read(name, 0); err != nil {
			return fail(err)
		}
	}
	if !found {
		return fail(fs.ErrNotExist)
	}
	p, err := all.profile()
	if err != nil {
		return fail(err)
	}
	return p, nil
}

// sections holds the lines under each heading.
type sections map[string][]string

func (s sections) read(name string, depth int) error {
	if depth > maxIncludeDepth {
		return fmt.Errorf("%s includes itself", name)
	}
	text, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	var section string
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		line = strings.TrimSpace(line)
		switch word, rest, _ := strings.Cut(strings.ReplaceAll(line, "\t", " "), " "); {
		case line == "" || line[0] == '#' || line[0] == ';':
		case word == "include":
			err = s.read(strings.TrimSpace(rest), depth+1)
		case word == "includedir":
			err = s.readDir(strings.TrimSpace(rest), depth+1)
		case line[0] == '[':
			section, _, _ = strings.Cut(line[1:], "]")
		default:
			s[section] = append(s[section], line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s sections) readDir(dir string, depth int) error {
	entries, err := os.ReadDir(dir)
	included := regexp.MustCompile(`^([\w-]+|[^.].*\.conf)$`)
	for _, entry := range entries {
		if err == nil && !entry.IsDir() && included.MatchString(entry.Name()) {
			err = s.read(filepath.Join(dir, entry.Name()), depth)
		}
	}
	return err
}

func (s sections) profile() (p profile, err error) {
	// In MIT's files the first value wins, and in the library the last. It gets only
	// the defaults that matter here, since it refuses some spellings of the others.
	used := []string{"default_realm", "dns_lookup_kdc", "udp_preference_limit", "allow_weak_crypto", "default_tkt_enctypes", "default_tgs_enctypes"}
	lines := []string{"[libdefaults]", "dns_lookup_kdc = true", "default_tkt_enctypes = " + usualKeyTypes, "default_tgs_enctypes = " + usualKeyTypes}
	for _, line := range slices.Backward(s["libdefaults"]) {
		key, value, _ := strings.Cut(line, "=")
		key = strings.TrimSpace(key)
		if key == "default_ccache_name" {
			p.cacheName = strings.TrimSpace(value)
		} else if strings.HasSuffix(key, "_enctypes") && !strings.Contains(value, "-hmac") && !strings.Contains(value, "-cts") {
			continue // only names of families, such as aes or DEFAULT, which the library skips
		} else if slices.Contains(used, key) {
			lines = append(lines, strings.ReplaceAll(line, ",", " "))
		}
	}
	slices.Reverse(s["domain_realm"])
	lines = slices.Concat(lines, []string{"[realms]"}, s["realms"], []string{"[domain_realm]"}, s["domain_realm"])
	err = panics.Catch(func() (err error) {
		p.config, err = config.NewFromString(strings.Join(lines, "\n"))
		return err
	})
	if errors.As(err, new(config.UnsupportedDirective)) {
		err = nil // those of Kerberos 4, which are skipped
	}
	return p, err
}
