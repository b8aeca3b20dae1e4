package tezling.session;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.tez.client.TezClient;
import org.apache.tez.dag.api.DAG;
import org.apache.tez.dag.api.GroupInputEdge;
import org.apache.tez.dag.api.InputDescriptor;
import org.apache.tez.dag.api.TezConfiguration;
import org.apache.tez.dag.api.Vertex;
import org.apache.tez.examples.WordCount;
import org.apache.tez.mapreduce.input.MRInput;
import org.slf4j.LoggerFactory;

/**
 * Tokenizes the files "left" and "right" of its input in two vertices of a group. The setting
 * "merged.input" names the class that joins them.
 */
public final class GroupWordCount extends WordCountVariant {
  @Override
  protected int runJob(String[] args, TezConfiguration conf, TezClient client) throws Exception {
    Vertex summation = summation(args, conf, WordCount.SumProcessor.class);
    DAG dag = DAG.create("GroupWordCount").addVertex(summation);
    Vertex[] members = new Vertex[2];
    for (int i = 0; i < members.length; i++) {
      String name = i == 0 ? "left" : "right";
      String path = args[0] + "/" + name;
      members[i] =
          tokenizer(
              name,
              MRInput.createConfigBuilder(new Configuration(conf), TextInputFormat.class, path)
                  .build());
      dag.addVertex(members[i]);
    }
    dag.addEdge(
        GroupInputEdge.create(
            dag.createVertexGroup("Tokenizer", members),
            summation,
            edge(conf),
            InputDescriptor.create(conf.get("merged.input"))));
    return runDag(dag, false, LoggerFactory.getLogger(GroupWordCount.class));
  }
}
