package io.github.tezling.conditional;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What an upstream vertex has written to its measured edge so far, before compression. */
public final class Figures {
  public final long bytes;
  public final long records;
  /** The tasks that are counted, each once. */
  public final int finished;
  /** All of the vertex's tasks, or -1 while that is not known. */
  public final int tasks;
  /** Whether the figures are final. */
  public final boolean complete;

  public Figures(long bytes, long records, int finished, int tasks, boolean complete) {
    this.bytes = bytes;
    this.records = records;
    this.finished = finished;
    this.tasks = tasks;
    this.complete = complete;
  }

  /** Returns a line for each vertex. */
  static String encode(Map<String, Figures> upstreams) {
    StringBuilder text = new StringBuilder();
    upstreams.forEach((name, f) ->
        text.append(f.bytes + " " + f.records + " " + f.finished + " " + f.tasks + " " + f.complete + " " + name + "\n"));
    return text.toString();
  }

  static Map<String, Figures> decode(List<String> lines) {
    Map<String, Figures> upstreams = new LinkedHashMap<>();
    for (String line : lines) {
      String[] f = line.split(" ", 6);
      upstreams.put(f[5], new Figures(Long.parseLong(f[0]), Long.parseLong(f[1]),
          Integer.parseInt(f[2]), Integer.parseInt(f[3]), Boolean.parseBoolean(f[4])));
    }
    return upstreams;
  }

  @Override
  public String toString() {
    return bytes + " bytes and " + records + " records" + (complete ? "" : " so far");
  }
}
