package rocvet.commands.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Card.RX_6700_XT;
import static rocvet.testing.Card.RX_7900_XTX;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rocvet.output.Markdown;
import rocvet.testing.Cli;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.Run;
import rocvet.testing.StandInLibrary;

class ReplyTest {
  private static final String NO_KERNEL = "RuntimeError: HIP error: invalid device function";
  private static final String NO_CUDA = "AssertionError: Torch not compiled with CUDA enabled";
  private static final String NEEDS_ROCVET = "(?s).*(`|\\n|let |through )rocvet [a-z].*";
  private static final List<String> MARKUP =
      List.of(
          "@everyone",
          "#12",
          "GH-12",
          "<img/src=x>",
          "</details>",
          "<!--",
          "[a](//a.example)",
          "![a](b)",
          "https://a.example/b",
          "www.a.example",
          "a@b.example",
          "```",
          "````",
          "`",
          "``",
          "~~~",
          "**b**",
          "_c_",
          "\\",
          "&lt;",
          ":smile:",
          "$x$",
          "deadbeef1",
          "|",
          "\"",
          "(",
          "\r");

  private final Machine answerer = Machine.with(RX_6700_XT).rocmTorch();

  @Test
  void itHasTheCauseTheLineAndTheCommand() {
    assertThat(reply(answerer, "pytorch version: 2.8.0+rocm6.4\nAMD arch: gfx1031\n" + NO_KERNEL))
        .startsWith("**Cause:** ")
        .containsSubsequence(
            "`torch-kernels-missing`",
            "```text\n" + NO_KERNEL + "\n```",
            "\nexport HSA_OVERRIDE_GFX_VERSION=10.3.0\n",
            "To keep it, add it to the script")
        .doesNotMatch(NEEDS_ROCVET);
  }

  @Test
  void theQuotedLineNamesNobody() {
    for (var place :
        List.of("/home/bob/a.py", "/scratch/bob/a", "C:\\Users\\bob\\a.py", "bob@lab.edu")) {
      assertThat(reply(answerer, NO_KERNEL + " in " + place))
          .contains(NO_KERNEL + " in ")
          .doesNotContain("bob", "lab.edu");
    }
    var shared = NO_KERNEL + " in /MIOpen/src/ocl/convolutionocl.cpp:831";
    assertThat(reply(answerer, shared)).contains(shared);
  }

  @Test
  void aLineOfTheKernelsHasItsTime() {
    var line = "Dec 30 10:00:01 pc kernel: amdgpu 0000:03:00.0: amdgpu: device lost from bus!";
    assertThat(reply(answerer, line)).contains("Line 1 (Dec 30 10:00:01) shows it");
  }

  @Test
  void theMachineThatAnswersIsNotTakenForTheReporters() {
    assertThat(reply(answerer, NO_KERNEL))
        .startsWith("**Most likely cause:** ")
        .doesNotContain("gfx1031", "10.3.0")
        .isEqualTo(reply(Machine.with(), NO_KERNEL));
  }

  @Test
  void aPythonThatIsNamedLeavesNoPath() {
    var cuda = Machine.with(RX_7900_XTX).torch("2.8.0+cu128");
    assertThat(
            reply(
                cuda,
                "RuntimeError: Found no NVIDIA driver on your system.",
                "--python",
                Machine.VENV))
        .contains("**Cause:** ", "\npython3 -m pip install ", "torch==2.8.0+rocm6.4")
        .doesNotContain("/home", "ada", "venv/", "~/", "$HOME")
        .doesNotMatch(NEEDS_ROCVET);
    answerer.file(Machine.SITE + "/addon/_C.so", new StandInLibrary("_C.so").needs("libgone.so.3"));
    var log =
        "ImportError: libgone.so.3: cannot open shared object file: No such file or directory";
    assertThat(reply(answerer, log, "--python", Machine.VENV))
        .contains("**Cause:** ", "libgone.so.3")
        .doesNotContain("/home", "venv/", "~/", "$HOME")
        .doesNotMatch(NEEDS_ROCVET);
    assertThat(reply(answerer, "OSError: /home/ada/data is full"))
        .contains("OSError: ~/data is full");
  }

  @Test
  void theInstallCommandIsForTheLogsGpu() {
    assertThat(reply(answerer, "AMD arch: gfx1010\n" + NO_KERNEL))
        .contains("torch[device-gfx1010]==");
    assertThat(reply(answerer, NO_CUDA))
        .contains("+rocm", "--index-url https://download.pytorch.org/");
  }

