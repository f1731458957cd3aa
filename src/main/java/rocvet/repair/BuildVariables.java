package rocvet.repair;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rocvet.causes.CauseContext;
import rocvet.causes.build.BuildRoots;
import rocvet.diagnosis.Diagnosis;
import rocvet.facts.BuildTools;
import rocvet.facts.DeadPath;
import rocvet.facts.Facts;
import rocvet.facts.HipSoname;
import rocvet.findings.Action;
import rocvet.findings.Finding;
import rocvet.host.Disk;
import rocvet.host.Host;
import rocvet.text.BadInputException;

/** What one build needs in its environment, beyond the remedies that consist of variables. */
public final class BuildVariables {
  /** Besides torch's two, the names by which projects and hipcc look for the SDK. */
  private static final List<String> ROOTS =
      List.of("ROCM_PATH", "ROCM_HOME", "ROCM_ROOT", "HIP_PATH");

  private static final String DEVICE_LIBS = "HIP_DEVICE_LIB_PATH";

  /** A value for a variable; for PATH, a folder to put first. */
  public record Value(String name, String value, String reason) {}

  private BuildVariables() {}

  /** The diagnosis is one about builds. A dry run writes no correction. */
  public static List<Value> of(Host host, Diagnosis diagnosis, boolean dryRun) {
    List<Value> values = new ArrayList<>();
    BuildRoots.of(new CauseContext(diagnosis.facts(), diagnosis.prediction()))
        .ifPresent(roots -> values.addAll(sdk(host, roots)));
    for (Finding finding : diagnosis.findings()) {
      for (Action action : finding.remedy().actions()) {
        if (action instanceof Action.RedirectLibraries redirect) {
          values.addAll(correction(host, redirect.paths(), finding.id(), dryRun));
        }
      }
    }
    return values;
  }

  private static List<Value> sdk(Host host, BuildRoots roots) {
    List<Value> values = new ArrayList<>();
    Facts facts = roots.context().facts();
    // An extension with no kernels of its own builds against an SDK that has no compiler.
    Optional<BuildTools.Sdk> sdk =
        Optional.ofNullable(roots.cmake().sdk())
            .filter(BuildTools.Sdk::exists)
            .or(
                () ->
                    roots.tools().sdks().values().stream()
                        .filter(other -> sharesRuntime(other, facts))
                        .findFirst());
    if (sdk.isPresent()) {
      Path root = sdk.get().root();
      for (String name : ROOTS) {
        if (isUnset(host, facts, name)) {
          values.add(new Value(name, root.toString(), "the SDK to build with"));
        }
      }
      Path deviceLibs = sdk.get().deviceLibs();
      if (deviceLibs != null
          && sdk.get().rootHidesDeviceLibs()
          && isUnset(host, facts, DEVICE_LIBS)) {
        values.add(
            new Value(DEVICE_LIBS, deviceLibs.toString(), "with ROCM_PATH set, clang needs it"));
      }
      Path modules = sdk.get().hipModules();
      if (modules != null) {
        String arguments =
            host.variable("CMAKE_ARGS").orElse("") + " -DCMAKE_MODULE_PATH=" + modules;
        values.add(new Value("CMAKE_ARGS", arguments.strip(), "where FindHIP.cmake is"));
      }
      Path hipccRoot = roots.tools().hipccRoot();
      if (sdk.get().hipcc() != null
          && !host.real(root).equals(hipccRoot)
          && !root.equals(BuildTools.USR)) {
        values.add(new Value("PATH", root.resolve("bin").toString(), "the SDK's compiler"));
      }
    }
    if (facts.variables().get("PYTORCH_ROCM_ARCH").orElse("").isBlank()
        && !roots.targets().isEmpty()) {
      values.add(
          new Value(
              "PYTORCH_ROCM_ARCH", String.join(";", roots.targets()), "the GPUs to compile for"));
    }
    return values;
  }

  private static boolean sharesRuntime(BuildTools.Sdk sdk, Facts facts) {
    return sdk.release()
        .flatMap(has -> facts.runtime().filter(own -> HipSoname.same(has, own)))
        .isPresent();
  }

  /** The facts have what the remedies set. */
  private static boolean isUnset(Host host, Facts facts, String name) {
    return host.variable(name).isEmpty() && !facts.variables().has(name);
  }

  /**
   * Old projects ignore Caffe2_ROOT, and a build may pass a toolchain file of its own: set both.
   */
  private static List<Value> correction(
      Host host, List<DeadPath> paths, String id, boolean dryRun) {
    try {
      CmakeCorrection correction = new CmakeCorrection(host, paths);
      if (!dryRun) {
        correction.write(new Disk(host));
      }
      String reason = id + ": fixes PyTorch's CMake targets; use a new build folder";
      return List.of(
          new Value("Caffe2_ROOT", correction.folder().toString(), reason),
          new Value(
              "CMAKE_TOOLCHAIN_FILE", correction.toolchainFile().toString(), "for the same fix"));
    } catch (IOException e) {
      throw new BadInputException(
          "the fixed copy of PyTorch's CMake files could not be written: "
              + Repairer.describe(e)
              + "; set XDG_CACHE_HOME to use another folder");
    }
  }
}
