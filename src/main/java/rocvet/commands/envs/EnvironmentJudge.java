package rocvet.commands.envs;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.Version;
import rocvet.findings.Verdict;
import rocvet.host.BackgroundTask;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.survey.Survey;
import rocvet.survey.files.Gaps;
import rocvet.survey.python.KnownEnvironment;
import rocvet.survey.python.PythonChoice;
import rocvet.survey.python.SiteFolders;
import rocvet.text.Shell;

/** Puts each environment through the catalog, on a machine that is read only once. */
final class EnvironmentJudge {
  /** Those after so many are listed, and not judged. */
  static final int MOST_JUDGED = 200;

  /** Each holds the symbol tables of a torch while it is read. */
  private static final int AT_ONCE = 2;

  /** Longer than the readers' own limits, which give a better reason. */
  private static final Duration LIMIT = Duration.ofSeconds(90);

  private static final long MOST_GARBAGE = 80L << 20;

  private final Host host;
  private final Facts machine;
  private final IgnoredCauses ignored;
  private final Consumer<IOException> onFailure;
  private final Optional<Path> usual;
  private long heapAfterCollecting;

  private record Pending(KnownEnvironment known, BackgroundTask<JudgedEnvironment> work) {}

  EnvironmentJudge(
      Host host, Facts machine, IgnoredCauses ignored, Consumer<IOException> onFailure) {
    this.host = host;
    this.machine = machine;
    this.ignored = ignored;
    this.onFailure = onFailure;
    usual =
        PythonChoice.meant(host, null, new Gaps())
            .map(choice -> host.real(SiteFolders.guess(host, choice).prefix()));
  }

  /** Among equals, the usual one comes first, and then the newer torch. */
  List<JudgedEnvironment> bestFirst(List<KnownEnvironment> found) {
    List<JudgedEnvironment> judged = new ArrayList<>();
    Deque<Pending> pending = new ArrayDeque<>();
    for (KnownEnvironment known : found.subList(0, Math.min(found.size(), MOST_JUDGED))) {
      if (pending.size() == AT_ONCE) {
        judged.add(await(pending.removeFirst()));
        collectGarbage();
      }
      pending.add(new Pending(known, new BackgroundTask<>(() -> judge(known))));
    }
    pending.forEach(each -> judged.add(await(each)));
    for (KnownEnvironment known : found.subList(judged.size(), found.size())) {
      Gap gap = gap(known, "only the first " + MOST_JUDGED + " are judged");
      judged.add(unjudged(known, gap.tryInstead("rocvet --python " + Shell.quote(known.path()))));
    }
    judged.sort(
        Comparator.comparing(JudgedEnvironment::standing)
            .thenComparing(each -> !each.usual())
            .thenComparing(EnvironmentJudge::torchVersion, Comparator.reverseOrder()));
    return judged;
  }

  /** The serial collector grows the heap to its limit before it frees what has lived for long. */
  private void collectGarbage() {
    Runtime runtime = Runtime.getRuntime();
    if (runtime.totalMemory() - runtime.freeMemory() > heapAfterCollecting + MOST_GARBAGE) {
      System.gc();
      heapAfterCollecting = runtime.totalMemory() - runtime.freeMemory();
    }
  }

  private static Version torchVersion(JudgedEnvironment judged) {
    return Version.parse(judged.torch() == null ? null : judged.torch().version())
        .orElse(Version.of("0"));
  }

  private JudgedEnvironment await(Pending pending) {
    try {
      return pending.work().await(LIMIT);
    } catch (IOException e) {
      onFailure.accept(e);
      return unjudged(pending.known(), gap(pending.known(), IoErrors.describe(e)));
    }
  }

  private JudgedEnvironment judge(KnownEnvironment known) {
    PythonChoice python = known.python();
    if (python == null) {
      return unjudged(known, gap(known, known.problem()));
    }
    Diagnosis diagnosis = Diagnosis.of(Survey.ofPython(host, machine, python, onFailure), ignored);
    PythonEnvironment environment = diagnosis.facts().python().environment();
    return new JudgedEnvironment(
        known.name(),
        known.path(),
        environment == null || known.kernel() ? kind(known) : environment.kind().toString(),
        python.interpreter(),
        usual.equals(Optional.of(host.real(known.path()))),
        diagnosis.facts().python().torch(),
        diagnosis.verdict(),
        diagnosis.findings(),
        diagnosis.unknown());
  }

  private static Gap gap(KnownEnvironment known, String reason) {
    return Gap.decisive(
        (known.kernel() ? "the kernel " : "the environment ") + known.name(), reason, known.path());
  }

  private static String kind(KnownEnvironment known) {
    return known.kernel() ? "kernel" : "unknown";
  }

  private static JudgedEnvironment unjudged(KnownEnvironment known, Gap gap) {
    return new JudgedEnvironment(
        known.name(),
        known.path(),
        kind(known),
        null,
        false,
        null,
        Verdict.UNKNOWN,
        List.of(),
        List.of(gap));
  }
}
