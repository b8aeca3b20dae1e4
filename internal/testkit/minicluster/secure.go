package minicluster

import (
	"os/user"
	"path/filepath"
	"strings"

	"github.com/colinmarc/hdfs/v2"
	"github.com/colinmarc/hdfs/v2/hadoopconf"
	"github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/keytab"
)

// Settings for [Start] that make another kind of cluster. They combine.
const (
	HDFSOnly   = "minicluster.nodemanagers=0"
	HA         = "minicluster.ha=true" // two NameNodes, of the name service "mini"
	Kerberos   = "hadoop.security.authentication=kerberos"
	ShuffleTLS = "mapreduce.shuffle.ssl.enabled=true"
	PKCS12     = "minicluster.keystore.type=pkcs12" // for ShuffleTLS, in place of JKS
)

// The principal that clients of a [Kerberos] cluster use. It is no superuser.
const (
	User  = "tester"
	Realm = "EXAMPLE.COM"
)

// Krb5Conf returns the krb5.conf of a [Kerberos] cluster.
func (c *Cluster) Krb5Conf() string { return filepath.Join(c.Dir, "secrets", "krb5.conf") }

// Keytab returns the keytab of [User].
func (c *Cluster) Keytab() string { return filepath.Join(c.Dir, "secrets", "user.keytab") }

// TicketCache returns a file as kinit would leave it for [User].
func (c *Cluster) TicketCache() string { return filepath.Join(c.Dir, "secrets", "user.ccache") }

// TokenFile returns a file in the format of container_tokens, with an HDFS
// delegation token of [User].
func (c *Cluster) TokenFile() string { return filepath.Join(c.Dir, "secrets", "user.tokens") }

func (c *Cluster) clientOptions(site hadoopconf.HadoopConf) (hdfs.ClientOptions, error) {
	options := hdfs.ClientOptions{Addresses: []string{c.NameNode}}
	if ids, ha := site["dfs.ha.namenodes."+c.NameNode]; ha {
		options.Addresses = nil
		for id := range strings.SplitSeq(ids, ",") {
			options.Addresses = append(options.Addresses, site["dfs.namenode.rpc-address."+c.NameNode+"."+id])
		}
	}
	if site["hadoop.security.authentication"] != "kerberos" {
		me, err := user.Current()
		if err != nil {
			return options, err
		}
		options.User = me.Username
		return options, nil
	}

	krb5, err := config.Load(c.Krb5Conf())
	if err != nil {
		return options, err
	}
	keys, err := keytab.Load(c.Keytab())
	if err != nil {
		return options, err
	}
	options.KerberosClient = client.NewWithKeytab(User, Realm, keys, krb5, client.DisablePAFXFAST(true))
	options.KerberosServicePrincipleName = "hadoop/localhost"
	// The library takes the server's first offer, whatever it was asked for.
	options.DataTransferProtection, _, _ = strings.Cut(site["dfs.data.transfer.protection"], ",")
	if site["dfs.encrypt.data.transfer"] == "true" {
		options.DataTransferProtection = hdfs.DataTransferProtectionPrivacy
	}
	return options, options.KerberosClient.Login()
}
