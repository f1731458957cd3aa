package rocvet.causes.remedies;

import java.util.List;
import java.util.Optional;
import rocvet.causes.CauseContext;
import rocvet.facts.Facts;
import rocvet.facts.Requirement;
import rocvet.findings.Finding;
import rocvet.findings.Install;
import rocvet.findings.Install.Kind;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.runtime.WheelFit;
import rocvet.text.Shell;

/** Offers {@code rocvet install} for each remedy that it can carry out. */
public final class InstallOffer {
  private InstallOffer() {}

  public static Finding lead(CauseContext context, Finding finding) {
    return finding.withRemedies(
        finding.remedies().stream()
            .map(remedy -> command(context, finding, remedy).map(remedy::offering).orElse(remedy))
            .toList());
  }

  /** Whether {@code rocvet install}, with no more options, carries out its best remedy. */
  public static boolean ends(CauseContext context, Finding finding) {
    return command(context, finding, finding.remedy())
        .equals(Optional.of(context.command("install")));
  }

  private static Optional<String> command(CauseContext context, Finding finding, Remedy remedy) {
    Install install = remedy.install();
    Facts facts = context.facts();
    if (install == null
        || !List.of(Kind.OTHER_TORCH, Kind.SAME_TORCH, Kind.COMPANION).contains(install.kind())
        || install.index().isEmpty()
        || install.requirements().isEmpty()
        || facts.python().environment() == null) {
      return Optional.empty();
    }
    Optional<InstallTarget.Obstacle> obstacle = InstallTarget.obstacle(context);
    boolean here = obstacle.isEmpty();
    if (!here && !(obstacle.get() instanceof InstallTarget.Closed)) {
      return Optional.empty();
    }
    // Unasked, install follows only the best remedy of an error or a warning.
    boolean unasked = finding.severity() != Severity.NOTE && remedy.equals(finding.remedy());
    Requirement first = install.requirements().getFirst();
    String command = context.command("install");
    if (install.kind() == Kind.COMPANION) {
      return Optional.of(command + (unasked ? "" : " " + first.name()))
          .filter(_ -> here && facts.stack().isPresent());
    }
    if (install.kind() == Kind.OTHER_TORCH && !(context.wheel() instanceof WheelFit.Build)) {
      return Optional.empty();
    }
    return Optional.of(
        command
            + first
                .pinned()
                .filter(_ -> !unasked)
                .map(at -> " --torch " + Shell.quote(at))
                .orElse("")
            + (here ? "" : " --venv " + Reinstall.NEW_VENV));
  }
}
