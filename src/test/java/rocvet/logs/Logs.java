package rocvet.logs;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import rocvet.findings.Severity;

/** Short ways to read a log in a test. */
final class Logs {
  private Logs() {}

  static LogReading read(byte[] log) {
    try {
      return LogReader.read(new ByteArrayInputStream(log));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static LogReading read(String... lines) {
    return read(String.join("\n", lines).getBytes(StandardCharsets.UTF_8));
  }

  static List<String> ids(LogReading reading) {
    return reading.candidates().stream().map(candidate -> candidate.cause().id()).toList();
  }

  /** The first error or warning, or "none". */
  static String answer(LogReading reading) {
    return reading.candidates().stream()
        .filter(candidate -> candidate.severity() != Severity.NOTE)
        .map(candidate -> candidate.cause().id())
        .findFirst()
        .orElse("none");
  }
}
