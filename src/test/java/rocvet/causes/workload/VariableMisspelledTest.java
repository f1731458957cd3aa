package rocvet.causes.workload;

import static rocvet.diagnosis.Catalog.VARIABLE_MISSPELLED;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.RX_6700_XT;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.testing.Machine;

class VariableMisspelledTest {

  @ParameterizedTest
  @CsvSource({
    "ROCm_PATH, ROCM_PATH",
    "HSA_OVERRIDE_GFX, HSA_OVERRIDE_GFX_VERSION",
    "HSA_OVERIDE_GFX_VERSION, HSA_OVERRIDE_GFX_VERSION",
    "HIP_VISIBLE_DEVICE, HIP_VISIBLE_DEVICES",
    "HIP_VISIBLE_DEVCIES, HIP_VISIBLE_DEVICES",
    "ROCM_VISIBLE_DEVICES, ROCR_VISIBLE_DEVICES",
    "HIP_VISIBLE, HIP_VISIBLE_DEVICES",
    "HIP_VISIBLE_DEV, HIP_VISIBLE_DEVICES",
    "ROCR_VISIBLE, ROCR_VISIBLE_DEVICES",
    "CUDA_VISIBLE, CUDA_VISIBLE_DEVICES",
    "HSA_OVERRIDE, HSA_OVERRIDE_GFX_VERSION",
    "HSA_OVERRIDE_GFX_VER, HSA_OVERRIDE_GFX_VERSION",
    "SA_OVERRIDE_GFX_VERSION, HSA_OVERRIDE_GFX_VERSION",
    "PYTORCH_HIP_ALLOC, PYTORCH_HIP_ALLOC_CONF",
    "TORCH_ROCM_AOTRITON_ENABLE, TORCH_ROCM_AOTRITON_ENABLE_EXPERIMENTAL",
    "ROCPROFILER_REGISTER_ENABLE, ROCPROFILER_REGISTER_ENABLED",
    "NCCL_P2P_DISABLED, NCCL_P2P_DISABLE",
    "RCCL_MSCCL_ENALBE, RCCL_MSCCL_ENABLE",
    "MIOPEN_DEBUG_CONV_WINOGARD, MIOPEN_DEBUG_CONV_WINOGRAD",
    "PYTORCH_ROCM_ARCHS, PYTORCH_ROCM_ARCH"
  })
  void aNearMissIsGivenItsRightName(String name, String meant) {
    assertThatCheck(Machine.with(MI210).rocmTorch().env(name, "0"))
        .hasOnlyWarning(VARIABLE_MISSPELLED)
        .shows(name, meant);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ROCM_ROOT",
        "ROCM_VERSION",
        "ROCM_ARCH",
        "ROCM_DIR",
        "HIP_ARCH",
        "HSA_PATH",
        "NVIDIA_VISIBLE_DEVICES",
        "AMD_VISIBLE_DEVICES",
        "HPU_VISIBLE_DEVICES",
        "CUDA_VISIBLE_DEVICES_0",
        "CUDA_LAUNCH_BLOCKING",
        "CUDA_PATH",
        "HSA_ENABLE_SDMA_GANG",
        "PYTORCH_XPU_ALLOC_CONF",
        "MIOPEN_LOG_LEVEL",
        "ROCBLAS_LAYER_MODE",
        "HSA_CU_MASK_SKIP_INIT",
        "GPU_MAX_ALLOC_PERCENT",
        "AMD_LOG_LEVEL_SIZE",
        "PYTORCH_HPU_ALLOC_CONF",
        "PYTORCH_MUSA_ALLOC_CONF",
        "PYTORCH_CUDA",
        "PYTORCH_ROCM",
        "GPU_DEVICE",
        "HIP_DEVICE",
        "ROCM_TARGET",
        "ROCM_PATCH",
        "VLLM_ROCM_USE_AITER_FP8BMM",
        "VLLM_ROCM_USE_AITER_MOE",
        "TRITON_HIP_LLD_PATH",
        "RAY_EXPERIMENTAL_NOSET_HIP_VISIBLE_DEVICES",
        "MIOPEN_DEBUG_AMD_WINOGRAD_MPASS_F3X9",
        "DISABLE_ADDMM_HIP_LT"
      })
  void otherProgramsVariablesAreNot(String name) {
    assertThatCheck(Machine.with(MI210).rocmTorch().env(name, "1")).lacks(VARIABLE_MISSPELLED);
  }

  @Test
  void aHarmfulValueIsNotPutUnderTheRightName() {
    assertThatCheck(Machine.with(MI210).rocmTorch().env("HSA_OVERRIDE_GFX", "10.3.0"))
        .hasOnlyWarning(VARIABLE_MISSPELLED)
        .hasCommands("unset HSA_OVERRIDE_GFX");
    assertThatCheck(Machine.with(RX_6700_XT).rocmTorch().env("HSA_OVERRIDE_GFX", "10.3.0"))
        .about(VARIABLE_MISSPELLED)
        .suggests("export HSA_OVERRIDE_GFX_VERSION=10.3.0");
  }

  @Test
  void aPathIsRenamedOnlyIfItExists() {
    var machine = Machine.with(MI210).rocmTorch().env("ROCm_PATH", "/opt/rocm");
    assertThatCheck(machine).hasOnlyWarning(VARIABLE_MISSPELLED).hasCommands("unset ROCm_PATH");
    assertThatCheck(machine.file("/opt/rocm/.info/version", "6.4.0\n"))
        .hasOnlyWarning(VARIABLE_MISSPELLED)
        .hasCommands("unset ROCm_PATH", "export ROCM_PATH=/opt/rocm")
        .isAutomatic(false);
  }

  @ParameterizedTest
  @CsvSource({
    "HIP_LAUNCH_BLOCKIN, 1",
    "HIP_VISIBLE, '0,0'",
    "MIOPEN_USER_DB, /proc/meminfo/db",
    "ROCBLAS_TENSILE_PATH, /tmp"
  })
  void aValueThatWouldMakeTheNextFindingIsOnlyRemoved(String name, String value) {
    assertThatCheck(Machine.with(MI210).rocmTorch().env(name, value))
        .hasOnlyWarning(VARIABLE_MISSPELLED)
        .hasCommands("unset " + name)
        .isAutomatic(false);
  }
}
