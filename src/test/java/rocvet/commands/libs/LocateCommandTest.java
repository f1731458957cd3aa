package rocvet.commands.libs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import rocvet.testing.Compiled;
import rocvet.testing.ParsedJson;

class LocateCommandTest {
  private final Compiled rocm = Compiled.withRocmTorch();

  @Test
  void listsEveryCopyAndWhyTorchsWins() {
    rocm.library("/opt/rocm-5.7.0/lib/libamdhip64.so.5", "");
    var machine = rocm.machine().env("LD_LIBRARY_PATH", "/opt/rocm-5.7.0/lib");
    assertThat(machine.run("locate", "amdhip64").out())
        .contains("version 5, ROCm 5.7", "comes before LD_LIBRARY_PATH");
    var json = ParsedJson.parse(machine.run("locate", "--json", "libamdhip64.so").out());
    assertThat(json.keys()).containsExactly("schema", "name", "copies", "chosen", "wanted_by");
    assertThat(json.each("copies", "version")).containsExactly("6", "5");
    assertThat(json.each("copies", "rocm")).containsExactly("6.4", "5.7");
    assertThat(json.get("chosen"))
        .isEqualTo(
            Map.of(
                "path", Compiled.TORCH_LIB + "libamdhip64.so", "via", "RPATH", "at_import", true));
  }

  @Test
  void explainsThatARocmTorchHasNoCudaHalf() {
    rocm.addOn("torch_scatter", "", rocm.elsewhere("libtorch_cuda.so", ""));
    var result = rocm.machine().run("locate", "libtorch_cuda.so");
    assertThat(result.out()).contains("should have no libtorch_cuda.so", "  torch-scatter  ");
    assertThat(result.status()).isEqualTo(1);
    assertThat(rocm.machine().run("locate", "a/b").status()).isEqualTo(2);
  }
}
