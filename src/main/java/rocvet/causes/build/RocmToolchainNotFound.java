package rocvet.causes.build;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.BuildTools;
import rocvet.facts.Hardware;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.text.Shell;
import rocvet.text.Words;

public final class RocmToolchainNotFound implements BuildCause {
  private static final String ARCH = "PYTORCH_ROCM_ARCH";

  @Override
  public Outcome judge(CauseContext context) {
    return BuildRoots.judge(
        context,
        roots ->
            Outcome.of(
                Stream.of(
                        emptyRoot(context)
                            .or(() -> compiler(roots))
                            .or(() -> cmakeCompiler(roots))
                            .or(() -> packages(roots)),
                        hipModules(roots),
                        targets(roots))
                    .flatMap(Optional::stream)
                    .toList(),
                "builds find ROCm's compiler, its CMake packages and a GPU target"));
  }

  private Optional<Finding> emptyRoot(CauseContext context) {
    String name = "ROCM_PATH";
    if (!context.variables().is(name, "")) {
      return Optional.empty();
    }
    return Optional.of(
        error(name + " is set, but empty")
            .effect(
                "CMake builds will use the empty value as ROCm's folder, and will not find ROCm.")
            .variable(name)
            .seen(context.setting(name))
            .fix(context.unsetVariable("Remove it.", name)));
  }

  private Optional<Finding> compiler(BuildRoots roots) {
    List<BuildRoots.Choice> lost =
        roots.both().stream()
            .filter(choice -> choice.sdk() != null && !roots.compiles(choice.sdk()))
            .toList();
    if (lost.isEmpty()) {
      return Optional.empty();
    }
    Finding.Builder finding =
        error(
                (lost.size() == 1 ? lost.getFirst().builder() + " builds" : "builds")
                    + " will not find ROCm's compiler")
            .effect(
                "PyTorch runs without it, but you cannot compile an extension. CMake reads only"
                    + " ROCM_PATH, and torch.utils.cpp_extension reads ROCM_HOME first.");
    for (BuildRoots.Choice choice : lost) {
      BuildTools.Sdk sdk = Objects.requireNonNull(choice.sdk());
      String lack =
          !sdk.exists()
              ? "does not exist"
              : sdk.hipcc() == null ? "has no bin/hipcc" : "has no clang";
      finding.seen(choice.evidence().fact() + ", which " + lack, choice.why());
    }
    if (roots.context().variables().has("ROCM_ROOT")) {
      finding.seen("PyTorch ignores ROCM_ROOT", roots.context().setting("ROCM_ROOT").source());
    }
    for (BuildTools.Sdk sdk : roots.tools().sdks().values()) {
      if (roots.compiles(sdk) && !roots.isLink(sdk)) {
        String release = sdk.release().map(version -> " " + version).orElse("");
        finding.seenAbout("there is a compiler of ROCm" + release, sdk.root());
      }
    }
    // An SDK that one builder already takes is the user's choice.
    String text = "Tell builds where ROCm is installed.";
    Optional<Remedy> best =
        roots.switchTo(roots.taken()::contains, text).or(() -> roots.switchTo(_ -> true, text));
    return Optional.of(
        finding.fix(best.orElseGet(() -> SdkInstall.remedy(roots, "rocm-hip-sdk", List.of()))));
  }

  /** From 2.13, torch's CMake files run clang themselves, and look for it in one place. */
  private Optional<Finding> cmakeCompiler(BuildRoots roots) {
    CauseContext context = roots.context();
    BuildTools.Sdk sdk = roots.cmake().sdk();
    String usual = roots.tools().cmakeClang();
    if (sdk == null || usual == null) {
      return Optional.empty();
    }
    Optional<Path> named = context.variables().get(SdkVariables.CLANG).map(Path::of);
    Path folder = named.orElse(sdk.root().resolve(usual));
    if (roots.tools().clangFolders().contains(folder)) {
      return Optional.empty();
    }
    Finding.Builder finding =
        error("CMake builds will not find ROCm's clang")
            .effect(
                "find_package(Torch) will stop with \"HIP compiler not found at "
                    + folder
                    + "/clang++\".")
            .seen(
                named.isPresent() ? context.setting(SdkVariables.CLANG) : roots.cmake().evidence())
            .seen(
                "PyTorch looks for clang++ only in " + folder,
                Objects.requireNonNullElse(roots.tools().packagesFile(), sdk.root()));
    Optional.ofNullable(sdk.clang()).ifPresent(clang -> finding.seen("this ROCm has clang", clang));
    String text =
        "Use this ROCm's own clang."
            + SdkVariables.NEW_FOLDER
            + context.whereSet(SdkVariables.CLANG);
    return Optional.of(
        finding.fix(
            new SdkVariables(roots, sdk)
                .clang()
                .map(action -> Remedy.doing(text, List.of(action)))
                .orElse(
                    Remedy.of(
                        "Set "
                            + SdkVariables.CLANG
                            + " to the folder that has ROCm's clang++."
                            + SdkVariables.NEW_FOLDER))));
  }

