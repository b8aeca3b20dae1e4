package tezling.conf;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.ByteString;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.tez.common.TezUtils;
import org.apache.tez.common.TezUtilsInternal;

/**
 * Builds a task's configuration from each directory given, as TezChild does, and prints as JSON
 * what every getter makes of every key. A directory holds conf/, tez-conf.pb, payload, and the
 * file keys, which lists further keys to ask for.
 */
public final class Oracle {
  private static final String[] LOADED_BY_A_TASK = {
    "org.apache.hadoop.mapred.JobConf",
    "org.apache.hadoop.hdfs.HdfsConfiguration",
    "org.apache.tez.dag.api.TezConfiguration",
    "org.apache.tez.runtime.library.api.TezRuntimeConfiguration",
    // Only a client loads this one. It is here for its deprecated keys.
    "org.apache.hadoop.yarn.conf.YarnConfiguration",
  };

  private Oracle() {}

  public static void main(String[] args) throws Exception {
    System.setProperty("from.option", "option");
    for (String name : LOADED_BY_A_TASK) {
      Class.forName(name);
    }
    List<Object> results = new ArrayList<>();
    for (String dir : args) {
      results.add(describe(new File(dir)));
    }
    Map<String, Object> out = new TreeMap<>();
    out.put("classpath", System.getProperty("java.class.path"));
    out.put("results", results);
    System.out.write(new ObjectMapper().writeValueAsBytes(out));
    System.out.flush();
  }

  private static Map<String, Object> describe(File dir) throws IOException {
    Map<String, Object> result = new TreeMap<>();
    Configuration conf = new Configuration();
    conf.setClassLoader(siteLoader(new File(dir, "conf")));
    try {
      conf.size();
    } catch (RuntimeException e) {
      result.put("error", e.toString());
      return result;
    }
    TezUtilsInternal.addUserSpecifiedTezConfiguration(
        conf, TezUtilsInternal.readUserSpecifiedTezConfiguration(dir.getPath()).getConfKeyValuesList());
    TezUtils.addToConfFromByteString(
        conf, ByteString.copyFrom(Files.readAllBytes(new File(dir, "payload").toPath())));
    Map<String, String> raw = new TreeMap<>();
    conf.forEach(entry -> raw.put(entry.getKey(), entry.getValue()));
    result.put("raw", raw);
    result.put("payload", TezUtils.createByteStringFromConf(conf).toByteArray());

    Map<String, String[]> answers = new TreeMap<>();
    for (String key : Files.readAllLines(new File(dir, "keys").toPath())) {
      answers.put(key, ask(conf, key));
    }
    result.put("answers", answers);
    return result;
  }

  /** Prefers the directory, and hides the site files that the cluster's test jars carry. */
  private static ClassLoader siteLoader(File dir) throws IOException {
    return new URLClassLoader(new URL[] {dir.toURI().toURL()}) {
      @Override
      public URL getResource(String name) {
        URL own = findResource(name);
        return own != null || name.endsWith("-site.xml") ? own : super.getResource(name);
      }
    };
  }

  private static String[] ask(Configuration conf, String key) {
    return new String[] {
      text(() -> conf.get(key, "unset ${from.option}")),
      text(() -> conf.getTrimmed(key, "unset")),
      text(() -> conf.getInt(key, 7)),
      text(() -> conf.getLong(key, 7)),
      text(() -> Double.doubleToLongBits(conf.getDouble(key, 7))),
      text(() -> conf.getBoolean(key, true) + " " + conf.getBoolean(key, false)),
      text(() -> conf.getLongBytes(key, 7)),
      text(() -> Math.max(-1L << 40, Math.min(conf.getTimeDuration(key, 7, TimeUnit.MILLISECONDS), 1L << 40))),
      text(() -> {
        String[] items = conf.getTrimmedStrings(key, "unset");
        return items.length + ":" + String.join("|", items);
      }),
    };
  }

  private static String text(Supplier<Object> getter) {
    try {
      return String.valueOf(getter.get());
    } catch (RuntimeException e) {
      return "error";
    }
  }
}
