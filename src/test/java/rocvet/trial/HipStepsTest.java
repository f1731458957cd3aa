package rocvet.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Card.RADEON_780M;
import static rocvet.testing.Card.RX_5700_XT;
import static rocvet.testing.Card.RX_6700_XT;
import static rocvet.testing.Card.RX_7900_XTX;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.host.Permission;
import rocvet.survey.rocm.HipLibrariesReader;
import rocvet.testing.Card;
import rocvet.testing.Machine;

class HipStepsTest {
  private static Machine machine(String fault, Card... cards) {
    return TrialMachine.withRuntime(Machine.with(cards), TrialMachine.ROCM)
        .env("HIP_FAULT", fault)
        .env("HIP_COUNT", "" + cards.length);
  }

  @Test
  void aWorkingRuntimePassesOnEachGpuButProvesNothingOfATorchThatIsAbsent() {
    var tested = TrialMachine.test(machine("", RX_7900_XTX, RX_7900_XTX));
    assertThat(tested.steps("pass"))
        .containsExactly(
            "hip-runtime",
            "hip-devices",
            "hip-device@0",
            "hip-copy@0",
            "hip-kernel@0",
            "hip-sgemm@0",
            "hip-device@1",
            "hip-copy@1",
            "hip-kernel@1",
            "hip-sgemm@1");
    assertThat(tested.step("hip-runtime").get("detail"))
        .asString()
        .startsWith("HIP 6.4.43482 from ");
    assertThat(tested.json().get("devices.1.pci")).isEqualTo("0000:04:00.0");
    assertThat(tested.json().get("devices.1.memory_total_bytes")).isEqualTo(12L << 30);
    assertThat(tested.json().list("disagreements")).isEmpty();
    assertThat(tested.causes()).containsExactly("torch-missing");
    assertThat(tested.status()).isEqualTo(1);
  }

  @Test
  void whereNothingCanRunChecksErrorsStand() {
    var tested = TrialMachine.test(Machine.with(RX_7900_XTX).withoutDriver());
    assertThat(tested.causes()).containsExactly("driver-not-loaded", "torch-missing");
    assertThat(tested.status()).isEqualTo(1);
  }

  @Test
  void aGpuThatRunsKernelsOverrulesFilesThatShowNone() {
    var tested = TrialMachine.test(machine("").env("HIP_COUNT", "1"));
    assertThat(tested.causes()).doesNotContain("no-amd-gpu");
    assertThat(tested.json().each("disagreements", "said"))
        .containsExactly("predicted 0 visible GPUs", "reports the error no-amd-gpu");
  }

  @Test
  void skippedStepsAreNoSuccess() {
    var tested = TrialMachine.test(Machine.with(RX_7900_XTX), "--ignore", "torch-missing");
    assertThat(tested.steps("pass")).isEmpty();
    assertThat(tested.json().get("verdict")).isEqualTo("unknown");
    assertThat(tested.json().get("unknown.0.reason"))
        .asString()
        .contains("PyTorch is not installed");
    assertThat(tested.status()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "error-98, hip-kernel@0 fail, torch-kernels-missing, invalid device function",
    "abort, hip-sgemm@0 crash, rocblas-kernels-missing, killed by SIGABRT",
    "segfault, hip-kernel@0 crash, unexplained-failure, killed by SIGSEGV in libamdhip64.so",
    "wrong, hip-kernel@0 fail, wrong-results, 1 of 4099 values differ; number 4098 is NaN"
  })
  void aFaultIsPinnedOnItsStepAndTheOthersRun(
      String fault, String failure, String cause, String detail) {
    var machine = machine(fault, RX_7900_XTX);
    var tested = TrialMachine.test(machine);
    assertThat(tested.failures()).containsExactly(failure);
    assertThat(tested.step(failure.split(" ")[0]).get("detail")).asString().contains(detail);
    assertThat(tested.steps("pass")).hasSize(5);
    assertThat(tested.causes()).containsExactly(cause, "torch-missing");
    assertThat(tested.json().get("findings.0.gpu")).isEqualTo(0L);
    assertThat(machine.files().at(Machine.HOME + "/project").toFile().list())
        .containsExactly("notes");
  }

  @Test
  void aCrashShowsItsErrorAndNotTheListAfterIt() {
    assertThat(machine("abort", RX_7900_XTX).run("test").out())
        .contains("\n             rocBLAS error: Cannot read")
        .doesNotContain("lazy_gfx908");
  }

  @Test
  void aCompilerThatCannotAskTheRuntimeIsToldTheTarget() {
    var tested = TrialMachine.test(machine("no-target", RX_7900_XTX));
    assertThat(tested.failures()).isEmpty();
    assertThat(tested.steps("pass")).contains("hip-kernel@0");
  }

  @Test
  void aFailedCompilationIsNotLaidToMiopen() {
    var tested = TrialMachine.test(machine("no-compile", RX_7900_XTX));
    assertThat(tested.failures()).containsExactly("hip-kernel@0 fail");
    assertThat(tested.causes()).containsExactly("unexplained-failure", "torch-missing");
  }

  @Test
  void aCopyThatCannotBeTrustedStopsThatGpu() {
    var tested = TrialMachine.test(machine("short-copy", RX_7900_XTX));
    assertThat(tested.failures()).containsExactly("hip-copy@0 fail");
    assertThat(tested.steps("skipped")).contains("hip-kernel@0", "hip-sgemm@0");
  }

