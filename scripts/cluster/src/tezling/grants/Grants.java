package tezling.grants;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.tez.runtime.common.resources.InitialMemoryRequestContext;
import org.apache.tez.runtime.common.resources.InitialMemoryRequestContext.ComponentType;
import org.apache.tez.runtime.library.resources.WeightedScalingMemoryDistributor;

/**
 * For each line of a budget, then "key=value" settings and "TYPE/class/bytes" requests, prints what
 * Tez's allocator grants.
 */
public final class Grants {
  private Grants() {}

  public static void main(String[] args) throws Exception {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = in.readLine()) != null; ) {
      String[] fields = line.split(" ");
      Configuration conf = new Configuration(false);
      List<InitialMemoryRequestContext> requests = new ArrayList<>();
      for (String field : fields) {
        String[] parts = field.split("[=/]");
        if (parts.length == 2) {
          conf.set(parts[0], parts[1]);
        } else if (parts.length == 3) {
          requests.add(new InitialMemoryRequestContext(
              Long.parseLong(parts[2]), parts[1], ComponentType.valueOf(parts[0]), "edge"));
        }
      }
      WeightedScalingMemoryDistributor allocator = new WeightedScalingMemoryDistributor();
      allocator.setConf(conf);
      for (long grant : allocator.assignMemory(Long.parseLong(fields[0]), 0, 0, requests)) {
        System.out.println(grant);
      }
    }
  }
}
