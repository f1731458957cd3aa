package rocvet.commands.install;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;

class RequirementsFileTest {
  private static final String FILE = Machine.HOME + "/project/requirements.txt";
  private static final String CLEAN =
      """
      --extra-index-url https://download.pytorch.org/whl/cu126
      torch==2.7.1+cu126
      torchvision
      numpy>=1.26,<3
      """;

  private final Machine machine = Machine.with(Card.RX_7900_XTX).torch("2.9.1+cu128");

  @Test
  void itsPinsAreKeptAndItsCudaPartsAreSetAside() {
    var json =
        plan(CLEAN + "nvidia-cudnn-cu12==9.5\nnvidia-ml-py\ntriton==3.3.1\nxformers==0.0.31+cu126");
    assertThat(json.get("plan.requirements"))
        .isEqualTo(List.of("torch==2.7.1+rocm6.3", "torchvision==0.22.1+rocm6.3"));
    assertThat(json.get("plan.other_requirements"))
        .isEqualTo(List.of("numpy>=1.26,<3", "nvidia-ml-py", "xformers==0.0.31"));
    assertThat(json.get("plan.set_aside"))
        .isEqualTo(
            List.of(
                "--extra-index-url https://download.pytorch.org/whl/cu126",
                "+cu126 of torch",
                "nvidia-cudnn-cu12",
                "triton",
                "+cu126 of xformers"));
  }

  @Test
  void asPeopleSaveItItGivesTheCleanFilesPlan() {
    var clean = plan(CLEAN);
    machine.file(Machine.HOME + "/project/more/base.txt", "-r ../requirements.txt\n" + CLEAN);
    var forms = new LinkedHashMap<String, byte[]>();
    forms.put("UTF-16", CLEAN.replace("\n", "\r\n").getBytes(UTF_16));
    forms.put("PowerShell", ("\uFEFF" + CLEAN).getBytes(UTF_16LE));
    forms.put("Latin-1", ("# für alle\n" + CLEAN).getBytes(ISO_8859_1));
    Stream.of(
            "\uFEFF" + CLEAN.replace("\n", "\r\n"),
            CLEAN.replace("\n", "\r").strip(),
            CLEAN.replace("torch==", "  Torch == ").replace(",", " ,\t").replace("url ", "url="),
            CLEAN.replace("torch==", "torch\u00A0==\u00A0").replace(">=1.26,<3", " (>=1.26, <3)"),
            "# ours \\\n\n" + CLEAN.replace("\n", "  # torch==1.0\n"),
            CLEAN.replace("+cu126", "+cu126 ; sys_platform == \"linux\"")
                + "torch==2.2; sys_platform == 'darwin'\npywin32; os_name=='nt'\n"
                + "torch==1.13; python_version < '3.9'",
            CLEAN.replace(
                "+cu126", "+cu126 \\\n    --hash=sha256:ab \\ \n    --hash sha256:cd\n    # via x"),
            CLEAN.replace("torchvision", "torch\\\nvision"),
            "-r more/base.txt",
            "--requirement=more\\base.txt\n-rmore/base.txt")
        .forEach(text -> forms.put(text, text.getBytes(UTF_8)));
    forms.forEach(
        (name, bytes) -> {
          machine.files().write(FILE, bytes);
          var json = ParsedJson.parse(run().out());
          for (var key : List.of("requirements", "other_requirements", "set_aside", "index")) {
            assertThat(json.get("plan." + key)).as(name).isEqualTo(clean.get("plan." + key));
          }
        });
  }

  @Test
  void whateverNamesAReleaseChoosesIt() {
    machine.file(Machine.HOME + "/project/limits.txt", "torch<2.8\ntorchaudio\n");
    for (var text :
        List.of(
            "torchvision==0.22.1",
            "-c limits.txt",
            "torch~=2.7.0",
            "torch==2.7.1+cpu --index-url https://download.pytorch.org/whl/cpu",
            "torch==2.7.1+rocm6.3",
            "torch @ https://example.com/torch-2.7.1%2Bcu126-cp312-cp312-linux_x86_64.whl",
            "./torch-2.7.1+cu126-cp312-cp312-win_amd64.whl")) {
      var json = plan(text);
      assertThat(json.get("plan.torch")).as(text).isEqualTo("2.7.1+rocm6.3");
      assertThat(json.get("plan.requirements").toString()).doesNotContain("torchaudio");
    }
  }

  @Test
  void aPinWithNoRocmBuildIsRefusedUntilTheUserChooses() {
    assertThat(plan("torch==1.13.1+cu117").get("reason"))
        .asString()
        .contains("torch==1.13.1", "--torch");
    var json = ParsedJson.parse(run("--torch", "2.9").out());
    assertThat(json.get("plan.torch")).isEqualTo("2.9.1+rocm6.4");
    assertThat(json.get("plan.set_aside").toString()).contains("the version of torch==1.13.1");
  }

  @Test
  void anEmptyFileIsPointedOut() {
    assertThat(plan("# torch\n").get("plan.notes").toString()).contains("lists no package");
    assertThat(plan("torch\n").get("plan.notes")).isEqualTo(List.of());
  }

  @Test
  void whatIsWrongIsNamedWithItsLine() {
    Map.of(
            "numpy\nnumpy=1.26=py312",
            "line 2: numpy=1.26=py312 is not a requirement",
            "pip install torch",
            "line 1: pip install torch is not",
            "torch; torchvision",
            "is no condition",
            "-r gone.txt",
            "line 1: gone.txt: ",
            "-r https://ada:s3cr3t@example.com/r.txt",
            "save that file",
            "--upgrade",
            "--upgrade is not an option",
            "-e ./gone",
            "./gone is not there",
            "t\0o\0r\0",
            "UTF-16 with no byte order mark",
            "a\n".repeat(10_001),
            "more than 10000 requirements",
            "#".repeat(9 << 20),
            "more than 8 MiB")
        .forEach(
            (text, words) -> {
              machine.file(FILE, text);
              var result = machine.run("install", "--dry-run", "-r", FILE);
              assertThat(result.err()).contains(words).doesNotContain("s3cr3t");
              assertThat(result.status()).isEqualTo(2);
            });
  }

  private ParsedJson plan(String text) {
    machine.file(FILE, text);
    return ParsedJson.parse(run().out());
  }

  private Run.Result run(String... more) {
    return machine.run(
        Stream.concat(Stream.of("install", "--dry-run", "--json", "-r", FILE), Stream.of(more))
            .toArray(String[]::new));
  }
}
