package rocvet.causes.loading;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.NOEXEC_MOUNT;
import static rocvet.testing.Checked.assertThatCheck;
import static rocvet.testing.Machine.SITE;

import org.junit.jupiter.api.Test;
import rocvet.testing.Compiled;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.Run;

class NoexecMountTest {
  private final Compiled rocm = Compiled.withRocmTorch();

  @Test
  void oneFindingNamesTheMountForEveryPackageOnIt() {
    var module = rocm.addOn("ops", "", rocm.c10());
    var machine = mounted("30 22 8:2 / /home rw,nosuid,noexec");
    assertThatCheck(machine)
        .hasOnlyError(NOEXEC_MOUNT)
        .shows(
            "/home does not allow programs (noexec)",
            "import torch",
            "failed to map segment",
            "1 other package")
        .suggests("Create the Python environment again");
    assertThat(machine.run("libs", module).out()).contains("is on /home", "causes noexec-mount");
  }

  @Test
  void onlyTheMountThatHoldsTheFileCounts() {
    assertThatCheck(mounted("30 22 8:2 / /home/ad rw,noexec")).isHealthy();
    assertThatCheck(mounted("30 22 8:2 / /home rw,noexec", "31 30 8:3 / /home/ada rw")).isHealthy();
    assertThatCheck(mounted("30 22 8:2 / /home rw,noexec", "31 30 8:3 / /home rw")).isHealthy();
    assertThatCheck(mounted("30 22 8:2 / /home/ada rw,noexec", "31 22 8:3 / /home rw")).isHealthy();
    assertThatCheck(mounted("30 22 8:2 / /home rw", "31 30 8:3 / /home rw,noexec"))
        .hasOnlyError(NOEXEC_MOUNT);
  }

  @Test
  void aLibraryThatIsReachedThroughALink() {
    rocm.addOn("ops", "", rocm.c10(), rocm.library("/my data/libcore.so", ""));
    var machine = mounted("30 22 8:2 / /my\\040data rw,noexec").env("LD_LIBRARY_PATH", "/opt/lib");
    machine.files().link("/opt/lib", "/my data");
    assertThatCheck(machine)
        .hasOnlyError(NOEXEC_MOUNT)
        .shows("ops 1.0", "/my data does not allow programs");
  }

  @Test
  void aPackageThatHasNothingToDoWithTorchIsANote() {
    rocm.addOn("plain", "");
    assertThatCheck(mounted("30 22 8:2 / " + SITE + "/plain rw,noexec"))
        .isHealthy()
        .hasNote(NOEXEC_MOUNT);
  }

  @Test
  void theRealLoaderAgreesOnARealMountAndTheRemedyEndsIt() {
    Needs.privileges();
    var environment = Needs.environment("pip-cpu");
    var script =
        """
        cd "$1"/lib/python*/site-packages && mount --bind torch torch || exit
        mount -o remount,bind,noexec torch && "$1"/bin/python -c 'import torch' 2>&1
        "$2" --python "$1" --gfx gfx1100 --json
        echo remounted
        mount -o remount,bind,exec torch && "$2" --python "$1" --gfx gfx1100 --json
        """;
    var halves =
        Run.of("unshare", "--mount", "sh", "-c", script, "sh", environment, Needs.launcher())
            .finish()
            .out()
            .split("remounted", -1);
    var message = "libtorch_global_deps.so: failed to map segment from shared object";
    assertThat(halves[0])
        .containsPattern("OSError: .*" + message)
        .contains(
            "site-packages/torch does not allow programs (noexec)",
            "will fail with \\\"" + message);
    assertThat(halves[1]).contains("cpu-wheel").doesNotContain("mounted noexec");
  }

  private Machine mounted(String... mounts) {
    var table = new StringBuilder("22 1 8:1 / / rw - ext4 /dev/sda1 rw\n");
    for (var mount : mounts) {
      table.append(mount).append(" shared:1 - ext4 /dev/sda2 rw\n");
    }
    return rocm.machine().file("/proc/self/mountinfo", table.toString());
  }
}