  @Test
  void absentLibrariesSkipTheirSteps() {
    var machine =
        machine("", RX_7900_XTX)
            .without(TrialMachine.ROCM + "/librocblas.so", TrialMachine.ROCM + "/libhiprtc.so");
    var tested = TrialMachine.test(machine);
    assertThat(tested.failures()).isEmpty();
    assertThat(tested.steps("skipped")).startsWith("hip-kernel@0", "hip-sgemm@0");
  }

  @Test
  void aSoundOverrideIsTriedAndOfferedIfItCures() {
    var machine = machine("abort", RX_6700_XT).env("HIP_CURE", "10.3.0");
    var tested = TrialMachine.test(machine);
    assertThat(tested.json().each("retries", "result")).containsExactly("pass");
    assertThat(tested.json().get("retries.0.commands"))
        .isEqualTo(List.of("export HSA_OVERRIDE_GFX_VERSION=10.3.0"));
    assertThat(tested.json().get("findings.0.remedy.commands.0"))
        .isEqualTo("export HSA_OVERRIDE_GFX_VERSION=10.3.0");
    assertThat(tested.status()).isEqualTo(1);
  }

  @Test
  void anOverrideThatDoesNotCureIsNotOffered() {
    var tested = TrialMachine.test(machine("error-98", RX_6700_XT));
    assertThat(tested.json().each("retries", "result")).containsExactly("fail");
    assertThat(tested.json().get("findings.0.remedy.commands").toString())
        .doesNotContain("HSA_OVERRIDE");
  }

  @Test
  void anUnsoundOverrideIsNeverTried() {
    var machine = machine("error-98", RX_5700_XT, RADEON_780M).env("HIP_CURE", "10.3.0");
    assertThat(TrialMachine.test(machine).json().list("retries")).isEmpty();
    assertThat(TrialMachine.notes(machine)).containsExactly("launch 0 plain", "launch 1 plain");
  }

  @Test
  void theRunWinsOverCheckAndRocminfo() {
    var machine = machine("swapped", RX_7900_XTX, RX_7900_XTX);
    TrialMachine.program(
        machine,
        "/usr/bin/rocminfo",
        "echo '  Name:    gfx1100  '; echo '    Name: amdgcn-amd-amdhsa--gfx1100'");
    var tested = TrialMachine.test(machine, "--device", "1");
    assertThat(tested.steps("pass")).noneMatch(name -> name.endsWith("@0"));
    assertThat(tested.json().each("disagreements", "about"))
        .containsExactly("order", "order", "count");
    assertThat(tested.json().get("disagreements.2.with")).isEqualTo("rocminfo");
    assertThat(tested.json().get("rocminfo.targets")).isEqualTo(List.of("gfx1100"));
  }

  @Test
  void noDeviceGetsTheCauseThatTheFilesShowOrElseSaysThatTheyShowNone() {
    var healthy = machine("", RX_7900_XTX).env("HIP_COUNT", "0");
    var tested = TrialMachine.test(healthy);
    assertThat(tested.causes()).startsWith("no-gpu-visible");
    assertThat(tested.json().get("findings.0.remedy.commands.0"))
        .isEqualTo("AMD_LOG_LEVEL=3 rocvet test -v");
    assertThat(tested.json().get("disagreements.0.said")).isEqualTo("predicted 1 visible GPU");
    tested = TrialMachine.test(healthy.groups().refusing("/dev/kfd", Permission.DENIED));
    assertThat(tested.causes()).startsWith("no-device-permission");
    assertThat(tested.json().list("disagreements")).isEmpty();
  }

  @Test
  void theRuntimeSeesExactlyTheUsersVariables() {
    var machine =
        machine("environment", RX_7900_XTX)
            .env("LD_LIBRARY_PATH", "/some where")
            .env("LD_PRELOAD", "libm.so.6")
            .env("JAVA_TOOL_OPTIONS", "-XX:+NoSuchFlag")
            .env("LC_ALL", "C");
    assertThat(TrialMachine.test(machine).steps("pass")).hasSize(6);
    assertThat(TrialMachine.notes(machine).stream().filter(line -> line.startsWith("0 ")))
        .containsExactlyInAnyOrderElementsOf(
            machine.host().variables().entrySet().stream().map(entry -> "0 " + entry).toList());
  }

  @Test
  void aBundledComgrIsLoadedFirstSinceHipAsksForItByAnotherName() {
    var machine = Machine.with(RX_7900_XTX).rocmTorch();
    var comgr = Machine.SITE + "/torch/lib/libamd_comgr.so";
    machine.file(comgr, "");
    assertThat(
            HipLibrariesReader.read(machine.host(), machine.check().facts())
                .orElseThrow()
                .preloads())
        .map(String::valueOf)
        .containsExactly(comgr);
  }

  @Test
  void theRocksLibrariesAreLoadedByPathFromTheirWheels() {
    var machine = Machine.with(RX_7900_XTX);
    machine.wheels().family("7.13.0", "gfx1100");
    var libraries = HipLibrariesReader.read(machine.host(), machine.check().facts()).orElseThrow();
    assertThat(libraries.runtime())
        .hasToString(Machine.SITE + "/_rocm_sdk_core/lib/libamdhip64.so.7");
    assertThat(libraries.rocblas())
        .hasToString(Machine.SITE + "/_rocm_sdk_libraries_gfx1100/lib/librocblas.so.5");
  }

  @ParameterizedTest
  @CsvSource({
    "--device, 1, the only visible GPU is 0",
    "--device, gpu, not a GPU's number",
    "--timeout, 0, not a number of seconds",
    "--timeout, NaN, not a number of seconds"
  })
  void badOptionsAreRefused(String option, String value, String message) {
    var result = machine("", RX_7900_XTX).run("test", "--json", option, value);
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains(message);
    assertThat(result.out()).isEmpty();
  }
}
