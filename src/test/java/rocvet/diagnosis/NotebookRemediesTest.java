package rocvet.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Machine.HOME;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.survey.Survey;
import rocvet.testing.Card;
import rocvet.testing.Environments;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;

class NotebookRemediesTest {
  private static final String PREFIX = HOME + "/übung/.venv";
  private static final String OVERRIDE = "HSA_OVERRIDE_GFX_VERSION";
  private static final String WRONG = "\"" + OVERRIDE + "\": \"10.3.0\"";

  private final Environments user = Environments.on(Card.RX_7900_XTX);
  private final Machine machine = user.machine();

  NotebookRemediesTest() {
    user.venv(PREFIX).wheel("2.8.0+rocm6.4", "gfx1030", "gfx1100");
  }

  @Test
  void aKernelsVariableIsBlamedOnItsFileAndFixedThere() {
    var file = user.kernel("lab", PREFIX, WRONG);
    machine.file(HOME + "/.bashrc", "export " + OVERRIDE + "=10.3.0\n");
    assertThat(check())
        .contains("error[wrong-gfx-override]", "lab/kernel.json:5", file + " " + OVERRIDE + "\n")
        .doesNotContain("unset ", ".bashrc");
    assertThat(machine.run("check", "--python", PREFIX).status()).isZero();
  }

  @Test
  void aKernelsValueWinsOverTheShellsAndCanExtendIt() {
    user.kernel("lab", PREFIX, "\"HIP_VISIBLE_DEVICES\": \"${FIRST}\"");
    machine.env("FIRST", "0").env("HIP_VISIBLE_DEVICES", "7");
    assertThat(check()).contains("HIP_VISIBLE_DEVICES=0").doesNotContain("error[");
  }

  @Test
  void whatAKernelInheritsIsRemovedWhereJupyterIsStarted() {
    user.kernel("lab", PREFIX, "");
    machine.env(OVERRIDE, "10.3.0");
    assertThat(check()).contains("unset " + OVERRIDE, "from which you start Jupyter");
  }

