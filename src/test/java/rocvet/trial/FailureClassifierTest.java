package rocvet.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Card.RX_6700_XT;
import static rocvet.testing.Card.RX_6900_XT;
import static rocvet.testing.Card.RX_7900_XTX;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import rocvet.causes.CauseContext;
import rocvet.findings.Finding;
import rocvet.testing.Compiled;
import rocvet.testing.Machine;

class FailureClassifierTest {
  private static List<String> causes(
      Machine machine, StepKind kind, StepDevice device, StepResult.Ending ending, String output) {
    var check = machine.check();
    var step =
        new StepResult(new PendingStep(kind, device), ending, Duration.ZERO, "detail", output);
    return new FailureClassifier(check, new ObservedGpus(check.prediction()), Duration.ofSeconds(1))
        .of(step).stream().map(failure -> failure.finding().id()).toList();
  }

  private static List<String> onGpu(Machine machine, StepResult.Ending ending, String output) {
    return causes(machine, StepKind.MATMUL, new StepDevice.OnGpu(0), ending, output);
  }

  @Test
  void aBareSegfaultIsMissingKernelsOnlyWhereTheyAreMissing() {
    assertThat(onGpu(Machine.with(RX_6700_XT).rocmTorch(), StepResult.Ending.CRASH, ""))
        .containsExactly("torch-kernels-missing");
    assertThat(onGpu(Machine.with(RX_6900_XT).rocmTorch(), StepResult.Ending.CRASH, ""))
        .containsExactly("unexplained-failure");
  }

  @Test
  void aWrongOverrideComesBeforeItsSymptoms() {
    var machine = Machine.with(RX_7900_XTX).rocmTorch().env("HSA_OVERRIDE_GFX_VERSION", "10.3.0");
    assertThat(onGpu(machine, StepResult.Ending.WRONG, ""))
        .containsExactly("wrong-gfx-override", "wrong-results");
    assertThat(onGpu(machine, StepResult.Ending.TIMEOUT, "")).containsExactly("wrong-gfx-override");
    assertThat(
            onGpu(
                machine,
                StepResult.Ending.CRASH,
                "Memory access fault by GPU node-1 on address (nil)"))
        .containsExactly("wrong-gfx-override");
  }

  @Test
  void anOverrideThatIsNotSetIsNotBlamed() {
    var machine = Machine.with(RX_7900_XTX).rocmTorch();
    assertThat(
            onGpu(
                machine,
                StepResult.Ending.CRASH,
                "Memory access fault by GPU node-1 on address (nil)"))
        .containsExactly("gpu-memory-fault");
    assertThat(
            onGpu(
                machine,
                StepResult.Ending.FAIL,
                "torch.OutOfMemoryError: HIP out of memory. Tried to allocate 2.00 MiB"))
        .containsExactly("out-of-memory");
  }

  @Test
  void onlyATimeOutOnTheGpuIsAGpuHang() {
    var machine = Machine.with(RX_7900_XTX).rocmTorch();
    assertThat(onGpu(machine, StepResult.Ending.TIMEOUT, "")).containsExactly("gpu-hang");
    assertThat(
            causes(machine, StepKind.TORCH_IMPORT, StepDevice.ANY, StepResult.Ending.TIMEOUT, ""))
        .containsExactly("unexplained-failure");
  }

  @Test
  void aMissingRequirementLeadsToPipCheck() {
    var detail = "ModuleNotFoundError: No module named 'typing_extensions'";
    var step =
        new StepResult(
            new PendingStep(StepKind.TORCH_IMPORT, StepDevice.ANY),
            StepResult.Ending.FAIL,
            Duration.ZERO,
            detail,
            detail);
    var context = CauseContext.of(Machine.with(RX_7900_XTX).rocmTorch().check().facts());
    assertThat(FallbackFindings.of(step, context, Duration.ofSeconds(1)).remedy().commands())
        .containsExactly(Machine.VENV + "/bin/python -m pip check");
  }

  @Test
  void aMissingLibraryIsBlamedOnlyForTheImportErrorThatItGives() {
    var rocm = Compiled.withRocmTorch();
    rocm.addOn("ops", "", rocm.c10(), rocm.library("/usr/local/lib/libmpi.so.40", ""));
    var machine = rocm.machine();
    var absent = ": cannot open shared object file: No such file or directory";
    assertThat(ofImport(machine, "ImportError: libmpi.so.40" + absent))
        .singleElement()
        .satisfies(finding -> assertThat(finding.summary()).endsWith("cannot load libmpi.so.40"));
    assertThat(ofImport(machine, "ImportError: libpng16.so.16" + absent))
        .isNotEmpty()
        .noneMatch(finding -> finding.summary().contains("libmpi"));
    assertThat(ofImport(machine, "ModuleNotFoundError: No module named 'einops'"))
        .extracting(Finding::id)
        .containsExactly("unexplained-failure");
  }

  private static List<Finding> ofImport(Machine machine, String output) {
    var check = machine.check();
    var task = new PendingStep(StepKind.ADD_ON, StepDevice.ANY, "ops", List.of("ops"));
    var step = new StepResult(task, StepResult.Ending.FAIL, Duration.ZERO, output, output);
    return new FailureClassifier(check, new ObservedGpus(check.prediction()), Duration.ofSeconds(1))
        .of(step).stream().map(FailureClassifier.Failure::finding).toList();
  }

  @Test
  void theGpusFaultsAreNotBlamedForTheCpu() {
    var machine = Machine.with(RX_6700_XT).rocmTorch();
    assertThat(causes(machine, StepKind.MATMUL, StepDevice.CPU, StepResult.Ending.CRASH, ""))
        .containsExactly("unexplained-failure");
  }

  @Test
  void aTorchOfAnotherBuildIsTheCauseOfHavingNoGpu() {
    var machine = Machine.with(RX_7900_XTX).torch("2.8.0+cu128");
    assertThat(causes(machine, StepKind.TORCH_DEVICES, StepDevice.ANY, StepResult.Ending.FAIL, ""))
        .containsExactly("cuda-wheel");
  }
}
