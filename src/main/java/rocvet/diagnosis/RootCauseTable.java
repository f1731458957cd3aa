package rocvet.diagnosis;

import static rocvet.diagnosis.Catalog.APU_MEMORY_LIMIT;
import static rocvet.diagnosis.Catalog.CONTAINER_NO_DEVICE;
import static rocvet.diagnosis.Catalog.CPU_WHEEL;
import static rocvet.diagnosis.Catalog.CUDA_ONLY_EXTENSION;
import static rocvet.diagnosis.Catalog.CUDA_WHEEL;
import static rocvet.diagnosis.Catalog.CXX11_ABI_MISMATCH;
import static rocvet.diagnosis.Catalog.DKMS_BUILD_FAILED;
import static rocvet.diagnosis.Catalog.DRIVER_NOT_LOADED;
import static rocvet.diagnosis.Catalog.EXTENSION_KERNELS_MISSING;
import static rocvet.diagnosis.Catalog.EXTENSION_TORCH_MISMATCH;
import static rocvet.diagnosis.Catalog.FUSED_ATTENTION_UNAVAILABLE;
import static rocvet.diagnosis.Catalog.GPU_TOO_OLD;
import static rocvet.diagnosis.Catalog.HIPBLASLT_KERNELS_MISSING;
import static rocvet.diagnosis.Catalog.IGPU_SELECTED;
import static rocvet.diagnosis.Catalog.INSTALL_UNFINISHED;
import static rocvet.diagnosis.Catalog.MALFORMED_GFX_OVERRIDE;
import static rocvet.diagnosis.Catalog.MIXED_ROCM_LIBRARIES;
import static rocvet.diagnosis.Catalog.NEEDLESS_GFX_OVERRIDE;
import static rocvet.diagnosis.Catalog.NO_AMD_GPU;
import static rocvet.diagnosis.Catalog.NO_MATCHING_WHEEL;
import static rocvet.diagnosis.Catalog.NO_PCIE_ATOMICS;
import static rocvet.diagnosis.Catalog.ROCBLAS_KERNELS_MISSING;
import static rocvet.diagnosis.Catalog.ROCM_LIBRARY_MISSING;
import static rocvet.diagnosis.Catalog.ROCM_SDK_WHEEL_MISMATCH;
import static rocvet.diagnosis.Catalog.RUNTIME_TOO_OLD;
import static rocvet.diagnosis.Catalog.SECURE_BOOT_BLOCKS_DRIVER;
import static rocvet.diagnosis.Catalog.STALE_PATH_VARIABLE;
import static rocvet.diagnosis.Catalog.TORCH_COMPANION_MISMATCH;
import static rocvet.diagnosis.Catalog.TORCH_KERNELS_MISSING;
import static rocvet.diagnosis.Catalog.TORCH_MISSING;
import static rocvet.diagnosis.Catalog.VLLM_PLATFORM_UNDETECTED;
import static rocvet.diagnosis.Catalog.WRONG_GFX_OVERRIDE;

import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import rocvet.findings.Finding;

/** Which cause explains which. The table must stay acyclic; a test holds it so. */
final class RootCauseTable {
  static final Map<Catalog, Set<Catalog>> TABLE = new EnumMap<>(Catalog.class);