  @Test
  void aKernelOfTheSystemsIsCopiedFirst() {
    var folder = "/usr/share/jupyter/kernels/lab";
    machine.file(folder + "/kernel.json", Environments.kernelJson(PREFIX, WRONG)).readOnly("/usr");
    assertThat(check())
        .contains(
            folder + " ~/.local/share/jupyter/kernels\n",
            "~/.local/share/jupyter/kernels/lab/kernel.json " + OVERRIDE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE"})
  void aFileFromWindowsGivesTheCleanFilesResult(String encoding) {
    var file = user.kernel("lab", PREFIX, WRONG);
    var clean = check();
    var saved = "\uFEFF" + machine.files().read(file).replace("\n", "\r\n");
    machine.files().write(file, saved.getBytes(Charset.forName(encoding)));
    assertThat(check()).isEqualTo(clean).contains("kernel.json:5");
  }

  @Test
  void aKernelsSecretsReachItsCommandAndNoScreen() {
    user.kernel("lab", PREFIX, "\"HF_TOKEN\": \"hf_private\", " + WRONG);
    var report = machine.run("report", "--json", "--python", "lab").out();
    assertThat(report + machine.run("envs", "--json").out()).doesNotContain("hf_private");
    assertThat(ParsedJson.parse(report).get("facts.python.environment.kernel.running"))
        .isEqualTo(false);
    var run = machine.run("run", "--python", "lab", "--", "true");
    assertThat(run.out())
        .containsSubsequence("set:HF_TOKEN=hf_private", "set:" + OVERRIDE, "unset:" + OVERRIDE);
    assertThat(run.err()).contains("HF_TOKEN").doesNotContain("hf_private");
  }

  @Test
  void aMissingSettingIsAddedToTheFileOrByFix() {
    var other = Environments.on(Card.RX_6700_XT);
    other.venv(PREFIX).wheel("2.8.0+rocm6.4", "gfx1030");
    var file = other.kernel("lab", PREFIX, "\"A\": \"b\"");
    var check = ParsedJson.parse(other.machine().run("check", "--json", "--python", "lab").out());
    var command =
        check.list("findings").getFirst().list("remedy.commands").getFirst().value().toString();
    var edited = other.machine().files().write("copy.json", other.machine().files().read(file));
    Run.of(
            "bash",
            "-ec",
            command
                .replaceFirst(".*? -I ", Needs.program("python3") + " -I ")
                .replace(file, edited.at("copy.json").toString()))
        .output();
    assertThat(ParsedJson.parse(edited.read("copy.json")).get("env"))
        .isEqualTo(Map.of("A", "b", OVERRIDE, "10.3.0"));
    assertThat(other.machine().run("fix", "--yes", "--python", "lab").status()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE"})
  void fixEditsTheFileAndUndoRestoresItsBytes(String encoding) throws IOException {
    var secret = "\"HF_TOKEN\": \"hf_private\"";
    var file = user.kernel("lab", PREFIX, secret + ", " + WRONG);
    var saved = "\uFEFF" + machine.files().read(file).replace("\n", "\r\n");
    var charset = Charset.forName(encoding);
    var path = machine.files().write(file, saved.getBytes(charset)).at(file);
    assertThat(check()).contains("rocvet fix --python");
    assertThat(machine.run("fix", "--python", "lab").status()).as("no consent").isNotZero();
    assertThat(Files.readAllBytes(path)).isEqualTo(saved.getBytes(charset));

    var fix = machine.run("fix", "--yes", "-v", "--python", "lab");
    assertThat(fix.out())
        .contains("no longer set " + OVERRIDE, "Restart")
        .doesNotContain("hf_private");
    assertThat(fix.status()).isZero();
    assertThat(Files.readString(path, charset)).isEqualTo(saved.replace(", " + WRONG, ""));
    assertThat(check()).doesNotContain("error[");

    assertThat(machine.run("undo", "--yes", "--python", "lab").status()).isZero();
    assertThat(Files.readAllBytes(path)).isEqualTo(saved.getBytes(charset));
  }

  @Test
  void twoFixesShareAFileThatIsALink() {
    var file = user.kernel("lab", PREFIX, WRONG + ", \"ROCBLAS_TENSILE_LIBPATH\": \"/gone\"");
    var before = machine.files().read(file);
    machine.file(HOME + "/dotfiles/lab.json", before).without(file);
    machine.files().link(file, HOME + "/dotfiles/lab.json");
    assertThat(machine.run("fix", "--yes", "--python", "lab").out()).contains("2 fixes made");
    assertThat(ParsedJson.parse(machine.files().read(HOME + "/dotfiles/lab.json")).get("env"))
        .isEqualTo(Map.of());
    assertThat(machine.run("undo", "--yes", "--python", "lab").status()).isZero();
    assertThat(machine.files().read(HOME + "/dotfiles/lab.json")).isEqualTo(before);
    assertThat(machine.files().at(file)).isSymbolicLink();
  }

  @Test
  void undoLeavesAFileThatWasEditedSince() {
    var file = user.kernel("lab", PREFIX, WRONG);
    machine.run("fix", "--yes", "--python", "lab");
    var edited = machine.files().read(file).replace("Übung", "Mine");
    var undo = machine.file(file, edited).run("undo", "--yes", "--python", "lab");
    assertThat(undo.out()).contains("kernel.json", "changed");
    assertThat(undo.status()).isNotZero();
    assertThat(machine.files().read(file)).isEqualTo(edited);
  }

  @Test
  void fixLeavesTheFileWhereThatWouldNotHelpOrIsNotWanted() {
    var file = user.kernel("lab", PREFIX, WRONG + ", \"AMD_SERIALIZE_KERNEL\": \"3\"");
    var before = machine.files().read(file);
    machine.env(OVERRIDE, "9.0.0");
    assertThat(machine.run("fix", "--yes", "--python", "lab").status()).isOne();
    assertThat(machine.files().read(file)).isEqualTo(before);
    machine.env(OVERRIDE, null).readOnly(file);
    assertThat(machine.run("fix", "--yes", "--python", "lab").status()).isOne();
    assertThat(machine.files().read(file)).isEqualTo(before);
  }

  @Test
  void aTestRunsWithTheKernelsVariables() {
    user.kernel("lab", PREFIX, WRONG);
    assertThat(
            new Survey.Request("lab", null, List.of(), false)
                .hostToRunOn(machine.host())
                .variables())
        .containsEntry(OVERRIDE, "10.3.0");
  }

  private String check() {
    return machine.run("check", "--python", "lab").out();
  }
}
