package rocvet.causes.loading;

import java.nio.file.Path;
import java.util.List;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.FailingPackage;
import rocvet.causes.Outcome;
import rocvet.facts.Facts;
import rocvet.facts.NativeCode;
import rocvet.facts.NativePackage;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.Torch;
import rocvet.facts.Version;
import rocvet.findings.Action;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.tables.LibraryNames;

public final class ExecutableStack implements Cause {
  private static final int MOST_SHOWN = 6;

  @Override
  public Outcome judge(CauseContext context) {
    Facts facts = context.facts();
    NativeCode code = facts.python().nativeCode();
    List<FailingPackage> marked =
        FailingPackage.where(facts, (_, module) -> !module.executableStack().isEmpty());
    Version glibc = facts.platform().glibc();
    if (code == null || marked.isEmpty()) {
      return LoadingCause.outcome(
          context, List.of(), "no library asks for executable stack memory");
    }
    if (glibc == null) {
      return Outcome.unknown("the version of glibc is not known");
    }
    if (!glibc.atLeast(2, 41) || code.stackAllowed()) {
      return Outcome.absent("this system allows executable stack memory");
    }
    return new Outcome.Present(
        marked.stream().map(failing -> describe(facts, glibc, failing)).toList());
  }

  private Finding describe(Facts facts, Version glibc, FailingPackage failing) {
    List<Path> libraries =
        failing.modules().stream()
            .flatMap(module -> module.executableStack().stream())
            .distinct()
            .toList();
    Finding.Builder finding =
        about(
                failing,
                "asks for executable stack memory, which this system (glibc "
                    + glibc
                    + ") does not allow")
            .effect(
                failing.effect(
                    LibraryNames.of(libraries.getFirst())
                        + ": cannot enable executable stack as shared object requires"));
    List<Path> bare =
        failing.modules().stream().flatMap(module -> module.noStackHeader().stream()).toList();
    for (Path library : libraries.stream().limit(MOST_SHOWN).toList()) {
      finding.seenAbout(
          bare.contains(library)
              ? "this file has no PT_GNU_STACK header, which counts as asking for it"
              : "this file has a flag that asks for it",
          library);
    }
    Remedy tunable =
        Remedy.of(
            "Allow it in this terminal, if glibc is recent enough. That makes programs less secure,"
                + " so do not put it in your shell profile.",
            "export GLIBC_TUNABLES=\"${GLIBC_TUNABLES:+$GLIBC_TUNABLES:}glibc.rtld.execstack=2\"");
    if (!bare.isEmpty()) {
      return finding.fix(
          Remedy.of(
              "Install a newer build, or link it again with -Wl,-z,noexecstack. This file has no"
                  + " flag that rocvet could clear."),
          tunable);
    }
    return isOurs(facts, failing.pkg(), libraries)
        ? finding.fix(
            Remedy.doing(
                "Clear that flag. It is nearly always set by mistake.",
                libraries.stream().map(Action.ClearExecutableStack::new).toList()),
            tunable)
        : finding.fix(tunable);
  }

  /** Whether the files are the user's to change: not the system's, and not read-only. */
  private static boolean isOurs(Facts facts, NativePackage found, List<Path> libraries) {
    PythonEnvironment environment = facts.python().environment();
    if (environment == null) {
      return false;
    }
    boolean writable =
        found.isTorch()
            ? facts.torch().filter(Torch::writable).isPresent()
            : environment.writable() || found.isCheckout();
    Path site = found.folder().resolveSibling(".").normalize();
    boolean ownPrefix = environment.kind() != PythonEnvironment.Kind.SYSTEM;
    return writable
        && libraries.stream()
            .allMatch(
                file ->
                    file.startsWith(site) || (ownPrefix && file.startsWith(environment.prefix())));
  }
}
