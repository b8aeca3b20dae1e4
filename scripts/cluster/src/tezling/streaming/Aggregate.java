package tezling.streaming;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.codec.binary.Hex;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reducer;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.lib.aggregate.ValueAggregatorCombiner;
import org.apache.hadoop.mapred.lib.aggregate.ValueAggregatorReducer;

/**
 * For each line of a key and its values, in hex and between commas, prints what the aggregate
 * combiner writes, and then the reducer. The argument is aggregate.max.num.unique.values.
 */
public final class Aggregate {
  private Aggregate() {}

  public static void main(String[] args) throws Exception {
    List<List<Text>> groups = new ArrayList<>();
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = in.readLine()) != null; ) {
      List<Text> group = new ArrayList<>();
      for (String field : line.split(",", -1)) {
        group.add(new Text(Hex.decodeHex(field.toCharArray())));
      }
      groups.add(group);
    }
    print(new ValueAggregatorCombiner<Text, Text>(), groups);
    JobConf job = new JobConf(false);
    job.set("aggregate.max.num.unique.values", args[0]);
    Reducer<Text, Text, Text, Text> reducer = new ValueAggregatorReducer<Text, Text>();
    reducer.configure(job);
    print(reducer, groups);
  }

  private static void print(Reducer<Text, Text, Text, Text> reducer, List<List<Text>> groups)
      throws IOException {
    StringBuilder out = new StringBuilder();
    for (List<Text> group : groups) {
      try {
        reducer.reduce(group.get(0), group.listIterator(1), (key, value) ->
            out.append(Hex.encodeHex(key.copyBytes())).append('=')
                .append(Hex.encodeHex(value.copyBytes())).append(' '), Reporter.NULL);
      } catch (RuntimeException e) {
        out.append("error");
      }
      out.append('\n');
    }
    System.out.print(out);
  }
}
