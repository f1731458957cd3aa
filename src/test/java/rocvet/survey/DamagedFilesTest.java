package rocvet.survey;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Checked.assertThatCheck;
import static rocvet.testing.Checked.assertThatDiagnosis;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.facts.GfxTarget;
import rocvet.facts.TargetId;
import rocvet.findings.Severity;
import rocvet.findings.Verdict;
import rocvet.host.Permission;
import rocvet.testing.Machine;
import rocvet.testing.Run;
import rocvet.testing.Slow;

@Slow
class DamagedFilesTest {
  private static final String TORCH = Machine.SITE + "/torch/";

  private static Machine healthy() {
    return Machine.with(RX_7900_XTX)
        .rocmTorch()
        .installed("torchvision", "0.23.0+rocm6.4")
        .file("/opt/rocm/.info/version", "6.4.1\n")
        .file("/etc/modprobe.d/other.conf", "blacklist pcspkr\n");
  }

  /** Each file of a healthy machine in turn, in each kind of damage. */
  @ParameterizedTest
  @ValueSource(strings = {"empty", "truncated", "nonsense", "unreadable", "dangling", "folder"})
  void noDamagedFileIsTakenForAFault(String damage) throws IOException {
    var root = healthy().files().root();
    List<String> files;
    try (var all = Files.walk(root)) {
      files =
          all.filter(Files::isRegularFile)
              .map(file -> "/" + root.relativize(file))
              // Damage to these is a fault, which RocblasKernelsMissingTest has.
              .filter(file -> !file.matches(".*/rocblas/library/.*gfx1100.*"))
              .filter(file -> !file.startsWith("/dev") && !file.endsWith(".so"))
              .sorted()
              .toList();
    }
    assertThat(files).hasSizeGreaterThan(25);
    for (var file : files) {
      var diagnosis = damaged(healthy(), file, damage).check();
      assertThat(diagnosis.findings())
          .as("%s %s", damage, file)
          .allMatch(finding -> finding.severity() == Severity.NOTE);
      assertThat(diagnosis.facts().hardware().gpus())
          .as("%s %s", damage, file)
          .singleElement()
          .satisfies(gpu -> assertThat(gpu.target()).hasValue(GfxTarget.of("gfx1100")));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "empty, an empty file",
    "truncated, truncated",
    "nonsense, not an ELF file",
    "unreadable, permission denied",
    "dangling, a broken link"
  })
  void torchsKernelsAreThenUnknownWithTheReason(String damage, String reason) {
    var machine = damaged(healthy(), TORCH + "lib/libtorch_hip.so", damage);
    assertThatCheck(machine)
        .hasVerdict(Verdict.UNKNOWN)
        .leavesUnknown("which GPUs PyTorch was built for", reason)
        .hasTorchIndexes(0);
    assertThat(machine.run().status()).isEqualTo(2);
  }

  @Test
  void aNodesPropertiesCostOnlyThemselves() {
    assertThatCheck(damaged(healthy(), Machine.NODES + "1/properties", "nonsense"))
        .isHealthy()
        .leavesUnknown("KFD node 1")
        .hasTorchIndexes(0);
  }

  @Test
  void aVersionFileCostsNeitherTheVersionNorTheKernels() {
    var diagnosis = damaged(healthy(), TORCH + "version.py", "empty").check();
    assertThatDiagnosis(diagnosis).leavesUnknown("version.py");
    assertThat(diagnosis.facts().torch().orElseThrow().version()).isEqualTo("2.8.0+rocm6.4");
    assertThat(diagnosis.facts().stack().orElseThrow().kernels().targets())
        .contains(new TargetId("gfx1100"));
  }

  @Test
  void aFifoInPlaceOfAFileIsNotWaitedOn() {
    var machine = healthy().without(Machine.pci(0) + "/mem_info_vram_used");
    Run.of("mkfifo", machine.files().at(Machine.pci(0) + "/mem_info_vram_used")).output();
    assertThatCheck(machine).isHealthy().leavesUnknown("memory", "not a regular file");
  }

  private static Machine damaged(Machine machine, String file, String damage) {
    var files = machine.files();
    try {
      var bytes = Files.readAllBytes(files.at(file));
      switch (damage) {
        case "empty" -> files.write(file, "");
        case "truncated" -> files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
        case "nonsense" ->
            files.write(file, "\u00ff\0\33[31m -1 = 99999999999999999999999\n".repeat(9));
        case "unreadable" -> machine.refusing(file, Permission.DENIED);
        case "dangling" -> files.link(file, "/nowhere");
        default -> files.remove(file).folder(file);
      }
    } catch (IOException e) {
      throw new AssertionError(e);
    }
    return machine;
  }
}
