package rocvet.pastes;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.pastes.Pastes.PIP_LIST;
import static rocvet.pastes.Pastes.ROCMINFO;
import static rocvet.pastes.Pastes.check;
import static rocvet.pastes.Pastes.collectEnv;
import static rocvet.pastes.Pastes.comfy;
import static rocvet.pastes.Pastes.explain;
import static rocvet.pastes.Pastes.faults;
import static rocvet.pastes.Pastes.run;
import static rocvet.testing.Card.RX_6700_XT;
import static rocvet.testing.Card.RX_7900_XTX;

import java.util.List;
import org.junit.jupiter.api.Test;
import rocvet.host.Permission;
import rocvet.testing.Cli;
import rocvet.testing.Machine;
import rocvet.testing.Slow;

@Slow
class PasteDiagnosisTest {
  private static final String NO_KERNELS = "torch-kernels-missing";
  private static final String CRASH = "Segmentation fault (core dumped)\n";
  private static final String INVALID = "RuntimeError: HIP error: invalid device function\n";
  private static final String HEALTHY =
      collectEnv("2.8.0+rocm6.4", "6.4.43482", "AMD Radeon RX 7900 XTX (gfx1100)");
  private static final String UNSERVED =
      collectEnv("2.8.0+rocm6.4", "6.4.43482", "AMD Radeon RX 6700 XT (gfx1031)");

  private static String withoutGpu(String torch) {
    return collectEnv(torch, "N/A", "No CUDA").replace("available: True", "available: False");
  }

  @Test
  void noCudaDeviceIsNoFaultWhereNoneIsWanted() {
    for (var text :
        List.of(
            "torch.sort gives a wrong result\n" + withoutGpu("2.5.1+cpu"),
            "My Radeon Pro 5500M is slow\n" + withoutGpu("2.2.2").replace("Ubuntu", "macOS"),
            "I use DirectML on my RX 7900 XTX\n" + withoutGpu("2.4.1+cpu"),
            "It is fine on a friend's RX 6800\n" + withoutGpu("2.5.1+xpu"))) {
      var json = explain(text);
      assertThat(json.list("findings")).as(text).isEmpty();
      assertThat(json.get("last_error")).as(text).isNull();
    }
    assertThat(faults(explain("ROCm finds nothing\n" + withoutGpu("2.5.1+cpu"))))
        .startsWith("cpu-wheel");
  }

  @Test
  void aWrongBuildLeavesNoGuessesAndIsFixedOnItsOwnMachine() {
    var text = "I have an RX 7900 XTX\n" + withoutGpu("2.5.1+cu124");
    assertThat(faults(explain(text))).containsExactly("cuda-wheel");
    assertThat(run(text, "explain").out()).endsWith("Next, on that machine: rocvet install\n");
  }

  @Test
  void aBannerAndABareCrashNameTheMissingKernels() {
    var json = explain(comfy("2.8.0+rocm6.4", "gfx1031", "AMD Radeon RX 6700 XT") + CRASH);
    assertThat(faults(json)).containsExactly(NO_KERNELS);
    assertThat(json.get("findings.0.status")).isEqualTo("confirmed");
    assertThat(json.get("findings.0.line")).isEqualTo(7L);
    assertThat(json.get("findings.0.remedy.commands.0"))
        .isEqualTo("export HSA_OVERRIDE_GFX_VERSION=10.3.0");
    assertThat(faults(explain(comfy("2.8.0+rocm6.4", "gfx1030", "AMD Radeon RX 6700 XT") + CRASH)))
        .isEmpty();
  }

  @Test
  void aHealthyPasteIsOkAndNamesTheCommandForTheRest() {
    var json = check(HEALTHY);
    assertThat(json.get("verdict")).isEqualTo("ok");
    assertThat(json.each("unknown", "command")).containsExactly("rocvet report");
    assertThat(faults(explain(HEALTHY + "KeyError: 'label'"))).isEmpty();
  }

  @Test
  void whatIsNotSaidIsUnknownAndNoFault() {
    var gpuOnly = check(ROCMINFO);
    assertThat(gpuOnly.list("findings")).isEmpty();
    assertThat(gpuOnly.each("unknown", "command"))
        .containsExactly("python3 -m torch.utils.collect_env");
    var torchOnly = check("torch==2.8.0+cpu\n");
    assertThat(torchOnly.list("findings")).isEmpty();
    assertThat(torchOnly.each("unknown", "command")).containsExactly("lspci -nn -d 1002:");
    assertThat(run(ROCMINFO, "check", "--from", "-").status()).isEqualTo(2);
    assertThat(run("It does not work.", "check", "--from", "-").err())
        .contains("a GPU or a PyTorch");
  }

  @Test
  void theTablesSpeakOnlyForPyTorchsOwnWheels() {
    var amds = UNSERVED.replace("2.8.0+rocm6.4", "2.9.1+rocm7.2.0.git7e1940d4");
    assertThat(faults(check(amds))).isEmpty();
    assertThat(check(amds).get("unknown.0.command").toString()).contains("get_arch_list");
    assertThat(faults(check(amds + "arch list: ['gfx942', 'gfx1100']")))
        .containsExactly(NO_KERNELS);
    assertThat(faults(check(collectEnv("2.8.0+rocm6.4", "6.4.1", "AMD Radeon VII (gfx906)"))))
        .containsExactly("rocblas-kernels-missing");
  }

