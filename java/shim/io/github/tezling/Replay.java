package io.github.tezling;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.conf.Configuration;
import org.apache.tez.common.ContainerTask;
import org.apache.tez.common.TezTaskUmbilicalProtocol;
import org.apache.tez.common.counters.TezCounters;
import org.apache.tez.runtime.api.events.TaskStatusUpdateEvent;
import org.apache.tez.runtime.api.impl.TaskSpec;
import org.apache.tez.runtime.api.impl.TezEvent;
import org.apache.tez.runtime.api.impl.TezHeartbeatRequest;
import org.slf4j.LoggerFactory;

/**
 * Stands between TezChild and the AM. It answers the first getTask with the held task, and adds
 * tezling's counters to every status, since each one replaces the last.
 */
final class Replay implements InvocationHandler {
  private static final String GROUP = "tezling";
  private static final String REUSED = "REUSED_CONTAINER";

  /** Room for the other tasks' reasons, which the AM counts against the same limit. */
  private static final int RESERVE = 32;

  private final String container;
  private final int maxCounters;
  private final int maxGroups;
  private final AtomicReference<ContainerTask> held = new AtomicReference<>();
  private volatile TezTaskUmbilicalProtocol am;
  private volatile String code;

  Replay(Configuration conf, String container, String code) {
    this.container = container;
    this.code = code;
    maxCounters = conf.getInt("tez.counters.max", 1200);
    maxGroups = conf.getInt("tez.counters.max.groups", 500);
  }

  void begin(TezTaskUmbilicalProtocol am, ContainerTask task) {
    this.am = am;
    held.set(task);
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] args) throws Throwable {
    if (method.getName().equals("getTask") && held.get() != null) {
      return held.getAndSet(null);
    }
    if (method.getName().equals("heartbeat")) {
      count((TezHeartbeatRequest) args[0]);
    }
    Object result;
    try {
      result = method.invoke(am, args);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
    if (result instanceof ContainerTask && !((ContainerTask) result).shouldDie()) {
      code = REUSED;
      record(((ContainerTask) result).getTaskSpec());
    }
    return result;
  }

  private void count(TezHeartbeatRequest request) {
    if (request.getEvents() == null) {
      return;
    }
    for (TezEvent event : request.getEvents()) {
      if (event.getEvent() instanceof TaskStatusUpdateEvent) {
        TezCounters counters = ((TaskStatusUpdateEvent) event.getEvent()).getCounters();
        if (counters != null && hasRoom(counters)) {
          counters.findCounter(GROUP, "JVM_TASKS").setValue(1);
          counters.findCounter(GROUP, "JVM_REASON_" + code).setValue(1);
        }
      }
    }
  }

  private boolean hasRoom(TezCounters counters) {
    int groups = 0;
    for (String group : counters.getGroupNames()) {
      groups += group.equals(GROUP) ? 0 : 1;
    }
    return groups < maxGroups && counters.countCounters() + RESERVE <= maxCounters;
  }

  /** Appends to the journal, in the format of the Go type jvm.Decision. */
  private void record(TaskSpec task) {
    String line =
        String.format(
            "{\"tezling\":1,\"container\":%s,\"attempt\":%s,\"dag\":%s,\"vertex\":%s,"
                + "\"runtime\":\"jvm\",\"code\":\"%s\",\"reason\":\"%s\"}\n",
            quote(container),
            quote(task.getTaskAttemptID().toString()),
            quote(task.getDAGName()),
            quote(task.getVertexName()),
            REUSED,
            "an earlier task made this container a JVM");
    try {
      Files.write(
          Paths.get(System.getProperty("yarn.app.container.log.dir", "."), "tezling.jsonl"),
          line.getBytes(StandardCharsets.UTF_8),
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    } catch (IOException e) {
      LoggerFactory.getLogger(Replay.class).warn("Cannot write tezling's journal", e);
    }
  }

  private static String quote(String text) {
    StringBuilder json = new StringBuilder("\"");
    for (char c : text.toCharArray()) {
      json.append(c < ' ' || c == '"' || c == '\\' ? String.format("\\u%04x", (int) c) : c);
    }
    return json.append('"').toString();
  }
}
