package admin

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
	"github.com/tezling/tezling/internal/site/findings"
	"github.com/tezling/tezling/internal/site/sites"
	"github.com/tezling/tezling/internal/wire/ipc/digest"
	"github.com/tezling/tezling/internal/wire/kerberos"
	"github.com/tezling/tezling/internal/wire/ssl"
)

const (
	dataProtectionKey = "dfs.data.transfer.protection"
	tezTLSKey         = "tez.runtime.shuffle.ssl.enable"
	serviceTLSKey     = "mapreduce.shuffle.ssl.enabled"
)

func (s *store) checkLogin() (found []findings.Finding) {
	const check = "login"
	if s.TokenFile != "" {
		found = append(found, findings.Pass(check, "the tokens in "+s.TokenFile+" are used wherever one fits"))
	}
	switch failed, ok := errors.AsType[*kerberos.Error](s.NoKerberos); {
	case ok && s.TokenFile == "":
		return []findings.Finding{findings.Fail(check, failed.Problem, failed.Fix)}
	case s.Kerberos == nil:
		return found
	case s.Kerberos.Expires.IsZero():
		return append(found, findings.Pass(check, fmt.Sprintf("%s, from the keytab %s", s.Kerberos, s.Kerberos.Source)))
	}
	return append(found, findings.Pass(check, fmt.Sprintf("%s, from %s, until %s", s.Kerberos, s.Kerberos.Source, s.Kerberos.Expires.Format(time.RFC3339))))
}

// checkProtection reads the settings. Whether the servers agree shows in the checks
// that use them.
func (s *Site) checkProtection() []findings.Finding {
	const check = "protection"
	for _, key := range []string{sites.RPCProtectionKey, dataProtectionKey} {
		if _, err := digest.ParseLevels(s.Config.Get(key, "")); err != nil {
			return []findings.Finding{findings.Fail(check, key+": "+err.Error(), "correct the site file")}
		}
	}
	if !s.Secure() {
		return nil
	}
	data := cmp.Or(s.Config.Trimmed(dataProtectionKey, ""), "no SASL, so DataNodes need privileged ports")
	if s.Config.Bool("dfs.encrypt.data.transfer", false) {
		data = "encrypted"
	}
	rpc := cmp.Or(s.Config.Trimmed(sites.RPCProtectionKey, ""), "authentication")
	return []findings.Finding{findings.Pass(check, fmt.Sprintf("RPC: %s; data transfer: %s", rpc, data))}
}

// checkNameNodes asks each member of a highly available name service, since a dead
// standby shows nowhere else until it is needed.
func (s *store) checkNameNodes(ctx context.Context) (found []findings.Finding) {
	const check = "ha"
	root, err := url.Parse(s.Config.Trimmed("fs.defaultFS", ""))
	// A name service's token is not offered to a single member.
	if err != nil || s.NoKerberos != nil || s.Config.Trimmed("dfs.client.failover.proxy.provider."+root.Hostname(), "") == "" {
		return nil
	}
	for _, id := range s.Config.Strings("dfs.ha.namenodes." + root.Hostname()) {
		key := "dfs.namenode.rpc-address." + root.Hostname() + "." + id
		address := strings.TrimPrefix(s.Config.Trimmed(key, ""), "hdfs://")
		if address == "" {
			found = append(found, findings.Warn(check, id+" has no address", "set "+key))
			continue
		}
		switch _, err := s.Stat(ctx, s.Config, "hdfs://"+address+"/"); {
		case err == nil:
			found = append(found, findings.Pass(check, fmt.Sprintf("%s at %s answers", id, address)))
		case strings.Contains(err.Error(), "not supported in state"):
			found = append(found, findings.Pass(check, fmt.Sprintf("%s at %s stands by", id, address)))
		default:
			found = append(found, findings.Warn(check, fmt.Sprintf("%s cannot take over: %v", id, err), "start it, or correct "+key))
		}
	}
	return found
}

func (s *Site) checkShuffleTLS() (found []findings.Finding) {
	const check = "shuffle"
	tasks, service := s.Config.Bool(tezTLSKey, false), s.Config.Bool(serviceTLSKey, false)
	if service && !tasks {
		return []findings.Finding{findings.Warn(check, serviceTLSKey+" is true, but tasks would fetch without TLS", "set "+tezTLSKey+" to true")}
	}
	if !tasks {
		return nil
	}
	client, err := ssl.NewClient(s.Config)
	switch {
	case errors.As(err, new(*ipo.Unsupported)):
		return []findings.Finding{findings.Warn(check, err.Error()+"; tasks that fetch run on the JVM", "name JKS or PKCS12 stores and their passwords in the ssl.client settings")}
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission):
		return []findings.Finding{findings.Warn(check, "the key stores are not checked: "+err.Error(), "run doctor on a node, as a user who submits jobs")}
	case err != nil:
		return []findings.Finding{findings.Fail(check, err.Error(), "correct the ssl.client and hadoop.ssl settings")}
	case len(client.Trusted) == 0:
		return []findings.Finding{findings.Fail(check, client.TrustStore+" trusts no certificate", "import the shuffle services' authority with keytool -importcert")}
	case client.KeyStore != "" && len(client.Identities()) == 0:
		return []findings.Finding{findings.Fail(check, client.KeyStore+" holds no private key", "make ssl.client.keystore.location name the client's key store")}
	}
	found = []findings.Finding{findings.Pass(check, fmt.Sprintf("TLS; certificates trusted by %s: %d; client certificates: %d", client.TrustStore, len(client.Trusted), len(client.Identities())))}
	for _, c := range slices.Concat(client.Identities(), client.Trusted) {
		if time.Now().After(c.NotAfter) {
			found = append(found, findings.Warn(check, fmt.Sprintf("the certificate %q expired on %s", c.Subject, c.NotAfter.Format(time.DateOnly)), "renew it, or remove it from its store"))
		}
	}
	if s.Config.Get("ssl.client.truststore.location", "") == "" {
		found = append(found, findings.Warn(check, "the stores are named only in ssl-client.xml, which Tez's JVM tasks do not read",
			"copy its ssl.client settings to tez-site.xml, unless each job adds them itself"))
	}
	return found
}
