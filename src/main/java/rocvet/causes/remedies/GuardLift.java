package rocvet.causes.remedies;

import java.util.List;
import java.util.Objects;
import rocvet.facts.Facts;
import rocvet.facts.PipGuard;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.Requirement;
import rocvet.findings.Action;
import rocvet.findings.Install;
import rocvet.findings.Remedy;

/** Starts a remedy that the pip guard would stop, or that would leave it stale, by lifting it. */
final class GuardLift {
  private GuardLift() {}

  /** For one that installs into the examined environment. */
  static Remedy first(Facts facts, Remedy remedy) {
    PythonEnvironment environment = facts.python().environment();
    PipGuard guard = environment == null ? null : environment.guard();
    Install install = Objects.requireNonNull(remedy.install());
    if (guard == null
        || !(guard.missing() != null
            || install.kind() == Install.Kind.OTHER_TORCH
            || install.requirements().stream().anyMatch(wanted -> forbids(guard, wanted)))) {
      return remedy;
    }
    return remedy
        .after(List.of(new Action.RenewGuard(guard.config()).command()))
        .withText(remedy.text() + " By hand, first lift the pins that rocvet gave pip.");
  }

  private static boolean forbids(PipGuard guard, Requirement wanted) {
    return guard.requirements().stream()
        .filter(pin -> pin.name().equals(wanted.name()))
        .anyMatch(pin -> !wanted.admits(pin.pinned().orElse("")));
  }
}
