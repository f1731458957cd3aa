package rocvet.survey.python;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import rocvet.facts.PythonSetup;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.survey.files.Gaps;
import rocvet.survey.files.VersionFile;
import rocvet.text.NotUtf8Exception;

/** Finds other environments that have a torch, for a user who may have meant one of them. */
public final class NearbyEnvironments {
  private static final int MOST_SHOWN = 5;
  private static final int MOST_TRIED = 300;

  private NearbyEnvironments() {}

  /** Those with a ROCm build come first, and among equals the nearest. */
  public static List<PythonSetup.Nearby> find(Host host, Path except) {
    List<Path> prefixes = new ArrayList<>();
    for (KnownEnvironment known : EnvironmentFinder.all(host, new Gaps())) {
      Optional.ofNullable(known.python()).ifPresent(python -> prefixes.add(python.prefix()));
    }
    prefixes.addAll(host.children(except.resolveSibling("."), _ -> true));
    return prefixes.stream()
        .filter(prefix -> Folders.isEnvironment(host, prefix) || prefix.startsWith("/usr"))
        .map(host::real)
        .distinct()
        .limit(MOST_TRIED)
        .filter(prefix -> !NotUtf8Exception.affects(prefix) && !prefix.equals(host.real(except)))
        .flatMap(prefix -> withTorch(host, prefix).stream())
        .sorted(Comparator.comparing(other -> !other.version().contains("rocm")))
        .limit(MOST_SHOWN)
        .toList();
  }

  /** The version of the torch in that folder. A distribution's ROCm build does not say so in it. */
  public static Optional<String> buildOf(Host host, Path torch) {
    VersionFile file = VersionFile.parse(host.value(torch.resolve("version.py")).orElse(""));
    String suffix =
        file.get("hip").flatMap(Version::parse).map(hip -> "+rocm" + hip.series()).orElse("");
    return file.version().map(version -> version.contains("+rocm") ? version : version + suffix);
  }

  private static Optional<PythonSetup.Nearby> withTorch(Host host, Path prefix) {
    return PythonChoice.inFolder(host, prefix, "a search")
        .filter(python -> host.exists(python.interpreter()))
        .map(python -> SiteFolders.guess(host, python).torch())
        .flatMap(torch -> buildOf(host, torch))
        .map(version -> new PythonSetup.Nearby(prefix, version));
  }
}
