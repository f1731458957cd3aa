package rocvet.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Card.RX_6700_XT;
import static rocvet.testing.Card.RX_7900_XTX;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.testing.Captured;
import rocvet.testing.Clang;
import rocvet.testing.Gcc;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;
import rocvet.testing.Tree;
import rocvet.text.Shell;

/** The built image, on real wheels, with real device files. */
class RealMachineTest {
  private static final String RX_7900 = "rdna3-rx7900xtx";

  @ParameterizedTest
  @CsvSource({
    "pip-cpu, cpu-wheel, torch==2.13.0+rocm7.2 --index-url"
        + " https://download.pytorch.org/whl/rocm7.2",
    "pip-cuda, cuda-wheel, torch==2.14.1+rocm7.2 torchvision==0.29.1+rocm7.2 --index-url",
    "conda-cpu, cpu-wheel, torchvision==0.22.1+rocm6.3 --index-url"
        + " https://download.pytorch.org/whl/rocm6.3 &&"
  })
  void aRealTorchIsReplacedByTheRocmBuildOfItsSeries(String name, String id, String pins) {
    var result =
        Captured.on(RX_7900, Needs.launcher(), "--json", "--python", Needs.environment(name))
            .bare()
            .finish();
    var json = ParsedJson.parse(result.out());
    assertThat(result.status()).isEqualTo(1);
    assertThat(json.list("findings"))
        .filteredOn(finding -> !finding.get("severity").equals("note"))
        .extracting(finding -> finding.get("id"))
        .containsExactly(id);
    assertThat(json.list("unknown")).isEmpty();
    assertThat(json.get("findings.0.remedy.commands").toString())
        .contains(pins)
        .doesNotContain("uninstall");
  }

  @Test
  void kernelsCompiledByClangDecide() {
    var machine = Machine.with(RX_6700_XT).torch("2.4.0+rocm6.0", "gfx1030");
    var files = machine.files();
    var unit = new Clang(files.root()).unit(Clang.Form.COMPRESSED_V3, "gfx1030");
    new Gcc(files.at(Machine.SITE + "/torch/lib")).library("libtorch_hip.so", "", unit);
    var json =
        ParsedJson.parse(
            Captured.on(
                    files.root(), Needs.launcher(), "--json", "--python", files.at(Machine.VENV))
                .bare()
                .finish()
                .out());
    assertThat(json.get("torch.targets")).isEqualTo(List.of("gfx1030"));
    assertThat(json.each("findings", "id")).contains("torch-kernels-missing");
  }

  @ParameterizedTest
  @CsvSource({
    "660, 0, '', true",
    "660, 4321, '', false",
    "660, 4321, 992, true",
    "666, 4321, '', true",
    "600, 4321, 992, false"
  })
  void theKernelDecidesOnAccess(String mode, int uid, String group, boolean open) {
    var files = Machine.with(RX_7900_XTX).files();
    var image = Tree.temporary().at("image");
    Run.of("cp", "-r", Needs.launcher().getParent().getParent(), image).output();
    Run.of("chmod", "a+rx", files.root().getParent(), files.root(), image.getParent()).output();
    Needs.privileges();
    for (var device : List.of(files.at("/dev/kfd"), files.at("/dev/dri/renderD128"))) {
      Run.of("chown", "0:992", device).output();
      Run.of("chmod", mode, device).output();
    }
    var result =
        Captured.on(
                files.root(),
                "setpriv",
                "--reuid=" + uid,
                "--regid=" + uid,
                group.isEmpty() ? "--clear-groups" : "--groups=" + group,
                image.resolve("bin/rocvet"),
                "--json")
            .bare()
            .env("PATH", "/usr/bin:/bin")
            .in(Path.of("/"))
            .finish();
    var json = ParsedJson.parse(result.out());
    assertThat(json.each("findings", "id").contains("no-device-permission")).isEqualTo(!open);
    assertThat(json.get("gpus.0.torch_index")).isEqualTo(open ? 0L : null);
  }

  @Test
  void marksAreAsciiOutsideUtf8AndColourNeedsATerminal() {
    assertThat(Captured.on(RX_7900, Needs.launcher()).env("LC_ALL", "C").finish().out())
        .startsWith("GPU      + 0")
        .matches("(?s)[ -~\n]+");
    var onTerminal =
        List.of(Needs.program("script"), "-qec", Shell.quote(Needs.launcher()), "/dev/null");
    assertThat(Run.of(onTerminal).bare().env("LANG", "en_US.UTF-8").finish().out())
        .contains("\33[")
        .containsAnyOf("✓", "✗");
    assertThat(Run.of(onTerminal).bare().env("NO_COLOR", "1").finish().out())
        .contains("GPU")
        .doesNotContain("\33");
  }

  @Test
  void theVersionIsThePoms() throws IOException {
    var version = Run.of(Needs.launcher(), "--version").output().strip().replace("rocvet ", "");
    assertThat(Files.readString(Path.of("pom.xml")))
        .contains("<artifactId>rocvet</artifactId>\n  <version>" + version + "</version>");
  }

  @ParameterizedTest
  @CsvSource({"check, 2", "run -- true, 125", "smi --help-query-gpu, 0"})
  void aDeletedFolderGetsOneClearLine(String command, int status) {
    var script = "cd \"$(mktemp -d)\" && rmdir \"$PWD\" && exec \"$0\" " + command;
    var result = Run.of("bash", "-c", script, Needs.launcher()).finish();
    assertThat(result.status()).isEqualTo(status);
    assertThat(result.out() + result.err())
        .contains(status == 0 ? "memory.used" : "no longer exists")
        .doesNotContain("java.lang");
  }
}
