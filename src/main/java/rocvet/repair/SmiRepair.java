package rocvet.repair;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import rocvet.causes.CauseContext;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Recheck;
import rocvet.facts.Facts;
import rocvet.facts.Hook;
import rocvet.facts.PythonEnvironment;
import rocvet.findings.Action;
import rocvet.host.Host;
import rocvet.survey.variables.SmiStandIn;

/**
 * Has the start-up hook put the nvidia-smi stand-in on Python's PATH. No check can tell that a
 * program wants it, and it can mislead an installer, so it is made only when its cause is named.
 */
final class SmiRepair {
  static final String CAUSE = Catalog.NVIDIA_SMI_MISSING.id();

  static final List<String> REASONS =
      List.of(
          "Put rocvet's own nvidia-smi at the end of PATH whenever this environment's"
              + " Python starts on a machine with an AMD GPU. A real nvidia-smi always wins.",
          "Take care: an installer that this Python starts, as from a notebook, may think that you"
              + " have an NVIDIA card, and install CUDA builds. Run installers with ROCVET_HOOK=0,"
              + " from a terminal.",
          "It does not help a program that loads NVML, as pynvml does.");

  private SmiRepair() {}

  /** Nothing if the hook has this rocvet's stand-in already. */
  static Optional<Repair> ifAsked(Host host, Facts facts, List<String> ids) {
    String folder = SmiStandIn.folder(host).toString();
    boolean made =
        Recheck.changeable(facts).stream()
            .map(Hook.Entry::setting)
            .anyMatch(old -> old.scope() == Hook.Scope.PROGRAM && old.value().equals(folder));
    return !ids.contains(CAUSE) || made
        ? Optional.empty()
        : Optional.of(
            new Repair(
                CAUSE,
                "programs in this environment find no nvidia-smi",
                null,
                List.of(new Action.SetVariable("PATH", folder))));
  }

  /** Fails with the reason why the repair cannot be made here. */
  static void requirePossible(Host host, Facts facts) throws IOException {
    PythonEnvironment environment = Objects.requireNonNull(facts.python().environment());
    Optional<Path> real = SmiStandIn.real(host);
    if (real.isPresent()) {
      throw new IOException(real.get() + " is there already, and rocvet never hides it");
    }
    if (SmiStandIn.folder(host).toString().contains(":")) {
      throw new IOException(SmiStandIn.folder(host) + " cannot go on PATH, since it has a colon");
    }
    if (environment.site() == null || !environment.writable()) {
      throw new IOException(
          "you cannot write to this environment; use `rocvet run --smi"
              + CauseContext.of(facts).pythonOption()
              + " -- COMMAND`");
    }
  }
}
