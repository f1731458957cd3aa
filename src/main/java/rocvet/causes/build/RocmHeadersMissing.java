package rocvet.causes.build;

import java.util.List;
import java.util.Optional;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.BuildTools;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.text.Words;

public final class RocmHeadersMissing implements BuildCause {
  @Override
  public Outcome judge(CauseContext context) {
    return BuildRoots.judgeSdks(
        context, "ROCm has all the header files that PyTorch needs", this::examine);
  }

  private Optional<Finding> examine(BuildRoots roots, BuildTools.Sdk sdk) {
    List<String> missing = sdk.missingHeaders();
    if (missing.isEmpty()) {
      return Optional.empty();
    }
    // Every HIP file of an extension includes HIP and Thrust; only some include the libraries.
    boolean always =
        missing.stream()
            .anyMatch(header -> header.startsWith("hip/") || header.startsWith("thrust/"));
    return Optional.of(
        finding(
                always ? Severity.ERROR : Severity.WARNING,
                "this ROCm is missing header files that PyTorch extensions need")
            .effect(
                (always ? "Builds" : "Builds that include ATen/cuda/CUDAContext.h")
                    + " will fail with \"'"
                    + missing.getFirst()
                    + "' file not found\".")
            .seenAbout("there is no " + Words.list(missing), sdk.root().resolve("include"))
            .fix(
                roots
                    .switchTo(
                        other -> other.missingHeaders().isEmpty(),
                        "Build with the ROCm that has them.")
                    .orElseGet(() -> install(roots, missing))));
  }

  private static Remedy install(BuildRoots roots, List<String> headers) {
    List<String> folders =
        headers.stream()
            .map(header -> header.substring(0, header.indexOf('/')))
            .distinct()
            .toList();
    List<String> amds =
        folders.stream()
            .map(folder -> (folder.equals("thrust") ? "rocthrust" : folder) + "-dev")
            .toList();
    return SdkInstall.remedy(roots, Words.and(amds), folders);
  }
}
