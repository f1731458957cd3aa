package rocvet.causes.loading;

import java.util.ArrayList;
import java.util.List;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.NativeCode;
import rocvet.facts.NativePackage;
import rocvet.facts.PythonPackage;
import rocvet.facts.Torch;
import rocvet.findings.Action;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.tables.LibraryNames;
import rocvet.text.Words;

public final class BitsandbytesNoRocmBinary implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    NativeCode code = context.facts().python().nativeCode();
    NativeCode.Bitsandbytes found = code == null ? null : code.bitsandbytes();
    Torch torch = context.facts().python().torch();
    if (found == null || found.found() || torch == null) {
      return LoadingCause.outcome(
          context, List.of(), "bitsandbytes has a library for this ROCm, or is not in use");
    }
    Finding.Builder finding =
        error("bitsandbytes was not built for the ROCm version of this PyTorch")
            .effect(
                "It will say that its binary was not found, and 4-bit and 8-bit models will fail to"
                    + " load.")
            .pkg("bitsandbytes")
            .seen(
                "it will look for " + LibraryNames.of(found.wanted()),
                found.override() == null ? torch.versionFile() : "BNB_ROCM_VERSION")
            .seen(
                "it has "
                    + (found.shipped().isEmpty() ? "none for ROCm" : Words.list(found.shipped())),
                found.wanted().resolveSibling(".").normalize());
    List<Remedy> remedies = new ArrayList<>();
    if (found.override() != null) {
      remedies.add(
          Remedy.of(
              "Remove BNB_ROCM_VERSION, so that bitsandbytes chooses its own library.",
              new Action.UnsetVariable("BNB_ROCM_VERSION").command()));
    }
    remedies.addAll(AddOnRoutes.insteadOfRocm(context, asPackage(context, found), List.of()));
    return Outcome.present(finding.fix(remedies));
  }

  /** With no library to load, it is not among the native packages. */
  private static NativePackage asPackage(CauseContext context, NativeCode.Bitsandbytes found) {
    return new NativePackage(
        "bitsandbytes",
        context.facts().python().find("bitsandbytes").map(PythonPackage::version).orElse(null),
        null,
        found.wanted().resolveSibling(".").normalize(),
        true,
        0,
        List.of(),
        List.of(),
        null);
  }
}
