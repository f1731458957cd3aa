package rocvet.survey.python;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import rocvet.facts.PythonPackage;
import rocvet.facts.PythonSetup;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.survey.files.DistInfo;
import rocvet.survey.files.Gaps;
import rocvet.survey.files.VersionFile;

/** Reads the metadata of the installed packages that bear on torch. */
public final class PackagesReader {
  private static final List<String> PREFIXES =
      List.of(
          "torch",
          "triton",
          "pytorch",
          "rocm",
          "amd",
          "vllm",
          "xformers",
          "flash",
          "bitsandbytes",
          "onnxruntime",
          "jax",
          "ctranslate2",
          "pip-",
          "aiter",
          "sageattention",
          "cupy",
          "peft-",
          "trl-",
          "unsloth-",
          "lightning-",
          "deepspeed-",
          "ray-");

  private PackagesReader() {}

  public static Map<String, PythonPackage> read(Host host, Gaps gaps, List<Path> searchPath) {
    Map<String, PythonPackage> packages = new TreeMap<>();
    for (Path site : searchPath) {
      Map<String, PythonPackage> here = new HashMap<>();
      for (DistInfo info : DistInfo.in(host, site, PackagesReader::bearsOnTorch)) {
        String installer = host.value(info.path().resolve("INSTALLER")).orElse(null);
        List<String> requires = requires(host, gaps, info.name(), info.path());
        here.merge(
            info.name(),
            new PythonPackage(info.name(), info.version(), info.path(), installer, requires),
            PackagesReader::newer);
      }
      PythonSetup.COMPANIONS.forEach(
          name -> correct(host, site.resolve(name).resolve("version.py"), name, here));
      here.forEach(packages::putIfAbsent);
    }
    return packages;
  }

  private static boolean bearsOnTorch(String name) {
    for (String prefix : PREFIXES) {
      if (name.regionMatches(true, 0, prefix, 0, prefix.length())) {
        return true;
      }
    }
    return false;
  }

  private static PythonPackage newer(PythonPackage one, PythonPackage other) {
    return Version.of(one.version()).before(Version.of(other.version())) ? other : one;
  }

  /** Metadata can be stale, and PyPI's lacks the build's name. The package's own file is right. */
  private static void correct(
      Host host, Path file, String name, Map<String, PythonPackage> packages) {
    String version = VersionFile.parse(host.value(file).orElse("")).version().orElse(null);
    PythonPackage listed = packages.get(name);
    if (version == null) {
      return;
    }
    if (listed == null || !Version.of(listed.version()).equals(Version.of(version))) {
      packages.put(
          name,
          new PythonPackage(
              name, version, file, listed == null ? null : listed.installer(), List.of()));
    } else if (PythonPackage.localPart(listed.version()).isEmpty()) {
      packages.put(
          name,
          new PythonPackage(
              name, version, listed.metadata(), listed.installer(), listed.requires()));
    }
  }

  private static List<String> requires(Host host, Gaps gaps, String name, Path metadata) {
    if (!name.startsWith("torch") && !name.equals("vllm") && !name.equals("xformers")) {
      return List.of();
    }
    String field = "Requires-Dist:";
    byte[] bytes =
        gaps.bytes(host, name + "'s requirements", metadata.resolve("METADATA"))
            .orElse(new byte[0]);
    // Only the lines that are wanted are decoded, since a whole README follows them.
    return new String(bytes, StandardCharsets.ISO_8859_1)
        .lines()
        .takeWhile(line -> !line.isEmpty())
        .filter(line -> line.startsWith(field))
        .map(line -> line.substring(field.length()).getBytes(StandardCharsets.ISO_8859_1))
        .map(value -> new String(value, StandardCharsets.UTF_8).strip())
        .toList();
  }
}
