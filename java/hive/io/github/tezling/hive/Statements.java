package io.github.tezling.hive;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a file of SQL into its statements. */
final class Statements {
  /** A quoted text or name, a comment or a hint, or the end of a statement. */
  private static final Pattern TOKEN =
      Pattern.compile("'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|`[^`]*+`|--[^\\r\\n]*+|/\\*.*?\\*/|;", Pattern.DOTALL);
  private static final Pattern QUERY = Pattern.compile("(?is)[(\\s]*(SELECT|WITH|FROM|VALUES)\\b(?!.*\\bINSERT\\b).*");
  private static final Pattern OF_SESSION = Pattern.compile("(?is)\\s*(SET|RESET|USE|ADD|CREATE\\s+TEMPORARY\\s+(FUNCTION|MACRO))\\b.*");

  private Statements() {}

  /** Reads UTF-8, or UTF-16 with a byte order mark, and leaves out the comments. */
  static List<String> read(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    boolean isWide = bytes.length > 0 && (bytes[0] & 0xfe) == 0xfe;
    String text = (isWide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8).newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    List<String> statements = new ArrayList<>();
    StringBuffer statement = new StringBuffer();
    Matcher token = TOKEN.matcher(text.replaceFirst("^\ufeff", ""));
    while (token.find()) {
      boolean ends = token.group().equals(";");
      boolean isComment = token.group().startsWith("--") || token.group().startsWith("/*") && !token.group().startsWith("/*+");
      token.appendReplacement(statement, ends || isComment ? " " : "$0");
      if (ends) {
        statements.add(statement.toString().trim());
        statement.setLength(0);
      }
    }
    statements.add(token.appendTail(statement).toString().trim());
    statements.removeIf(String::isEmpty);
    return statements;
  }

  /** Tells whether a statement only reads. */
  static boolean isQuery(String statement) {
    return QUERY.matcher(TOKEN.matcher(statement).replaceAll(" ")).matches();
  }

  /** Tells whether a statement changes nothing but its session. */
  static boolean isOfSession(String statement) {
    return OF_SESSION.matcher(statement).matches();
  }
}
