package rocvet.causes.build;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rocvet.facts.BuildTools;
import rocvet.facts.Variables;
import rocvet.findings.Action;
import rocvet.findings.Action.VariableChange;
import rocvet.findings.Remedy;

/** The variables that send every kind of build to one SDK, and leave nothing of another. */
final class SdkVariables {
  static final String CLANG = "HIP_CLANG_PATH";
  static final String DEVICE_LIBS = "HIP_DEVICE_LIB_PATH";
  static final String NEW_FOLDER =
      " Then delete the build folder, because CMake remembers what it found.";

  private final BuildRoots roots;
  private final BuildTools tools;
  private final Variables variables;
  private final BuildTools.Sdk sdk;
  private final String root;

  SdkVariables(BuildRoots roots, BuildTools.Sdk sdk) {
    this.roots = roots;
    this.sdk = sdk;
    tools = roots.tools();
    variables = roots.context().variables();
    root = sdk.root().toString();
  }

  Remedy remedy(String text) {
    List<VariableChange> changes =
        Stream.of(
                set("ROCM_PATH", root),
                home(),
                set("HIP_PATH", root).filter(_ -> variables.has("HIP_PATH")),
                clang(),
                deviceLibs())
            .flatMap(Optional::stream)
            .toList();
    Stream<String> lasting =
        changes.stream().map(change -> roots.context().whereSet(change.name()));
    return Remedy.doing(text + NEW_FOLDER + lasting.collect(Collectors.joining()), changes);
  }

  /** What HIP_CLANG_PATH needs, with this SDK as CMake's root. */
  Optional<VariableChange> clang() {
    Optional<String> named = variables.get(CLANG);
    boolean sound =
        tools.cmakeClang() == null || named.map(Path::of).filter(this::hasClang).isPresent();
    if (named.isPresent() && sound && !isAnothers(named.get(), SdkVariables::clangFolder)) {
      return Optional.empty();
    }
    if (tools.cmakeClang() == null || hasClang(sdk.root().resolve(tools.cmakeClang()))) {
      return unset(CLANG);
    }
    return clangFolder(sdk).filter(this::hasClang).flatMap(own -> set(CLANG, own.toString()));
  }

  private Optional<VariableChange> home() {
    if (!tools.systemIncludes().contains(root)) {
      return set("ROCM_HOME", root).filter(_ -> variables.has("ROCM_HOME"));
    }
    // Where cpp_extension takes this SDK already, cxx-headers-missing judges the way it does.
    if (sdk.equals(roots.extension().sdk())) {
      return Optional.empty();
    }
    return set("ROCM_HOME", tools.hasAboveUsr() ? BuildTools.ABOVE_USR : root);
  }

  private Optional<VariableChange> deviceLibs() {
    Optional<String> named = variables.nonEmpty(DEVICE_LIBS);
    if (named.isPresent()
        && !isAnothers(named.get(), other -> Optional.ofNullable(other.deviceLibs()))) {
      return Optional.empty();
    }
    Path own = sdk.deviceLibs();
    return own != null && sdk.rootHidesDeviceLibs()
        ? set(DEVICE_LIBS, own.toString())
        : named.flatMap(_ -> unset(DEVICE_LIBS));
  }

  private boolean isAnothers(String value, Function<BuildTools.Sdk, Optional<Path>> folder) {
    Optional<Path> named = Optional.of(Path.of(value));
    return !folder.apply(sdk).equals(named)
        && tools.sdks().values().stream().map(folder).anyMatch(named::equals);
  }

  private boolean hasClang(Path folder) {
    return tools.clangFolders().contains(folder);
  }

  private static Optional<Path> clangFolder(BuildTools.Sdk sdk) {
    return Optional.ofNullable(sdk.clang()).map(Path::getParent);
  }

  private Optional<VariableChange> set(String name, String value) {
    return variables.is(name, value)
        ? Optional.empty()
        : Optional.of(new Action.SetVariable(name, value));
  }

  private Optional<VariableChange> unset(String name) {
    return variables.has(name) ? Optional.of(new Action.UnsetVariable(name)) : Optional.empty();
  }
}
