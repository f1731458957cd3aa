package rocvet.commands;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import picocli.CommandLine;
import rocvet.cli.Command;
import rocvet.commands.run.LaunchPlan;
import rocvet.host.Host;
import rocvet.testing.Card;
import rocvet.testing.Cli;
import rocvet.testing.Links;
import rocvet.testing.Machine;
import rocvet.testing.Slow;

/** Runs the examples of the help texts, the manual and the causes' pages. */
@Slow
class ExamplesTest {
  private static final String PROJECT = Machine.HOME + "/project/";

  /** At the start of an indented line, after a prompt or a pipe, or in $(...). */
  private static final Pattern EXAMPLE =
      Pattern.compile("(?m)^(?: {2,}(?:\\$ |.* \\| |\\w+=\\$\\()?|Example: )rocvet(?=$| )(.*)");

  private static final Pattern WORD =
      Pattern.compile("[<$]\\(.*\\)|'([^']*)'|\"([^\"]*)\"|[^\\s)]+|\\)");

  private static final String LOG = "RuntimeError: HIP error: invalid device function\n";

  @TestFactory
  Stream<DynamicTest> examples() throws IOException {
    var texts = new ArrayList<String>();
    for (var page : pages()) {
      // Indented code starts after a blank line, unlike the rest of an item of a list.
      Stream.of(Files.readString(page).replace("\\\n", " ").split("\n\n"))
          .filter(block -> block.startsWith("    "))
          .forEach(texts::add);
    }
    Commands.ALL.forEach(command -> texts.add(footer(command)));
    var lines =
        texts.stream()
            .flatMap(text -> EXAMPLE.matcher(text).results())
            .map(found -> found.group(1))
            // The blanks of a general remedy.
            .map(line -> line.replace("{target}", "gfx1100").replace("{library}", "libc.so.6"))
            .toList();
    assertThat(lines).hasSizeGreaterThan(50);
    var examples = new LinkedHashSet<List<String>>();
    lines.forEach(line -> examples.add(words(line)));
    return examples.stream()
        .map(
            words ->
                DynamicTest.dynamicTest("rocvet " + String.join(" ", words), () -> run(words)));
  }

  @Test
  void eachHelpEndsInAnExampleOfItsCommand() {
    for (var command : Commands.ALL) {
      assertThat(footer(command).strip().lines().toList().getLast())
          .contains("rocvet " + command.name());
    }
  }

  @Test
  void relativeLinksResolve() throws IOException {
    assertThat(Links.broken(pages())).isEmpty();
  }

  private static List<Path> pages() throws IOException {
    var pages = new ArrayList<Path>();
    for (var folder : List.of(".", "docs", "examples", "src/main/resources/rocvet/causes")) {
      try (var files = Files.list(Path.of(folder))) {
        files.filter(file -> file.toString().endsWith(".md")).sorted().forEach(pages::add);
      }
    }
    return pages;
  }

  private static String footer(Command command) {
    var help = Cli.run(Host.current(), "", command.name(), "--help").out();
    assertThat(help).contains("\nExample:");
    return help.substring(help.lastIndexOf("\nExample:"));
  }

  /** As a shell would split it, up to the end of the command. A substitution gives a file. */
  private static List<String> words(String line) {
    var words = new ArrayList<String>();
    for (var found : WORD.matcher(line).results().toList()) {
      var word = found.group();
      if (word.matches("#.*|[|&;)]+|[0-9]?>.*|<")) {
        break;
      }
      words.add(
          word.startsWith("<(")
              ? "error.log"
              : word.startsWith("$(")
                  ? "snapshots/gpu001"
                  : word.matches("['\"].*")
                      ? word.substring(1, word.length() - 1)
                      : word.replaceFirst("^~", Machine.HOME));
    }
    return words;
  }

  private static void run(List<String> words) throws IOException {
    var named =
        Commands.ALL.stream().filter(command -> words.indexOf(command.name()) == 0).findFirst();
    boolean waits =
        words.stream()
            .anyMatch(List.of("--watch", "--slurm", "--image", "--pid", "-l", "-lms")::contains);
    if (waits) {
      var spec = Dispatcher.spec(named.orElseThrow());
      var parsed =
          new CommandLine(spec).parseArgs(words.subList(1, words.size()).toArray(String[]::new));
      assertThat(parsed.unmatched()).isEmpty();
      return;
    }
    var result = Cli.run(machine().host(), LOG, words.toArray(String[]::new));
    assertThat(result.out() + result.err()).as("%s", words).doesNotContain("internal error");
    // Every refusal, of an option or of a file, is a line that starts so and a status of failure.
    boolean refused =
        result.err().startsWith("rocvet: ")
            && !List.of(Command.OK, Command.FAULT, LaunchPlan.READY).contains(result.status());
    assertThat(refused).as("%s: %s", words, result.err()).isFalse();
  }

  /** A healthy machine with the files that the examples name. */
  private static Machine machine() throws IOException {
    var machine = Machine.with(2, Card.RX_7900_XTX);
    for (var prefix :
        List.of(
            PROJECT + ".venv",
            Machine.HOME + "/ml/.venv",
            Machine.HOME + "/venvs/train",
            Machine.HOME + "/venv-new",
            "/path/to/venv",
            "/new/venv",
            PROJECT + "ENVIRONMENT",
            Machine.VENV)) {
      machine.python(prefix, "3.12.3").rocmTorch();
      // It stands for an interpreter in which every step of `rocvet test` fails at once.
      var python =
          machine
              .file(prefix + "/bin/python", "#!/bin/sh\nexit 1\n")
              .files()
              .at(prefix + "/bin/python");
      assertThat(python.toFile().setExecutable(true)).isTrue();
    }
    try (var files = Files.list(Path.of("examples"))) {
      for (var file : files.toList()) {
        machine.file(PROJECT + file, Files.readString(file));
      }
    }
    var snapshot = Files.readString(Path.of("examples/healthy-rx7900xtx.json"));
    for (var name :
        List.of(
            "works.json",
            "fails.json",
            "gpu-node.json",
            "before-upgrade.json",
            "report.md",
            "snapshots/gpu001")) {
      machine.file(PROJECT + name, snapshot);
    }
    for (var name : List.of("error.log", "train.log", "slurm-1234.out", "LOG")) {
      machine.file(PROJECT + name, LOG);
    }
    var library = machine.host().bytes(Path.of(Machine.SITE, "torch/lib/libtorch_hip.so"));
    var wheel = new ByteArrayOutputStream();
    try (var zip = new ZipOutputStream(wheel)) {
      zip.putNextEntry(new ZipEntry("ops/ops.so"));
      zip.write(library);
    }
    machine
        .files()
        .write(PROJECT + "build/ops.so", library)
        .write(PROJECT + "dist/ops-1.0-cp312-cp312-linux_x86_64.whl", wheel.toByteArray());
    return machine
        .file(PROJECT + "start.sh", "python train.py\n")
        .file(PROJECT + "requirements.txt", "torch\n")
        .file(PROJECT + "train.py", "import torch\n")
        .file(Machine.HOME + "/src/project/train.py", "import torch\n");
  }
}
