package io.github.tezling.conditional;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import org.apache.tez.runtime.api.events.CustomProcessorEvent;
import org.apache.tez.runtime.api.events.VertexManagerEvent;

/** The events of a control task that is written in Java. */
public final class ControlTask {
  private ControlTask() {}

  /** Reads the one event that each attempt's processor gets. */
  public static Map<String, Figures> figures(CustomProcessorEvent event) {
    String text = StandardCharsets.UTF_8.decode(event.getPayload()).toString();
    return Figures.decode(text.isEmpty() ? Collections.emptyList() : Arrays.asList(text.split("\n")));
  }

  /**
   * Returns the event for the processor to send. It goes to the group's first branch, because the AM could not
   * fail a control vertex that has already succeeded.
   */
  public static VertexManagerEvent answer(String firstBranch, String chosen) {
    return VertexManagerEvent.create(firstBranch, ByteBuffer.wrap((Choice.PREFIX + chosen).getBytes(StandardCharsets.UTF_8)));
  }
}
