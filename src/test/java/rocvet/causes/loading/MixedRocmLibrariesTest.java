package rocvet.causes.loading;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.MIXED_ROCM_LIBRARIES;
import static rocvet.diagnosis.Catalog.STALE_PATH_VARIABLE;
import static rocvet.testing.Checked.assertThatCheck;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.testing.Card;
import rocvet.testing.Compiled;
import rocvet.testing.Gcc;
import rocvet.testing.Machine;
import rocvet.testing.StandInLibrary;

class MixedRocmLibrariesTest {
  private final Compiled rocm = Compiled.withRocmTorch();
  private final Path old = rocm.library("/opt/rocm-5.7.0/lib/libamdhip64.so.5", "");

  @Test
  void anAddOnThatBringsInASecondRuntime() {
    rocm.addOn("ops", "", rocm.c10(), old, Gcc.runpath("/opt/rocm-5.7.0/lib"));
    assertThatCheck(rocm.machine())
        .hasOnlyError(MIXED_ROCM_LIBRARIES)
        .shows("ROCm 5.7", "ROCm 6.4");
  }

  @Test
  void aPreloadedRuntime() {
    assertThatCheck(rocm.machine().env("LD_PRELOAD", "/opt/rocm-5.7.0/lib/libamdhip64.so.5"))
        .hasOnlyWarning(MIXED_ROCM_LIBRARIES)
        .hasCommands("unset LD_PRELOAD");
  }

  @Test
  void anotherRocmOnThePathLosesToTorchsRpath() {
    rocm.library("/opt/rocm-5.7.0/lib/libamdhip64.so", "");
    assertThatCheck(rocm.machine().env("LD_LIBRARY_PATH", "/opt/rocm-5.7.0/lib")).isHealthy();
  }

  @Test
  void preloadedLibrariesAndTheirKernelsGoTogetherOrNotAtAll() {
    var machine =
        withRocm714("libMIOpen.so.1", "libamd_comgr.so.3", "libhipblas.so.3", "librocblas.so.5");
    assertThatCheck(machine)
        .hasOnlyWarning(MIXED_ROCM_LIBRARIES)
        .hasCommands("export LD_PRELOAD=/usr/lib/libjemalloc.so.2", "unset ROCBLAS_TENSILE_LIBPATH")
        .isAutomatic(false);
    assertThat(machine.run("run", "--dry-run", "--", "job").toString())
        .doesNotContain("LD_PRELOAD", "TENSILE");
    assertThatCheck(
            machine
                .env("LD_PRELOAD", "/usr/lib/libjemalloc.so.2")
                .env("ROCBLAS_TENSILE_LIBPATH", null))
        .isHealthy();
  }

  @Test
  void aPreloadedRcclIsDeliberateAndExcusesNoKernelPath() {
    var machine = withRocm714("librccl.so.1");
    assertThatCheck(machine).hasOnlyWarning(STALE_PATH_VARIABLE);
    assertThatCheck(machine.env("ROCBLAS_TENSILE_LIBPATH", null)).isHealthy();
  }

  @ParameterizedTest
  @ValueSource(strings = {"7.14.0", "10.0.0", "10.2.0"})
  void amdsSplitWheelsBesideASystemRocmAreHealthy(String release) {
    var machine = Machine.with(Card.RX_7900_XTX);
    machine.wheels().multiArch(release, "gfx1100");
    assertThatCheck(besideRocm72(machine)).lacks(MIXED_ROCM_LIBRARIES).lacks(STALE_PATH_VARIABLE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.14.0+rocm7.14", "2.15.0+rocm10.0"})
  void soAreThoseOfPytorchOrg(String version) {
    var machine = Machine.with(Card.RX_7900_XTX);
    var torchHip = new StandInLibrary("libtorch_hip.so").kernels("gfx1100");
    machine.wheels().split(version, torchHip, List.of("gfx1100"));
    assertThatCheck(besideRocm72(machine)).isHealthy();
  }

  private static Machine besideRocm72(Machine machine) {
    return machine
        .file("/opt/rocm/.info/version", "7.2.0\n")
        .file("/opt/rocm/lib/libamdhip64.so.7", new StandInLibrary("libamdhip64.so.7"))
        .env("ROCM_PATH", "/opt/rocm")
        .env("LD_LIBRARY_PATH", "/opt/rocm/lib")
        .env("ROCBLAS_TENSILE_LIBPATH", Machine.SITE + "/_rocm_sdk_libraries/lib/rocblas/library");
  }

  private static Machine withRocm714(String... preloaded) {
    var lib = "/opt/rocm-7.14.0/lib/";
    var machine =
        Machine.with(Card.RX_7900_XTX)
            .torch("2.8.0+rocm6.3", "gfx1100")
            .file("/opt/rocm-7.14.0/.info/version", "7.14.0\n")
            .file(lib + "libamdhip64.so.7", new StandInLibrary("libamdhip64.so.7"))
            .file("/usr/lib/libjemalloc.so.2", new StandInLibrary("libjemalloc.so.2"));
    var list = new StringBuilder("/usr/lib/libjemalloc.so.2");
    for (var name : preloaded) {
      machine.file(
          lib + name, new StandInLibrary(name).runpath("$ORIGIN").needs("libamdhip64.so.7"));
      list.append(':').append(lib).append(name);
    }
    machine.wheels().tensile(lib + "rocblas/library", "gfx1100");
    return machine
        .env("LD_PRELOAD", list.toString())
        .env("ROCBLAS_TENSILE_LIBPATH", lib + "rocblas/library");
  }
}
