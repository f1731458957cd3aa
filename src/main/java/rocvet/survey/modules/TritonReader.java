package rocvet.survey.modules;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rocvet.facts.NativeCode;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.survey.files.DistInfo;
import rocvet.survey.files.VersionFile;

/**
 * Reads which Triton is really there: PyPI's and ROCm's overwrite and delete each other's files.
 */
final class TritonReader {
  private static final String INIT = "triton/__init__.py";
  private static final List<String> USUAL = List.of("amd", "nvidia");

  private TritonReader() {}

  /** Null if there is none, or it states no version. */
  static NativeCode.@Nullable Triton read(Host host, List<Path> roots) {
    for (Path root : roots) {
      Path init = root.resolve(INIT);
      if (!host.isAbsent(init)) {
        return VersionFile.parse(host.value(init).orElse(""))
            .version()
            .map(version -> new NativeCode.Triton(init, version, strays(host, root, version)))
            .orElse(null);
      }
    }
    return host.children(roots, name -> name.contains("triton_rocm-"))
        .filter(metadata -> FileOwners.lists(host, metadata, INIT))
        .findFirst()
        .map(metadata -> new NativeCode.Triton(metadata.resolveSibling(INIT), null, List.of()))
        .orElse(null);
  }

  /**
   * Older Tritons load every folder under backends, and newer ones those that any installed
   * distribution declares. Each needs its half in libtriton, which has only its own build's.
   */
  private static List<Path> strays(Host host, Path root, String version) {
    Path backends = root.resolve("triton/backends");
    List<Path> unusual =
        host.children(backends, name -> !USUAL.contains(name) && !name.startsWith("__")).stream()
            .filter(host::isDirectory)
            .toList();
    if (unusual.isEmpty()) {
      return List.of();
    }
    List<DistInfo> owners =
        DistInfo.in(host, root, name -> name.contains("triton")).stream()
            .filter(info -> FileOwners.lists(host, info.path(), INIT))
            .toList();
    List<DistInfo> current =
        owners.stream()
            .filter(info -> Version.parse(info.version()).equals(Version.parse(version)))
            .toList();
    boolean loadsAll = host.value(backends.resolve("__init__.py")).orElse("").contains("listdir(");
    return unusual.stream()
        .filter(folder -> !current.isEmpty() && !anyOwns(host, current, folder))
        .filter(folder -> loadsAll || anyOwns(host, owners, folder))
        .toList();
  }

  private static boolean anyOwns(Host host, List<DistInfo> distributions, Path backend) {
    String file = "triton/backends/" + backend.getFileName() + "/compiler.py";
    return distributions.stream().anyMatch(info -> FileOwners.lists(host, info.path(), file));
  }
}
