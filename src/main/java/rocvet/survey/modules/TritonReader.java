package rocvet.survey.modules;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rocvet.facts.NativeCode;
import rocvet.host.Host;
import rocvet.survey.files.VersionFile;

/**
 * Reads which Triton is really there: PyPI's and ROCm's overwrite and delete each other's files.
 */
final class TritonReader {
  private static final String INIT = "triton/__init__.py";

  private TritonReader() {}

  /** Null if there is none, or it states no version. */
  static NativeCode.@Nullable Triton read(Host host, List<Path> roots) {
    for (Path root : roots) {
      Path init = root.resolve(INIT);
      if (!host.isAbsent(init)) {
        return VersionFile.parse(host.value(init).orElse(""))
            .version()
            .map(version -> new NativeCode.Triton(init, version))
            .orElse(null);
      }
    }
    return host.children(roots, name -> name.contains("triton_rocm-"))
        .filter(metadata -> FileOwners.lists(host, metadata, INIT))
        .findFirst()
        .map(metadata -> new NativeCode.Triton(metadata.resolveSibling(INIT), null))
        .orElse(null);
  }
}
