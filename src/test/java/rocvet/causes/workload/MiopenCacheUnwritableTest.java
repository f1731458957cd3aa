package rocvet.causes.workload;

import static rocvet.diagnosis.Catalog.MIOPEN_CACHE_UNWRITABLE;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.testing.Machine;

class MiopenCacheUnwritableTest {

  private final Machine machine = Machine.with(MI210).rocmTorch();

  @Test
  void aReadOnlyHomeNeedsBothFoldersMoved() {
    assertThatCheck(machine.readOnly(Machine.HOME))
        .hasOnlyWarning(MIOPEN_CACHE_UNWRITABLE)
        .isAutomatic(true)
        .hasCommands(
            "export MIOPEN_USER_DB_PATH=/tmp/miopen-1000",
            "export MIOPEN_CUSTOM_CACHE_DIR=/tmp/miopen-1000");
    assertThatCheck(
            machine
                .env("MIOPEN_USER_DB_PATH", "/tmp/miopen-1000")
                .env("MIOPEN_CUSTOM_CACHE_DIR", "/tmp/miopen-1000"))
        .isHealthy();
  }

  @Test
  void aDatabaseThatRootLeftBehindIsEnough() {
    var database = Machine.HOME + "/.cache/miopen/3.4.0/gfx90a68.ukdb";
    assertThatCheck(machine.file(database, "")).isHealthy();
    assertThatCheck(machine.readOnly(database))
        .hasOnlyWarning(MIOPEN_CACHE_UNWRITABLE)
        .shows(database);
  }

  @Test
  void soIsAFileInPlaceOfTheFolder() {
    assertThatCheck(machine.file(Machine.HOME + "/.config/miopen", ""))
        .hasOnlyWarning(MIOPEN_CACHE_UNWRITABLE);
  }

  @Test
  void withNoHomeMiopenUsesTmp() {
    assertThatCheck(machine.readOnly(Machine.HOME).env("HOME", null)).isHealthy();
  }

  @Test
  void aReadOnlyTmpIsPassedOverAndMovedToo() {
    machine.files().folder("/var/tmp");
    assertThatCheck(machine.readOnly(Machine.HOME).readOnly("/tmp"))
        .hasOnlyWarning(MIOPEN_CACHE_UNWRITABLE)
        .hasCommands(
            "export MIOPEN_USER_DB_PATH=/var/tmp/miopen-1000",
            "export MIOPEN_CUSTOM_CACHE_DIR=/var/tmp/miopen-1000",
            "export TMPDIR=/var/tmp");
    assertThatCheck(machine.readOnly("/var"))
        .hasOnlyWarning(MIOPEN_CACHE_UNWRITABLE)
        .suggests("=/dev/shm/miopen-1000");
  }

  @Test
  void aFolderOfThatNameThatCannotBeWrittenIsPassedOver() {
    machine.files().folder("/tmp/miopen-1000");
    assertThatCheck(machine.readOnly(Machine.HOME).readOnly("/tmp/miopen-1000"))
        .hasOnlyWarning(MIOPEN_CACHE_UNWRITABLE)
        .neverSuggests("/tmp/", "TMPDIR");
  }

  @Test
  void withNothingWritableNoFolderIsAdvised() {
    assertThatCheck(machine.readOnly(Machine.HOME).readOnly("/tmp").readOnly("/dev/shm"))
        .hasOnlyWarning(MIOPEN_CACHE_UNWRITABLE)
        .suggests("You cannot write to any of the usual folders")
        .hasCommands()
        .isAutomatic(false);
  }
}
