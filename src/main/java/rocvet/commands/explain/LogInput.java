package rocvet.commands.explain;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import rocvet.logs.LogReader;
import rocvet.logs.LogReading;
import rocvet.logs.PlainText;

/**
 * A log, read once.
 *
 * @param text all of a log that is as short as a bug report, and of a longer one the start, where a
 *     program's banner is
 */
record LogInput(LogReading reading, String text, boolean whole) {
  private static final int WHOLE = 2 << 20;
  private static final int START = 1 << 16;
  private static final Pattern SCREEN = Pattern.compile("^[> ]*GPU {2,}");

  static LogInput read(InputStream in) throws IOException {
    byte[] head = in.readNBytes(WHOLE);
    InputStream again = new ByteArrayInputStream(head);
    // A terminal that is read again after its end waits for another.
    boolean ended = head.length < WHOLE;
    LogReading reading = LogReader.read(ended ? again : new SequenceInputStream(again, in));
    String text = PlainText.start(head, ended ? WHOLE : START);
    boolean whole = ended && text.getBytes(StandardCharsets.UTF_8).length < WHOLE;
    // A version that is cut in two would be another version.
    return new LogInput(
        reading, whole ? text : text.substring(0, text.lastIndexOf('\n') + 1), whole);
  }

  /** Less a report's own findings, details and snapshot, whose words are no program's messages. */
  LogReading withoutReport(long snapshotLine) {
    if (!whole) {
      return reading;
    }
    String[] lines = text.split("\n", -1);
    String end = null;
    for (int i = 0; i < snapshotLine; i++) {
      String line = lines[i];
      if (end == null && i > 0 && lines[i - 1].contains("```text") && SCREEN.matcher(line).find()) {
        end = "```";
      } else if (line.contains("<summary>GPUs, ROCm installs")) {
        end = "</details>";
      } else if (end != null && line.contains(end)) {
        end = null;
      }
      lines[i] = (end != null || i == snapshotLine - 1) ? "" : line;
    }
    byte[] rest = String.join("\n", lines).getBytes(StandardCharsets.UTF_8);
    try {
      return LogReader.read(new ByteArrayInputStream(rest));
    } catch (IOException e) {
      // What is left happens to start as an archive does.
      return reading;
    }
  }
}
