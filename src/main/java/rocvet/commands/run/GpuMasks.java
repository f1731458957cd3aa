package rocvet.commands.run;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.NoGpuMask;
import rocvet.facts.Variables;
import rocvet.text.Shell;

/**
 * The user's lists of visible GPUs. They limit a job, so no remedy may give it more than they do.
 */
record GpuMasks(Variables variables) {
  static final Catalog CAUSE = Catalog.VISIBLE_DEVICES_CONFLICT;
  static final List<String> NAMES = NoGpuMask.NAMES;

  private static final Pattern ENTRY = Pattern.compile("[0-9A-Za-z-]+");

  /** What is ignored, and the cause whose remedies would change the lists. */
  static IgnoredCauses alsoIn(IgnoredCauses ignored) {
    return new IgnoredCauses(
        Stream.concat(ignored.entries().stream(), Stream.of(CAUSE.id())).toList());
  }

  boolean isAnySet() {
    return NAMES.stream().anyMatch(variables::has);
  }

  /** The assignment that keeps a job off the GPUs on purpose. */
  Optional<String> noGpu() {
    return NAMES.stream()
        .filter(name -> NoGpuMask.is(variables, name))
        .findFirst()
        .map(this::assignment);
  }

  /** The assignment whose remedy would give the job more GPUs than it has entries. */
  Optional<String> widenedIn(Diagnosis mended) {
    return NAMES.stream()
        .filter(variables::has)
        .filter(name -> !variables.get(name).equals(mended.facts().variables().get(name)))
        .filter(
            name ->
                ENTRY.matcher(NoGpuMask.beforeNegative(value(name))).results().count()
                    < mended.prediction().visible().size())
        .findFirst()
        .map(this::assignment);
  }

  private String assignment(String name) {
    return Shell.assignment(name, value(name));
  }

  private String value(String name) {
    return variables.get(name).orElse("");
  }
}
