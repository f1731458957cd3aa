package rocvet.survey.rocm;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.facts.PythonPackage;
import rocvet.facts.RocmStack;
import rocvet.facts.Sourced;
import rocvet.facts.TargetId;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.tables.LibraryNames;

/** TheRock's ROCm wheels, which lie beside a torch that was built on them. */
public final class SdkWheels {
  private static final Pattern CHECKED =
      Pattern.compile("check_version *= *['\"]([^'\"\\n]{1,80})['\"]");
  private static final Pattern PRELOADS =
      Pattern.compile("preload_shortnames *= *\\[([^]]{0,2000})]");
  private static final Pattern ARCHIVE =
      Pattern.compile(".*_(gfx[0-9a-f]+(?::[a-z]+[+-])*)\\.kpack");

  private final Host host;
  private final Map<String, PythonPackage> packages;
  private final Path torch;
  private final String init;
  private final List<Path> folders;

  public SdkWheels(
      Host host, List<Path> searchPath, Map<String, PythonPackage> packages, Path torch) {
    this.host = host;
    this.packages = packages;
    this.torch = torch;
    init = host.value(torch.resolve("_rocm_init.py")).orElse("");
    folders =
        host.children(searchPath, name -> name.equals("rocm_sdk") || name.startsWith("_rocm_sdk_"))
            .filter(host::isDirectory)
            .toList();
  }

  /** Empty if this torch does not take its ROCm from them. */
  Optional<RocmStack.Sdk> describe() {
    Optional<PythonPackage> listed = Optional.ofNullable(packages.get("torch"));
    Matcher checked = CHECKED.matcher(init);
    Optional<Sourced<String>> wanted =
        checked.find()
            ? Optional.of(
                new Sourced<>(checked.group(1), torch.resolve("_rocm_init.py").toString()))
            : listed.flatMap(
                own -> own.pin("rocm").map(pin -> new Sourced<>(pin, own.metadata().toString())));
    boolean bundled = host.exists(torch.resolve("lib/libamdhip64.so"));
    boolean hasCore = folders.stream().anyMatch(folder -> folder.endsWith("_rocm_sdk_core"));
    boolean marked = host.exists(torch.resolve("_rocm_init.py")) || hasCore;
    if (bundled || (wanted.isEmpty() && !marked)) {
      return Optional.empty();
    }
    Set<TargetId> devices = new TreeSet<>();
    for (Path folder : folders) {
      for (Path archive : host.children(folder.resolve(".kpack"), _ -> true)) {
        Matcher match = ARCHIVE.matcher(String.valueOf(archive.getFileName()));
        if (match.matches()) {
          devices.add(new TargetId(match.group(1)));
        }
      }
    }
    List<String> names =
        folders.stream().map(folder -> String.valueOf(folder.getFileName())).toList();
    boolean multiArch =
        names.contains("_rocm_sdk_libraries")
            || host.exists(torch.resolve(".kpack"))
            || packages.keySet().stream().anyMatch(name -> name.contains("-device-gfx"));
    return Optional.of(new RocmStack.Sdk(multiArch, wanted.orElse(null), names, devices));
  }

  /** The release of the runtime in them. */
  Optional<Sourced<Version>> release() {
    return Optional.ofNullable(packages.get("rocm-sdk-core"))
        .flatMap(
            core ->
                Version.parse(core.version())
                    .map(version -> new Sourced<>(version, core.metadata().toString())));
  }

  public List<Path> libraryFolders() {
    return folders.stream()
        .filter(folder -> !folder.endsWith("rocm_sdk") && !folder.endsWith("_rocm_sdk_devel"))
        .flatMap(
            folder ->
                Stream.of("lib", "lib/host-math/lib", "lib/rocm_sysdeps/lib").map(folder::resolve))
        .toList();
  }

  /** The libraries that torch's _rocm_init.py loads, globally, before torch's own. */
  public List<Path> preloads() {
    Matcher list = PRELOADS.matcher(init);
    List<Path> files = host.children(libraryFolders(), name -> name.contains(".so")).toList();
    if (!list.find()) {
      return init.isEmpty() ? List.of() : files;
    }
    String more = host.variable("ROCM_SDK_PRELOAD_LIBRARIES").orElse("");
    return Stream.of((list.group(1) + "," + more).split("[,;]", -1))
        .map(name -> name.replaceAll("[\\s'\"]", ""))
        .filter(name -> !name.isEmpty())
        .flatMap(
            name ->
                starting(files, "lib" + (name.equals("hipdnn") ? "hipdnn_backend" : name) + ".so")
                    .or(() -> declared(name).flatMap(start -> starting(files, start)))
                    .stream())
        .toList();
  }

  /** How a short name's file starts, by the table that the rocm package itself goes by. */
  private Optional<String> declared(String name) {
    Pattern entry =
        Pattern.compile(
            "LibraryEntry\\(\\s*\"" + Pattern.quote(name) + "\",\\s*\"\\w+\",\\s*\"([^\"*]+)");
    return folders.stream()
        .filter(folder -> folder.endsWith("rocm_sdk"))
        .flatMap(folder -> host.value(folder.resolve("_dist_info.py")).stream())
        .flatMap(source -> entry.matcher(source).results())
        .map(match -> match.group(1))
        .findFirst();
  }

  private static Optional<Path> starting(List<Path> files, String start) {
    return files.stream()
        .filter(file -> LibraryNames.of(file).regionMatches(true, 0, start, 0, start.length()))
        .findFirst();
  }
}