  static {
    explains(CONTAINER_NO_DEVICE, NO_AMD_GPU);
    explains(
            GPU_TOO_OLD,
            NO_PCIE_ATOMICS,
            TORCH_MISSING,
            CPU_WHEEL,
            NO_MATCHING_WHEEL,
            WRONG_GFX_OVERRIDE)
        .addAll(Catalog.having(Trait.LACKS_KERNELS));
    explains(DKMS_BUILD_FAILED, DRIVER_NOT_LOADED);
    explains(SECURE_BOOT_BLOCKS_DRIVER, DRIVER_NOT_LOADED);
    explains(DRIVER_NOT_LOADED, CONTAINER_NO_DEVICE);
    explains(MALFORMED_GFX_OVERRIDE, RUNTIME_TOO_OLD).addAll(Catalog.having(Trait.LACKS_KERNELS));
    explains(
            INSTALL_UNFINISHED,
            NO_MATCHING_WHEEL,
            TORCH_MISSING,
            CUDA_WHEEL,
            CPU_WHEEL,
            ROCM_SDK_WHEEL_MISMATCH)
        .addAll(Catalog.having(Trait.LACKS_KERNELS));
    explains(INSTALL_UNFINISHED).addAll(Catalog.having(Trait.LOAD_FAILURE));
    explains(NO_MATCHING_WHEEL, TORCH_MISSING);
    explains(CUDA_WHEEL, TORCH_COMPANION_MISMATCH, ROCM_LIBRARY_MISSING)
        .addAll(Catalog.having(Trait.OWN_TO_A_PACKAGE));
    explains(CPU_WHEEL, ROCM_LIBRARY_MISSING);
    explains(
            CUDA_ONLY_EXTENSION,
            TORCH_COMPANION_MISMATCH,
            EXTENSION_TORCH_MISMATCH,
            VLLM_PLATFORM_UNDETECTED)
        .addAll(Catalog.having(Trait.OWN_TO_A_PACKAGE));
    explains(
        TORCH_COMPANION_MISMATCH,
        ROCM_LIBRARY_MISSING,
        MIXED_ROCM_LIBRARIES,
        CXX11_ABI_MISMATCH,
        EXTENSION_KERNELS_MISSING);
    explains(ROCM_SDK_WHEEL_MISMATCH, ROCM_LIBRARY_MISSING, MIXED_ROCM_LIBRARIES)
        .addAll(Catalog.having(Trait.OWN_TO_A_PACKAGE));
    explains(ROCM_SDK_WHEEL_MISMATCH).addAll(Catalog.having(Trait.LACKS_KERNELS));
    explains(IGPU_SELECTED, WRONG_GFX_OVERRIDE, ROCM_SDK_WHEEL_MISMATCH, APU_MEMORY_LIMIT)
        .addAll(Catalog.having(Trait.LACKS_KERNELS));
    explains(WRONG_GFX_OVERRIDE, NEEDLESS_GFX_OVERRIDE, ROCM_SDK_WHEEL_MISMATCH)
        .addAll(Catalog.having(Trait.LACKS_KERNELS));
    explains(STALE_PATH_VARIABLE, ROCBLAS_KERNELS_MISSING, HIPBLASLT_KERNELS_MISSING);
    explains(
        TORCH_KERNELS_MISSING,
        ROCBLAS_KERNELS_MISSING,
        HIPBLASLT_KERNELS_MISSING,
        FUSED_ATTENTION_UNAVAILABLE,
        EXTENSION_KERNELS_MISSING);
    explains(ROCBLAS_KERNELS_MISSING, HIPBLASLT_KERNELS_MISSING, FUSED_ATTENTION_UNAVAILABLE);
  }

  private RootCauseTable() {}

  /** A finding hides none that is worse than itself, or that is about another GPU or package. */
  static boolean hides(Finding root, Finding other) {
    Catalog cause = Catalog.of(other);
    return TABLE.getOrDefault(Catalog.of(root), Set.of()).contains(cause)
        && root.severity().compareTo(other.severity()) <= 0
        && (root.gpus().isEmpty() || root.gpus().containsAll(other.gpus()))
        && (root.pkg() == null
            || other.pkg() == null
            || root.pkg().equals(other.pkg())
            || (root.pkg().equals("torch") && !cause.has(Trait.OWN_TO_A_PACKAGE)));
  }

  /** Adds to the root's row, and returns that. */
  private static Set<Catalog> explains(Catalog root, Catalog... others) {
    Set<Catalog> row = TABLE.computeIfAbsent(root, _ -> EnumSet.noneOf(Catalog.class));
    Collections.addAll(row, others);
    return row;
  }
}
