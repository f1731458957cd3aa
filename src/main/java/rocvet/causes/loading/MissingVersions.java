package rocvet.causes.loading;

import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import rocvet.causes.FailingPackage;
import rocvet.facts.MissingVersion;
import rocvet.facts.NativeModule;
import rocvet.facts.Version;
import rocvet.findings.Evidence;

/** What the causes about missing symbol versions share. */
final class MissingVersions {
  private MissingVersions() {}

  /** The highest version that is asked for in vain, of those that pass a test. */
  static NativeModule.Outdated highest(
      FailingPackage failing, Predicate<NativeModule.Outdated> wanted) {
    return failing.modules().stream()
        .flatMap(module -> module.outdated().stream())
        .filter(wanted)
        .max(Comparator.comparing(outdated -> number(outdated.need().version())))
        .orElseThrow();
  }

  static Version number(String name) {
    return Version.parse(name.substring(name.lastIndexOf('_') + 1)).orElse(Version.of("0"));
  }

  static String message(MissingVersion need) {
    return need.library() + ": version `" + need.version() + "' not found";
  }

  static List<Evidence> evidence(MissingVersion need) {
    return List.of(
        new Evidence("it needs " + need.version(), need.neededBy().toString()),
        new Evidence(
            "the copy that is loaded "
                + (need.newest() == null ? "lacks it" : "ends at " + need.newest()),
            need.path().toString()));
  }
}
