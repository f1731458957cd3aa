package rocvet.commands.check;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.testing.Machine;

class AssumedTargetTest {
  @ParameterizedTest
  @ValueSource(strings = {"gfx9999", "gfx999", "gfx110", "gfx1099", "gfx4090", "gfx11000", "7900"})
  void whatCanBeNoGpuIsRefused(String target) {
    var result = Machine.with().rocmTorch().run("check", "--gfx", target);
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("--gfx " + target + ": not a GPU target");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gfx1170", "gfx1251", "gfx1310", "gfx960"})
  void aTargetNewerThanTheTablesIsJudgedByTorchsFiles(String target) {
    var result = Machine.with().torch("2.8.0+rocm6.4", target).run("check", "--gfx", target);
    assertThat(result.status()).as(result.out() + result.err()).isZero();
  }
}
