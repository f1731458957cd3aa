package rocvet.commands.report;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.commands.check.FactsText;
import rocvet.commands.check.GpuLines;
import rocvet.commands.check.StatusLines;
import rocvet.diagnosis.Diagnosis;
import rocvet.facts.Facts;
import rocvet.findings.Verdict;
import rocvet.output.FindingsText;
import rocvet.output.Mark;
import rocvet.output.Screen;
import rocvet.output.SpeedText;
import rocvet.output.Style;
import rocvet.snapshot.Snapshot;
import rocvet.snapshot.TestRecord;
import rocvet.text.Words;

/**
 * What a report says, in any format.
 *
 * @param trial the lines of {@code rocvet test}; empty if it was not run
 * @param log null unless one was given
 */
public record Report(
    Snapshot snapshot, Diagnosis diagnosis, List<String> trial, @Nullable ReportLog log) {
  public Report(Snapshot snapshot, Diagnosis diagnosis, List<String> trial) {
    this(snapshot, diagnosis, trial, null);
  }

  /** The lines that something writes to a screen with no colour. */
  public static List<String> lines(@Nullable Path home, Consumer<Screen> writer) {
    StringWriter text = new StringWriter();
    writer.accept(new Screen(new PrintWriter(text), Style.document(home)));
    return text.toString().lines().dropWhile(String::isEmpty).toList();
  }

  /** A trial's lines, as far as a snapshot keeps them. */
  public static List<String> lines(TestRecord tested) {
    return Stream.concat(
            tested.steps().stream()
                .map(
                    step ->
                        Screen.pad(step.result(), 9)
                            + step.label()
                            + (step.detail().isEmpty() ? "" : ": " + step.detail())),
            tested.faults().stream()
                .map(fault -> fault.severity() + "[" + fault.id() + "]: " + fault.summary()))
        .map(Screen::printable)
        .toList();
  }

  Facts facts() {
    return diagnosis.facts();
  }

  List<String> lines(Consumer<Screen> writer) {
    return lines(snapshot.home(), writer);
  }

  /** The lines of check's first screen. */
  List<String> statuses() {
    return lines(
        screen -> {
          new GpuLines(screen, diagnosis).write(false);
          new StatusLines(screen, diagnosis).write();
        });
  }

  /** The figures of --speed; empty if there are none. */
  List<String> speed() {
    return lines(screen -> SpeedText.write(screen, facts().hardware().health().speed()));
  }

  /** Each GPU, and all that {@code check -v} adds. */
  List<String> details() {
    return lines(
        screen -> {
          new GpuLines(screen, diagnosis).write(true);
          new FactsText(screen, facts()).write();
        });
  }

  Mark mark() {
    if (diagnosis.verdict() == Verdict.BROKEN || failedTest()) {
      return Mark.BAD;
    }
    return diagnosis.verdict() == Verdict.UNKNOWN
        ? Mark.UNKNOWN
        : FindingsText.counts(diagnosis.findings()).isEmpty() ? Mark.GOOD : Mark.DOUBTFUL;
  }

  /** The verdict, in a sentence that holds none of the machine's text. */
  String headline() {
    String counts = Words.and(FindingsText.counts(diagnosis.findings()));
    String check =
        switch (diagnosis.verdict()) {
          case BROKEN -> "Found " + counts + ".";
          case UNKNOWN ->
              "Too much is unknown to say that PyTorch will work"
                  + (counts.isEmpty() ? "." : "; " + counts + ".");
          case OK -> counts.isEmpty() ? "No fault found." : "No error, and " + counts + ".";
        };
    TestRecord tested = snapshot.tested();
    return tested == null
        ? check
        : switch (tested.verdict()) {
          case OK -> check + " The test passed.";
          case BROKEN ->
              "The test of PyTorch failed."
                  + (counts.isEmpty() ? " No fault was found in the files." : " " + check);
          case UNKNOWN -> check + " Too little of the test ran.";
        };
  }

  /** "Taken on ...", before a blank; nothing for a snapshot that does not say. */
  String date() {
    String taken = snapshot.inventory().taken();
    // A stranger's snapshot may hold any text here, and this stands outside the fences.
    return taken == null || !taken.matches("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ")
        ? ""
        : "Taken on " + taken.replace('T', ' ').replace("Z", " UTC. ");
  }

  String privacy() {
    if (snapshot.redacted()) {
      return snapshot.node() == null
          ? "User and host names, private folders, GPU ids and credentials are replaced."
          : "User names, private folders, GPU ids and credentials are replaced. The host's name is"
              + " kept.";
    }
    return snapshot.node() == null && snapshot.aliases() == null
        ? "Not fully redacted: this may contain names of the host and the home folder."
        : "Not redacted: this contains user and host names, paths and GPU ids.";
  }

  private boolean failedTest() {
    return snapshot.tested() != null && snapshot.tested().verdict() == Verdict.BROKEN;
  }
}
