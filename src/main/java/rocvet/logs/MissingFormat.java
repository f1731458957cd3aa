package rocvet.logs;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.facts.GfxTarget;
import rocvet.facts.Version;
import rocvet.findings.Evidence;
import rocvet.tables.NumberFormat;
import rocvet.text.Words;

/** Shows that the number format which a message refuses is one that a GPU or a ROCm lacks. */
final class MissingFormat {
  private static final Pattern RELEASE =
      Pattern.compile("for ROCm (\\d{1,2}\\.\\d{1,2}) and above");

  private MissingFormat() {}

  static Optional<Evidence> onGpus(String message, List<GfxTarget> targets, String source) {
    // Triton goes on to list the formats that it does have.
    return NumberFormat.namedIn(message.split("The supported", 2)[0])
        .filter(format -> !targets.isEmpty() && targets.stream().allMatch(format::isAbsentFrom))
        .map(
            format ->
                new Evidence(Words.and(targets) + " cannot compute in " + format.name(), source));
  }

  static Optional<Evidence> inRocm(String message, Version own) {
    Matcher needed = RELEASE.matcher(message);
    return needed.find() && own.before(Version.of(needed.group(1)))
        ? Optional.of(new Evidence("torch is built on ROCm " + own.series(), "torch/version.py"))
        : Optional.empty();
  }
}
