package tezling.zones;

import java.util.TimeZone;

/** Prints each zone's id, and its offsets in seconds at the instants FIRST, FIRST + STEP, ... below END. */
public final class Offsets {
  private Offsets() {}

  public static void main(String[] args) {
    long first = Long.parseLong(args[0]);
    long step = Long.parseLong(args[1]);
    long end = Long.parseLong(args[2]);
    for (String id : TimeZone.getAvailableIDs()) {
      TimeZone zone = TimeZone.getTimeZone(id);
      StringBuilder line = new StringBuilder(id);
      for (long second = first; second < end; second += step) {
        line.append(' ').append(zone.getOffset(second * 1000) / 1000);
      }
      System.out.println(line);
    }
  }
}
