package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/wire/ipc/digest"
	"github.com/tezling/tezling/internal/wire/kerberos"
	"github.com/tezling/tezling/internal/wire/ssl"
)

const (
	rpcProtectionKey  = "hadoop.rpc.protection"
	dataProtectionKey = "dfs.data.transfer.protection"
	tezTLSKey         = "tez.runtime.shuffle.ssl.enable"
	serviceTLSKey     = "mapreduce.shuffle.ssl.enabled"
)

func (s *store) checkLogin() (found []Finding) {
	const check = "login"
	if s.tokenFile != "" {
		found = append(found, passed(check, "the tokens in "+s.tokenFile+" are used wherever one fits"))
	}
	switch failed, ok := errors.AsType[*kerberos.Error](s.noKerberos); {
	case ok && s.tokenFile == "":
		return []Finding{failure(check, failed.Problem, failed.Fix)}
	case s.kerberos == nil:
		return found
	case s.kerberos.Expires.IsZero():
		return append(found, passed(check, fmt.Sprintf("%s, from the keytab %s", s.kerberos, s.kerberos.Source)))
	}
	return append(found, passed(check, fmt.Sprintf("%s, from %s, until %s", s.kerberos, s.kerberos.Source, s.kerberos.Expires.Format(time.RFC3339))))
}

// checkProtection reads the settings. Whether the servers agree shows in the checks
// that use them.
func (s *Site) checkProtection() []Finding {
	const check = "protection"
	for _, key := range []string{rpcProtectionKey, dataProtectionKey} {
		if _, err := digest.ParseLevels(s.config.Get(key, "")); err != nil {
			return []Finding{failure(check, key+": "+err.Error(), "correct the site file")}
		}
	}
	if !s.secure() {
		return nil
	}
	data := cmp.Or(s.config.Trimmed(dataProtectionKey, ""), "no SASL, so DataNodes need privileged ports")
	if s.config.Bool("dfs.encrypt.data.transfer", false) {
		data = "encrypted"
	}
	rpc := cmp.Or(s.config.Trimmed(rpcProtectionKey, ""), "authentication")
	return []Finding{passed(check, fmt.Sprintf("RPC: %s; data transfer: %s", rpc, data))}
}

// checkNameNodes asks each member of a highly available name service, since a dead
// standby shows nowhere else until it is needed.
func (s *store) checkNameNodes(ctx context.Context) (found []Finding) {
	const check = "ha"
	root, err := url.Parse(s.config.Trimmed("fs.defaultFS", ""))
	// A name service's token is not offered to a single member.
	if err != nil || s.noKerberos != nil || s.config.Trimmed("dfs.client.failover.proxy.provider."+root.Hostname(), "") == "" {
		return nil
	}
	for _, id := range s.config.Strings("dfs.ha.namenodes." + root.Hostname()) {
		key := "dfs.namenode.rpc-address." + root.Hostname() + "." + id
		address := strings.TrimPrefix(s.config.Trimmed(key, ""), "hdfs://")
		if address == "" {
			found = append(found, warning(check, id+" has no address", "set "+key))
			continue
		}
		switch _, err := s.Stat(ctx, s.config, "hdfs://"+address+"/"); {
		case err == nil:
			found = append(found, passed(check, fmt.Sprintf("%s at %s answers", id, address)))
		case strings.Contains(err.Error(), "not supported in state"):
			found = append(found, passed(check, fmt.Sprintf("%s at %s stands by", id, address)))
		default:
			found = append(found, warning(check, fmt.Sprintf("%s cannot take over: %v", id, err), "start it, or correct "+key))
		}
	}
	return found
}

func (s *Site) checkShuffleTLS() (found []Finding) {
	const check = "shuffle"
	tasks, service := s.config.Bool(tezTLSKey, false), s.config.Bool(serviceTLSKey, false)
	if service && !tasks {
		return []Finding{warning(check, serviceTLSKey+" is true, but tasks would fetch without TLS", "set "+tezTLSKey+" to true")}
	}
	if !tasks {
		return nil
	}
	client, err := ssl.NewClient(s.config)
	switch {
	case errors.As(err, new(*ipo.Unsupported)):
		return []Finding{warning(check, err.Error()+"; tasks that fetch run on the JVM", "name JKS or PKCS12 stores and their passwords in the ssl.client settings")}
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission):
		return []Finding{warning(check, "the key stores are not checked: "+err.Error(), "run doctor on a node, as a user who submits jobs")}
	case err != nil:
		return []Finding{failure(check, err.Error(), "correct the ssl.client and hadoop.ssl settings")}
	case len(client.Trusted) == 0:
		return []Finding{failure(check, client.TrustStore+" trusts no certificate", "import the shuffle services' authority with keytool -importcert")}
	case client.KeyStore != "" && len(client.Identities()) == 0:
		return []Finding{failure(check, client.KeyStore+" holds no private key", "make ssl.client.keystore.location name the client's key store")}
	}
	found = []Finding{passed(check, fmt.Sprintf("TLS; certificates trusted by %s: %d; client certificates: %d", client.TrustStore, len(client.Trusted), len(client.Identities())))}
	for _, c := range slices.Concat(client.Identities(), client.Trusted) {
		if time.Now().After(c.NotAfter) {
			found = append(found, warning(check, fmt.Sprintf("the certificate %q expired on %s", c.Subject, c.NotAfter.Format(time.DateOnly)), "renew it, or remove it from its store"))
		}
	}
	if s.config.Get("ssl.client.truststore.location", "") == "" {
		found = append(found, warning(check, "the stores are named only in ssl-client.xml, which Tez's JVM tasks do not read",
			"copy its ssl.client settings to tez-site.xml, unless each job adds them itself"))
	}
	return found
}
