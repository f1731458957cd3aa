package rocvet.commands.check.script;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Trait;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.facts.NoGpuMask;
import rocvet.facts.Variables;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.host.Host;
import rocvet.shell.eval.Doubt;
import rocvet.survey.script.Container;
import rocvet.survey.script.JobRequest;
import rocvet.survey.script.Launch;
import rocvet.survey.script.Script;
import rocvet.tables.KnownVariable;
import rocvet.text.Shell;

/**
 * What is not known of a script's command. The catalog judges as if an unknown variable were unset,
 * so a finding that its value could end is no finding.
 *
 * @param loginNode whether the command runs on another machine, and this one has no GPU
 */
record Doubts(Host host, Script script, Launch launch, Facts facts, boolean loginNode) {
  static final String LATER_COMMANDS = "the script's commands from this line on";

  private static final int MOST_VARIABLES = 6;
  private static final Set<Catalog> FOUND_BY_THE_LOADER =
      EnumSet.of(
          Catalog.ROCM_LIBRARY_MISSING,
          Catalog.LIBRARY_MISSING,
          Catalog.OLD_LIBSTDCXX,
          Catalog.MIXED_ROCM_LIBRARIES,
          Catalog.UNDEFINED_SYMBOL);

  List<Gap> gaps() {
    List<Gap> gaps = new ArrayList<>();
    Doubt stop = script.stop();
    if (stop != null) {
      gaps.add(gap(stop, true));
    } else if (launch.rank().compareTo(Launch.Rank.MINOR) > 0) {
      gaps.add(
          Gap.minor(
              "which Python the script starts",
              "none was found, so its variables were checked as they are here",
              launch.place()));
    }
    if (script.skipped() != null) {
      gaps.add(
          Gap.decisive(
              LATER_COMMANDS, "there are too many, so they were not checked", script.skipped()));
    }
    Doubt unread = launch.unread();
    JobRequest job = launch.job();
    if (job != null && job.ignored() != null) {
      gaps.add(
          Gap.decisive(
              "whether the job gets a GPU",
              "sbatch ignores this line, because a command stands before it; move it up",
              job.ignored()));
    }
    if (unread != null && (launch.container() == null || facts.origin().image() != null)) {
      gaps.add(gap(unread, launch.rank() != Launch.Rank.MAIN));
    }
    new TreeSet<>(launch.variables().keySet())
        .stream()
            .filter(
                name ->
                    launch.isUnknown(name) && launch.placeOf(name).isPresent() && isJudged(name))
            .limit(MOST_VARIABLES)
            .map(
                name ->
                    new Gap(
                        name,
                        (namesFiles(name)
                                ? "the files that it names cannot be seen from here"
                                : "only running the script would tell its value")
                            + "; put `rocvet check` in the script to see it",
                        launch.placeOf(name).orElseThrow().toString(),
                        name.equals(Variables.OVERRIDE),
                        null))
            .forEach(gaps::add);
    python().ifPresent(gaps::add);
    return gaps;
  }

  private static boolean isJudged(String name) {
    return KnownVariable.named(name)
        .filter(known -> known.role() != KnownVariable.Role.CONTEXT)
        .isPresent();
  }

  private static boolean namesFiles(String name) {
    return name.matches("MIOPEN_.*_(PATH|DIR)")
        || KnownVariable.named(name).filter(known -> known.role().isPath()).isPresent();
  }

  private Optional<Gap> python() {
    if (facts.python().environment() != null) {
      return Optional.empty();
    }
    Container container = launch.container();
    if (facts.origin().image() != null) {
      // The image's own gaps say why it has no Python.
      return Optional.empty();
    }
    if (container != null) {
      String image = container.image();
      boolean usual = launch.python().doubt() == null;
      return Optional.of(
          Gap.decisive(
                  "torch",
                  usual
                      ? "it is in the container's image, which is opened only if you name it"
                      : "the script chooses a Python in the container; name the image and that"
                          + " Python",
                  container.place())
              .tryInstead(
                  command()
                      + " --image "
                      + (image == null ? "IMAGE" : Shell.quote(image))
                      + (usual ? "" : " --python ENVIRONMENT")));
    }
    Doubt doubt = launch.python().doubt();
    Gap gap =
        doubt == null
            ? Gap.decisive("Python", "no environment is active, and none is on PATH", null)
            : gap(doubt, true);
    return Optional.of(gap.tryInstead(command() + " --python ENVIRONMENT"));
  }

