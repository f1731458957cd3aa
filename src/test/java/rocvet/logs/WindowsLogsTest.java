package rocvet.logs;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.logs.Logs.ids;
import static rocvet.logs.Logs.read;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Severity;
import rocvet.logs.LogReading.Candidate;
import rocvet.logs.LogReading.Quote;
import rocvet.testing.Card;
import rocvet.testing.Cli;
import rocvet.testing.Machine;

class WindowsLogsTest {
  private static final String FRAME = "  File \"C:\\app\\Lib\\site-packages\\a.py\", line 1, in f";
  private static final String NO_GPU = "RuntimeError: No HIP GPUs are available";

  @Test
  void noCauseIsAnsweredWithACommandOfLinux() {
    var advice = new GeneralAdvice(read(FRAME).facts(), "");
    assertThat(Stream.of(Catalog.values()))
        .allSatisfy(
            cause -> {
              var remedy =
                  advice
                      .finding(new Candidate(cause, Severity.ERROR, new Quote(1, "x"), "y"))
                      .remedy();
              assertThat(remedy.commands()).allMatch(line -> line.startsWith("python -m pip "));
              assertThat(remedy.text()).doesNotContain("rocvet", "export", "sudo", "/dev/", "{");
            });
  }

  @Test
  void causesThatOnlyLinuxHasAreLeftOut() {
    assertThat(ids(read(NO_GPU))).contains("no-device-permission");
    assertThat(ids(read(FRAME, NO_GPU)))
        .startsWith("no-gpu-visible")
        .doesNotContain("no-device-permission", "driver-not-loaded", "wsl-misconfigured");
  }

  @Test
  void thisMachineIsNotAskedAboutIt() {
    var host = Machine.with(Card.RX_6700_XT).rocmTorch().host();
    for (var banner : new String[] {"", "pytorch version: 2.8.0+rocm6.4\nAMD arch: gfx1031\n"}) {
      var log = banner + FRAME + "\nRuntimeError: HIP error: invalid device function\n";
      assertThat(Cli.run(host, log, "explain", "-v").out())
          .contains("torch-kernels-missing", "Windows")
          .doesNotContain("export ", "rocvet check", "rocvet fix");
    }
    assertThat(Cli.run(host, FRAME + "\nKeyError: 'a'\n", "explain").out())
        .doesNotContain("rocvet check");
  }

  @Test
  void whatTheProgramPrintedOutweighsWhatItsUserHasTried() {
    var linux = "  File \"/v/lib/python3.12/site-packages/a.py\", line 1, in f";
    assertThat(read("I use Windows 11.", NO_GPU).facts().windows()).isTrue();
    assertThat(read("It works on Windows 11.", linux).facts().windows()).isFalse();
    assertThat(read("Windows 11 with WSL2", NO_GPU).facts().windows()).isFalse();
    assertThat(read("PS C:\\Users\\a> wsl", linux).facts().windows()).isFalse();
    assertThat(read("It works under WSL.", FRAME).facts().windows()).isTrue();
  }

  @Test
  void underZludaNvidiasTorchIsTheRightOne() {
    var error = "OSError: [WinError 126] Error loading \"C:\\a.dll\" or one of its dependencies.";
    var torch = "pytorch version: 2.7.0+cu118 on an RX 6800";
    assertThat(ids(read(torch, error))).startsWith("cuda-wheel");
    assertThat(ids(read(torch + " [ZLUDA]", error)))
        .startsWith("windows-dll-missing")
        .doesNotContain("cuda-wheel");
  }
}
