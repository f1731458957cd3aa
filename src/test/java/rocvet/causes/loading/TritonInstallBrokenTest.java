package rocvet.causes.loading;

import static rocvet.diagnosis.Catalog.TRITON_INSTALL_BROKEN;
import static rocvet.testing.Checked.assertThatCheck;
import static rocvet.testing.Machine.SITE;

import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.Machine;

class TritonInstallBrokenTest {
  private static final String INIT = SITE + "/triton/__init__.py";

  private final Machine machine =
      Machine.with(Card.RX_7900_XTX)
          .torch("2.10.0+rocm7.1", "gfx1100")
          .installed("torch", "2.10.0+rocm7.1", "triton-rocm==3.6.0; platform_system == 'Linux'")
          .installed("triton_rocm", "3.6.0");

  @Test
  void theFilesSayWhichOfTwoDistributionsWon() {
    machine.installed("triton", "3.2.0").file(INIT, "__version__ = '3.2.0'\n");
    assertThatCheck(machine)
        .isHealthy()
        .hasNote(TRITON_INSTALL_BROKEN)
        .suggests("--no-deps", "triton-rocm==3.6.0", "whl/rocm7.1", "uninstall");
    assertThatCheck(machine.file(INIT, "__version__ = '3.6.0'\n"))
        .isHealthy()
        .hasNote(TRITON_INSTALL_BROKEN)
        .shows("same folder");
  }

  @Test
  void nothingIsRemovedWhereTheNewOneGoesToAnotherEnvironment() {
    machine.installed("triton", "3.2.0").file(INIT, "__version__ = '3.2.0'\n");
    assertThatCheck(machine.readOnly(SITE + "/torch"))
        .hasNote(TRITON_INSTALL_BROKEN)
        .suggests("-m venv", "triton-rocm==3.6.0")
        .neverSuggests("uninstall");
  }

  @Test
  void uninstallingTheOtherTookItsFiles() {
    assertThatCheck(machine).isHealthy();
    machine.file(SITE + "/triton_rocm-3.6.0.dist-info/RECORD", "triton/__init__.py,,\n");
    assertThatCheck(machine)
        .hasOnlyWarning(TRITON_INSTALL_BROKEN)
        .suggests("triton-rocm==3.6.0")
        .neverSuggests("uninstall");
  }

  @Test
  void aBackEndThatAnotherTritonLeftBreaksOnlyOneThatLoadsIt() {
    var record = SITE + "/triton_rocm-3.6.0.dist-info/RECORD";
    var loader = SITE + "/triton/backends/__init__.py";
    machine
        .file(INIT, "__version__ = '3.6.0'\n")
        .file(record, "triton/__init__.py,,\n")
        .file(SITE + "/triton/backends/amd/compiler.py", "")
        .file(SITE + "/triton/backends/intel/compiler.py", "")
        .file(loader, "found = entry_points()\n");
    assertThatCheck(machine).lacks(TRITON_INSTALL_BROKEN);
    assertThatCheck(machine.file(loader, "found = os.listdir(root)\n"))
        .hasOnlyWarning(TRITON_INSTALL_BROKEN)
        .hasCommands("rm -r " + SITE + "/triton/backends/intel");
    machine.file(record, "triton/__init__.py,,\ntriton/backends/intel/compiler.py,,\n");
    assertThatCheck(machine).lacks(TRITON_INSTALL_BROKEN);
  }

  @Test
  void aBackEndOfAnInstalledTritonGoesWithThatPackage() {
    machine
        .installed("pytorch_triton_xpu", "3.4.0")
        .file(INIT, "__version__ = '3.6.0'\n")
        .file(SITE + "/triton_rocm-3.6.0.dist-info/RECORD", "triton/__init__.py,,\n")
        .file(
            SITE + "/pytorch_triton_xpu-3.4.0.dist-info/RECORD",
            "triton/__init__.py,,\ntriton/backends/intel/compiler.py,,\n")
        .file(SITE + "/triton/backends/intel/compiler.py", "");
    assertThatCheck(machine)
        .hasOnlyWarning(TRITON_INSTALL_BROKEN)
        .suggests("uninstall -y pytorch-triton-xpu");
  }
}
