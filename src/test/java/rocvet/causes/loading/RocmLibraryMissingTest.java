package rocvet.causes.loading;

import static rocvet.diagnosis.Catalog.ROCM_LIBRARY_MISSING;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.Compiled;
import rocvet.testing.Machine;
import rocvet.testing.StandInLibrary;

class RocmLibraryMissingTest {
  private final Compiled rocm = Compiled.withRocmTorch();

  @Test
  void aTorchThatExpectsAnInstalledRocm() {
    rocm.machine().without(Compiled.TORCH_LIB + "libamdhip64.so");
    rocm.library("/opt/rocm-6.4.0/lib/libamdhip64.so", "");
    assertThatCheck(rocm.machine())
        .hasOnlyError(ROCM_LIBRARY_MISSING)
        .suggests("LD_LIBRARY_PATH=/opt/rocm-6.4.0/lib");
  }

  @Test
  void anAddOnForAnotherMajorVersionMustBeRebuilt() {
    rocm.addOn("ops", "", rocm.c10(), rocm.library("/opt/rocm-5.7.0/lib/libamdhip64.so.5", ""));
    assertThatCheck(rocm.machine())
        .hasOnlyError(ROCM_LIBRARY_MISSING)
        .suggests("6.4")
        .neverSuggests("LD_LIBRARY_PATH");
  }

  @Test
  void torchsCopyAnswersToItsSoname() {
    rocm.addOn("ops", "", rocm.c10(), rocm.elsewhere("libamdhip64.so.6", ""));
    assertThatCheck(rocm.machine()).isHealthy();
  }

  @Test
  void aCopyInAnotherMajorVersionIsNotOffered() {
    rocm.addOn("ops", "", rocm.c10(), rocm.library("/opt/rocm-7.0.0/lib/libhipblas.so.3", ""));
    assertThatCheck(rocm.machine())
        .hasOnlyError(ROCM_LIBRARY_MISSING)
        .neverSuggests("LD_LIBRARY_PATH");
    rocm.library("/opt/rocm-6.4.0/lib/libhipblas.so.3", "");
    assertThatCheck(rocm.machine())
        .hasOnlyError(ROCM_LIBRARY_MISSING)
        .suggests("LD_LIBRARY_PATH=/opt/rocm-6.4.0/lib");
  }

  @Test
  void aShortNameOfTheRocksLoadsTheFileThatItStandsFor() {
    var machine = Machine.with(Card.RX_7900_XTX);
    machine.wheels().multiArch("7.14.0", "gfx1100");
    var site = Machine.SITE;
    var names = new String[] {"libhipdnn_backend.so", "libnew_core.so.1"};
    for (var name : names) {
      machine.file(site + "/_rocm_sdk_libraries/lib/" + name, new StandInLibrary(name));
    }
    machine
        .file(site + "/torch/lib/libtorch_global_deps.so", new StandInLibrary("deps").needs(names))
        .file(
            site + "/rocm_sdk/_dist_info.py",
            "__version__ = '7.14.0'\n"
                + "LibraryEntry(\n"
                + "  \"new\", \"libraries\", \"libnew_core.so*\")");
    assertThatCheck(machine).hasOnlyError(ROCM_LIBRARY_MISSING).shows(names[0]);
    var init = site + "/torch/_rocm_init.py";
    machine.file(init, machine.files().read(init).replace("['", "['hipdnn', 'new', '"));
    assertThatCheck(machine).isHealthy();
  }

  @Test
  void anAddOnBuiltOnRocm7LoadsWithRocm10() {
    var machine = Machine.with(Card.RX_7900_XTX);
    machine.wheels().multiArch("10.1.0", "gfx1100");
    var ten = Compiled.on(machine);
    ten.addOn("ops", "", ten.c10(), ten.elsewhere("libamdhip64.so.7", ""));
    assertThatCheck(machine).isHealthy();
    ten.addOn("ops", "", ten.c10(), ten.library("/opt/rocm-7.2.0/lib/librocalution.so.1", ""));
    assertThatCheck(machine)
        .hasOnlyError(ROCM_LIBRARY_MISSING)
        .suggests("LD_LIBRARY_PATH=/opt/rocm-7.2.0/lib");
  }

  @Test
  void whereAVariableGaveTorchAnotherHipThatIsWhatMustGo() {
    var lib = Machine.SITE + "/torch/lib/libtorch_hip.so";
    var machine =
        Machine.with(Card.RX_7900_XTX)
            .torch("2.10.0+rocm7.1", "gfx1100")
            .file(
                lib,
                new StandInLibrary("libtorch_hip.so")
                    .runpath("$ORIGIN")
                    .needs("libamdhip64.so")
                    .kernels("gfx1100"))
            .installed("torchvision", "0.25.0+rocm7.1")
            .file(Machine.SITE + "/torchvision/__init__.py", "")
            .file(
                Machine.SITE + "/torchvision/_C.so",
                new StandInLibrary("_C.so").needs("libtorch_hip.so", "libamdhip64.so.7"))
            .file("/run/driver/lib/libamdhip64.so", new StandInLibrary("libamdhip64.so.6"));
    assertThatCheck(machine).isHealthy();
    assertThatCheck(machine.env("LD_LIBRARY_PATH", "/run/driver/lib"))
        .about(ROCM_LIBRARY_MISSING)
        .hasCommands("unset LD_LIBRARY_PATH");
  }
}
