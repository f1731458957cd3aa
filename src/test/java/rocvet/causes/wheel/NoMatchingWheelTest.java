package rocvet.causes.wheel;

import static rocvet.diagnosis.Catalog.NO_MATCHING_WHEEL;
import static rocvet.diagnosis.Catalog.TORCH_MISSING;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.RX_9070_XT;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.testing.Machine;
import rocvet.testing.StandInLibrary;

class NoMatchingWheelTest {

  @Test
  void rdna4HasNoWheelForAnOldPython() {
    assertThatCheck(Machine.with(RX_9070_XT).python("3.8.10"))
        .hasOnlyError(NO_MATCHING_WHEEL)
        .suggests("uv venv --python 3.14");
    assertThatCheck(Machine.with(RX_9070_XT).python("3.9.2")).hasOnlyError(TORCH_MISSING);
  }

  @Test
  void aPythonNewerThanTheTableIsOnlyDoubted() {
    assertThatCheck(Machine.with(MI210).python("3.19.0"))
        .hasOnly("error torch-missing", "warning " + NO_MATCHING_WHEEL)
        .suggests("as far as rocvet knows");
  }

  @Test
  void thereAreNoneForArmOrMusl() {
    assertThatCheck(Machine.with(MI210).architecture("aarch64"))
        .hasOnlyError(NO_MATCHING_WHEEL)
        .neverSuggests("pip install");
    assertThatCheck(Machine.with(MI210).file("/lib/ld-musl-x86_64.so.1", ""))
        .hasOnlyError(NO_MATCHING_WHEEL)
        .shows("musl");
  }

  @Test
  void anOldGlibcTakesAnOldRelease() {
    var machine =
        Machine.with(MI210)
            .file("/lib64/libc.so.6", "GNU C Library (GNU libc) stable release version 2.17, by");
    assertThatCheck(machine).hasOnlyError(TORCH_MISSING).suggests("torch==2.5.1+rocm6.2");
  }

  @Test
  void anInstalledTorchMustBeForThisPython() {
    var machine = Machine.with(MI210).rocmTorch();
    assertThatCheck(
            machine.file(
                Machine.SITE + "/torch/_C.cpython-311-x86_64-linux-gnu.so",
                new StandInLibrary("_C.so")))
        .hasOnlyError(NO_MATCHING_WHEEL);
    assertThatCheck(
            machine.file(
                Machine.SITE + "/torch/_C.cpython-312-x86_64-linux-gnu.so",
                new StandInLibrary("_C.so")))
        .isHealthy();
  }
}
