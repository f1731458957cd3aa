package rocvet.causes.loading;

import static rocvet.diagnosis.Catalog.UNDEFINED_SYMBOL;
import static rocvet.testing.Checked.assertThatCheck;
import static rocvet.testing.Machine.SITE;

import org.junit.jupiter.api.Test;
import rocvet.testing.Compiled;
import rocvet.testing.Machine;

class UndefinedSymbolTest {
  private final Compiled rocm = Compiled.withRocmTorch();

  @Test
  void aLibraryLeftOffTheLinkLineIsNamed() {
    rocm.library(Compiled.TORCH_LIB + "librocfft.so", Compiled.defining("rocfft_setup"));
    rocm.addOn("ops", Compiled.calling("rocfft_setup"), rocm.c10());
    assertThatCheck(rocm.machine()).hasOnlyError(UNDEFINED_SYMBOL).suggests("link librocfft");
  }

  @Test
  void inAnUnrelatedPackageItIsANote() {
    rocm.addOn("parser", Compiled.calling("gone"));
    assertThatCheck(rocm.machine()).isHealthy().hasNote(UNDEFINED_SYMBOL);
  }

  @Test
  void pythonsOwnSymbolsAndThoseLoadedGloballyByHandAreQuiet() {
    rocm.addOn("plain", Compiled.calling("PyModule_Create2"), rocm.c10());
    rocm.addOn("ops", Compiled.calling("core_run"), rocm.c10());
    rocm.library(SITE + "/ops/libcore.so", Compiled.defining("core_run"));
    rocm.machine().file(SITE + "/ops/__init__.py", "ctypes.CDLL(core, ctypes.RTLD_GLOBAL)\n");
    assertThatCheck(rocm.machine()).isHealthy().lacks(UNDEFINED_SYMBOL);
  }

  @Test
  void aPlainRocmLibraryCountsOnceItsPackageAsksForIt() {
    var own = Compiled.withRocmTorch();
    own.addOn("dp", "", own.c10());
    own.library(
        Machine.SITE + "/dp/lib/libdp_rocm.so",
        Compiled.calling("rocfft_setup"),
        own.elsewhere("libamdhip64.so.6", ""));
    assertThatCheck(own.machine()).isHealthy();
    own.machine()
        .file(Machine.SITE + "/dp/__init__.py", "ctypes.CDLL(here / 'lib/libdp_rocm.so')\n");
    assertThatCheck(own.machine()).hasOnlyError(UNDEFINED_SYMBOL).shows("rocfft_setup");
  }
}
