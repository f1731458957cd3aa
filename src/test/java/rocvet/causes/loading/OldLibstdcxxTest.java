package rocvet.causes.loading;

import static rocvet.diagnosis.Catalog.OLD_LIBSTDCXX;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.testing.Compiled;

class OldLibstdcxxTest {
  @Test
  void anOldCopyThatLoadsFirst() {
    var rocm = Compiled.withRocmTorch();
    var system = "/usr/lib/x86_64-linux-gnu/libstdc++.so.6";
    var newer =
        rocm.library(system, Compiled.defining("wait"), rocm.versions("GLIBCXX_3.4.30 { wait; };"));
    rocm.library(
        "/opt/gcc/libstdc++.so.6",
        Compiled.defining("old"),
        rocm.versions("GLIBCXX_3.4.29 { old; };"));
    rocm.addOn("ops", Compiled.calling("wait"), rocm.c10(), newer);
    assertThatCheck(rocm.machine()).isHealthy();
    assertThatCheck(rocm.machine().env("LD_LIBRARY_PATH", "/opt/gcc"))
        .hasOnlyError(OLD_LIBSTDCXX)
        .shows("GLIBCXX_3.4.30", "goes only up to GLIBCXX_3.4.29")
        .suggests("LD_PRELOAD=", system);
  }
}
