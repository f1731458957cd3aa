package rocvet.causes.loading;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.EXTENSION_KERNELS_MISSING;
import static rocvet.testing.Checked.assertThatCheck;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.testing.Card;
import rocvet.testing.Clang;
import rocvet.testing.Compiled;
import rocvet.testing.Machine;
import rocvet.testing.StandInLibrary;

class ExtensionKernelsMissingTest {
  @Test
  void anAddOnBuiltForAnotherGpu() {
    var rocm = Compiled.withRocmTorch();
    var unit = new Clang(rocm.machine().files().root()).unit(Clang.Form.PLAIN, "gfx90a");
    var calls =
        Stream.of(
                "hipLaunchKernel",
                "__hipPopCallConfiguration",
                "__hipRegisterFatBinary",
                "__hipRegisterFunction",
                "__hipUnregisterFatBinary",
                "atexit",
                "__cxa_atexit")
            .map(name -> "extern \"C\" void " + name + "() {}")
            .collect(Collectors.joining("\n"));
    rocm.addOn("ops", calls, unit, rocm.elsewhere("libamdhip64.so.6", ""));
    assertThatCheck(rocm.machine())
        .hasOnlyError(EXTENSION_KERNELS_MISSING)
        .shows("it has code for gfx90a")
        .suggests("PYTORCH_ROCM_ARCH=gfx1100 ");
    assertThatCheck(rocm.machine(), "gfx90a").isHealthy();
  }

  @ParameterizedTest
  @ValueSource(strings = {"7.14.0", "10.2.0"})
  void kernelsThatOnlyInstinctGpusCanHaveAreQuiet(String rocm) {
    var machine = Machine.with(Card.RX_7900_XTX);
    machine.wheels().multiArch(rocm, "gfx1100");
    var mixed = hip().kernels("gfx942", "gfx1100").kernels("gfx942").kernels("gfx942", "gfx950");
    addOn(machine, "ops", "_C", mixed);
    addOn(machine, "ops", "_ck", hip().kernels("gfx90a", "gfx942"));
    addOn(machine, "torchao", "_C", hip().kernels("gfx942"));
    assertThatCheck(machine).isHealthy().lacks(EXTENSION_KERNELS_MISSING);
    addOn(machine, "xformers", "_C", hip().kernels("gfx90a", "gfx942"));
    assertThatCheck(machine)
        .hasOnlyError(EXTENSION_KERNELS_MISSING)
        .suggests("uninstall", "xformers")
        .neverSuggests("PYTORCH_ROCM_ARCH");
    assertThat(machine.run().out())
        .containsPattern("Add-ons  ✗ xformers.* was not built for your GPU");
  }

  @Test
  void whatVllmBringsForInstinctGpusIsQuietOnARadeon() {
    var machine = Machine.with(Card.RX_7900_XTX);
    machine.wheels().multiArch("10.0.0", "gfx1100");
    addOn(machine, "aiter", "_core", hip().kernels("gfx942", "gfx950"));
    addOn(machine, "flash_attn", "_C", hip().kernels("gfx90a", "gfx942", "gfx950"));
    assertThatCheck(machine).hasOnlyError(EXTENSION_KERNELS_MISSING).shows("flash-attn");
    addOn(machine, "vllm", "_C", hip().kernels("gfx942", "gfx1100"));
    assertThatCheck(machine.installed("amdsmi", "26.0")).isHealthy();
  }

  private static StandInLibrary hip() {
    return new StandInLibrary("c").needs("libamdhip64.so.7");
  }

  private static void addOn(Machine machine, String name, String module, StandInLibrary library) {
    var folder = Machine.SITE + "/" + name + "/";
    machine
        .installed(name, "1.0")
        .file(folder + "__init__.py", "")
        .file(folder + module + ".abi3.so", library);
  }
}