  private Optional<Finding> packages(BuildRoots roots) {
    BuildTools.Sdk sdk = roots.cmake().sdk();
    if (sdk == null || sdk.missingPackages().isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        error("this ROCm is missing CMake packages that PyTorch needs")
            .effect(
                "find_package(Torch) will fail, even for an extension that uses none of them."
                    + " Builds with torch.utils.cpp_extension do not read them.")
            .seen(roots.cmake().evidence())
            .seen(
                "it does not have " + Words.and(sdk.missingPackages()),
                Objects.requireNonNullElse(roots.tools().packagesFile(), sdk.root()))
            .fix(
                roots
                    .switchTo(
                        other -> other.missingPackages().isEmpty(),
                        "Build with the ROCm that has them.")
                    .orElseGet(
                        () ->
                            SdkInstall.remedy(
                                roots, "rocm-hip-sdk and miopen-hip-dev", sdk.missingPackages()))));
  }

  /** Only a warning, since a project may pass the option itself. */
  private Optional<Finding> hipModules(BuildRoots roots) {
    Path folder = roots.cmake().sdk() == null ? null : roots.cmake().sdk().hipModules();
    if (folder == null) {
      return Optional.empty();
    }
    String option = "-DCMAKE_MODULE_PATH=" + folder;
    return Optional.of(
        warning("CMake builds will not find FindHIP.cmake")
            .effect(
                "find_package(Torch) will go on without HIP, because this PyTorch looks only in"
                    + " lib/cmake/hip.")
            .seen(roots.cmake().evidence())
            .seenAbout("this ROCm has it in another folder", folder)
            .fix(
                Remedy.of(
                    "Give cmake the option "
                        + option
                        + ". Most builds that pip starts take it from CMAKE_ARGS."
                        + SdkVariables.NEW_FOLDER,
                    "export CMAKE_ARGS=\"$CMAKE_ARGS \"" + Shell.quote(option))));
  }

  private Optional<Finding> targets(BuildRoots roots) {
    CauseContext context = roots.context();
    String value = context.variables().get(ARCH).orElse("");
    if (value.contains(",")) {
      return Optional.of(
          error(ARCH + " has a comma")
              .effect(
                  "Builds will fail. Only semicolons and spaces separate GPUs in this list, so the"
                      + " compiler gets one name that does not exist.")
              .variable(ARCH)
              .seen(context.setting(ARCH))
              .fix(context.setVariable("Use semicolons.", ARCH, value.replaceAll("[,\\s]+", ";"))));
    }
    if (!value.matches("[;\\s]*(?:(?:gfx[^;\\s]+|native|amdgcnspirv)(?:[;\\s]+|$))*+")) {
      return Optional.of(
          error(ARCH + " has a value that is not a GPU's gfx name")
              .effect("The compiler will stop with \"unsupported HIP gpu architecture\".")
              .variable(ARCH)
              .seen(context.setting(ARCH))
              .fix(
                  naming(
                      roots,
                      "Use names such as gfx1100, not numbers such as 11.0.0."
                          + context.whereSet(ARCH))));
    }
    boolean gpu =
        !context.facts().hardware().gpus().isEmpty() || context.facts().platform().wsl() != null;
    if (!value.isBlank()
        || (gpu && (roots.tools().enumerator() || roots.tools().packagesFile() == null))) {
      return Optional.empty();
    }
    String text =
        context.inUse().isEmpty()
            ? "Name the GPUs that the extension is for. These are all that PyTorch supports. A"
                + " shorter list builds faster."
            : "Name the GPUs that the extension is for.";
    return Optional.of(
        warning("builds cannot tell which GPU to compile for")
            .effect("A CMake build will stop with \"No GPU arch specified for ROCm build\".")
            .seen(ARCH + " is not set", "the environment")
            .seen(
                gpu
                    ? "there is no rocm_agent_enumerator to ask"
                    : "this machine has no AMD GPU to ask",
                gpu ? "PATH" : Hardware.NODES)
            .fix(naming(roots, text)));
  }

  private static Remedy naming(BuildRoots roots, String text) {
    return roots.targets().isEmpty()
        ? Remedy.of("Set " + ARCH + " to the targets that the extension is for, such as gfx90a.")
        : Remedy.setting(text, ARCH, String.join(";", roots.targets()));
  }
}
