import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;

/** Reads lines of a verb, a zone, a pattern and an argument, between tabs, and prints or parses a time for each. */
public final class Oracle {
  public static void main(String[] args) throws IOException {
    StringBuilder out = new StringBuilder();
    for (String line : new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\n")) {
      String[] fields = line.split("\t", -1);
      ZoneId zone = ZoneId.of(fields[1]);
      DateTimeFormatter format =
          new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(fields[2]).toFormatter(Locale.US).withZone(zone);
      try {
        out.append(fields[0].equals("print")
            ? format.format(Instant.ofEpochSecond(Long.parseLong(fields[3]), 123456789))
            : parse(fields[3], format, zone).toEpochSecond());
      } catch (DateTimeException invalid) {
        out.append("invalid");
      }
      out.append('\n');
    }
    System.out.write(out.toString().getBytes(StandardCharsets.UTF_8));
    System.out.flush();
  }

  private static ZonedDateTime parse(String text, DateTimeFormatter format, ZoneId zone) {
    try {
      return ZonedDateTime.parse(text, format);
    } catch (DateTimeException noTime) {
      return LocalDate.parse(text, format).atStartOfDay().atZone(zone);
    }
  }
}
