package tezling.producers;

import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.ShuffleHandler;
import org.apache.hadoop.mapreduce.security.token.JobTokenIdentifier;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.server.api.ApplicationInitializationContext;
import org.apache.hadoop.yarn.server.api.AuxiliaryLocalPathHandler;
import org.apache.tez.common.TezUtils;
import org.apache.tez.common.counters.TezCounters;
import org.apache.tez.runtime.api.AbstractLogicalOutput;
import org.apache.tez.runtime.api.Event;
import org.apache.tez.runtime.api.ExecutionContext;
import org.apache.tez.runtime.api.MemoryUpdateCallback;
import org.apache.tez.runtime.api.OutputContext;
import org.apache.tez.runtime.api.OutputStatisticsReporter;
import org.apache.tez.runtime.api.events.CompositeDataMovementEvent;
import org.apache.tez.runtime.library.api.KeyValuesWriter;
import tezling.output.Outputs;

/**
 * Runs Tez's outputs on the words of standard input, and serves its files from Hadoop's
 * shuffle handler until the file "stop" appears.
 *
 * <p>Arguments: a directory, the token's secret, the number of partitions, and for each producer
 * its settings as key=value,key=value. Each word's value is its line number. The file "events" gets
 * the handler's port and then one line for each event: the producer and the payload in base64.
 */
public final class Producers {
  private static final ApplicationId APP = ApplicationId.newInstance(1700000000000L, 1);
  private static final String USER = "user";

  private Producers() {}

  /** See the class comment. */
  public static void main(String[] args) throws Exception {
    File dir = new File(args[0]);
    List<String> words = new ArrayList<>();
    new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
        .lines()
        .forEach(words::add);
    try (ShuffleHandler handler = serve(dir, args[1])) {
      List<String> lines = new ArrayList<>();
      lines.add(Integer.toString(ShuffleHandler.deserializeMetaData(handler.getMetaData())));
      for (int producer = 0; producer + 3 < args.length; producer++) {
        List<Event> events = Collections.synchronizedList(new ArrayList<>());
        OutputContext context = context(dir, producer, args[producer + 3], handler, events);
        events.addAll(produce(context, Integer.parseInt(args[2]), words));
        for (Event event : events) {
          if (event instanceof CompositeDataMovementEvent) {
            ByteBuffer payload = ((CompositeDataMovementEvent) event).getUserPayload();
            lines.add(producer + " " + StandardCharsets.UTF_8.decode(Base64.getEncoder().encode(payload)));
          }
        }
      }
      File draft = new File(dir, "draft");
      Files.move(Files.write(draft.toPath(), lines), new File(dir, "events").toPath());
      while (dir.exists() && !new File(dir, "stop").exists()) {
        Thread.sleep(10);
      }
    }
    System.exit(0);
  }

  private static List<Event> produce(OutputContext context, int partitions, List<String> words)
      throws Exception {
    AbstractLogicalOutput output =
        Outputs.create(TezUtils.createConfFromUserPayload(context.getUserPayload()), context, partitions);
    output.initialize();
    output.start();
    KeyValuesWriter writer = (KeyValuesWriter) output.getWriter();
    for (int i = 0; i < words.size(); i++) {
      writer.write(new Text(words.get(i)), new IntWritable(i));
    }
    return output.close();
  }

  private static ShuffleHandler serve(File dir, String secret) throws Exception {
    Configuration conf = new Configuration();
    conf.setInt(ShuffleHandler.SHUFFLE_PORT_CONFIG_KEY, 0);
    ShuffleHandler handler = new ShuffleHandler();
    handler.setAuxiliaryLocalPathHandler(
        fake(AuxiliaryLocalPathHandler.class, (name, args) -> new Path(dir.getPath(), (String) args[0])));
    handler.init(conf);
    handler.start();
    Token<JobTokenIdentifier> token =
        new Token<>(new byte[0], secret.getBytes(StandardCharsets.UTF_8), new Text(), new Text());
    handler.initializeApplication(
        new ApplicationInitializationContext(USER, APP, ShuffleHandler.serializeServiceData(token)));
    return handler;
  }

  private static OutputContext context(
      File dir, int producer, String settings, ShuffleHandler handler, List<Event> sent) {
    Configuration conf = new Configuration(false);
    for (String pair : settings.split(",")) {
      conf.set(pair.split("=")[0], pair.split("=")[1]);
    }
    TezCounters counters = new TezCounters();
    return fake(OutputContext.class, (name, args) -> {
      switch (name) {
        case "getUserPayload":
          return TezUtils.createUserPayloadFromConf(conf);
        case "getContainerConfiguration":
          return new Configuration();
        case "getWorkDirs":
          return new String[] {dir + "/usercache/" + USER + "/appcache/" + APP};
        case "getUniqueIdentifier":
          return String.format("attempt_1700000000000_0001_1_00_%06d_0_10002", producer);
        case "getCounters":
          return counters;
        case "getExecutionContext":
          return fake(ExecutionContext.class, (method, none) -> "localhost");
        case "getServiceProviderMetaData":
          return handler.getMetaData();
        case "getStatisticsReporter":
          return fake(OutputStatisticsReporter.class, (method, none) -> null);
        case "getTotalMemoryAvailableToTask":
          return 256L << 20;
        case "getDagIdentifier":
          return 1;
        case "getDestinationVertexName":
        case "getInputOutputVertexNames":
        case "getTaskVertexName":
          return "vertex";
        case "requestInitialMemory":
          ((MemoryUpdateCallback) args[1]).memoryAssigned((Long) args[0]);
          return null;
        case "sendEvents":
          ((List<?>) args[0]).forEach(event -> sent.add((Event) event));
          return null;
        default:
          return null;
      }
    });
  }

  private interface Answer {
    Object to(String method, Object[] args) throws Exception;
  }

  private static <T> T fake(Class<T> type, Answer answer) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, args) -> answer.to(method.getName(), args)));
  }
}
