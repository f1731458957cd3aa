package rocvet.commands.install;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.ParsedJson;

class PlannerTest {
  private final Machine machine = Machine.with(Card.RX_7900_XTX).torch("2.7.1+cu126");

  @Test
  void keepsTheReleaseAndBringsTheCompanions() {
    machine.installed("torchvision", "0.22.1", "torch==2.7.1");
    assertThat(plan("torchaudio").get("plan.requirements"))
        .isEqualTo(
            List.of(
                "torch==2.7.1+rocm6.3",
                "torchvision==0.22.1+rocm6.3",
                "torchaudio==2.7.1+rocm6.3"));
    assertThat(plan("--torch", "2.9").get("plan.torch")).isEqualTo("2.9.1+rocm6.4");
    assertThat(plan("--torch", "2.9.0+rocm6.3").get("plan.torch")).isEqualTo("2.9.0+rocm6.3");
    assertThat(plan("--torch", "2.1").get("result"))
        .as("not 2.10, nor for 3.12")
        .isEqualTo("refused");
  }

  @Test
  void respectsTheCapsThatHold() {
    machine.installed(
        "trainer",
        "1.0",
        "torch (>=2,<2.12)",
        "torch<2; extra == 'old'",
        "torch<2.3; sys_platform == 'darwin'");
    machine.installed("forced", "1.0", "torch==2.4.0");
    assertThat(plan("--gfx", "gfx1151").get("plan.torch")).isEqualTo("2.11.0+rocm7.2");
    assertThat(plan("--gfx", "gfx1103").get("reason"))
        .asString()
        .contains("trainer 1.0 needs torch>=2,<2.12");
  }

  @Test
  void theRemedyKeepsWithinAnAddOnsCapToo() {
    machine.installed("torchtune", "1.0", "torch<2.12");
    assertThat(machine.check("gfx1151").findings().getFirst().remedy().commands().toString())
        .contains("torch==2.11.0+rocm7.2");
  }

  @Test
  void dropsOnlyTheCudaPackagesThatNothingNeeds() {
    machine
        .installed("torch", "2.7.1+cu126", "nvidia-cudnn-cu12", "cuda-toolkit[nvtx]", "sympy")
        .installed("cuda_toolkit", "12.6", "nvidia-nvtx-cu12; extra == 'nvtx'")
        .installed("whisper", "1.0", "torch", "nvidia-cudnn-cu12; extra == 'gpu'")
        .installed("nvidia_cudnn_cu12", "9.1", "nvidia-cublas-cu12");
    Stream.of("nvidia_cublas_cu12", "nvidia_nvtx_cu12", "nvidia_nccl_cu11", "nvidia_ml_py", "sympy")
        .forEach(name -> machine.installed(name, "1.0"));
    assertThat(plan().each("plan.move_aside", "name"))
        .containsOnly("torch", "cuda-toolkit", "nvidia-nvtx-cu12", "nvidia-nccl-cu11");
  }

  @Test
  void findsWhatAFolderOfWheelsOffers() {
    Stream.of(
            "torch-2.7.1+cu126",
            "torch-2.14.0+rocm10.1.0",
            "torch-2.16.0a0+rocm10.3.0a20261201",
            "torch-2.16.0a0+rocm10.3.0a20261202",
            "torch-2.16.0a0+rocm10.3.0a20261203",
            "torchvision-0.31.0a0+rocm10.3.0a20261201",
            "torchvision-0.31.0a0+rocm10.3.0a20261202")
        .forEach(name -> machine.file("/wheels/" + name + "-cp312-cp312-linux_x86_64.whl", ""));
    assertThat(plan("--index-url", "/wheels").get("plan.torch")).isEqualTo("2.14.0+rocm10.1.0");
    assertThat(plan("--index-url", "/wheels", "--nightly", "torchvision").get("plan.requirements"))
        .isEqualTo(
            List.of(
                "torch[device-gfx1100]==2.16.0a0+rocm10.3.0a20261202",
                "torchvision[device-gfx1100]==0.31.0a0+rocm10.3.0a20261202"));
  }

  @Test
  void badOptionsAreNamed() {
    for (var words :
        List.of("numpy", "--torch=latest", "--index-url=ada:s3cr3t@host/simple", "--venv=/etc")) {
      var result = machine.run("install", "--dry-run", words);
      assertThat(result.status()).as(words).isEqualTo(2);
      assertThat(result.err()).contains(words.split("=")[0]).doesNotContain("s3cr3t");
    }
  }

  private ParsedJson plan(String... more) {
    var words = Stream.concat(Stream.of("install", "--dry-run", "--json"), Stream.of(more));
    return ParsedJson.parse(machine.run(words.toArray(String[]::new)).out());
  }
}
