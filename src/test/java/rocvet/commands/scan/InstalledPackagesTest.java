package rocvet.commands.scan;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import rocvet.commands.scan.kernels.NvidiaOnlyHeader;
import rocvet.host.Host;
import rocvet.testing.Needs;

/** Scans real packages. */
class InstalledPackagesTest {
  private static Path installed(String name) {
    var lib = Needs.environment("pip-cpu").resolve("lib");
    var python = Host.current().children(lib, folder -> folder.startsWith("python")).getFirst();
    return Needs.file(python.resolve("site-packages").resolve(name));
  }

  private static List<String> places(String name) {
    var result = new Project(installed(name)).scan();
    assertThat(result.gaps()).isEmpty();
    assertThat(result.filesRead()).isGreaterThan(100);
    return result.hits().stream()
        .map(hit -> Path.of(hit.file()).getFileName() + " " + hit.finding().id())
        .toList();
  }

  @Test
  void pygHasItsFourCallsOfNvidiaSmi() {
    assertThat(places("torch_geometric"))
        .containsExactly(
            "device.py nvidia-smi-missing",
            "device.py nvidia-smi-missing",
            "utils.py nvidia-smi-missing",
            "utils.py nvidia-smi-missing");
  }

  @Test
  void lightningRequiresNvidiaSmi() {
    assertThat(places("lightning")).containsExactly("cuda.py nvidia-smi-missing");
  }

  @Test
  void packagesWithoutGpuCodeHaveNothing() {
    for (var name : List.of("numpy", "scipy", "pandas")) {
      assertThat(places(name)).as(name).isEmpty();
    }
  }

  @Test
  void torchHasAShortList() {
    assertThat(places("torch"))
        .containsExactly(
            "__init__.py undefined-symbols-allowed",
            "cudnn-wrapper.h nvidia-only-header",
            "GroupMMCommon.cuh nvidia-only-header",
            "triton_utils.py inline-ptx");
  }

  @Test
  void torchsHipifyRenamesNoneOfTheNvidiaOnlyHeaders() throws IOException {
    var mappings = Files.readString(installed("torch/utils/hipify/cuda_to_hip_mappings.py"));
    var renamed =
        Pattern.compile("\\(\"<?([\\w/.]+)>?\",")
            .matcher(mappings)
            .results()
            .map(match -> match.group(1))
            .toList();
    assertThat(renamed).contains("cuda_fp16.h", "nccl.h", "cub/cub.cuh");
    for (var family : NvidiaOnlyHeader.FAMILIES) {
      assertThat(renamed).noneMatch(family.headers().asMatchPredicate());
    }
  }
}
