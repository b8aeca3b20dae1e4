import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Reads lines of a pattern, a replacement and a text, between tabs. Each line ends in a zero byte. */
public final class Oracle {
  public static void main(String[] args) throws IOException {
    String input = new String(System.in.readAllBytes(), StandardCharsets.UTF_8);
    StringBuilder out = new StringBuilder();
    for (String line : input.split("\0")) {
      String[] fields = line.split("\t", -1);
      try {
        Pattern pattern = Pattern.compile(fields[0]);
        Matcher matcher = pattern.matcher(fields[2]);
        out.append(matcher.find()).append('\t').append(matcher.replaceAll(fields[1])).append('\t');
        out.append(String.join("|", pattern.split(fields[2], -1)));
      } catch (PatternSyntaxException invalid) {
        out.append("invalid");
      }
      out.append('\0');
    }
    System.out.write(out.toString().getBytes(StandardCharsets.UTF_8));
    System.out.flush();
  }
}
