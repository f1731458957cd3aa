package rocvet.image;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rocvet.testing.Captured;
import rocvet.testing.Needs;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;
import rocvet.testing.Tree;

/** With the real Apptainer, as an ordinary user, on a captured machine. */
class ApptainerImageTest {
  /** That user cannot enter the checkout or the cache, so both are mounted where they can. */
  private static final String AS_USER =
      """
      mount --bind "$1" apptainer && mount --bind "$2" rocvet && shift 2 &&
        exec setpriv --reuid 65534 --regid 65534 --clear-groups env -i HOME="$PWD/home" \\
          PATH="$PWD/apptainer/bin:$PWD/rocvet/bin:/usr/bin:/bin" APPTAINER_UNSQUASH=true "$@"
      """;

  private static final String OVERRIDE = "HSA_OVERRIDE_GFX_VERSION";

  @TempDir private static Path folder;
  private static Path apptainer;

  @BeforeAll
  static void buildImages() {
    apptainer = Needs.environment("apptainer");
    Needs.privileges();
    var files = new Tree(folder).folder("/apptainer").folder("/rocvet").folder("/home");
    var root = RootFiles.in(files.at("/root"));
    // As Apptainer writes a Docker image's ENV, and a definition file's %environment.
    root.write(
            "/.singularity.d/env/10-docker2singularity.sh",
            "export PATH=\"/opt/venv/bin:/usr/bin\"\n"
                + "export ROCM_PATH=\"${ROCM_PATH:-\"/opt/rocm\"}\"\n")
        .write(
            "/.singularity.d/env/91-environment.sh",
            "export " + OVERRIDE + "=10.3.0\nexport MIOPEN_USER_DB_PATH=/opt/venv/miopen\n");
    // In a job's container, this link would lead to the machine's folder.
    files.write("/home/rocm/.info/version", "6.4.1\n");
    Run.of("ln", "-s", files.at("/home/rocm"), root.at("/opt/rocm")).output();
    build("train.sif");
    root.remove("/usr/bin/bash").remove("/usr/lib/python3").remove("/opt");
    build("no-bash.sif");
    Run.of("chown", "65534", folder, files.at("/home")).output();
    asUser("apptainer", "build", "--sandbox", "unpacked", "train.sif").output();
  }

  private static void build(String name) {
    Run.of(apptainer.resolve("bin/apptainer"), "build", name, "root")
        .env("PATH", apptainer.resolve("bin") + ":/usr/bin:/bin")
        .in(folder)
        .output();
  }

  private static Run asUser(String... command) {
    var start = Stream.of("sh", "-c", AS_USER, "sh", apptainer, RootFiles.rocvet());
    return Captured.on("rdna3-rx7900xtx", Stream.concat(start, Stream.of(command)).toArray())
        .in(folder);
  }

  private static String check(String image, String variable) {
    var result = asUser(variable, "rocvet", "check", "--json", "--image", image).finish();
    assertThat(result.err()).isEmpty();
    return result.out();
  }

  @Test
  void aSifAndTheSameImageUnpackedGiveTheSameFindings() {
    var text = check("train.sif", "HIP_VISIBLE_DEVICES=7");
    var sif = ParsedJson.parse(text.replace("train.sif", "unpacked"));
    assertThat(sif.each("findings", "id"))
        .contains("wrong-gfx-override", "stale-path-variable", "miopen-cache-unwritable")
        .doesNotContain("visible-devices-conflict");
    assertThat(text)
        .contains("%environment", "apptainer exec --rocm train.sif env -u " + OVERRIDE)
        .contains("APPTAINERENV_HIP_VISIBLE_DEVICES")
        .doesNotContain("rocvet fix", "rocvet install");
    var unpacked = ParsedJson.parse(check("unpacked", "HIP_VISIBLE_DEVICES=7"));
    for (var key : List.of("verdict", "findings", "unknown", "gpus", "torch")) {
      assertThat(unpacked.get(key)).as(key).isEqualTo(sif.get(key));
    }
  }

  @Test
  void aVariableThatTheUserPassesInWinsOverTheImages() {
    for (var image : List.of("train.sif", "unpacked")) {
      var json = ParsedJson.parse(check(image, "APPTAINERENV_" + OVERRIDE + "=11.0.0"));
      assertThat(json.get("verdict")).as(image).isEqualTo("ok");
    }
  }

  @Test
  void aScriptsCommandGetsTheValueThatApptainerGivesIt() {
    var script = "export %s=9.0.0\napptainer exec train.sif bash -c 'echo $%1$s'\n";
    new Tree(folder).write("/job.sh", script.formatted(OVERRIDE));
    var both = asUser("sh", "-c", "bash job.sh; rocvet check job.sh --image train.sif").finish();
    assertThat(both.out()).startsWith("10.3.0\n").contains("run code for gfx1030");
  }

  @Test
  void anImageWithNoBashGetsALineThatSaysWhatToDo() {
    assertRefused("no-bash.sif", "it needs bash", "apptainer build --sandbox FOLDER no-bash.sif");
  }

  @Test
  void aDamagedImageGetsALineThatSaysWhatToDo() throws IOException {
    var whole = Files.readAllBytes(folder.resolve("train.sif"));
    Files.write(folder.resolve("cut.sif"), Arrays.copyOf(whole, whole.length / 2));
    Files.writeString(folder.resolve("page.sif"), "<html>404</html>\n");
    assertRefused("cut.sif", "The file is damaged");
    assertRefused("page.sif", "The file is damaged, or is no image");
  }

  private static void assertRefused(String image, String... advice) {
    var result = asUser("rocvet", "check", "--image", image).finish();
    assertThat(result.err()).contains(advice).hasLineCount(1);
    assertThat(result.status()).isEqualTo(2);
  }
}
