package tezling.session;

import java.security.PrivilegedExceptionAction;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.tez.client.TezClient;
import org.apache.tez.dag.api.DAG;
import org.apache.tez.dag.api.DataSourceDescriptor;
import org.apache.tez.dag.api.TezConfiguration;
import org.apache.tez.examples.WordCount;
import org.apache.tez.mapreduce.input.MRInput;
import org.slf4j.LoggerFactory;

/**
 * Brings an HDFS token of its own, for the user "guest", so that the owner of its output shows
 * which token the tasks used. It saves the token beside the output, as OUTPUT.tokens.
 */
public final class GuestWordCount extends WordCountVariant {
  private static final String JVM_VERTICES = "tezling.jvm.vertices";

  @Override
  protected int runJob(String[] args, TezConfiguration conf, TezClient client) throws Exception {
    Credentials tokens = new Credentials();
    PrivilegedExceptionAction<?> fetch =
        () -> FileSystem.get(conf).addDelegationTokens("hadoop", tokens);
    UserGroupInformation.createProxyUser("guest", UserGroupInformation.getLoginUser()).doAs(fetch);
    tokens.writeTokenStorageFile(new Path(args[1] + ".tokens"), conf);

    DataSourceDescriptor source =
        MRInput.createConfigBuilder(new Configuration(conf), TextInputFormat.class, args[0]).build();
    DAG dag = wordCount(args, conf, source, WordCount.SumProcessor.class);
    // Of two tokens for one service, TezClient sends the session's and drops the DAG's.
    ((Credentials) FieldUtils.readField(client, "sessionCredentials", true)).addAll(tokens);
    dag.getVertex("Summation").setConf(JVM_VERTICES, conf.get(JVM_VERTICES, ""));
    return runDag(dag, false, LoggerFactory.getLogger(GuestWordCount.class));
  }
}