  @Test
  void noSharedLogsReplyNeedsRocvetOrGivesWindowsALinuxCommand() throws IOException {
    var linux = "(?ms).*^(export|unset|sudo|ls|grep|env|find|lspci|python3|journalctl) .*";
    for (var folder : List.of("failures/cases", "failures/open/cases", "failures/open/pastes")) {
      try (var files = Files.list(Needs.shared(folder))) {
        for (var file : files.filter(Files::isRegularFile).toList()) {
          var log = Files.readString(file);
          var reply = reply(answerer, log);
          assertThat(reply).as("%s", file).startsWith("**").doesNotMatch(NEEDS_ROCVET);
          assertThat(reply)
              .as("%s", file)
              .doesNotContain("{install}", "{target}", "on your set-up");
          if (log.contains("C:\\") && !log.contains("/home/")) {
            assertThat(reply).as("%s", file).doesNotMatch(linux);
          }
        }
      }
    }
  }

  @Test
  void aWindowsLogGetsNoLinuxCommandEvenBesideALinuxSnapshot() {
    var log = "  File \"C:\\ComfyUI\\main.py\", line 1, in <module>\n";
    var snapshot = answerer.run("report", "--json").out().replace("\n", "");
    for (var text : List.of(log + NO_KERNEL, log + "KeyError: 1\n" + snapshot)) {
      assertThat(reply(answerer, text))
          .contains("Windows build")
          .doesNotContain("export ", "python3", "rocvet check");
    }
  }

  @Test
  void itHoldsNoSecretOfTheLog() {
    var token = "hf_" + "aB3d".repeat(8);
    for (var log :
        List.of(
            NO_KERNEL + " for https://ada:Zq81secretly@pypi.corp.example/simple " + token,
            NO_KERNEL + " Zq81secretly\nexport WANDB_API_KEY=Zq81secretly",
            "ValueError: Zq81secretly was refused\npassword=Zq81secretly",
            "I have an RX 9070 XT.\n```\ntorch 2.8.0+cu128 HF_TOKEN=" + token + "\n```",
            "I have an RX 9070 XT.\n```\ntorch 2.8.0+rocm6.4\nHSA_OVERRIDE_GFX_VERSION="
                + token
                + "\n```\n"
                + NO_KERNEL)) {
      assertThat(reply(answerer, log)).contains("redacted").doesNotContain("Zq81", "aB3d");
    }
  }

  @Test
  void itNamesNoMachineOfTheJob() {
    assertThat(reply(answerer, "n17:1:2 [0] " + NO_KERNEL + " at 10.1.2.3:80"))
        .contains("host:1:2 [0]", "address:80")
        .doesNotContain("n17", "10.1.2.3");
  }

  /** GitHub's own parser renders it. GitHub finds mentions later, in any text outside code. */
  @Test
  void theLogsTextIsNeverMarkup(@TempDir Path folder) throws IOException {
    var cmark = Needs.program("cmark-gfm");
    var all = new StringBuilder();
    for (var text : MARKUP) {
      all.append(
          reply(
              answerer, "HSA_OVERRIDE_GFX_VERSION=" + text + "\n" + NO_KERNEL + " " + text + " x"));
      all.append('\n').append(reply(answerer, "ValueError: " + text + " x")).append('\n');
    }
    var random = new Random(1);
    for (int i = 0; i < 2_000; i++) {
      var text = new StringBuilder();
      random
          .ints(6, 0, MARKUP.size())
          .forEach(at -> text.append(MARKUP.get(at)).append(random.nextBoolean() ? " " : ""));
      all.append("Fix: ").append(Markdown.prose(text.toString(), _ -> false)).append("\n\n");
      all.append(Markdown.block(List.of(text.toString())));
    }
    var file = Files.writeString(folder.resolve("reply.md"), all);
    var html =
        Run.of(cmark, "--unsafe", "-e", "autolink", "-e", "table", "-e", "strikethrough", file)
            .output();
    var outside = html.replaceAll("<code[^>]*>[^<]*</code>", "").replace("&quot;", "");
    assertThat(html).contains("@everyone", "&lt;img/src=x&gt;");
    assertThat(
            Pattern.compile("</?([^ >]+)")
                .matcher(outside)
                .results()
                .map(tag -> tag.group(1))
                .distinct())
        .isSubsetOf("p", "pre", "strong", "ul", "li");
    assertThat(outside)
        .doesNotContain(
            "@", "#", "GH-", "example", "`", "&", "smile", "$", "deadbeef", "<strong>b");
  }

  private static String reply(Machine machine, String log, String... options) {
    var words = new ArrayList<>(List.of("explain", "--format", "markdown"));
    words.addAll(List.of(options));
    var result = Cli.run(machine.host(), log, words.toArray(String[]::new));
    assertThat(result.err()).isEmpty();
    return result.out();
  }
}
