//go:build hive

package hive

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/testkit/minicluster"
	"github.com/tezling/tezling/test/internal/jobtest"
)

func TestServerUnderKerberos(t *testing.T) {
	cluster, err := minicluster.Start(context.WithoutCancel(t.Context()), minicluster.Kerberos,
		"hadoop.rpc.protection=privacy", "dfs.data.transfer.protection=privacy", "hadoop.proxyuser.hadoop.hosts=*", "hadoop.proxyuser.hadoop.users="+minicluster.User)
	must(t, err)
	t.Cleanup(func() {
		if t.Failed() {
			must(t, cluster.Stop())
		} else {
			must(t, cluster.Close())
		}
	})
	const principal = "hadoop/localhost@" + minicluster.Realm
	server := startServer(t, cluster, minicluster.HiveOptions{Runtime: minicluster.Tezling, Settings: jobtest.Merge(pooled(1), settings{
		"hive.server2.tez.initialize.default.sessions": "false", "hive.server2.enable.doAs": "true",
		"hive.server2.authentication": "KERBEROS", "hive.server2.thrift.sasl.qop": "auth-conf",
		"hive.server2.authentication.kerberos.principal": principal,
		"hive.server2.authentication.kerberos.keytab":    filepath.Join(cluster.Dir, "secrets", "daemon.keytab"),
		"hive.exec.scratchdir":                           "/tmp/hive", "hive.metastore.warehouse.dir": "/tmp/warehouse",
	})})
	must(t, cluster.FS.MkdirAll("/tmp/warehouse", 0o777))
	user := connect(t, server, ";principal="+principal+";saslQop=auth-conf")
	user.addTables(t, cluster)
	user.addBracket(t)
	for _, query := range []struct{ text, verdict string }{{joinQuery, allNative}, {udfQuery, withoutUDF}, {plainQuery, allNative}} {
		want := user.stockRows(t, query.text)
		must(t, checkReply(user.run(t, query.text), want, query.verdict))
	}

	dir := cluster.TempDir(t) + "/copy"
	must(t, checkReply(user.run(t, "CREATE EXTERNAL TABLE copy STORED AS ORC LOCATION '"+dir+"' AS SELECT t, count(*) n FROM a GROUP BY t"), nil, allNative))
	files, err := cluster.FS.ReadDir(dir)
	must(t, err)
	if len(files) == 0 || files[0].(interface{ Owner() string }).Owner() != minicluster.User {
		t.Errorf("the table's files are not the end user's: %v", files)
	}
	log, err := os.ReadFile(filepath.Join(cluster.Dir, "cluster.log"))
	must(t, err)
	if !strings.Contains(string(log), "ugi="+minicluster.User+" (auth:PROXY) via "+principal) {
		t.Error("the server did not act for the end user")
	}
	cancelLongQuery(t, cluster, server, user)
}
