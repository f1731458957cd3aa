package rocvet.logs;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.logs.Logs.answer;
import static rocvet.logs.Logs.read;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.RX_7900_XTX;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.host.Permission;
import rocvet.testing.Machine;

/** What a message comes to in the light of the machine, or of the rest of its report. */
class SymptomsTest {
  private static final String NO_PLATFORM = "RuntimeError: Failed to infer device type";
  private static final String NO_DRIVER = "RuntimeError: 0 active drivers ([]).";
  private static final String NO_FP8 =
      "ValueError: type fp8e4nv not supported in this architecture";

  @ParameterizedTest
  @ValueSource(strings = {NO_PLATFORM, NO_DRIVER})
  void aSymptomGivesWayToTheMachinesFault(String log) {
    assertThat(explain(Machine.with(RX_7900_XTX).torch("2.8.0+cu128").check(), log))
        .startsWith("confirmed cuda-wheel")
        .doesNotContain("possible vllm-platform-undetected", "possible no-gpu-visible");
    assertThat(explain(Machine.with(RX_7900_XTX).torch("2.8.0+cpu").check(), log))
        .startsWith("confirmed cpu-wheel");
    var denied =
        Machine.with(RX_7900_XTX)
            .rocmTorch()
            .installed("triton_rocm", "3.4.0")
            .file(Machine.SITE + "/triton/__init__.py", "__version__ = '3.2.0'\n")
            .refusing("/dev/kfd", Permission.DENIED);
    assertThat(explain(denied.check(), log)).startsWith("confirmed no-device-permission");
  }

  @Test
  void aBareCrashIsLaidOnlyToAFaultThatTheMachineHas() {
    var crash = "Segmentation fault (core dumped)";
    var overridden =
        Machine.with(RX_7900_XTX).rocmTorch().env("HSA_OVERRIDE_GFX_VERSION", "10.3.0").check();
    assertThat(explain(overridden, crash)).containsExactly("confirmed wrong-gfx-override");
    assertThat(explain(overridden, "KeyError: 'loss'")).isEmpty();
    assertThat(explain(overridden, "GeForce RTX 4090\n" + crash)).isEmpty();
    assertThat(explain(overridden, "AMD arch: gfx942\n" + crash)).isEmpty();
    assertThat(explain(Machine.with(RX_7900_XTX).rocmTorch().check(), crash)).isEmpty();
  }

  @Test
  void vllmsOwnFaultsAreConfirmed() {
    var machine = Machine.with(RX_7900_XTX).rocmTorch();
    assertThat(explain(machine.check(), NO_PLATFORM))
        .startsWith("possible vllm-platform-undetected");
    assertThat(explain(machine.installed("vllm", "0.11.0+rocm700").check(), NO_PLATFORM))
        .containsExactly("confirmed amdsmi-mismatch");
    machine = Machine.with(RX_7900_XTX).rocmTorch().installed("vllm", "0.11.0+cu129");
    assertThat(explain(machine.check(), NO_PLATFORM))
        .containsExactly("confirmed vllm-platform-undetected");
  }

  @Test
  void aFailedProbeIsConfirmedByTheCardWithoutADriver() {
    var log = "amdgpu: probe of 0000:03:00.0 failed with error -12";
    assertThat(explain(Machine.with(MI210).rocmTorch().withoutNode(0, null).check(), log))
        .containsExactly("confirmed amdgpu-probe-failed");
  }

  @Test
  void aNumberFormatIsHeldAgainstTheGpuThatIsThereOrNamed() {
    var confirmed = List.of("confirmed dtype-unsupported");
    var possible = List.of("possible dtype-unsupported");
    var login = Machine.with().rocmTorch();
    assertThat(explain(Machine.with(MI210).rocmTorch().check(), NO_FP8)).isEqualTo(confirmed);
    assertThat(explain(login.check("gfx1100"), NO_FP8)).isEqualTo(confirmed);
    assertThat(explain(login.check("gfx942"), NO_FP8)).isEqualTo(possible);
    assertThat(explain(login.check(), NO_FP8)).isEqualTo(possible);
    assertThat(explain(null, "I have an MI210.\n" + NO_FP8)).isEqualTo(confirmed);
    assertThat(explain(null, "I have a 9070 XT.\n" + NO_FP8)).isEqualTo(possible);
    var old = "RuntimeError: Float8_e4m3fn is only supported for ROCm 6.5 and above";
    assertThat(explain(login.check("gfx1201"), old)).isEqualTo(confirmed);
  }

  @Test
  void aFormThatNeverNamesAmdIsNoFaultOfAnAmdSetUp() {
    var form = "### Describe the bug\n\nAssertionError: Torch not compiled with CUDA enabled\n";
    assertThat(answer(read(form))).isEqualTo("none");
    assertThat(answer(read(form, "My card is a 7900xtx."))).isEqualTo("cpu-wheel");
  }

  @Test
  void anNvidiaCardAtWorkOutweighsAMentionOfAmd() {
    var log = "The README has a part on ROCm.\ntorch.OutOfMemoryError: CUDA out of memory.";
    assertThat(answer(read(log))).isEqualTo("out-of-memory");
    assertThat(answer(read("Device: cuda:0 NVIDIA GeForce RTX 4060", log))).isEqualTo("none");
  }

  @Test
  void onlyASmallIgpuBesideACardIsSuspected() {
    var error = "RuntimeError: HIP error: invalid device function";
    var igpu = "Device: cuda:0 AMD Radeon(TM) Graphics";
    assertThat(answer(read("My card is an RX 9060 XT.", igpu, error))).isEqualTo("igpu-selected");
    assertThat(answer(read("gfx1036", "gfx1100", error))).isEqualTo("igpu-selected");
    assertThat(answer(read("gfx1151", igpu, error))).isEqualTo("torch-kernels-missing");
    assertThat(answer(read("gfx1151", "gfx1100", error))).isEqualTo("torch-kernels-missing");
  }

  private static List<String> explain(Diagnosis machine, String log) {
    return Explainer.explain(read(log), Optional.ofNullable(machine), IgnoredCauses.NOTHING)
        .findings()
        .stream()
        .map(each -> each.status() + " " + each.finding().id())
        .toList();
  }
}
