package tezling.mrio;

import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.tez.common.counters.TezCounters;
import org.apache.tez.dag.api.UserPayload;

/** Stands in for the container around a real MRInput or MROutput. */
final class Contexts {
  private Contexts() {}

  /** Returns the context of attempt 3 at a task of vertex 12, under the second AM. */
  static <T> T of(Class<T> type, UserPayload payload, int task) {
    Map<String, Object> answers = new HashMap<>();
    answers.put("getUserPayload", payload);
    answers.put("getContainerConfiguration", new Configuration(false));
    answers.put("getCounters", new TezCounters());
    answers.put("getApplicationId", ApplicationId.newInstance(1700000000000L, 1));
    answers.put("getDAGAttemptNumber", 2);
    answers.put("getTaskVertexIndex", 12);
    answers.put("getTaskIndex", task);
    answers.put("getTaskAttemptNumber", 3);
    return proxy(type, answers);
  }

  private static <T> T proxy(Class<T> type, Map<String, Object> answers) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> {
              Class<?> result = method.getReturnType();
              if (answers.containsKey(method.getName())) {
                return answers.get(method.getName());
              } else if (result == int.class) {
                return 1;
              } else if (result == String.class) {
                return "name";
              }
              return result.isInterface() ? proxy(result, answers) : null;
            }));
  }
}
