package io.github.tezling.hive;

import java.nio.charset.StandardCharsets;

/** A protobuf message in text format, which needs none of the protobuf versions that Hives carry. */
final class Message {
  private final StringBuilder text = new StringBuilder();

  /** Sets a field, or adds an element to a repeated one. */
  Message put(String field, Message value) {
    text.append(field).append('{').append(value.text).append('}');
    return this;
  }

  Message put(String field, long value) {
    return word(field, Long.toString(value));
  }

  Message put(String field, boolean value) {
    return word(field, Boolean.toString(value));
  }

  Message put(String field, String value) {
    return put(field, value.getBytes(StandardCharsets.UTF_8));
  }

  Message put(String field, byte[] value) {
    text.append(field).append(":\"");
    for (byte b : value) {
      if (b >= ' ' && b <= '~' && b != '"' && b != '\\') {
        text.append((char) b);
      } else {
        text.append('\\').append(b >> 6 & 3).append(b >> 3 & 7).append(b & 7);
      }
    }
    text.append("\" ");
    return this;
  }

  /** Sets a field to a bare word, such as the name of an enum's value. */
  Message word(String field, String word) {
    text.append(field).append(':').append(word).append(' ');
    return this;
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
