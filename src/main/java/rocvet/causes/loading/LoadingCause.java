package rocvet.causes.loading;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.FailingPackage;
import rocvet.causes.LoadFailure;
import rocvet.causes.Outcome;
import rocvet.facts.Lookup;
import rocvet.facts.MissingVersion;
import rocvet.facts.NativeCode;
import rocvet.facts.NativeModule;
import rocvet.facts.Version;
import rocvet.findings.Finding;

/** A cause that is one of the classifier's kinds of failure, with one finding for each package. */
abstract class LoadingCause implements Cause {
  private final LoadFailure kind;
  private final String otherwise;

  LoadingCause(LoadFailure kind, String otherwise) {
    this.kind = kind;
    this.otherwise = otherwise;
  }

  abstract Finding describe(CauseContext context, FailingPackage failing);

  /** Faults of the same kind in packages that do load. */
  List<Finding> others(CauseContext context, NativeCode code) {
    return List.of();
  }

  @Override
  public final Outcome judge(CauseContext context) {
    List<Finding> findings = new ArrayList<>();
    for (FailingPackage failing : kind.in(context.facts())) {
      findings.add(describe(context, failing));
    }
    NativeCode code = context.facts().python().nativeCode();
    if (code != null) {
      findings.addAll(others(context, code));
    }
    return outcome(context, findings, otherwise);
  }

  /** Starts a finding for a version of a library's symbols that is asked for in vain. */
  final Finding.Builder about(FailingPackage failing, String predicate, MissingVersion need) {
    String has = need.newest() == null ? "does not have it" : "goes only up to " + need.newest();
    return about(failing, predicate)
        .effect(failing.effect(need.library() + ": version `" + need.version() + "' not found"))
        .seen("it needs " + need.version(), need.neededBy())
        .seenAbout("the copy that is loaded " + has, need.path());
  }

  /** The highest such version, of those that pass a test. */
  static NativeModule.Outdated highestMissing(
      FailingPackage failing, Predicate<NativeModule.Outdated> wanted) {
    return failing.modules().stream()
        .flatMap(module -> module.outdated().stream())
        .filter(wanted)
        .max(Comparator.comparing(outdated -> number(outdated.need().version())))
        .orElseThrow();
  }

  /** 3.4.30 for GLIBCXX_3.4.30. */
  static Version number(String name) {
    return Version.parse(name.substring(name.lastIndexOf('_') + 1)).orElse(Version.of("0"));
  }

  static Outcome outcome(CauseContext context, List<Finding> findings, String otherwise) {
    return context.facts().python().nativeCode() == null
        ? Outcome.unknown("the packages' compiled files could not be read")
        : Outcome.of(findings, otherwise);
  }

  /** The loader's own words for a library that it cannot load. */
  static String message(NativeModule.Absent absent) {
    Lookup lookup = absent.lookup();
    return lookup.name()
        + ": "
        + (lookup.problem() == null ? "cannot open shared object file" : lookup.problem());
  }
}
