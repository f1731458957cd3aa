package rocvet.tables;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.facts.GfxTarget;
import rocvet.testing.Machine;

class ProductNameTest {
  @ParameterizedTest
  @CsvSource({
    "MI250X, gfx90a",
    "amd_instinct_mi210, gfx90a",
    "AMD Instinct MI300X OAM, gfx942",
    "mi-300a, gfx942",
    "mi250x_64gb, gfx90a",
    "RX 6700 XT, gfx1031",
    "rx6700xt, gfx1031",
    "6700S, gfx1032",
    "AMD Radeon™ RX 7900 XTX 24GB, gfx1100",
    "AMD Radeon(TM) 780M Graphics, gfx1103",
    "RX 5600M, gfx1010",
    "Radeon Pro 5600M, gfx1011",
    "RX 6750 GRE 10GB, gfx1032",
    "R9700, gfx1201",
    "Radeon VII, gfx906",
    "Ryzen AI MAX+ 395, gfx1151"
  })
  void aNameAsPeopleWriteItGivesItsTarget(String name, String target) {
    assertThat(ProductName.targetOf(name)).contains(GfxTarget.of(target));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "AMD Radeon Graphics",
        "5600M",
        "840M",
        "RX 6750 GRE",
        "a100",
        "v100",
        "RTX 5500",
        "Ryzen 7 7700",
        "Ryzen 7700",
        "HD 7700",
        "Pro 7600"
      })
  void anotherMakersNameOrOneOfTwoChipsGivesNone(String name) {
    assertThat(ProductName.targetOf(name)).isEmpty();
  }

  @Test
  void everyProductOfTheDeviceTablesHasItsDevicesTarget() {
    for (var row : TsvRow.all("gpu-revisions")) {
      agrees(row.cell(2), GpuProduct.of(Integer.parseInt(row.cell(0), 16), null).get().target());
    }
    TsvRow.all("gpus").forEach(row -> agrees(row.cell(3), GfxTarget.of(row.cell(1))));
  }

  private static void agrees(String name, GfxTarget target) {
    var found = ProductName.targetOf(name);
    if (target.major() >= 9 && name.matches("(Instinct|Radeon (RX|Pro W|AI))[^/]*")) {
      assertThat(found).as(name).contains(target);
    }
    assertThat(found.orElse(target)).as(name).isEqualTo(target);
  }

  @Test
  void gfxTakesAName() {
    var machine = Machine.with().rocmTorch();
    assertThat(machine.run("check", "--gfx", "RX 6700 XT,MI250X"))
        .isEqualTo(machine.run("check", "--gfx", "gfx1031,gfx90a"));
  }

  @ParameterizedTest
  @CsvSource({
    "MI250Z, these? MI250 (gfx90a)",
    "RX 7900, these? RX 7900 XTX (gfx1100)",
    "RX 6700 TX, RX 6700 XT (gfx1031)",
    "Sapphire Pulse RX 7800 XT, these? RX 7800 XT (gfx1101)",
    "RX 6750 GRE, 'RX 6750 GRE 12GB (gfx1031), RX 6750 GRE 10GB (gfx1032)'",
    "H100, nor an AMD GPU's name"
  })
  void anUnknownNameIsRefusedWithNearOnes(String name, String advice) {
    var result = Machine.with().run("check", "--gfx", name);
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains(advice);
  }
}
