package rocvet.trial;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rocvet.host.Host;
import rocvet.testing.Cli;
import rocvet.testing.Gcc;
import rocvet.testing.Needs;
import rocvet.testing.StandInTorch;
import rocvet.testing.Tree;

/** A real library whose destructor aborts, loaded into a real CPU torch. */
class PythonExitTest {
  private final Tree files = Tree.temporary();
  private final Path library =
      new Gcc(files.root())
          .build(
              "libdying.so",
              "c",
              "#include <stdlib.h>\n__attribute__((destructor)) static void end(void) { abort(); }",
              List.of("-shared"));
  private final String load = "import ctypes; ctypes.CDLL('" + library + "')\n";

  @Test
  void aCrashAfterTheLastStepFailsTheTest() {
    files.write("extra/sitecustomize.py", load);
    var tested = test();
    assertThat(tested.failures()).containsExactly("torch-exit crash");
    assertThat(tested.step("torch-exit").get("detail")).isEqualTo("killed by SIGABRT");
    assertThat(tested.json().get("findings.0.summary")).asString().contains("Python's exit");
    assertThat(tested.status()).isEqualTo(1);
  }

  @Test
  void anAddOnThatBringsItIsNamed() {
    new StandInTorch(files, "extra").dist("torchaudio", "2.7.1");
    // This torch cannot compute, and spares the test three imports of the real one.
    files
        .write("extra/torch/__init__.py", "__version__ = '2.7.1'\n")
        .write("extra/torchaudio/__init__.py", load);
    assertThat(test().failures()).endsWith("torch-exit@torchaudio crash");
  }

  @Test
  void aCredentialThatPythonPrintsIsCut() {
    files.write("extra/torch/__init__.py", "raise OSError('https://me:hunter2@example.org/x')\n");
    var step = test().step("torch-import");
    assertThat(step.get("detail") + " " + step.get("output"))
        .contains("example.org")
        .doesNotContain("hunter2");
  }

  private TrialMachine.Tested test() {
    var variables =
        Map.of(
            "PYTHONPATH", files.at("extra").toString(),
            "VIRTUAL_ENV", Needs.environment("pip-cpu").toString());
    var host = new Host(Path.of("/"), variables, files.root());
    return TrialMachine.Tested.of(Cli.run(host, "", "test", "--json", "--device", "cpu"));
  }
}
