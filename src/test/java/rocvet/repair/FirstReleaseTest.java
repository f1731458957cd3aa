package rocvet.repair;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.TORCH_KERNELS_MISSING;
import static rocvet.diagnosis.Catalog.WRONG_GFX_OVERRIDE;
import static rocvet.repair.FirstRelease.HOOK;
import static rocvet.repair.FirstRelease.LINK;
import static rocvet.testing.Checked.assertThatCheck;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.host.Disk;
import rocvet.survey.variables.HookFile;
import rocvet.testing.BuildMachine;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.ParsedJson;

/** The files that users of the first release have. */
class FirstReleaseTest {
  private final Machine machine = FirstRelease.machine().env("HIP_VISIBLE_DEVICES", "0");

  /** Never change these files or sums: add new ones beside them. */
  @ParameterizedTest
  @CsvSource({
    "1.json, 52f11e69abe0ac2ca31cf3a14b59afb405a15bd53a63579a174682043270cf88",
    "2.json, 72f9bf3e269530ceb40fef06b07eaba8b2826ee3d8634648bf7893e7ed2d6bca",
    "2.1.orig, cfac77b257ac648ac4c4e5c6893758ba2352e853526ca900cb34e5e5889325ce",
    "Caffe2Targets.cmake, c9106d4eff5b9f182556a9630c775859732f3f7fcca275498d10fd6c00a808a7",
    "rocvet-hook.pth, 45be45903a6b613c80ae4a18bfb760b91264503dba3fdb067fff2166af4bb332"
  })
  void theFilesAreAsThatReleaseWroteThem(String name, String sha256) {
    assertThat(Disk.sha256(Edit.bytes(FirstRelease.text(name)))).isEqualTo(sha256);
  }

  @Test
  void theyAreHealthyAndUndoTakesThemBack() {
    assertThatCheck(machine).isHealthy();
    assertThat(machine.run("check").out()).contains("is out of date; `rocvet fix` updates it");
    assertUndone();
    assertThat(machine.files().read(BuildMachine.TARGETS)).isEqualTo(FirstRelease.text("2.1.orig"));
  }

  @Test
  void fixBringsTheHookUpToDateOnceAndUndoStillRemovesIt() {
    assertThat(machine.run("fix", "--yes").out()).contains("an earlier fix is out of date");
    assertThat(machine.files().read(HOOK))
        .startsWith("# rocvet-hook 2")
        .contains(" torch=2.4.0+rocm6.0 ", " visible=gfx1031\n");
    assertThat(machine.run("fix", "--yes").out()).contains("nothing that rocvet can fix");
    assertThatCheck(machine).isHealthy();
    assertThatCheck(machine.env("HIP_VISIBLE_DEVICES", "1")).isHealthy();
    assertUndone();
  }

  @Test
  void onTheOtherCardItIsAnErrorThatFixEndsWithoutLosingTheFirst() {
    assertThatCheck(machine.env("HIP_VISIBLE_DEVICES", "1")).hasOnlyError(WRONG_GFX_OVERRIDE);
    assertThat(machine.run("check").out()).doesNotContain("no longer needed");
    var result = machine.run("fix", "--yes");
    assertThat(result.status()).isZero();
    assertThat(result.out()).contains("is still set for other GPUs").doesNotContain("Take HSA");
    assertThatCheck(machine).isHealthy();
    assertThatCheck(machine.env("HIP_VISIBLE_DEVICES", "0")).isHealthy();
  }

  @Test
  void besideAnIgpuTheRenewedHookIsTheOneThatAFreshFixWrites() {
    var own = Machine.with(Card.RX_6700_XT, Card.RADEON_780M).torch("2.4.0+rocm6.0", "gfx1030");
    own.run("fix", "--yes");
    own.run("fix", "--yes", "igpu-selected");
    var fresh = own.files().read(HOOK);
    assertThat(fresh).contains("# set CUDA_VISIBLE_DEVICES", "visible=gfx1031 beside=gfx1103");
    own.file(
        HOOK,
        fresh
            .replace("# rocvet-hook 2", "# rocvet-hook 1")
            .replaceAll("(?m)^(# set .*) torch=.*", "$1"));
    own.run("fix", "--yes");
    assertThat(own.files().read(HOOK)).isEqualTo(fresh);
  }

  @Test
  void withATorchThatHasNoUseForItFixRemovesIt() {
    machine.torch("2.8.0+rocm6.4", "gfx1031", "gfx1100");
    assertThatCheck(machine).hasOnlyError(WRONG_GFX_OVERRIDE);
    assertThat(machine.run("fix", "--yes").status()).isZero();
    assertThat(machine.files().at(HOOK)).doesNotExist();
  }

  @Test
  void aPythonThatIgnoresImportLinesDoesNotGetItsValues() {
    var site = Machine.VENV + "/lib/python3.18/site-packages/";
    machine.python("3.18.0").torch("2.4.0+rocm6.0", "gfx1030", "gfx1100");
    machine.file(site + HookFile.NAME, FirstRelease.text(HookFile.NAME));
    assertThat(ParsedJson.parse(machine.run("check", "--json").out()).each("hook", "state"))
        .containsExactly("ignored");
    assertThatCheck(machine).hasOnlyError(TORCH_KERNELS_MISSING);
    assertThat(machine.run("fix", "--yes").status()).isZero();
    assertThat(machine.files().at(site + HookFile.START)).exists();
    assertThatCheck(machine).isHealthy();
  }

  @Test
  void afterAMinorUpgradeUndoKeepsTheNewFiles() {
    FirstRelease.linked(
        machine.torch("2.7.0+rocm6.3", "gfx1030").file(BuildMachine.TARGETS, "new\n"));
    assertUndone();
    assertThat(machine.files().read(BuildMachine.TARGETS)).isEqualTo("new\n");
  }

  @Test
  void withNoJournalUndoRemovesWhatItCanAndNamesTheRest() {
    machine.env("HOME", "/home/bob");
    assertThat(ParsedJson.parse(machine.run("undo", "--list", "--json").out()).list("unrecorded"))
        .hasSize(2);
    assertThat(machine.run("undo", "--yes").out()).contains("Caffe2Targets.cmake still has a fix");
    assertUndone();
  }

  @Test
  void afterAnUninstallUndoRemovesTheFolderThatTheLinkKept() {
    FirstRelease.linked(machine.without(BuildMachine.TORCH)).env("HOME", null);
    assertThat(machine.run("undo", "--yes").status()).isZero();
    assertThat(machine.files().at(BuildMachine.TORCH)).doesNotExist();
  }

  @Test
  void aDamagedJournalKeepsNoHookAlive() {
    var result = machine.file(FirstRelease.JOURNAL + "1.json", "{").run("undo", "--yes");
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("1.json", "damaged");
    assertThat(machine.files().at(HOOK)).doesNotExist();
  }

  @Test
  void aLinkThatSomeoneMadeByHandStays() {
    var own = FirstRelease.linked(BuildMachine.healthy());
    assertThat(own.run("undo", "--yes").out()).contains("no record of a fix");
    assertThat(own.files().at(LINK)).isSymbolicLink();
  }

  private void assertUndone() {
    var result = machine.run("undo", "--yes");
    assertThat(result.status()).as(result.toString()).isZero();
    assertThat(machine.files().at(HOOK)).doesNotExist();
    assertThat(Files.isSymbolicLink(machine.files().at(LINK))).isFalse();
    assertThat(machine.run("undo", "--list").out())
        .contains("no record of a fix")
        .doesNotContain("left by");
  }
}
