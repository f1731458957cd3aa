package rocvet.causes.loading;

import static rocvet.diagnosis.Catalog.GLIBC_TOO_OLD;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.testing.Compiled;

class GlibcTooOldTest {
  @Test
  void aModuleBuiltOnANewerSystem() {
    var rocm = Compiled.withRocmTorch();
    var own =
        rocm.library(
            "/usr/lib/libc.so.6", Compiled.defining("old"), rocm.versions("GLIBC_2.28 { old; };"));
    rocm.addOn("ops", Compiled.calling("old"), rocm.c10(), own);
    assertThatCheck(rocm.machine()).isHealthy();
    var newer =
        rocm.elsewhere(
            "libc.so.6", Compiled.defining("late"), rocm.versions("GLIBC_2.38 { late; };"));
    rocm.addOn("ops", Compiled.calling("late"), rocm.c10(), newer);
    assertThatCheck(rocm.machine())
        .hasOnlyError(GLIBC_TOO_OLD)
        .shows("GLIBC_2.38", "goes only up to GLIBC_2.28");
  }
}
