package rocvet.logs;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.findings.Severity.ERROR;
import static rocvet.logs.Logs.answer;
import static rocvet.logs.Logs.read;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.testing.Needs;

/**
 * Logs from public reports. The signatures were written with these in view, so this is no score.
 */
class ReportedLogsTest {
  private static final List<String> NO_MAKE_SHOWN = List.of("208", "216", "238", "281", "285");

  /** The log of an override to an unknown target does not show the override. */
  private static final Map<String, String> OF_ROCM_724 =
      Map.of(
          "cmake-hip-compiler", "rocm-toolchain-not-found",
          "cpp-extension-root-usr", "cxx-headers-missing",
          "hipcc-with-rocm-path-usr", "device-libs-not-found",
          "kernels-missing-segfault", "torch-kernels-missing",
          "mask-with-empty-entry", "visible-devices-conflict",
          "override-to-unknown-target", "wrong-gfx-override,runtime-too-old");

  private record Case(String name, List<String> acceptable, String log) {}

  @Test
  void anAcceptableCauseComesFirstAndNegativesStayQuiet() throws IOException {
    var wrong = new ArrayList<String>();
    for (var c : cases()) {
      var reading = read(c.log());
      var answer = answer(NO_MAKE_SHOWN.contains(c.name()) ? reading.fromAmd() : reading);
      if (!c.acceptable().contains(answer)) {
        wrong.add(c.name() + ": " + answer);
      }
    }
    assertThat(wrong).isEmpty();
  }

  /** The same lines come from NVIDIA's users, so with no sign of the GPU they give only a note. */
  @Test
  void aLogThatShowsNoMakeOfGpuNamesItsCauseAllTheSame() throws IOException {
    assertThat(cases().stream().filter(c -> NO_MAKE_SHOWN.contains(c.name())))
        .hasSameSizeAs(NO_MAKE_SHOWN)
        .allSatisfy(
            c -> {
              var first =
                  Explainer.explain(read(c.log()), Optional.empty(), IgnoredCauses.NOTHING)
                      .findings()
                      .getFirst();
              assertThat(first.finding().id()).as(c.name()).isIn(c.acceptable());
              assertThat(first.isFault()).as(c.name()).isFalse();
            });
  }

  @Test
  void everyFailureHasALastError() throws IOException {
    assertThat(
            cases().stream()
                .filter(
                    c ->
                        read(c.log()).onAmd().stream().anyMatch(each -> each.severity() == ERROR)
                            && read(c.log()).lastError().isEmpty()))
        .isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aDisguiseChangesNoAnswer(LogDistortion rule) throws IOException {
    var changed = new ArrayList<String>();
    for (var c : cases()) {
      var plain = verdict(read(c.log()));
      var disguised = verdict(read(rule.on(c.log())));
      if (!plain.equals(disguised)) {
        changed.add(c.name() + ": " + plain + " became " + disguised);
      }
    }
    assertThat(changed).isEmpty();
  }

  private static List<String> verdict(LogReading reading) {
    return reading.candidates().stream().map(c -> c.severity() + " " + c.cause()).toList();
  }

  private static List<Case> cases() throws IOException {
    var cases = new ArrayList<Case>();
    for (var set : List.of("", "open/")) {
      for (var row : rows(set + "cases.tsv")) {
        var log = Files.readString(Needs.shared("failures/" + set + "cases/" + row[0] + ".log"));
        cases.add(new Case(row[0], List.of(row[1].split(",", -1)), log));
      }
    }
    for (var run : OF_ROCM_724.entrySet()) {
      var log = Files.readString(Needs.shared("failures/open/rocm724/" + run.getKey() + ".log"));
      cases.add(new Case(run.getKey(), List.of(run.getValue().split(",", -1)), log));
    }
    return cases;
  }

  private static List<String[]> rows(String name) throws IOException {
    return Files.readAllLines(Needs.shared("failures/" + name)).stream()
        .filter(line -> !line.startsWith("#"))
        .map(line -> line.split("\t", -1))
        .toList();
  }
}
