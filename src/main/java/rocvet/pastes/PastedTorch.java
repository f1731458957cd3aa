package rocvet.pastes;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rocvet.facts.GfxTarget;
import rocvet.facts.PythonPackage;
import rocvet.facts.Torch;
import rocvet.facts.Torch.Flavour;
import rocvet.facts.Version;

/**
 * The torch that a text tells of.
 *
 * @param backend null where the version does not show it, and nothing else does
 * @param toolkit the version of HIP or CUDA that it was built with; null if that is not said
 * @param seesGpu what torch.cuda.is_available() gave; null if that is not said
 * @param targets what torch.cuda.get_arch_list() gave; empty if that is not said
 */
record PastedTorch(
    Line line,
    String version,
    Torch.@Nullable Backend backend,
    @Nullable String toolkit,
    @Nullable Boolean seesGpu,
    List<GfxTarget> targets) {

  /** Who built it, going by the version alone. */
  Flavour flavour() {
    String local = PythonPackage.localPart(version);
    if (local.matches("cpu|cu\\d+|rocm(\\d+\\.\\d+|5\\.[14]\\.\\d|6\\.2\\.4)")) {
      return Flavour.PYTORCH_ORG;
    }
    if (!local.startsWith("rocm")) {
      return Flavour.OTHER;
    }
    // TheRock's releases are numbered from 7.9. Its two layouts have versions of one form.
    boolean theRock =
        Version.parse(local.substring(4)).map(rocm -> rocm.atLeast(7, 9)).orElse(true)
            || local.matches(".*\\d(a|rc)\\d{8}|.*dev.*");
    return theRock ? Flavour.THEROCK_FAMILY : Flavour.RADEON;
  }
}
