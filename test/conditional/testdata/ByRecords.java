import io.github.tezling.conditional.Chooser;
import io.github.tezling.conditional.Figures;
import java.util.Map;

/** Its argument is an upstream vertex, a limit of records, and the branches for below it and for the rest. */
public final class ByRecords implements Chooser {
  @Override
  public String choose(Map<String, Figures> upstreams, String argument) {
    String[] words = argument.split(" ");
    Figures figures = upstreams.get(words[0]);
    if (figures == null) {
      throw new IllegalArgumentException("no idea of " + words[0]);
    }
    if (!figures.complete) {
      return null;
    }
    return figures.records < Long.parseLong(words[1]) ? words[2] : words[3];
  }
}
