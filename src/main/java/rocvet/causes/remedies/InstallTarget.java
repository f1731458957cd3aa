package rocvet.causes.remedies;

import java.nio.file.Path;
import java.util.Optional;
import rocvet.causes.CauseContext;
import rocvet.facts.Facts;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.Torch;

/**
 * Where {@code rocvet install} puts packages, and why it would not. It refuses by this rule, and
 * remedies offer it by the same.
 */
public final class InstallTarget {
  private InstallTarget() {}

  /** Why an environment is not for it to change. */
  public sealed interface Obstacle {}

  /** Only that tool may change it. */
  public record Managed(OtherManager tool) implements Obstacle {}

  /** The torch on PYTHONPATH would win over any other. */
  public record Shadowed() implements Obstacle {}

  /** A new environment is needed, for that reason. */
  public record Closed(String why) implements Obstacle {}

  /** A torch in the user's own site is replaced there. Empty if the folder is not known. */
  public static Optional<Path> site(Facts facts) {
    return usersTorch(facts)
        .map(torch -> torch.path().resolveSibling(""))
        .or(() -> Optional.ofNullable(facts.python().environment()).map(PythonEnvironment::site));
  }

  public static Optional<Obstacle> obstacle(CauseContext context) {
    Facts facts = context.facts();
    Optional<OtherManager> manager = OtherManager.of(facts);
    if (manager.isPresent()) {
      return manager.map(Managed::new);
    }
    return facts.torch().map(Torch::placement).equals(Optional.of(Torch.Placement.PYTHONPATH))
        ? Optional.of(new Shadowed())
        : Optional.ofNullable(facts.python().environment())
            .flatMap(environment -> whyClosed(context, environment))
            .map(Closed::new);
  }

  private static Optional<String> whyClosed(CauseContext context, PythonEnvironment environment) {
    Facts facts = context.facts();
    boolean systems =
        site(facts).filter(site -> site.toString().matches("/usr/lib(64)?/.*")).isPresent()
            || facts
                .torch()
                .filter(torch -> torch.flavour() == Torch.Flavour.DISTRIBUTION)
                .isPresent();
    if (environment.managed() || (systems && !environment.kind().isVirtual())) {
      return Optional.of("This Python belongs to the system");
    }
    if (environment.siteOutside()) {
      return Optional.of("This environment's packages lie outside it");
    }
    boolean writable =
        Reinstall.canInstallHere(context)
            && (environment.writable() || usersTorch(facts).isPresent());
    return Optional.of("This environment is read-only").filter(_ -> !writable);
  }

  private static Optional<Torch> usersTorch(Facts facts) {
    PythonEnvironment environment = facts.python().environment();
    return facts
        .torch()
        .filter(torch -> torch.placement() == Torch.Placement.USER_SITE)
        .filter(_ -> environment != null && !environment.kind().isVirtual());
  }
}
