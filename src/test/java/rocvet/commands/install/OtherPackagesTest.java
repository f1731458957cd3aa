package rocvet.commands.install;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.commands.install.RealVenv.SITE;
import static rocvet.commands.install.RealVenv.succeeded;
import static rocvet.testing.UpstreamIndexes.AMD;
import static rocvet.testing.UpstreamIndexes.PYPI;
import static rocvet.testing.UpstreamIndexes.PYTORCH;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.commands.install.RealVenv.Tool;
import rocvet.host.Disk;
import rocvet.testing.Card;
import rocvet.testing.LocalIndexes;
import rocvet.testing.Machine;
import rocvet.testing.Tree;

/** {@code install -r}, by real pips and uv. */
class OtherPackagesTest {
  private static final String FILE = Machine.HOME + "/requirements.txt";

  /** Builds with nothing but Python. */
  private static final String BACK_END =
      """
      import zipfile
      def build_editable(folder, *_, **__):
          name = "mine-1-py3-none-any.whl"
          with zipfile.ZipFile(f"{folder}/{name}", "w") as wheel:
              wheel.writestr("mine.pth", __file__.rpartition("/")[0])
              wheel.writestr("mine-1.dist-info/METADATA", "Metadata-Version: 2.1\\nName: mine\\nVersion: 1\\nRequires-Dist: torch\\n")
              wheel.writestr("mine-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
              wheel.writestr("mine-1.dist-info/RECORD", "mine.pth,,\\n")
          return name
      """;

  @BeforeAll
  static void publish() throws IOException {
    var indexes = RealVenv.indexes();
    indexes.add(
        PYPI, "speech", "1.0", module("speech"), "torch>=2", "torchaudio", "triton", "arrays");
    indexes.add(PYPI, "arrays", "1.0", module("arrays"));
    indexes.add(PYPI, "arrays", "2.0", module("arrays"));
    indexes.add(PYPI, "legacy", "1.0", module("legacy"), "torch<2");
    indexes.add(PYPI, "Jinja2", "3.0.1", module("jinja2"), "MarkupSafe");
    indexes.add("https://company/simple", "inhouse", "1.0", module("inhouse"));
    indexes.add("https://company/simple", "linked", "1.0", module("linked"));
  }

  @ParameterizedTest
  @CsvSource({
    "PIP_23_0_1, " + PYTORCH + ", gfx1100",
    "CURRENT_PIP, " + AMD + ", gfx1103",
    "UV, " + PYTORCH + ", gfx1100"
  })
  void aProjectComesWithTheStackAndGoesWithIt(Tool tool, String index, String gfx)
      throws IOException {
    var venv = new RealVenv(tool);
    var before = venv.listing();
    venv.files
        .write(Machine.HOME + "/my code/backend.py", BACK_END)
        .write(
            Machine.HOME + "/my code/pyproject.toml",
            "[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']\n")
        .write(Machine.HOME + "/limits.txt", "arrays<2\nunused==1\n")
        .write(
            FILE,
            RealVenv.url(
                    """
                    --extra-index-url https://download.pytorch.org/whl/cu130
                    --extra-index-url https://LOGIN@private/company/simple
                    -c limits.txt
                    torch>=2.14,<2.15
                    nvidia-cublas==13.1
                    speech
                    Jinja2==3.0.1 --hash=sha256:%s
                    inhouse
                    linked @ https://company/simple/linked/linked-1.0-py3-none-any.whl
                    -e "/home/ada/my code"
                    """)
                .formatted(hashOf("/jinja2/Jinja2-3.0.1-py3-none-any.whl"))
                .replaceFirst("//([^/]*)/LOGIN@", "//" + LocalIndexes.LOGIN + "@$1/"));

    var result = venv.install(index, "--gfx", gfx, "-r", FILE);
    assertThat(succeeded(result) + result.err()).contains("Set aside").doesNotContain("s3cr3t");
    assertThat(venv.packages())
        .contains("speech-1.0", "arrays-1.0", "Jinja2-3.0.1", "inhouse-1.0", "linked-1.0", "mine-1")
        .anyMatch(name -> name.matches("torchaudio-.*rocm.*"))
        .noneMatch(name -> name.matches("nvidia.*|unused.*|(torch.*|triton)-[0-9.]+"));
    assertThat(venv.files.read(SITE + "/mine.pth")).endsWith("/my code");
    assertThat(venv.files.at(SITE + "/triton/nvidia.py")).doesNotExist();

    var after = venv.listing();
    assertThat(succeeded(venv.install(index, "--gfx", gfx, "-r", FILE)))
        .contains("nothing to install");
    assertThat(venv.listing()).isEqualTo(after);
    succeeded(venv.machine.run("undo", "--yes"));
    assertThat(venv.listing()).isEqualTo(before);
  }

