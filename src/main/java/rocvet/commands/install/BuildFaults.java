package rocvet.commands.install;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rocvet.cli.Invocation;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.diagnosis.Trait;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.TargetId;
import rocvet.facts.Variables;
import rocvet.facts.Version;
import rocvet.findings.Finding;
import rocvet.host.Disk;
import rocvet.host.Host;
import rocvet.repair.InstallFolder;
import rocvet.survey.Survey;

/**
 * Tells the faults of a new build itself from those of the machine, which another would have too.
 */
final class BuildFaults {
  private static final Set<Catalog> OF_THE_BUILD =
      Set.of(
          Catalog.TORCH_MISSING,
          Catalog.CUDA_WHEEL,
          Catalog.CPU_WHEEL,
          Catalog.NO_MATCHING_WHEEL,
          Catalog.ROCM_SDK_WHEEL_MISMATCH,
          Catalog.RUNTIME_TOO_OLD,
          Catalog.TORCH_COMPANION_MISMATCH,
          Catalog.CUDA_ONLY_EXTENSION,
          Catalog.GLIBC_TOO_OLD,
          Catalog.SPACE_IN_PATH,
          Catalog.BUILD_KNOWN_BAD,
          Catalog.WRONG_RESULTS);

  private BuildFaults() {}

  /** The errors that lie with these new packages, and that no setting ends. */
  static List<Finding> among(List<Finding> findings, Collection<String> added) {
    return findings.stream()
        .filter(finding -> finding.isError() && !finding.remedy().automatic())
        .filter(finding -> added.contains(Objects.requireNonNullElse(finding.pkg(), "torch")))
        .filter(
            finding ->
                OF_THE_BUILD.contains(Catalog.of(finding))
                    || Catalog.of(finding).has(Trait.LACKS_KERNELS))
        .toList();
  }

  /**
   * Checks the fetched packages as an environment of their own, with none of the user's settings.
   */
  static Diagnosis checkFetched(
      Invocation call, InstallFolder folder, Plan plan, @Nullable Version python)
      throws IOException {
    Host host = call.host();
    Path prefix = InstallFolder.baseOf(folder.stagedSite().orElseThrow());
    String config = python == null ? "" : "version = " + python + "\n";
    new Disk(host)
        .create(prefix.resolve("pyvenv.cfg"), config.getBytes(StandardCharsets.UTF_8), 0600);
    Map<String, String> variables = new HashMap<>(host.variables());
    variables
        .keySet()
        .removeIf(name -> name.startsWith(Variables.OVERRIDE) || name.matches("PYTHONPATH|LD_.*"));
    List<TargetId> targets =
        plan.targets().stream().map(gfx -> new TargetId(gfx.toString())).toList();
    Facts facts =
        Survey.take(
            host.as(variables, host.workingDirectory()),
            new Survey.Request(prefix.toString(), null, targets, false),
            call::debug);
    Diagnosis diagnosis = Diagnosis.of(facts, IgnoredCauses.NOTHING);
    if (facts.torch().isEmpty() || (facts.stack().isPresent() && facts.kernels().isEmpty())) {
      for (Gap gap : diagnosis.unknown()) {
        if (gap.decisive()) {
          throw Refusal.because(
              "The fetched torch is damaged: " + gap.what() + ": " + gap.reason() + ".");
        }
      }
    }
    return diagnosis;
  }
}
