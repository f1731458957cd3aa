package rocvet.causes.loading;

import java.util.ArrayList;
import java.util.List;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.FailingPackage;
import rocvet.causes.LoadFailure;
import rocvet.causes.Outcome;
import rocvet.facts.Lookup;
import rocvet.facts.NativeCode;
import rocvet.facts.NativeModule;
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

  /** Starts a finding whose summary is the package and then these words. */
  final Finding.Builder about(FailingPackage failing, String predicate) {
    return finding(failing.severity(), failing.pkg().label() + " " + predicate)
        .pkg(failing.pkg().name());
  }

  static Outcome outcome(CauseContext context, List<Finding> findings, String otherwise) {
    return context.facts().python().nativeCode() == null
        ? Outcome.unknown("the native modules could not be read")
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
