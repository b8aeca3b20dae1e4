package tezling.cluster;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/**
 * Runs HDFS and YARN in this JVM until it is killed. scripts/minicluster.sh starts it.
 *
 * <p>Arguments: the cluster's directory, the directory of Tez's and Hadoop's jars, and any number
 * of key=value settings, which override those in minicluster-site.xml. Once the cluster takes jobs,
 * its site files are in conf/ and the file "ready" exists. {@link Control} watches tmp/control/.
 * Keytabs and key stores go to secrets/, which is on the class path.
 */
public final class Launcher {
  private static final String SETTINGS = "minicluster-site.xml";
  private static final String NAME_SERVICE = "mini";

  /** What clients and containers need to know of the addresses that YARN chose. */
  private static final String[] ADDRESSES = {
    YarnConfiguration.RM_ADDRESS,
    YarnConfiguration.RM_ADMIN_ADDRESS,
    YarnConfiguration.RM_SCHEDULER_ADDRESS,
    YarnConfiguration.RM_WEBAPP_ADDRESS,
  };

  private final Path dir;
  private final Path jars;
  private final Configuration site = new Configuration(false);

  private Launcher(Path dir, Path jars, String[] settings) {
    this.dir = dir;
    this.jars = jars;
    site.addResource(SETTINGS);
    site.set(
        YarnConfiguration.YARN_APPLICATION_CLASSPATH,
        dir.resolve("conf") + "," + jars.resolve("hadoop/*"));
    site.set("hadoop.tmp.dir", dir.resolve("tmp").toString());
    for (String setting : settings) {
      String[] pair = setting.split("=", 2);
      site.set(pair[0], pair[1]);
    }
  }

