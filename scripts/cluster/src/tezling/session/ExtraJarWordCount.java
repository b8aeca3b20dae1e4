package tezling.session;

import java.io.InputStream;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.apache.hadoop.yarn.api.records.URL;
import org.apache.tez.client.TezClient;
import org.apache.tez.dag.api.DAG;
import org.apache.tez.dag.api.DataSourceDescriptor;
import org.apache.tez.dag.api.TezConfiguration;
import org.apache.tez.mapreduce.input.MRInput;
import org.slf4j.LoggerFactory;

/** Sums with a class from a jar of the DAG's own, which needs a secret of the DAG's own. */
public final class ExtraJarWordCount extends WordCountVariant {
  @Override
  protected int runJob(String[] args, TezConfiguration conf, TezClient client) throws Exception {
    DataSourceDescriptor source =
        MRInput.createConfigBuilder(new Configuration(conf), TextInputFormat.class, args[0]).build();
    DAG dag = wordCount(args, conf, source, SecretSum.class);
    dag.getCredentials().addSecretKey(new Text("the DAG's secret"), new byte[] {1});
    // Without ".jar" in its name, no wildcard of the class path finds it.
    dag.addTaskLocalFiles(Map.of("sum classes", upload(FileSystem.get(conf), args[1] + " jar")));
    return runDag(dag, false, LoggerFactory.getLogger(ExtraJarWordCount.class));
  }

  private static LocalResource upload(FileSystem fs, String path) throws Exception {
    String name = SecretSum.class.getName().replace('.', '/') + ".class";
    try (JarOutputStream jar = new JarOutputStream(fs.create(new Path(path)));
        InputStream compiled = SecretSum.class.getResourceAsStream("/" + name)) {
      jar.putNextEntry(new JarEntry(name));
      compiled.transferTo(jar);
    }
    FileStatus file = fs.getFileStatus(new Path(path));
    return LocalResource.newInstance(
        URL.fromPath(file.getPath()),
        LocalResourceType.FILE,
        LocalResourceVisibility.APPLICATION,
        file.getLen(),
        file.getModificationTime());
  }
}
