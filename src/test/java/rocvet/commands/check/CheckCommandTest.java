package rocvet.commands.check;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Card.RX_6700_XT;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.testing.Machine;
import rocvet.testing.ParsedJson;

class CheckCommandTest {
  private final Machine machine =
      Machine.with(RX_6700_XT).torch("2.4.0+rocm6.0", "gfx90a", "gfx1030", "gfx1100");

  @Test
  void theFirstScreenTellsTheStory() {
    var result = machine.run();
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).isEmpty();
    assertThat(result.out().lines())
        .containsSubsequence(
            "Driver   ✓ amdgpu on Linux 6.19.0; you have access to the GPU",
            "Python   ✓ 3.12.3 at ~/venv/bin/python (venv; from VIRTUAL_ENV)",
            "Torch    ✓ 2.4.0+rocm6.0, with its own ROCm 6.0",
            "Kernels  ✗ PyTorch has no GPU code for gfx1031",
            "error[torch-kernels-missing]: this PyTorch was not built for your Radeon RX 6700 XT"
                + " (gfx1031)",
            "  Seen: GPU 0 is gfx1031",
            "        PyTorch has code for gfx90a, gfx1030, gfx1100",
            "    rocvet fix",
            "  Or, for this terminal only:",
            "    export HSA_OVERRIDE_GFX_VERSION=10.3.0",
            "1 error. To read more: rocvet causes torch-kernels-missing",
            "Next: rocvet fix");
    assertThat(result.out()).doesNotContain("libtorch_hip.so");
    assertThat(machine.run("-v").out()).contains("gfx1100   torch/lib/libtorch_hip.so\n");
  }

  @Test
  void aCleanCheckPointsToTheProofAndPromisesNothingBesideAnIgnoredError() {
    assertThat(machine.run("--ignore", "torch-kernels-missing").out())
        .doesNotContain("should work")
        .endsWith("To test PyTorch: rocvet test\n");
    machine.env("HSA_OVERRIDE_GFX_VERSION", "10.3.0");
    assertThat(machine.run().out())
        .contains("PyTorch should work on your Radeon RX 6700")
        .endsWith("To prove it: rocvet test\n");
    assertThat(machine.run("--python", Machine.VENV, "--gfx", "gfx1031").out())
        .endsWith("on a machine with that GPU: rocvet test --python " + Machine.VENV + "\n");
    assertThat(machine.env("HIP_VISIBLE_DEVICES", "-1").run().out()).doesNotContain("should work");
  }

  @Test
  void aProfileIsEditedBeforeTheTerminalIs() {
    machine
        .env("HSA_OVERRIDE_GFX_VERSION", "11.0.0")
        .file(Machine.HOME + "/.bashrc", "export HSA_OVERRIDE_GFX_VERSION=11.0.0\n");
    assertThat(machine.run().out())
        .containsSubsequence(
            "~/.bashrc:1\n", "\n    sed -i", "\n    export HSA_OVERRIDE_GFX_VERSION=10.3.0\n");
  }

  @Test
  void theJsonHasItsPermanentKeys() {
    var json =
        ParsedJson.parse(
            machine
                .file(Machine.HOME + "/project/run.sh", "HIP_VISIBLE_DEVICES=1 python x.py\n")
                .run("check", "--json")
                .out());
    assertThat(json.keys())
        .contains(
            "schema",
            "verdict",
            "unknown",
            "findings",
            "gpus",
            "assumed",
            "python",
            "torch",
            "scripts");
    assertThat(json.list("findings").getFirst().keys())
        .contains(
            "id",
            "gpu",
            "gpus",
            "package",
            "severity",
            "summary",
            "effect",
            "evidence",
            "remedy",
            "alternatives");
    assertThat(json.list("unknown").getFirst().keys())
        .contains("what", "reason", "source", "command");
    assertThat(new ParsedJson(json.get("python")).keys())
        .contains("interpreter", "prefix", "version", "kind", "chosen_by");
    Map.<String, Object>ofEntries(
            Map.entry("schema", 1L),
            Map.entry("verdict", "broken"),
            Map.entry("findings.0.gpu", 0L),
            Map.entry("findings.0.severity", "error"),
            Map.entry("findings.0.evidence.0.fact", "GPU 0 is gfx1031"),
            Map.entry("findings.0.remedy.automatic", true),
            Map.entry(
                "findings.0.remedy.commands", List.of("export HSA_OVERRIDE_GFX_VERSION=10.3.0")),
            Map.entry("gpus.0.pci", "0000:03:00.0"),
            Map.entry("gpus.0.memory_total_bytes", 12L << 30),
            Map.entry("gpus.0.torch_index", 0L),
            Map.entry("torch.version", "2.4.0+rocm6.0"),
            Map.entry("torch.backend", "rocm"),
            Map.entry("torch.path", Machine.SITE + "/torch"),
            Map.entry("torch.targets", List.of("gfx90a", "gfx1030", "gfx1100")),
            Map.entry(
                "scripts.0",
                Map.of(
                    "file",
                    Machine.HOME + "/project/run.sh",
                    "line",
                    1L,
                    "variable",
                    "HIP_VISIBLE_DEVICES",
                    "value",
                    "1")))
        .forEach((path, value) -> assertThat(json.get(path)).as(path).isEqualTo(value));
  }

  @Test
  void theExitStatusFollowsTheWorstFinding() {
    machine.env("HSA_OVERRIDE_GFX_VERSION", "10.3.0");
    assertThat(machine.run("--strict").status()).isZero();
    machine.env("HIP_LAUNCH_BLOCKING", "1");
    assertThat(machine.run().status()).isZero();
    assertThat(machine.run("--strict").status()).isEqualTo(1);
    assertThat(machine.run("--strict", "--ignore", "debug-variable-set").status()).isZero();
  }

  @Test
  void ignoreCanNameAPackage() {
    machine.env("HSA_OVERRIDE_GFX_VERSION", "10.3.0").installed("torchaudio", "2.1.0");
    assertThat(machine.run("--ignore", "torch-companion-mismatch:torchvision").status())
        .isEqualTo(1);
    assertThat(machine.run("--ignore=torch-companion-mismatch:TorchAudio").status()).isZero();
  }

  @Test
  void verboseShowsGroupsAccessAndTheUsualVariablesSetOrNot() {
    machine.env("HSA_OVERRIDE_GFX_VERSION", "10.3.0");
    assertThat(machine.env("ROCM_ROOT", "/opt/rocm").run("-v").out())
        .containsPattern("groups +ada, render")
        .contains(
            "open through the group render",
            "PATH=/usr/bin",
            "LD_LIBRARY_PATH is not set",
            "CUDA_HOME is not set",
            "ROCM_PATH is not set",
            "HSA_FORCE_FINE_GRAIN_PCIE is not set",
            "PyTorch ignores it",
            "note[fused-attention-unavailable]");
  }

  @Test
  void aLaunchScriptIsMentionedButNotJudged() {
    machine
        .env("HSA_OVERRIDE_GFX_VERSION", "10.3.0")
        .file(Machine.HOME + "/project/.env", "\uFEFFHSA_OVERRIDE_GFX_VERSION=11.0.0\r\n");
    var result = machine.run();
    assertThat(result.out()).contains(".env sets HSA_OVERRIDE_GFX_VERSION=11.0.0 (line 1)");
    assertThat(result.status()).isZero();
  }

  @Test
  void usersTextCannotDriveTheTerminal() {
    var out =
        machine
            .env("HSA_OVERRIDE_GFX_VERSION", "\33]0;owned\7\u202e")
            .file(Machine.HOME + "/project/\33[2J.sh", "HSA_XNACK=\33c\n")
            .run("-v")
            .out();
    assertThat(out).doesNotContain("\33", "\7", "\u202e").contains("\\x1b]0;owned");
  }

  @ParameterizedTest
  @CsvSource({
    "--python /nowhere/python, no such file",
    "--python /tmp, not a Python environment",
    "--gfx navi, not a GPU target",
    "--pid 99999, no such process",
    "--pid x, not a process id",
    "--ignore typo, no cause is called",
    "--frobnicate, Unknown option",
    "chekc, no command is called",
    "--python, Missing",
    "causes typo, no cause is called"
  })
  void badInputGetsOneLineAndStatus2(String line, String complaint) {
    var result = machine.run(line.split(" "));
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).startsWith("rocvet: ").contains(complaint).hasLineCount(1);
  }

  @ParameterizedTest
  @CsvSource({
    "HSA_OVERRIDE_GFX_VERSION, 11.0.0",
    "HSA_OVERRIDE_GFX_VERSION, 10.3",
    "CUDA_VISIBLE_DEVICES, 3",
    "AMD_SERIALIZE_KERNEL, 3",
    "HIP_VISIBLE_DEVICE, 0"
  })
  void aFindingHoldsTheVariableThatItBlames(String name, String value) {
    assertThat(machine.env(name, value).check().findings())
        .anyMatch(finding -> name.equals(finding.variable()));
    assertThat(machine.run().out()).containsPattern("Settings [✗!] " + name);
  }

  @Test
  void aLongListOfProductsStaysOutOfTheHeadline() {
    var unlisted =
        Machine.with(RX_6700_XT).rocmTorch().file(Machine.pci(0) + "/revision", "0x01\n");
    assertThat(unlisted.run("check").out())
        .contains(
            "Radeon RX 6700 / 6750 / 6800M / 6850M series  gfx1031",
            "was not built for your GPU (gfx1031)\n");
    assertThat(unlisted.env("HSA_OVERRIDE_GFX_VERSION", "10.3.0").run("check").out())
        .contains("PyTorch should work on your GPU");
  }
}