  public static void main(String[] args) {
    try {
      String[] settings = Arrays.copyOfRange(args, 2, args.length);
      new Launcher(Paths.get(args[0]), Paths.get(args[1]), settings).start().serve();
    } catch (Throwable e) {
      // The daemons' threads would keep a half-started cluster alive.
      e.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  private Control start() throws Exception {
    Path secrets = dir.resolve("secrets");
    Kerberos kerberos = null;
    if (site.getTrimmed("hadoop.security.authentication", "").equalsIgnoreCase("kerberos")) {
      kerberos = new Kerberos(secrets, site.get("minicluster.kdc.dir"));
      kerberos.configure(site);
    }
    if (site.getBoolean("mapreduce.shuffle.ssl.enabled", false)) {
      site.setIfUnset("tez.runtime.shuffle.ssl.enable", "true");
      new KeyStores(secrets, site.getTrimmed("minicluster.keystore.type"))
          .write(dir.resolve("conf"), site);
    }
    if (kerberos != null) {
      kerberos.login(withDefaults());
    }

    MiniDFSCluster hdfs = startHdfs(withDefaults());
    Configuration conf = withDefaults();
    FileSystem fs = FileSystem.get(conf);
    fs.mkdirs(fs.getHomeDirectory());
    fs.mkdirs(new org.apache.hadoop.fs.Path("/apps"));

    MiniYARNCluster yarn = null;
    if (count("minicluster.nodemanagers") > 0) {
      fs.copyFromLocalFile(
          new org.apache.hadoop.fs.Path(jars.resolve("tez.tar.gz").toUri()),
          new org.apache.hadoop.fs.Path("/apps/tez.tar.gz"));
      if (kerberos != null || site.getBoolean("minicluster.ha", false)) {
        // A NodeManager's localizer reads its settings from the class path.
        write(site, secrets.resolve("core-site.xml"));
      }
      yarn = startYarn(conf);
      for (String key : ADDRESSES) {
        site.set(key, yarn.getConfig().get(key));
      }
      if (site.getBoolean(YarnConfiguration.TIMELINE_SERVICE_ENABLED, false)) {
        String key = YarnConfiguration.TIMELINE_SERVICE_WEBAPP_ADDRESS;
        site.set(key, yarn.getConfig().get(key));
      }
    }
    if (kerberos != null) {
      kerberos.admitUser(fs, conf);
      kerberos.configureClients(site);
    }
    writeSiteFiles();
    Control control = new Control(dir.resolve("tmp/control"), hdfs, yarn);
    Files.createFile(dir.resolve("ready"));
    return control;
  }

  private Configuration withDefaults() {
    Configuration conf = new YarnConfiguration(new HdfsConfiguration());
    for (Map.Entry<String, String> setting : site) {
      conf.set(setting.getKey(), setting.getValue());
    }
    return conf;
  }

  /** Starts HDFS, and adds its addresses to the site's settings. */
  private MiniDFSCluster startHdfs(Configuration conf) throws IOException {
    // Under the NodeManagers' host name, or no task would be local and each would wait for a
    // better place.
    String[] hosts = new String[count("minicluster.datanodes")];
    Arrays.fill(hosts, "localhost");
    MiniDFSCluster.Builder builder =
        new MiniDFSCluster.Builder(conf, dir.resolve("hdfs").toFile())
            .numDataNodes(hosts.length)
            .hosts(hosts);
    if (!site.getBoolean("minicluster.ha", false)) {
      MiniDFSCluster hdfs = builder.build();
      site.set("fs.defaultFS", hdfs.getURI().toString());
      return hdfs;
    }

    MiniDFSNNTopology.NSConf pair =
        new MiniDFSNNTopology.NSConf(NAME_SERVICE)
            .addNN(new MiniDFSNNTopology.NNConf("nn0"))
            .addNN(new MiniDFSNNTopology.NNConf("nn1"));
    MiniDFSCluster hdfs = builder.nnTopology(new MiniDFSNNTopology().addNameservice(pair)).build();
    hdfs.transitionToActive(0);
    site.set("fs.defaultFS", "hdfs://" + NAME_SERVICE);
    site.set("dfs.nameservices", NAME_SERVICE);
    site.set("dfs.ha.namenodes." + NAME_SERVICE, "nn0,nn1");
    for (int i = 0; i < 2; i++) {
      site.set(
          "dfs.namenode.rpc-address." + NAME_SERVICE + ".nn" + i,
          "localhost:" + hdfs.getNameNodePort(i));
    }
    site.setIfUnset(
        "dfs.client.failover.proxy.provider." + NAME_SERVICE,
        ConfiguredFailoverProxyProvider.class.getName());
    return hdfs;
  }

  private MiniYARNCluster startYarn(Configuration conf) throws Exception {
    System.setProperty("test.build.data", dir.resolve("yarn").toString());
    conf.set(YarnConfiguration.NM_CONTAINER_EXECUTOR, TimedExecutor.class.getName());
    conf.set(TimedExecutor.DIRECTORY, Files.createDirectories(dir.resolve("yarn/cpu")).toString());
    MiniYARNCluster yarn =
        new MiniYARNCluster(
            "nodes", 1, count("minicluster.nodemanagers"), count("minicluster.local-dirs"), 1);
    yarn.init(conf);
    yarn.start();
    if (!yarn.waitForNodeManagersToConnect(60_000)) {
      throw new IOException("the NodeManagers did not reach the ResourceManager");
    }
    return yarn;
  }

  private int count(String key) {
    return Integer.parseInt(site.getTrimmed(key));
  }

  /** Puts each setting in the file where an administrator would put it. */
  private void writeSiteFiles() throws IOException {
    for (String name : new String[] {"core", "hdfs", "yarn", "mapred", "tez"}) {
      Configuration file = new Configuration(false);
      for (Map.Entry<String, String> setting : site) {
        if (siteFileOf(setting.getKey()).equals(name)) {
          file.set(setting.getKey(), setting.getValue());
        }
      }
      write(file, dir.resolve("conf/" + name + "-site.xml"));
    }
  }

  static void write(Configuration conf, Path file) throws IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      conf.writeXml(out);
    }
  }

  private static String siteFileOf(String key) {
    switch (key.split("\\.")[0]) {
      case "dfs":
        return "hdfs";
      case "yarn":
        return "yarn";
      case "mapreduce":
        return "mapred";
      case "ssl":
      case "tez":
      case "tezling":
        return "tez";
      default:
        return "core";
    }
  }
}
