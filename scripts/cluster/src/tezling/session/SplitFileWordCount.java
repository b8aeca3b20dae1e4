package tezling.session;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.tez.client.TezClient;
import org.apache.tez.dag.api.DAG;
import org.apache.tez.dag.api.DataSourceDescriptor;
import org.apache.tez.dag.api.TezConfiguration;
import org.apache.tez.examples.WordCount;
import org.apache.tez.mapreduce.hadoop.MRInputHelpers;
import org.slf4j.LoggerFactory;

/** Has its splits reach the tasks in a file instead of in events. */
public final class SplitFileWordCount extends WordCountVariant {
  @Override
  protected int runJob(String[] args, TezConfiguration conf, TezClient client) throws Exception {
    Configuration input = new Configuration(conf);
    input.setBoolean("mapred.mapper.new-api", true);
    input.set(MRJobConfig.INPUT_FORMAT_CLASS_ATTR, TextInputFormat.class.getName());
    input.set(FileInputFormat.INPUT_DIR, args[0]);
    Path splits = FileSystem.get(conf).makeQualified(new Path(args[1] + ".splits"));

    DataSourceDescriptor source =
        MRInputHelpers.configureMRInputWithLegacySplitGeneration(input, splits, false);
    DAG dag = wordCount(args, conf, source, WordCount.SumProcessor.class);
    return runDag(dag, false, LoggerFactory.getLogger(SplitFileWordCount.class));
  }
}