  Gap ofTheGpu() {
    return Gap.decisive(
            "the job's GPU",
            "this machine has none, and the script names no AMD type; name it, such as MI250X",
            script.file())
        .tryInstead(command() + " --gfx GPU");
  }

  /** For the same GPUs as now. */
  private String command() {
    StringBuilder line = new StringBuilder(ScriptLines.command(host, script.file()));
    String node = facts.origin().nodeFile();
    if (node != null) {
      line.append(" --from ").append(Shell.quote(node));
    }
    if (facts.origin().site() == null) {
      facts.assumed().forEach(target -> line.append(" --gfx ").append(Shell.quote("" + target)));
    }
    return line.toString();
  }

  private static Gap gap(Doubt doubt, boolean decisive) {
    return new Gap(doubt.what(), doubt.why(), doubt.place().toString(), decisive, null);
  }

  /** What a finding depends on that is not known; null if nothing. */
  @Nullable String about(Finding finding) {
    Catalog cause = Catalog.of(finding);
    boolean noTorch = cause == Catalog.TORCH_MISSING || cause == Catalog.NO_MATCHING_WHEEL;
    if (noTorch && launch.installs()) {
      return "what the script installs";
    }
    if (loginNode
        && facts.installs().isEmpty()
        && cause.has(Trait.MATCHED_BY_NAME)
        && cause != Catalog.UNDEFINED_SYMBOL) {
      return "the libraries of the job's node";
    }
    Stream<String> bearing =
        noTorch
            ? Stream.of("PYTHONPATH")
            : FOUND_BY_THE_LOADER.contains(cause)
                ? Stream.of("LD_LIBRARY_PATH", "LD_PRELOAD")
                : Stream.empty();
    return Stream.concat(
            bearing.filter(launch::mayBeAnything),
            Stream.concat(overruling(finding, cause), changed(finding)))
        .findFirst()
        .orElse(null);
  }

  /** The variables that the script itself sets to who knows what, and that choose GPUs or code. */
  private Stream<String> overruling(Finding finding, Catalog cause) {
    List<String> names = new ArrayList<>();
    if (cause.has(Trait.NEEDS_THE_TARGET) || cause == Catalog.BUILD_KNOWN_BAD) {
      names.add(Variables.OVERRIDE);
    }
    boolean mixed = facts.hardware().models().size() > 1 && facts.assumed().isEmpty();
    if (mixed
        && !finding.gpus().isEmpty()
        && finding.gpus().size() < facts.hardware().gpus().size()) {
      names.addAll(NoGpuMask.NAMES);
    }
    if (cause == Catalog.VISIBLE_DEVICES_CONFLICT
        && Variables.CUDA_VISIBLE.equals(finding.variable())) {
      names.add(Variables.HIP_VISIBLE);
    }
    return names.stream()
        .filter(name -> launch.isUnknown(name) && launch.placeOf(name).isPresent());
  }

  /** The variables of a remedy that the script may have followed already. */
  private Stream<String> changed(Finding finding) {
    boolean ofAVariable =
        finding.evidence().stream()
            .anyMatch(seen -> facts.variables().has(seen.fact().replaceFirst("(?s)=.*", "")));
    List<Remedy> remedies = ofAVariable ? List.of(finding.remedy()) : finding.remedies();
    return remedies.stream()
        .filter(remedy -> remedy.install() == null)
        .map(Remedy::variables)
        .filter(names -> names.stream().allMatch(launch::mayBeAnything))
        .flatMap(List::stream);
  }

  Optional<Gap> inPlaceOf(Finding finding, String why) {
    return Optional.of(
            new Gap(
                "whether this is so: " + finding.summary() + " (" + finding.id() + ")",
                "it depends on " + why,
                launch.placeOf(why).orElse(launch.place()).toString(),
                finding.isError(),
                null))
        .filter(_ -> finding.severity() != Severity.NOTE);
  }
}