  @Test
  void besideATorchThatCanStay() throws IOException {
    var venv = new RealVenv(Tool.UV, Card.RX_7900_XTX);
    succeeded(venv.install(PYTORCH));
    var first = venv.packages();
    venv.files.write(FILE, "torch==2.14.1+cu130\nspeech\n");
    succeeded(venv.install(PYTORCH, "-r", FILE));
    var added = venv.packages().stream().filter(name -> !first.contains(name)).toList();
    assertThat(added).containsOnly("speech-1.0", "arrays-2.0", "torchaudio-2.11.0+rocm7.2");
    assertThat(venv.packages()).containsAll(first);
    succeeded(venv.machine.run("undo", "install", "--yes"));
    assertThat(venv.packages()).containsExactlyInAnyOrderElementsOf(first);
  }

  @Test
  void aPipWithNoDryRunAndAFileOfConstraintsAlone() throws IOException {
    var venv = new RealVenv(Tool.PIP_23_0_1, Card.RX_7900_XTX);
    var options = SITE + "/pip/_internal/commands/install.py";
    var old = venv.files.read(options).replace("\"--dry-run\"", "\"--not-yet\"");
    venv.files
        .remove(options)
        .write(options, old)
        .remove(SITE + "/pip/_internal/commands/__pycache__");
    venv.machine.env("PIP_FIND_LINKS", "/usr/share/python-wheels");
    venv.files.write(FILE, "-c limits.txt").write(Machine.HOME + "/limits.txt", "Jinja2<3.1");
    succeeded(venv.install(PYTORCH, "-r", FILE));
    assertThat(venv.packages()).contains("Jinja2-3.0.1", "torch-2.14.1+rocm7.2");
    assertThat(venv.files.read(options)).isEqualTo(old);
    assertThat(succeeded(venv.install(PYTORCH, "-r", FILE))).contains("nothing to install");
  }

  @Test
  void whatCannotBeHadChangesNothing() throws IOException {
    var venv = new RealVenv(Tool.UV, Card.RX_7900_XTX);
    var before = venv.listing();
    for (var row :
        List.of(
            List.of("legacy", "1", "could not fit"),
            List.of("no-such-package", "1", "no-such-package"),
            List.of(
                "arrays==1.0 --hash=sha256:" + "0".repeat(64), "2", "does not have the hash"))) {
      venv.files.write(FILE, row.getFirst());
      var result = venv.install(PYTORCH, "-r", FILE);
      assertThat(result.out() + result.err()).contains("Nothing was changed.", row.getLast());
      assertThat(result.status()).as("%s", result).hasToString(row.get(1));
      assertThat(venv.listing()).isEqualTo(before);
    }
  }

  private static String hashOf(String wheel) throws IOException {
    try (var in = URI.create(RealVenv.url(PYPI + wheel)).toURL().openStream()) {
      return Disk.sha256(in.readAllBytes());
    }
  }

  private static Tree module(String name) {
    return Tree.temporary().write(name + "/__init__.py", "");
  }
}
