package rocvet.repair;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import rocvet.fuzz.FuzzTarget;
import rocvet.survey.variables.HookFile;
import rocvet.testing.Machine;

/** What `fix` writes: a start-up hook if the input begins with #, and else a journal entry. */
class JournalFuzzTest extends FuzzTarget {
  private static final Path ENVIRONMENT = Path.of(Machine.VENV);

  @Override
  protected List<byte[]> seeds() {
    return List.of(
        Edit.bytes(FormatsTest.JOURNAL_1),
        Edit.bytes(FormatsTest.HOOK_1),
        Edit.bytes(
            FormatsTest.JOURNAL_1.replace(
                "\"changes\"", "\"torch\":{\"folder\":\"/t\",\"fingerprint\":\"1f\"},\"changes\"")),
        Edit.bytes(
            "# rocvet-hook 2\n"
                + "# set A b kinds gfx1031,gfx1036 c torch=2.8.0+rocm6.4 build=1f at=/a%20b"
                + " visible=gfx1031 beside=gfx1036\n"));
  }

  /** Whatever is accepted is written back in a form that reads the same. */
  @Override
  protected Object parse(byte[] input) throws IOException {
    var text = new String(input, StandardCharsets.UTF_8);
    if (text.startsWith("#")) {
      var settings = HookFile.parse(text);
      var written = HookFile.format(settings);
      assertThat(HookFile.parse(written)).isEqualTo(settings);
      assertThat(written.substring(written.lastIndexOf("sys._rocvet_run_2('")))
          .as("the settings, in a Python string")
          .matches("sys._rocvet_run_2\\('[ -~&&[^'\\\\]]*'\\)\n");
      return settings;
    }
    var item = JournalJson.parse(1, text);
    var written = new String(JournalJson.format(ENVIRONMENT, item), StandardCharsets.UTF_8);
    assertThat(JournalJson.parse(1, written).changes()).isEqualTo(item.changes());
    return item;
  }
}
