package rocvet.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.util.List;
import rocvet.commands.check.CheckText;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.findings.Verdict;
import rocvet.output.Screen;
import rocvet.output.Style;

/** Assertions on a diagnosis. Those on a remedy or evidence are about the finding last named. */
public final class Checked {
  private final Diagnosis diagnosis;
  private Finding subject;

  private Checked(Diagnosis diagnosis) {
    this.diagnosis = diagnosis;
  }

  public static Checked assertThatCheck(Machine machine, String... assumed) {
    return assertThatDiagnosis(machine.check(assumed));
  }

  public static Checked assertThatDiagnosis(Diagnosis diagnosis) {
    return new Checked(diagnosis);
  }

  /** No error, no warning, and nothing unknown that matters. */
  public Checked isHealthy() {
    assertThat(loud()).as(screen()).isEmpty();
    return hasVerdict(Verdict.OK);
  }

  public Checked hasVerdict(Verdict verdict) {
    assertThat(diagnosis.verdict()).as(screen()).isEqualTo(verdict);
    return this;
  }

  /** That error, and no other error or warning. */
  public Checked hasOnlyError(Catalog cause) {
    return hasOnly("error " + cause);
  }

  public Checked hasOnlyWarning(Catalog cause) {
    return hasOnly("warning " + cause);
  }

  /** Exactly these errors and warnings, in order, each as "error ID" or "warning ID". */
  public Checked hasOnly(String... findings) {
    assertThat(loud()).as(screen()).containsExactly(findings);
    subject = diagnosis.findings().getFirst();
    return this;
  }

  public Checked hasNote(Catalog cause) {
    assertThat(about(cause).subject.severity()).as(screen()).isEqualTo(Severity.NOTE);
    return this;
  }

  public Checked about(Catalog cause) {
    subject =
        diagnosis.findings().stream()
            .filter(cause::is)
            .findFirst()
            .orElseThrow(() -> new AssertionError("no " + cause + " in\n" + screen()));
    return this;
  }

  public Checked lacks(Catalog cause) {
    assertThat(diagnosis.findings())
        .as(screen())
        .extracting(Finding::id)
        .doesNotContain(cause.id());
    return this;
  }

  /** The first remedy has each of these in its text or commands. */
  public Checked suggests(String... parts) {
    assertThat(words(subject.remedy())).as(screen()).contains(parts);
    return this;
  }

  /** No remedy has any of these. */
  public Checked neverSuggests(String... parts) {
    subject
        .remedies()
        .forEach(remedy -> assertThat(words(remedy)).as(screen()).doesNotContain(parts));
    return this;
  }

  public Checked hasCommands(String... commands) {
    assertThat(subject.remedy().commands()).as(screen()).containsExactly(commands);
    return this;
  }

  public Checked isAutomatic(boolean automatic) {
    assertThat(subject.remedy().automatic()).as(screen()).isEqualTo(automatic);
    return this;
  }

  /** Its summary, effect and evidence have each of these. */
  public Checked shows(String... parts) {
    assertThat(subject.summary() + subject.effect() + subject.evidence())
        .as(screen())
        .contains(parts);
    return this;
  }

  public Checked isAboutGpus(Integer... numbers) {
    assertThat(subject.gpus()).as(screen()).containsExactly(numbers);
    return this;
  }

  /** Something is unknown, and its line has each of these. */
  public Checked leavesUnknown(String... parts) {
    assertThat(diagnosis.unknown())
        .as(screen())
        .anySatisfy(gap -> assertThat(gap.toString()).contains(parts));
    return this;
  }

  /** The torch index of each GPU; null for one that torch does not see. */
  public Checked hasTorchIndexes(Integer... indexes) {
    var prediction = diagnosis.prediction();
    assertThat(prediction.devices().stream().map(prediction::torchIndex).toList())
        .as(screen())
        .containsExactly(indexes);
    return this;
  }

  private List<String> loud() {
    return diagnosis.findings().stream()
        .filter(finding -> finding.severity() != Severity.NOTE)
        .map(finding -> finding.severity() + " " + finding.id())
        .toList();
  }

  private static String words(Remedy remedy) {
    return remedy.text() + "\n" + String.join("\n", remedy.commands());
  }

  /** Rendering each diagnosis in full also shows that the renderers take it. */
  private String screen() {
    CheckText.write(new Screen(new PrintWriter(Writer.nullWriter()), Style.PLAIN), diagnosis, true);
    var text = new StringWriter();
    CheckText.write(new Screen(new PrintWriter(text), Style.PLAIN), diagnosis, false);
    return text.toString();
  }
}
