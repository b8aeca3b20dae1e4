package io.github.tezling.conditional;

/** Fails a DAG whose group has no valid choice. Tezling's client looks for its first line. */
final class ChoiceFailure extends Exception {
  private static final long serialVersionUID = 1;

  ChoiceFailure(String control, String message, Throwable cause) {
    super("conditional group " + control + ": " + message.replace('\n', ' '), cause);
  }
}
