package rocvet.commands.test;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import rocvet.causes.CauseContext;
import rocvet.cli.ProfileEdits;
import rocvet.facts.Facts;
import rocvet.facts.PythonEnvironment;
import rocvet.findings.Verdict;
import rocvet.host.Host;
import rocvet.output.FindingsText;
import rocvet.output.Mark;
import rocvet.output.Screen;
import rocvet.output.SpeedText;
import rocvet.text.Shell;
import rocvet.text.Words;
import rocvet.trial.Disagreement;
import rocvet.trial.OverrideRetry;
import rocvet.trial.Rocminfo;
import rocvet.trial.StepDevice;
import rocvet.trial.StepKind;
import rocvet.trial.StepResult;
import rocvet.trial.TrialResult;

/** The screen of {@code rocvet test}: each step as it ends, and then what they come to. */
public final class TrialText {
  private static final int NAME_WIDTH = 14;
  private static final int LAST_LINES = 4;

  private final Screen screen;
  private final boolean verbose;
  private final List<StepResult> skipped = new ArrayList<>();
  private String lastLabel = "";

  public TrialText(Screen screen, boolean verbose) {
    this.screen = screen;
    this.verbose = verbose;
  }

  public void heading(Facts facts) {
    PythonEnvironment python = facts.python().environment();
    if (python != null) {
      screen.status(
          "Python", Mark.NEUTRAL, python.interpreter() + ", chosen by " + python.chosenBy());
    }
  }

  public void dropped(Map<String, String> overrides) {
    overrides.forEach(
        (name, value) ->
            status(
                "Override",
                Mark.DOUBTFUL,
                "testing without "
                    + Shell.assignment(name, value)
                    + ", which is wrong for this machine; --keep-override tests with it"));
  }

  /** Steps that are skipped for one reason share a line, which waits for the last of them. */
  public void step(StepResult step) {
    boolean skip = step.ending() == StepResult.Ending.SKIPPED;
    if (!skip || (!skipped.isEmpty() && !skipped.getFirst().detail().equals(step.detail()))) {
      flush();
    }
    if (skip) {
      skipped.add(step);
    } else {
      line(step, label(step), step.detail());
    }
  }

  /** Writes the line that is waiting, if there is one. */
  public void flush() {
    if (!skipped.isEmpty()) {
      StepResult first = skipped.getFirst();
      String names =
          skipped.size() > 2
              ? name(first) + " and " + (skipped.size() - 1) + " more"
              : Words.and(skipped.stream().map(TrialText::name).toList());
      status(label(first), Mark.NEUTRAL, names + " skipped: " + first.detail());
      skipped.clear();
    }
  }

  public void result(TrialResult result, Facts facts) {
    result(result, facts, new FindingsText(screen, facts));
  }

  /** For the user's own terminal, where a remedy can also edit their start-up files. */
  void result(TrialResult result, Facts facts, Host host) {
    result(result, facts, ProfileEdits.text(host, screen, facts));
  }

  private void result(TrialResult result, Facts facts, FindingsText text) {
    flush();
    for (OverrideRetry retry : result.retries()) {
      String outcome = retry.cured() ? "it works" : "it still fails: " + retry.step().detail();
      line(retry.step(), "Retry", retry.change() + ", " + outcome);
    }
    Rocminfo info = result.rocminfo();
    if (info != null
        && result.disagreements().stream().noneMatch(each -> each.with().equals("rocminfo"))) {
      status("rocminfo", Mark.NEUTRAL, info.says());
    }
    for (Disagreement each : result.disagreements()) {
      status("Differs", Mark.DOUBTFUL, each.with() + " " + each.said() + ", but " + each.ran());
    }
    SpeedText.write(screen, facts.hardware().health().speed());
    text.findings(result.findings(), verbose);
    text.unknown(result.unknown());
    text.tally(result.findings(), verbose, () -> closing(result, CauseContext.of(facts)));
  }

  private void closing(TrialResult result, CauseContext context) {
    if (result.verdict() != Verdict.OK) {
      screen.next(
          "Too few steps ran to say that PyTorch works. To see why:", context.command("check"));
      return;
    }
    long passed = result.steps().stream().filter(StepResult::passed).count();
    long rest = result.steps().size() - passed;
    boolean cpu =
        result.steps().stream().anyMatch(step -> step.task().device().equals(StepDevice.CPU));
    String count =
        Words.count(passed, "step")
            + " passed"
            + (rest == 0 ? "" : ", and " + rest + " did not")
            + ". ";
    if (cpu) {
      screen.paragraph("", count + "PyTorch computes correctly on the CPU; no GPU was tested.");
      screen.next("To test the GPU:", context.command("test"));
    } else {
      screen.paragraph("", count + "PyTorch computes correctly on the GPU.");
      screen.line("Next: run your own program.");
    }
  }

  private void line(StepResult step, String label, String detail) {
    long hundredths = step.time().toMillis() / 10;
    String time = hundredths / 100 + "." + hundredths / 10 % 10 + hundredths % 10 + " s";
    String text =
        Screen.pad(name(step), NAME_WIDTH)
            + " ".repeat(Math.max(1, 8 - time.length()))
            + time
            + "  "
            + detail;
    status(label, step.passed() ? Mark.GOOD : Mark.BAD, text.stripTrailing());
    List<String> lines = step.output().lines().toList();
    // An error's message is in the detail, while a crash's last words are not.
    for (String line :
        verbose
            ? lines
            : step.ending() == StepResult.Ending.CRASH ? lastWords(lines) : List.<String>of()) {
      screen
          .text(" ".repeat(13))
          .painted(
              Mark.NEUTRAL, verbose || line.length() <= 200 ? line : line.substring(0, 200) + "...")
          .end();
    }
  }

  /** From the last line that speaks of an error, since rocBLAS lists all its files after that. */
  private static List<String> lastWords(List<String> lines) {
    int from = Math.max(0, lines.size() - LAST_LINES);
    int error = from;
    for (int i = 0; i < lines.size(); i++) {
      error = lines.get(i).contains("error:") ? i : error;
    }
    return lines.stream().skip(Math.min(from, error)).limit(LAST_LINES).toList();
  }

  private void status(String label, Mark mark, String text) {
    screen.status(label.equals(lastLabel) ? "" : label, mark, text);
    lastLabel = label;
  }

  private static String name(StepResult step) {
    return step.kind() == StepKind.ADD_ON
        ? Objects.requireNonNull(step.task().pkg())
        : step.kind().toString();
  }

  private static String label(StepResult step) {
    return switch (step.task().device()) {
      case StepDevice.Cpu _ -> "CPU";
      case StepDevice.OnGpu gpu -> "cuda:" + gpu.index();
      case StepDevice.Any _ ->
          step.kind().isHip() ? "HIP" : step.kind() == StepKind.ADD_ON ? "Add-ons" : "Torch";
    };
  }
}
