package rocvet.facts;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The Python side.
 *
 * @param packages by normal name; the first on the search path, of those that bear on torch
 * @param torch null if it is absent or unknown
 * @param torchAbsent whether it is known that there is no torch
 * @param nearby other environments that do have a torch; looked for only when this one has none.
 *     Where a torch on PYTHONPATH hides this environment's own, that one
 * @param nativeCode null if it could not be read
 */
public record PythonSetup(
    @Nullable PythonEnvironment environment,
    Map<String, PythonPackage> packages,
    @Nullable Torch torch,
    boolean torchAbsent,
    List<Nearby> nearby,
    @Nullable NativeCode nativeCode) {

  public static final PythonSetup UNKNOWN =
      new PythonSetup(null, Map.of(), null, false, List.of(), null);

  /** The packages that are built for one torch release, and are installed with it. */
  public static final List<String> COMPANIONS = List.of("torchvision", "torchaudio");

  /** The names under which Triton has been published. */
  public static final List<String> TRITONS =
      List.of("triton-rocm", "pytorch-triton-rocm", "pytorch-triton", "triton");

  /** Another environment, and its torch's version. */
  public record Nearby(Path prefix, String version) {}

  /** None if the compiled code could not be read. */
  public List<NativePackage> nativePackages() {
    return nativeCode == null ? List.of() : nativeCode.packages();
  }

  public Optional<PythonPackage> find(String name) {
    return Optional.ofNullable(packages.get(name));
  }

  /** Those of the named packages that are installed. */
  public List<PythonPackage> installed(List<String> names) {
    return names.stream().flatMap(name -> find(name).stream()).toList();
  }

  public PythonSetup withoutNativeCode() {
    return new PythonSetup(environment, packages, torch, torchAbsent, nearby, null);
  }

  /** For the plan of a venv that is made from this Python, to which these come along. */
  public PythonSetup withOnlyCompanions() {
    Map<String, PythonPackage> companions = new TreeMap<>(packages);
    companions.keySet().retainAll(COMPANIONS);
    return new PythonSetup(environment, companions, null, true, List.of(), null);
  }

  /** As the install that is under way sees it. */
  public PythonSetup withInstallFinished() {
    PythonEnvironment finished = environment == null ? null : environment.withInstallFinished();
    return new PythonSetup(finished, packages, torch, torchAbsent, nearby, nativeCode);
  }

  /** As whoever builds an image finds it, however the finished image is mounted. */
  public PythonSetup asWritable() {
    return new PythonSetup(
        environment == null ? null : environment.asWritable(),
        packages,
        torch == null ? null : torch.asWritable(),
        torchAbsent,
        nearby,
        nativeCode);
  }
}
