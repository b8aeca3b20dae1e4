package tezling.output;

import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.tez.common.counters.TezCounters;
import org.apache.tez.dag.api.UserPayload;
import org.apache.tez.runtime.api.AbstractLogicalOutput;
import org.apache.tez.runtime.api.Event;
import org.apache.tez.runtime.api.ExecutionContext;
import org.apache.tez.runtime.api.MemoryUpdateCallback;
import org.apache.tez.runtime.api.OutputContext;
import org.apache.tez.runtime.api.OutputStatisticsReporter;

/** Makes the output of Tez's library that a test's settings name. */
public final class Outputs {
  static final String SETTING = "test.output.class";

  private Outputs() {}

  /** Returns the output, which is the ordered one by default. */
  public static AbstractLogicalOutput create(Configuration conf, OutputContext context, int partitions)
      throws ReflectiveOperationException {
    return Class.forName("org.apache.tez.runtime.library.output." + conf.get(SETTING, "OrderedPartitionedKVOutput"))
        .asSubclass(AbstractLogicalOutput.class)
        .getConstructor(OutputContext.class, int.class)
        .newInstance(context, partitions);
  }

  /** Returns a context that grants all memory that is asked for, and adds events to sent. */
  static OutputContext context(UserPayload payload, String dir, String uniqueId, TezCounters counters, List<Event> sent) {
    return proxy(OutputContext.class, (self, method, args) -> {
      switch (method.getName()) {
        case "getUserPayload": return payload;
        case "getContainerConfiguration": return new Configuration();
        case "getWorkDirs": return new String[] {dir};
        case "getCounters": return counters;
        case "getUniqueIdentifier": return uniqueId;
        case "getDagIdentifier": return 1;
        case "getTotalMemoryAvailableToTask": return 1L << 30;
        case "getServiceProviderMetaData": return ByteBuffer.allocate(4).putInt(0, 13562);
        case "getExecutionContext": return (ExecutionContext) () -> "localhost";
        case "getStatisticsReporter": return proxy(OutputStatisticsReporter.class, (s, m, a) -> null);
        case "sendEvents":
          ((List<?>) args[0]).forEach(event -> sent.add((Event) event));
          return null;
        case "requestInitialMemory":
          ((MemoryUpdateCallback) args[1]).memoryAssigned((Long) args[0]);
          return null;
        default: return method.getReturnType() == String.class ? "peer" : null;
      }
    });
  }

  private static <T> T proxy(Class<T> type, java.lang.reflect.InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
