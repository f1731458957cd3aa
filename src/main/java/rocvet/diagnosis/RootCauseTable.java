package rocvet.diagnosis;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import rocvet.findings.Finding;

/** Which cause explains which. The table must stay acyclic; a test holds it so. */
final class RootCauseTable {
  private static final String KERNELS =
      "torch-kernels-missing rocblas-kernels-missing hipblaslt-kernels-missing"
          + " fused-attention-unavailable extension-kernels-missing";

  /** Faults that each package has by itself, whatever is wrong with torch. */
  private static final String OWN =
      "library-missing undefined-symbol glibc-too-old old-libstdcxx executable-stack"
          + " cxx11-abi-mismatch";

  static final Map<String, Set<String>> TABLE =
      table(
          "container-no-device: no-amd-gpu",
          "gpu-too-old: no-pcie-atomics torch-missing cpu-wheel no-matching-wheel"
              + " wrong-gfx-override "
              + KERNELS,
          "dkms-build-failed: driver-not-loaded",
          "secure-boot-blocks-driver: driver-not-loaded",
          "driver-not-loaded: container-no-device",
          "malformed-gfx-override: runtime-too-old " + KERNELS,
          "no-matching-wheel: torch-missing",
          "cuda-wheel: torch-companion-mismatch rocm-library-missing " + OWN,
          "cpu-wheel: rocm-library-missing",
          "cuda-only-extension: torch-companion-mismatch extension-torch-mismatch " + OWN,
          "torch-companion-mismatch: rocm-library-missing mixed-rocm-libraries cxx11-abi-mismatch"
              + " extension-kernels-missing",
          "rocm-sdk-wheel-mismatch: rocm-library-missing mixed-rocm-libraries "
              + OWN
              + " "
              + KERNELS,
          "igpu-selected: wrong-gfx-override rocm-sdk-wheel-mismatch apu-memory-limit " + KERNELS,
          "wrong-gfx-override: needless-gfx-override rocm-sdk-wheel-mismatch " + KERNELS,
          "stale-path-variable: rocblas-kernels-missing hipblaslt-kernels-missing",
          "torch-kernels-missing: rocblas-kernels-missing hipblaslt-kernels-missing"
              + " fused-attention-unavailable extension-kernels-missing",
          "rocblas-kernels-missing: hipblaslt-kernels-missing fused-attention-unavailable");

  private RootCauseTable() {}

  /** A finding hides none that is worse than itself, or that is about another GPU or package. */
  static boolean hides(Finding root, Finding other) {
    return TABLE.getOrDefault(root.id(), Set.of()).contains(other.id())
        && root.severity().compareTo(other.severity()) <= 0
        && (root.gpus().isEmpty() || root.gpus().containsAll(other.gpus()))
        && (root.pkg() == null
            || other.pkg() == null
            || root.pkg().equals(other.pkg())
            || (root.pkg().equals("torch") && !List.of(OWN.split(" ", -1)).contains(other.id())));
  }

  private static Map<String, Set<String>> table(String... rows) {
    Map<String, Set<String>> table = new HashMap<>();
    for (String row : rows) {
      int colon = row.indexOf(':');
      table.put(row.substring(0, colon), Set.of(row.substring(colon + 2).split(" ", -1)));
    }
    return Map.copyOf(table);
  }
}
