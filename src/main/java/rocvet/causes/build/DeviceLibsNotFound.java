package rocvet.causes.build;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.BuildTools;
import rocvet.findings.Finding;
import rocvet.findings.Severity;

public final class DeviceLibsNotFound implements BuildCause {
  private static final String PATH = SdkVariables.DEVICE_LIBS;

  @Override
  public Outcome judge(CauseContext context) {
    return BuildRoots.judgeSdks(
        context, "ROCm's compiler finds its device libraries", this::examine);
  }

  private Optional<Finding> examine(BuildRoots roots, BuildTools.Sdk sdk) {
    CauseContext context = roots.context();
    // Once this variable is set, clang looks nowhere else.
    Optional<String> named = context.variables().nonEmpty(PATH);
    Path own = sdk.deviceLibs();
    List<String> good = roots.tools().deviceLibFolders();
    boolean hidden =
        named.isEmpty()
            && sdk.rootHidesDeviceLibs()
            && context.variables().nonEmpty("ROCM_PATH").isPresent();
    boolean found =
        named
            .map(value -> good.contains(Path.of(value).toString()) || Path.of(value).equals(own))
            .orElse(
                !hidden
                    && (sdk.deviceLibsFound()
                        || (context.variables().has("DEVICE_LIB_PATH") && !good.isEmpty())));
    boolean directed =
        BuildTools.FLAGS.stream()
            .allMatch(
                name -> context.variables().get(name).orElse("").contains("-device-lib-path="));
    if (found || directed) {
      return Optional.empty();
    }
    // Late compilers may know the layout under lib/llvm; which release first does is not known.
    boolean mayFind =
        named.isEmpty()
            && own != null
            && !hidden
            && sdk.release().filter(release -> release.atLeast(7, 11)).isPresent();
    Finding.Builder finding =
        finding(
                mayFind ? Severity.WARNING : Severity.ERROR,
                "ROCm's compiler will not find its device libraries")
            .effect(
                "The first file with GPU code will fail with \"cannot find ROCm device library\".")
            .seenAbout(
                "there is no ocml.bc where it looks",
                named
                    .map(value -> PATH + "=" + value)
                    .orElse(sdk.root().resolve("amdgcn/bitcode").toString()));
    if (hidden) {
      finding.seen(
          "with ROCM_PATH set, it does not look in its own folder",
          context.setting("ROCM_PATH").source());
    }
    if (own == null) {
      return Optional.of(
          finding.fix(
              roots
                  .switchTo(
                      other -> named.isEmpty() && other.deviceLibsFound(),
                      "Build with the ROCm that has them.")
                  .orElseGet(() -> SdkInstall.remedy(roots, "rocm-device-libs", List.of()))));
    }
    return Optional.of(
        finding
            .seenAbout("this ROCm has them", own)
            .fix(context.setVariable("Tell the compiler where they are.", PATH, own.toString())));
  }
}
