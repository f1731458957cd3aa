package rocvet.image;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.testing.Bundle;
import rocvet.testing.Card;
import rocvet.testing.Cli;
import rocvet.testing.Machine;
import rocvet.testing.ParsedJson;
import rocvet.testing.StandInTorch;

class UnpackedImageTest {
  private static final String ROCM = "2.8.0+rocm6.4";

  private final Machine machine = Machine.with(Card.RX_7900_XTX).torch("2.8.0+cpu");
  private final Bundle image = new Bundle(machine);

  private ParsedJson check() {
    return ParsedJson.parse(machine.run("check", "--image", Bundle.FOLDER, "--json").out());
  }

  @Test
  void theImagesOwnPythonAndVariablesAreJudged() {
    image.torch(ROCM, "gfx1100");
    machine.env("HSA_OVERRIDE_GFX_VERSION", "10.3.0");
    var json = check();
    assertThat(json.get("verdict")).isEqualTo("ok");
    assertThat(json.list("findings")).isEmpty();
    assertThat(json.list("unknown")).isEmpty();
    assertThat(json.get("python.prefix")).isEqualTo("/opt/venv");
    assertThat(json.get("image.name")).isEqualTo(Bundle.FOLDER);
  }

  @Test
  void theDriverIsThisMachinesAndSoIsItsRemedy() {
    image.torch(ROCM, "gfx1100");
    machine.withoutDriver();
    assertThat(machine.run("check", "--image", Bundle.FOLDER).out())
        .contains("error[driver-not-loaded]", "sudo modprobe amdgpu")
        .doesNotContain("RUN ", "Dockerfile");
  }

  @Test
  void aLinkToTheMachinesTorchFindsNone() {
    image.link(Bundle.SITE + "/torch", machine.files().at(Machine.SITE + "/torch"));
    assertThat(check().get("torch")).isNull();
    image.link(Bundle.SITE + "/torch", Machine.SITE + "/torch");
    assertThat(check().get("torch")).isNull();
  }

  @Test
  void notEvenANamedPythonOrACompilerIsRun() {
    var mark = machine.files().at("/ran");
    image.torch(ROCM, "gfx1100").link("/usr/bin/gcc", "python3.12");
    image.files().write("/usr/bin/python3.12", "#!/bin/sh\n: > " + mark + "\n");
    var report =
        machine.run("report", "--image", Bundle.FOLDER, "--python", "/opt/venv", "--build");
    assertThat(report.out()).contains(ROCM);
    assertThat(mark).doesNotExist();
  }

  @Test
  void aReportHidesTheImagesNameAndKeepsItsRemedies() {
    image.torch("2.8.0+cu128");
    var report = machine.run("report", "--image", Bundle.FOLDER).out();
    assertThat(report).doesNotContain(Bundle.FOLDER);
    assertThat(Cli.run(Machine.with().host(), report, "check", "--from", "-").out())
        .contains("error[cuda-wheel]", "RUN /opt/venv/bin/python3 -m pip install")
        .doesNotContain("rocvet fix", "rocvet install");
  }

  @ParameterizedTest
  @CsvSource({
    "RuntimeError: HIP error: invalid device function, Dockerfile",
    "ImportError: libamdhip64.so: cannot enable executable stack as shared object requires, ''",
    "FileNotFoundError: [Errno 2] No such file or directory: 'nvidia-smi', ''",
    "Something else, rocvet check --image /images/train"
  })
  void explainNeverOffersToChangeThisMachine(String log, String advice) {
    image.torch(ROCM, "gfx90a");
    assertThat(Cli.run(machine.host(), log, "explain", "--image", Bundle.FOLDER, "-v").out())
        .contains(advice)
        .doesNotContain("rocvet fix", "rocvet install", "rocvet run");
  }

  @Test
  void anExportSaysThatItsVariablesAreNotKnown() {
    image.torch(ROCM, "gfx1100").link("/usr/bin/python3", "python3.12");
    image.files().remove("/../config.json").folder("/usr/lib/python3/dist-packages");
    assertThat(machine.run("check", "--image", Bundle.ROOT).out())
        .contains(
            "unknown: the image's variables",
            "rocvet check --image " + Bundle.ROOT + " --python /opt/venv");
  }

  @Test
  void anEnvironmentThatAnEntrypointWouldActivateIsPointedTo() {
    image.files().write("/app/.venv/pyvenv.cfg", "version = 3.12.3\n");
    image.link("/app/.venv/bin/python", "/usr/bin/python3.12");
    new StandInTorch(image.files(), "/app/.venv/lib/python3.12/site-packages")
        .wheel(ROCM, "gfx1100");
    assertThat(machine.run("check", "--image", Bundle.FOLDER).out())
        .contains("rocvet check --image " + Bundle.FOLDER + " --python /app/.venv")
        .doesNotContain("rocvet envs");
  }

  @ParameterizedTest
  @CsvSource({
    "gone.sif, no such file",
    "/home/ada, not an unpacked image",
    "given.sif, neither is on PATH. Load the module",
    "given.tar, docker load -i given.tar",
    "Dockerfile, that is a recipe",
    "rocm/pytorch:latest, neither docker nor podman is on PATH",
    "library://a/b, apptainer pull library://a/b",
    "'', was given none"
  })
  void whatCannotBeReadGetsALineThatSaysWhatToDo(String name, String advice) {
    for (var file : new String[] {"given.sif", "given.tar", "Dockerfile"}) {
      machine.file(Machine.HOME + "/project/" + file, "");
    }
    var result = machine.run("check", "--image", name);
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains(advice).hasLineCount(1);
  }
}