  @Test
  void aNamedCardMayRunUnderAnOverrideThatIsNotShown() {
    var prose = "I have an RX 6700 XT, with torch 2.8.0+rocm6.4.\n";
    assertThat(faults(explain(prose + "KeyError: 'label'"))).isEmpty();
    assertThat(faults(explain(prose + CRASH))).containsExactly(NO_KERNELS);
    assertThat(check(prose).get("findings.0.severity")).isEqualTo("warning");
    assertThat(faults(check(prose + "export HSA_OVERRIDE_GFX_VERSION=10.3.0\n"))).isEmpty();
    assertThat(faults(check(prose + "export HSA_OVERRIDE_GFX_VERSION=11.0.0\n")))
        .containsExactly("wrong-gfx-override");
    assertThat(faults(check(prose + "I also tried HSA_OVERRIDE_GFX_VERSION=11.0.0\n")))
        .doesNotContain("wrong-gfx-override");
    assertThat(faults(check("Please help. I set HSA_OVERRIDE_GFX_VERSION=10.3.0. " + prose)))
        .isEmpty();
  }

  @Test
  void anIgpuIsAFaultOnlyWhereTorchIsSeenOnIt() {
    var both = ROCMINFO.replace("gfx1031", "gfx1100").replace("6700 XT", "7900 XT");
    both = "Name: gfx1036\nMarketing Name: AMD Radeon Graphics\n" + both.replace("73df", "744c");
    assertThat(faults(check(both + PIP_LIST))).isEmpty();
    assertThat(faults(explain(both + comfy("2.8.0+rocm6.4", "gfx1036", "AMD Radeon") + INVALID)))
        .startsWith("igpu-selected");
  }

  @Test
  void aCompanionOfAnotherReleaseIsFoundInAList() {
    assertThat(faults(check(PIP_LIST.replace("0.23.0", "0.21.0"))))
        .containsExactly("torch-companion-mismatch");
  }

  @Test
  void vllmsSymptomGivesWayToTheWheel() {
    var text = "I have an MI300X and torch 2.8.0+cu128.\nRuntimeError: Failed to infer device type";
    assertThat(faults(explain(text)))
        .startsWith("cuda-wheel")
        .doesNotContain("vllm-platform-undetected");
  }

  @Test
  void zludaAndDirectMlWantTheTorchThatTheyHave() {
    var text = "I have an RX 6700 XT.\npytorch version: 2.7.0+cu118\n";
    assertThat(faults(explain(text))).containsExactly("cuda-wheel");
    assertThat(faults(explain(text + "Device: cuda:0 AMD Radeon RX 6700 XT [ZLUDA]"))).isEmpty();
    assertThat(faults(explain(text.replace("cu118", "cpu") + "Using directml"))).isEmpty();
  }

  @Test
  void windowsGetsNoLinuxCommand() {
    for (var text :
        List.of(
            "I have an RX 9070 XT.\npytorch version: 2.8.0+cpu\n** Platform: Windows\n",
            "My RX 9070 XT, on Windows 11, with torch 2.8.0+cu128\n",
            "My RX 6700 XT (gfx1031) on Windows 11:\n" + INVALID,
            "PS C:\\ai> pip list\ntorch 2.8.0+cpu\n")) {
      for (var screen : List.of(run(text, "check", "--from", "-"), run(text, "explain"))) {
        assertThat(screen.out())
            .doesNotContain("export ", "lspci", "python3", "download.pytorch.org", "rocvet report");
      }
    }
    assertThat(faults(check("My RX 9070 XT, on Windows 11, with torch 2.8.0+cu128")))
        .containsExactly("cuda-wheel");
  }

  @Test
  void theReadersMachineIsNotMixedIn() {
    var json = explain(HEALTHY + "RuntimeError: No HIP GPUs are available\n");
    assertThat(json.each("findings", "status")).containsOnly("possible");
    assertThat(json.each("ruled_out", "id")).doesNotContain("no-device-permission");
    assertThat(explain(HEALTHY + INVALID).each("ruled_out", "id")).containsExactly(NO_KERNELS);
  }

  @Test
  void aProgramsOwnOutputIsStillCheckedAgainstItsMachine() {
    var own = Machine.with(RX_7900_XTX).rocmTorch().refusing("/dev/kfd", Permission.DENIED);
    var log = "torch 2.8.0+rocm6.4 on gfx1100\nRuntimeError: No HIP GPUs are available\n";
    assertThat(Cli.run(own.host(), log, "explain").out())
        .contains("Confirmed: no-device-permission");
    assertThat(Cli.run(own.host(), "```\n" + log + "```\n", "explain").out())
        .doesNotContain("(confirmed)");
  }

  @Test
  void aSnapshotInTheTextIsTheMachine() {
    var report = Machine.with(RX_6700_XT).rocmTorch().run("report").out();
    for (var text : List.of(INVALID + report, report, report.replaceAll("(?m)^", "> "))) {
      var json = explain(text);
      assertThat(faults(json)).startsWith(NO_KERNELS);
      assertThat(json.get("findings.0.status")).isEqualTo("confirmed");
    }
    var cut = explain(INVALID + report.substring(0, report.length() - 400));
    assertThat(faults(cut)).startsWith(NO_KERNELS);
    assertThat(cut.each("unknown", "what")).contains("the snapshot");
  }

  @Test
  void aSecondSetUpInAThreadIsNotMixedIn() {
    var json = check(HEALTHY + "Same here:\n" + UNSERVED.replace("2.8.0", "2.9.1") + ROCMINFO);
    assertThat(faults(json)).isEmpty();
    assertThat(json.each("unknown", "what")).contains("the second set-up");
  }

  @Test
  void aPasteMayComeInOneFileAndTheLogInAnother() {
    var host = Machine.with().file("/tmp/env.txt", UNSERVED).host();
    assertThat(Cli.run(host, CRASH, "explain", "--from", "/tmp/env.txt").out())
        .contains("error[" + NO_KERNELS + "]");
    assertThat(run(PIP_LIST, "check", "--from", "-", "--gfx", "gfx1010").out())
        .contains("error[" + NO_KERNELS + "]");
  }
}
