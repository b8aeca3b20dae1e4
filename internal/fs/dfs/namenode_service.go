package dfs

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/internal/fs/vfs"
)

const defaultPort = "8020"

// service is what a path's authority stands for, and the terms of a connection
// to it. File systems share a connection only if all of this is equal.
type service struct {
	name     string // host:port, or the name of a logical service
	logical  bool   // highly available
	members  string // each NameNode's host:port, with commas between
	shuffled bool

	kerberos    bool
	allowSimple bool
	tokenByIP   bool
	principal   string
	protection  string

	connectTimeout time.Duration
	maxReply       int
}

// The active NameNode can give every answer that these get from any NameNode.
var proxyProviders = []string{
	"org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider",
	"org.apache.hadoop.hdfs.server.namenode.ha.RequestHedgingProxyProvider",
	"org.apache.hadoop.hdfs.server.namenode.ha.ObserverReadProxyProvider",
}

// On a client, each of these asks for what hadoop.rpc.protection says.
var protectionResolvers = []string{
	"",
	"org.apache.hadoop.security.SaslPropertiesResolver",
	"org.apache.hadoop.security.WhitelistBasedResolver",
	"org.apache.hadoop.security.IngressPortBasedResolver",
}

func readService(c *conf.Conf, p vfs.Path) (service, error) {
	host, port, ok := splitAuthority(p.Authority)
	if !ok {
		return service{}, fmt.Errorf("the path %s names no NameNode; write it as hdfs://host:port/path, or set fs.defaultFS", p)
	}
	const resolverKey = "hadoop.security.saslproperties.resolver.class"
	if class := c.Trimmed(resolverKey, ""); !slices.Contains(protectionResolvers, class) {
		return service{}, vfs.Unsupportedf("%s is %q, which Go does not implement", resolverKey, class)
	}
	address := net.JoinHostPort(host, port)
	kerberos := securityOn(c)
	s := service{
		name: address, members: address,
		kerberos:       kerberos,
		allowSimple:    !kerberos || c.Bool(fallbackKey, false),
		tokenByIP:      c.Bool("hadoop.security.token.service.use_ip", true),
		principal:      c.Trimmed("dfs.namenode.kerberos.principal", ""),
		protection:     c.Get("hadoop.rpc.protection", ""),
		connectTimeout: c.Millis("ipc.client.connect.timeout", 0),
		maxReply:       max(c.Int("ipc.maximum.response.length", 0), 0),
	}
	provider := c.Trimmed("dfs.client.failover.proxy.provider."+host, "")
	switch {
	case provider == "":
		return s, nil
	case !slices.Contains(proxyProviders, provider):
		return s, vfs.Unsupportedf("the highly available name service %s is reached through %s, which has no Go twin", host, provider)
	case c.Bool("dfs.client.failover.resolve-needed."+host, false):
		return s, vfs.Unsupportedf("the highly available name service %s lists its NameNodes in DNS, which Go does not implement", host)
	case port != defaultPort:
		return s, fmt.Errorf("the path %s gives a port, but %s is a name service; write it as hdfs://%[2]s/path", p, host)
	}
	members, err := readMembers(c, host)
	s.name, s.logical, s.members = host, true, strings.Join(members, ",")
	s.shuffled = c.Bool("dfs.client.failover.random.order."+host, c.Bool("dfs.client.failover.random.order", false))
	return s, err
}

// securityOn is true for every kind of authentication but simple, as in Hadoop.
func securityOn(c *conf.Conf) bool {
	return !strings.EqualFold(cmp.Or(c.Trimmed("hadoop.security.authentication", ""), "simple"), "simple")
}

func readMembers(c *conf.Conf, name string) (addresses []string, err error) {
	const addressKey = "dfs.namenode.rpc-address."
	ids := c.Strings("dfs.ha.namenodes." + name)
	keys := []string{addressKey + name} // a service may have one NameNode, with no id
	for _, id := range ids {
		keys = append(keys, addressKey+name+"."+id)
	}
	for _, key := range keys[min(len(ids), 1):] {
		value := c.Trimmed(key, "")
		if value == "" {
			continue
		}
		host, port, ok := splitAuthority(strings.TrimPrefix(value, "hdfs://"))
		if !ok {
			return nil, fmt.Errorf("%s is %q; set it to host:port", key, value)
		}
		addresses = append(addresses, net.JoinHostPort(host, port))
	}
	if addresses == nil {
		return nil, fmt.Errorf("the name service %s has no NameNodes; set dfs.ha.namenodes.%[1]s, and %s%[1]s.<id> for each", name, addressKey)
	}
	return addresses, nil
}

func splitAuthority(authority string) (host, port string, ok bool) {
	u, err := url.Parse("//" + authority)
	if err != nil || u.Hostname() == "" || strings.Contains(u.Host, ",") {
		return "", "", false
	}
	return u.Hostname(), cmp.Or(u.Port(), defaultPort), true
}
