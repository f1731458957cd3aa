package rocvet.expected;

import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rocvet.output.Style;
import rocvet.testing.Cli;
import rocvet.testing.Machine;

/** Runs command lines on test machines, and writes down what they print and how they end. */
final class Transcript {
  private static final Path HOME = Path.of(Machine.HOME);
  private static final Style USUAL = new Style(false, true, 0, HOME);

  private final StringBuilder text = new StringBuilder();
  private Machine machine = Machine.with();

  /** Moves to a machine, which the description introduces to the reader. */
  Transcript on(String description, Machine next) {
    machine = next;
    return note(description);
  }

  Transcript note(String note) {
    text.append("## ").append(note).append("\n\n");
    return this;
  }

  /** The words of a command line are split at spaces. */
  Transcript run(String... lines) {
    for (var line : lines) {
      record(line, "", USUAL, "", out -> out);
    }
    return this;
  }

  Transcript pipe(String input, String line) {
    return record(line, "", USUAL, input, out -> out);
  }

  /** Keeps only the lines of stdout that have a match, where the rest is recorded elsewhere. */
  Transcript pipe(String input, String line, String wanted) {
    var matches = Pattern.compile(wanted).asPredicate();
    return record(
        line,
        " | grep -E '" + wanted + "'",
        USUAL,
        input,
        out -> out.lines().filter(matches).map(each -> each + "\n").collect(Collectors.joining()));
  }

  Transcript at80Columns(String... lines) {
    for (var line : lines) {
      record(line, "  # 80 columns", new Style(false, true, 80, HOME), "", out -> out);
    }
    return this;
  }

  /** As on a narrow terminal with colours, and then in a locale that has only ASCII. */
  Transcript inOtherStyles(String line) {
    record(line, "  # colours, 72 columns", new Style(true, true, 72, HOME), "", out -> out);
    return record(line, "  # ASCII", new Style(false, false, 0, HOME), "", out -> out);
  }

  @Override
  public String toString() {
    return text.toString().stripTrailing() + "\n";
  }

  private Transcript record(
      String line, String remark, Style style, String input, UnaryOperator<String> filter) {
    var result = Cli.run(machine.host(), style, input, line.split(" ", -1));
    text.append("$ rocvet ").append(line).append(remark).append('\n');
    stream("stdin", input);
    stream("stdout", filter.apply(result.out()));
    stream("stderr", result.err());
    text.append("--- exit ").append(result.status()).append("\n\n");
    return this;
  }

  private void stream(String name, String content) {
    if (!content.isEmpty()) {
      text.append("--- ").append(name).append('\n').append(normalised(content));
      text.append(content.endsWith("\n") ? "" : "\n--- no newline at the end\n");
    }
  }

  /** Takes out all that differs from one run or one computer to the next. */
  private String normalised(String output) {
    return output
        .replace(machine.files().root().toString(), "")
        .replaceAll("\\d{4}-\\d\\d-\\d\\d([T ])\\d\\d:\\d\\d:\\d\\d", "YYYY-MM-DD$1hh:mm:ss")
        .replaceAll("\\d{4}/\\d\\d/\\d\\d \\d\\d:\\d\\d:\\d\\d\\.\\d{3}", "YYYY/MM/DD hh:mm:ss.sss")
        .replaceAll("[ \\d]\\d\\.\\d\\d s\\b", " N.NN s")
        .replaceAll("(\"seconds\": ?)[\\d.]+", "$1N")
        .replace("\033", "\\e");
  }
}
