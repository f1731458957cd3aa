package rocvet.commands.scan;

import java.util.List;
import rocvet.diagnosis.Catalog;

/** Every cause that a scan can report. Each has a file of cases in src/test/resources/scan. */
public final class ScanCauses {
  public static final List<Catalog> ALL =
      List.of(
          Catalog.CUDA_REQUIREMENT,
          Catalog.CUDA_TOOLKIT_EXPECTED,
          Catalog.CUDA_VERSION_ASSUMED,
          Catalog.HARDCODED_GFX_OVERRIDE,
          Catalog.HARDCODED_ROCM_PATH,
          Catalog.HIPIFY_SOURCE_OMITTED,
          Catalog.INLINE_PTX,
          Catalog.NVCC_ONLY_CODE,
          Catalog.NVCC_ONLY_FLAG,
          Catalog.NVIDIA_ONLY_HEADER,
          Catalog.NVIDIA_ONLY_NAME,
          Catalog.NVIDIA_SMI_MISSING,
          Catalog.UNDEFINED_SYMBOLS_ALLOWED,
          Catalog.WARP_SIZE_ASSUMED);

  private ScanCauses() {}
}
