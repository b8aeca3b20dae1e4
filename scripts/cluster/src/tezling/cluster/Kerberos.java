package tezling.cluster;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.kerby.kerberos.kerb.client.KrbClient;
import org.apache.tez.dag.api.TezConfiguration;

/**
 * A KDC with two principals: "hadoop/localhost" for the daemons, and "tester", who is no
 * superuser, for clients. It leaves krb5.conf and the user's keytab, ticket cache and HDFS token in
 * a directory. If a KDC of the realm is running already, its files are copied there.
 */
final class Kerberos {
  private static final String USER = "tester";
  private static final String DAEMON = "hadoop/localhost";
  private static final String WEB = "HTTP/localhost";
  private static final String TIMELINE = "yarn.timeline-service";
  private static final String REALM = "EXAMPLE.COM";

  private final Path dir;

  /** The directory of another KDC's files may be null. */
  Kerberos(Path dir, String otherKdc) throws Exception {
    this.dir = dir;
    if (otherKdc == null) {
      startKdc();
      return;
    }
    for (String name : new String[] {"krb5.conf", "daemon.keytab", "user.keytab", "user.ccache"}) {
      Files.copy(new File(otherKdc, name).toPath(), dir.resolve(name));
    }
    System.setProperty("java.security.krb5.conf", file("krb5.conf").getPath());
  }

  private void startKdc() throws Exception {
    MiniKdc kdc = new MiniKdc(MiniKdc.createConf(), Files.createDirectories(dir.resolve("kdc")).toFile());
    kdc.start();
    Files.copy(kdc.getKrb5conf().toPath(), dir.resolve("krb5.conf"));
    kdc.createPrincipal(file("daemon.keytab"), DAEMON, WEB);
    kdc.createPrincipal(file("user.keytab"), USER);
    kinit(kdc);
  }

  private void kinit(MiniKdc kdc) throws Exception {
    KrbClient client = new KrbClient(dir.toFile());
    client.setKdcHost(kdc.getHost());
    client.setKdcTcpPort(kdc.getPort());
    client.setAllowUdp(false);
    client.init();
    client.storeTicket(
        client.requestTgt(principal(USER), file("user.keytab")), file("user.ccache"));
  }

  /** Adds what a secure cluster needs, where the site has not chosen for itself. */
  void configure(Configuration site) {
    String keytab = file("daemon.keytab").getPath();
    for (String daemon : new String[] {"dfs.namenode", "dfs.datanode"}) {
      site.setIfUnset(daemon + ".kerberos.principal", principal(DAEMON));
      site.setIfUnset(daemon + ".keytab.file", keytab);
    }
    for (String daemon : new String[] {"yarn.resourcemanager", "yarn.nodemanager", TIMELINE}) {
      site.setIfUnset(daemon + ".principal", principal(DAEMON));
      site.setIfUnset(daemon + ".keytab", keytab);
    }
    site.setIfUnset("dfs.web.authentication.kerberos.principal", principal(WEB));
    site.setIfUnset(TIMELINE + ".http-authentication.kerberos.principal", principal(WEB));
    site.setIfUnset(TIMELINE + ".http-authentication.kerberos.keytab", keytab);
    site.setIfUnset("dfs.block.access.token.enable", "true");
    site.setIfUnset("dfs.data.transfer.protection", "authentication");
    if (site.getTrimmed("dfs.data.transfer.protection").isEmpty()) {
      site.unset("dfs.data.transfer.protection");
    }
    site.setIfUnset("ignore.secure.ports.for.testing", "true");
    site.setIfUnset("hadoop.user.group.static.mapping.overrides", "hadoop=hadoop;tester=users");

    // A JVM wants the realm even if it holds only tokens.
    site.setIfUnset(
        TezConfiguration.TEZ_TASK_LAUNCH_CLUSTER_DEFAULT_CMD_OPTS,
        TezConfiguration.TEZ_TASK_LAUNCH_CLUSTER_DEFAULT_CMD_OPTS_DEFAULT);
    for (String jvm : new String[] {"am", "task"}) {
      String key = "tez." + jvm + ".launch.cluster-default.cmd-opts";
      site.set(key, site.get(key) + " -Djava.security.krb5.conf=" + file("krb5.conf"));
    }
  }

  /** Logs this JVM in as the daemons. */
  void login(Configuration conf) throws Exception {
    UserGroupInformation.setConfiguration(conf);
    UserGroupInformation.loginUserFromKeytab(principal(DAEMON), file("daemon.keytab").getPath());
  }

  /** Gives the user a home, the right to make top-level directories, and a delegation token. */
  void admitUser(FileSystem fs, Configuration conf) throws Exception {
    org.apache.hadoop.fs.Path home = new org.apache.hadoop.fs.Path("/user/" + USER);
    fs.mkdirs(home);
    fs.setOwner(home, USER, "users");
    for (String name : new String[] {"/", "/apps", "/tmp"}) {
      fs.mkdirs(new org.apache.hadoop.fs.Path(name));
      fs.setPermission(new org.apache.hadoop.fs.Path(name), new FsPermission((short) 01777));
    }
    Credentials tokens = new Credentials();
    // HDFS's token alone: a KMS, if there is one, starts after the cluster.
    PrivilegedExceptionAction<?> fetch =
        () -> {
          Token<?> token = FileSystem.get(conf).getDelegationToken("hadoop");
          tokens.addToken(token.getService(), token);
          return null;
        };
    UserGroupInformation.loginUserFromKeytabAndReturnUGI(
            principal(USER), file("user.keytab").getPath())
        .doAs(fetch);
    tokens.writeTokenStorageFile(new org.apache.hadoop.fs.Path(file("user.tokens").toURI()), conf);
  }

  /** Names the NameNode as sites do. The daemons cannot: to them, _HOST is 127.0.0.1. */
  void configureClients(Configuration site) {
    site.set("dfs.namenode.kerberos.principal", principal("hadoop/_HOST"));
  }

  private String principal(String name) {
    return name + "@" + REALM;
  }

  private File file(String name) {
    return dir.resolve(name).toFile();
  }
}
