package rocvet.repair;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.Checked;
import rocvet.testing.Machine;
import rocvet.testing.ParsedJson;

/** Files as the first release wrote them. Never change these samples: add new ones beside them. */
class FormatsTest {
  private static final String JOURNAL =
      Machine.HOME + "/.local/state/rocvet/journal/19d15c02a26005cf/";
  static final String JOURNAL_1 =
      """
      {"version":1,"environment":"/home/ada/venv","time":"2026-01-02T03:04:05Z","cause":"hardcoded-rocm-path","summary":"a sample","changes":[
       {"path":"/home/ada/venv/link","before":{"type":"none"},"after":{"type":"link","target":"text"}},
       {"path":"/home/ada/venv/text","before":{"type":"file","sha256":"cba06b5736faf67e54b07b561eae94395e774c517a7d910a54369e1263ccfbd4","mode":"640"},"after":{"type":"file","sha256":"11507a0e2f5e69d5dfa40a62a1bd7b6ee57e6bcd85c67c9b8431b36fff21c437","mode":"640"}},
       {"path":"/home/ada/venv/lib.so","before":{"type":"file","sha256":"2262db0f03c002b9e72b4a05ff809b74ee16421471986310475ee1935845697f","mode":"755"},"after":{"type":"file","sha256":"284299d65dd7e903f8732faf0b54da294050dc92d00c6d33b7d0d2d1faba196e","mode":"755"},"stack_flag_at":3}]}
      """;
  static final String HOOK_1 =
      """
      # rocvet-hook 1
      # Written by `rocvet fix`. `rocvet undo` removes it, and ROCVET_HOOK=0 turns it off.
      # set HSA_OVERRIDE_GFX_VERSION 10.3.0 kinds gfx1031 torch-kernels-missing
      # set CUDA_VISIBLE_DEVICES 1,2 order gfx1036,gfx1100,gfx1100 igpu-selected
      # set MIOPEN_USER_DB_PATH /tmp/my%20cache user 1000 miopen-cache-unwritable
      # set ROCM_PATH /opt/rocm-6.0.0 folder - rocm-toolchain-not-found
      # set HSA_ENABLE_SDMA 0 any - gpu-hang
      import sys
      """;
  private final Machine machine = Machine.with(Card.RX_6700_XT).rocmTorch();

  @Test
  void versionOneOfTheJournalIsUndone() {
    machine
        .file(JOURNAL + "1.json", JOURNAL_1)
        .file(JOURNAL + "1.1.orig", "old")
        .file(Machine.VENV + "/text", "new")
        .file(Machine.VENV + "/lib.so", "ELF6");
    machine.files().link(Machine.VENV + "/link", Machine.VENV + "/text");
    var listed = ParsedJson.parse(machine.run("undo", "--list", "--json").out());
    assertThat(listed.get("journal") + "/").isEqualTo(JOURNAL);
    assertThat(listed.list("repairs").getFirst().keys())
        .containsExactly("time", "id", "summary", "files");
    assertThat(machine.run("undo", "--yes").status()).isZero();
    assertThat(machine.files().read(Machine.VENV + "/text")).isEqualTo("old");
    assertThat(machine.files().read(Machine.VENV + "/lib.so")).isEqualTo("ELF7");
    assertThat(machine.files().at(Machine.VENV + "/link")).doesNotExist();
  }

  @Test
  void versionOneOfTheHookIsRead() {
    var diagnosis = machine.file(Machine.SITE + "/rocvet-hook.pth", HOOK_1).check();
    Checked.assertThatDiagnosis(diagnosis).isHealthy();
    assertThat(diagnosis.facts().variables().values())
        .containsEntry("MIOPEN_USER_DB_PATH", "/tmp/my cache")
        .containsEntry("HSA_ENABLE_SDMA", "0")
        .doesNotContainKeys("ROCM_PATH", "CUDA_VISIBLE_DEVICES");
  }

  @Test
  void aLaterOrDamagedJournalIsRefused() {
    Map.of(
            JOURNAL_1.replace("\"version\":1", "\"version\":2"),
            "a newer rocvet",
            "{\"version\":1,",
            "damaged",
            "",
            "damaged",
            "[]",
            "damaged")
        .forEach(
            (text, reason) -> {
              var result = machine.file(JOURNAL + "1.json", text).run("undo", "--yes");
              assertThat(result.status()).isEqualTo(2);
              assertThat(result.err()).contains("1.json", reason);
            });
  }

  @Test
  void aLaterHookIsNotOverwritten() {
    machine.file(Machine.SITE + "/rocvet-hook.pth", "# rocvet-hook 99\n");
    assertThat(machine.run("fix", "--yes").out()).contains("a later rocvet wrote it");
    assertThat(machine.files().read(Machine.SITE + "/rocvet-hook.pth"))
        .isEqualTo("# rocvet-hook 99\n");
  }
}
