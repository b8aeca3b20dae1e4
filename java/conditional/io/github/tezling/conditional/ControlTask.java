package io.github.tezling.conditional;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.tez.runtime.api.events.CustomProcessorEvent;
import org.apache.tez.runtime.api.events.VertexManagerEvent;

/** What the AM asks of a control task that is written in Java. */
public final class ControlTask {
  private static final String REPLY_PREFIX = "reply-to=";

  /** The final figures of each measured vertex, by its name. */
  public final Map<String, Figures> upstreams;
  private final String replyTo;

  /** Reads the one event that each attempt's processor gets. */
  public ControlTask(CustomProcessorEvent event) {
    List<String> lines = Arrays.asList(StandardCharsets.UTF_8.decode(event.getPayload()).toString().split("\n"));
    if (lines.isEmpty() || !lines.get(0).startsWith(REPLY_PREFIX)) {
      throw new IllegalArgumentException("the event is not that of a conditional group");
    }
    replyTo = lines.get(0).substring(REPLY_PREFIX.length());
    upstreams = Collections.unmodifiableMap(Figures.decode(lines.subList(1, lines.size())));
  }

  /** Returns the event that the processor sends to choose a branch. */
  public VertexManagerEvent answer(String branch) {
    return VertexManagerEvent.create(replyTo, encode(Choice.PREFIX + branch));
  }

  /** Returns the event that the constructor reads. */
  static CustomProcessorEvent question(String replyTo, Map<String, Figures> upstreams) {
    return CustomProcessorEvent.create(encode(REPLY_PREFIX + replyTo + "\n" + Figures.encode(upstreams)));
  }

  private static ByteBuffer encode(String text) {
    return ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8));
  }
}
