package rocvet.causes.loading;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.causes.CauseContext;
import rocvet.facts.Facts;
import rocvet.facts.NativePackage;
import rocvet.facts.PythonPackage;
import rocvet.facts.Torch;
import rocvet.facts.Version;
import rocvet.findings.Install;
import rocvet.findings.Remedy;
import rocvet.runtime.WheelChoice;
import rocvet.tables.RocmRoute;
import rocvet.text.Shell;

/** Turns the routes of an add-on into remedies, less those that do not serve this torch and GPU. */
final class AddOnRoutes {
  private static final Pattern REQUIREMENT = Pattern.compile("([\\w-]+)(?:(==|>=)(.+))?");

  private final CauseContext context;
  private final Facts facts;
  private final NativePackage found;
  private final boolean forCuda;

  private AddOnRoutes(CauseContext context, NativePackage found, boolean forCuda) {
    this.context = context;
    this.facts = context.facts();
    this.found = found;
    this.forCuda = forCuda;
  }

  /** For a build for CUDA, in the table's order; empty if the table lacks the package. */
  static List<Remedy> insteadOfCuda(CauseContext context, NativePackage found) {
    return new AddOnRoutes(context, found, true).remedies(List.of());
  }

  /**
   * For a build that was chosen for ROCm, and whose removal therefore comes last.
   *
   * @param rebuild how to compile the same release again, if the table says that this works
   */
  static List<Remedy> insteadOfRocm(
      CauseContext context, NativePackage found, List<Remedy> rebuild) {
    return new AddOnRoutes(context, found, false).remedies(rebuild);
  }

  private List<Remedy> remedies(List<Remedy> rebuild) {
    List<RocmRoute> routes = new ArrayList<>(RocmRoute.of(found.name()));
    if (!forCuda) {
      routes.sort(Comparator.comparing(RocmRoute::kind));
    }
    List<Remedy> remedies = new ArrayList<>();
    boolean hasWheel = false;
    for (RocmRoute route : routes) {
      boolean wheel = route.kind() == RocmRoute.Kind.WHEEL;
      if (serves(route) && !(wheel && (hasWheel || isInstalled(route)))) {
        hasWheel |= wheel;
        remedies.addAll(route.kind() == RocmRoute.Kind.REBUILD ? rebuild : List.of(remedy(route)));
      }
    }
    return remedies.isEmpty() && !routes.isEmpty()
        ? List.of(
            PackageRemedies.remove(
                context,
                found,
                "Remove it. rocvet knows no build of it that works with this PyTorch."))
        : remedies;
  }

  private boolean serves(RocmRoute route) {
    return route.serves(
            facts.torch().flatMap(Torch::release).orElse(null),
            facts.runtime().orElse(null),
            PackageRemedies.runningTargets(context))
        && (!route.arguments().contains("{index}") || index().isPresent());
  }

  /** Offering the build that has just been found at fault would lead in a circle. */
  private boolean isInstalled(RocmRoute route) {
    Matcher wanted = REQUIREMENT.matcher(route.arguments().getFirst());
    String version = found.version();
    if (forCuda || version == null || !wanted.matches() || !wanted.group(1).equals(found.name())) {
      return false;
    }
    if (">=".equals(wanted.group(2))) {
      return found.origin() == null
          && Version.parse(version)
              .filter(own -> !own.before(Version.of(wanted.group(3))))
              .isPresent();
    }
    return wanted.group(2) == null
        || version.equals(wanted.group(3))
        || PythonPackage.publicPart(version).equals(wanted.group(3));
  }

  private Remedy remedy(RocmRoute route) {
    if (route.kind() == RocmRoute.Kind.REMOVE) {
      return PackageRemedies.remove(context, found, "Remove this build. " + route.text());
    }
    List<String> commands = new ArrayList<>();
    if (route.prepare() != null) {
      commands.add(route.prepare().replace("{cmake-targets}", cmakeTargets()));
    }
    if (route.arguments().isEmpty()) {
      return Remedy.of(route.text(), commands);
    }
    Matcher wanted = REQUIREMENT.matcher(route.arguments().getFirst());
    boolean renamed = wanted.matches() && !wanted.group(1).equals(found.name());
    return PackageRemedies.replace(
            context,
            route.text(),
            route.arguments().contains("{index}")
                ? Install.Kind.MATCHING_ADD_ON
                : Install.Kind.OTHER_PACKAGE,
            route.arguments().stream()
                .map(word -> word.equals("{index}") ? index().orElseThrow() : word)
                .toList(),
            renamed && found.version() != null ? List.of(found.name()) : List.of())
        .after(commands);
  }

  private String cmakeTargets() {
    String targets = PackageRemedies.targetList(context);
    return targets.isEmpty() ? "" : Shell.quote("-DBNB_ROCM_ARCH=" + targets) + " ";
  }

  /** Only pytorch.org's indexes have add-ons other than torch's companions. */
  private Optional<String> index() {
    return facts
        .torch()
        .filter(torch -> torch.flavour() == Torch.Flavour.PYTORCH_ORG)
        .filter(torch -> !torch.version().contains(".dev"))
        .flatMap(WheelChoice::indexOf);
  }
}
