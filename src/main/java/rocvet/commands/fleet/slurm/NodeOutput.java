package rocvet.commands.fleet.slurm;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Secrets;
import rocvet.host.Host;

/** What one node's task has printed so far. */
final class NodeOutput {
  private static final int LONGEST_QUOTE = 200;
  private static final int LONGEST_READ = 4096;

  private ByteArrayOutputStream output = new ByteArrayOutputStream();
  private int pieces;
  private boolean begun;
  private String lastWords = "";
  private @Nullable String damage;
  private @Nullable String ending;

  /** The wrapper has reached rocvet's script. What it printed on the way was a banner. */
  void begin() {
    begun = true;
    lastWords = "";
  }

  /** A line that is no frame. The last one is the likeliest to say what went wrong. */
  void noise(String line) {
    String text = line.strip().replaceFirst("^(rocvet: |slurmstepd\\S*: (error: )?)", "");
    if (!text.isEmpty() && !text.startsWith("*** ")) {
      lastWords = quote(Secrets.cut(text.substring(0, Math.min(text.length(), LONGEST_READ))));
    }
  }

  /** A frame's number and its Base64. */
  void data(String frame) {
    String number = pieces++ + " ";
    if (damage != null) {
      return;
    }
    try {
      if (!frame.startsWith(number)) {
        throw new IllegalArgumentException("out of order");
      }
      output.writeBytes(Base64.getDecoder().decode(frame.substring(number.length())));
    } catch (IllegalArgumentException e) {
      damage = "its answer was damaged on the way";
    }
    if (output.size() > Host.READ_LIMIT) {
      damage = "it printed more than " + (Host.READ_LIMIT >> 20) + " MiB";
      output = new ByteArrayOutputStream();
    }
  }

  /** How srun says that the task ended, such as "Exited with exit code 127". */
  void ended(String how) {
    ending =
        how.toLowerCase(Locale.ROOT)
            .replace("exited with exit code", "exit status")
            .replace("completed", "exit status 0");
  }

  boolean hasEnded() {
    return ending != null;
  }

  /** The answer, now that rocvet has ended there with that status. */
  NodeAnswer finish(String node, String status) {
    if (damage != null) {
      return new NodeAnswer.None(node, damage);
    }
    if (output.size() == 0 || !(status.equals("0") || status.equals("1"))) {
      if (lastWords.isEmpty() && output.size() > 0) {
        output.toString(StandardCharsets.UTF_8).lines().limit(1).forEach(this::noise);
      }
      return new NodeAnswer.None(node, withLastWords("rocvet ended with status " + quote(status)));
    }
    return new NodeAnswer.Printed(node, output.toByteArray());
  }

  /** Why there is no answer, now that srun has ended. */
  String whyCutOff() {
    String how = ending == null ? "" : " (" + ending + ")";
    return withLastWords(
        (begun ? "its task ended before it answered" : "its task ended without running rocvet")
            + how);
  }

  /** Why there is no answer, now that the time is up. */
  String whyLate(Duration limit) {
    return hasEnded()
        ? whyCutOff()
        : "no answer within "
            + limit.toSeconds()
            + " s"
            + (begun ? "" : ", and rocvet had not started there");
  }

  private String withLastWords(String reason) {
    return lastWords.isEmpty() ? reason : reason + ": " + lastWords;
  }

  private static String quote(String text) {
    return text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
  }
}
