package rocvet.commands.scan.tree;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rocvet.commands.scan.Project;
import rocvet.commands.scan.ScanCauses;
import rocvet.commands.scan.ScanResult;
import rocvet.facts.Gap;
import rocvet.host.Host;
import rocvet.testing.Needs;
import rocvet.testing.Run;

class SourceTreeTest {
  private static final String CALL = "import os\nos.system('nvidia-smi')\n";

  @TempDir Path folder;

  private static List<String> files(ScanResult result) {
    return result.hits().stream().map(hit -> hit.file()).toList();
  }

  @Test
  void ignoresWhatGitIgnores() {
    var git = Needs.program("git");
    var project = new Project(folder);
    Run.of(git, "init", "-q", folder).output();
    project
        .file(".git/info/exclude", "local.py\n")
        .file(
            ".gitignore",
            "# a.py\n"
                + "/top.py\n"
                + "build/\n"
                + "!build/a.py\n"
                + "gen_*.py\n"
                + "!gen_keep.py\n"
                + "docs/**/x1.py\n"
                + "**/deep/a.py\n"
                + "out/**\n"
                + "!out/b.py\n"
                + "x[2-3].py  \n"
                + "\\#h.py\n"
                + "b.py/\n"
                + "q?.py\r\n"
                + "lib/*.py\n"
                + "[!a-y]z.py\n")
        .file("sub/.gitignore", "\uFEFF!gen_a.py\n/a.py\ndeep/b.py\n")
        .file("only/.gitignore", "*\n!*/\n!b.py\n");
    for (var dir :
        List.of(
            "",
            "build/",
            "docs/",
            "docs/a/b/",
            "out/",
            "out/deep/",
            "sub/",
            "sub/deep/",
            "sub/build/",
            "lib/",
            "lib/x/",
            "sub/lib/",
            "only/",
            "only/x/")) {
      for (var name : "a b top gen_a gen_keep x1 x2 x4 #h q1 q12 zz az local".split(" ", -1)) {
        project.file(dir + name + ".py", CALL);
      }
    }
    for (var start : List.of(folder, folder.resolve("sub"))) {
      var listed =
          Run.of(git, "-c", "core.excludesFile=", "ls-files", "-o", "--exclude-standard")
              .in(start)
              .output()
              .lines()
              .filter(name -> name.endsWith(".py"))
              .toList();
      assertThat(listed).hasSizeGreaterThan(10);
      assertThat(files(new Project(start).scan())).containsExactlyInAnyOrderElementsOf(listed);
    }
    assertThat(files(new Project(folder.resolve("build")).scan()))
        .as("a folder asked for by name")
        .hasSize(14);
  }

  @Test
  void skipsEnvironmentsAndBinaries() {
    var result =
        new Project(folder)
            .file("any/pyvenv.cfg", "")
            .file("any/bin/a.py", CALL)
            .file("other/conda-meta/history", "")
            .file("other/a.py", CALL)
            .file("x/site-packages/a.py", CALL)
            .file("binary.py", "\0" + CALL)
            .file("README.md", CALL)
            .file("env/a.py", CALL)
            .file("tool", "#!/usr/bin/env python3\n" + CALL)
            .scan();
    assertThat(files(result)).containsExactly("env/a.py", "tool");
    assertThat(result.filesRead()).isEqualTo(2);
  }

  @Test
  void survivesLinksFifosAndHugeFiles() throws IOException {
    var project = new Project(folder).file("a/a.py", CALL);
    Files.createSymbolicLink(folder.resolve("a/up"), folder);
    Files.createSymbolicLink(folder.resolve("self.py"), Path.of("self.py"));
    Files.createSymbolicLink(folder.resolve("copy.py"), Path.of("a/a.py"));
    Run.of("mkfifo", folder.resolve("pipe.py"), folder.resolve("pipe")).output();
    Run.of("truncate", "-s", "5G", folder.resolve("huge.py")).output();
    var result = project.scan();
    assertThat(files(result)).containsExactly("a/a.py");
    assertThat(result.gaps()).extracting(Gap::what).containsExactly("huge.py", "pipe.py");
    assertThat(result.gaps()).noneMatch(Gap::decisive);
  }

  @Test
  void readsOddEncodings() {
    var hits =
        new Project(folder)
            .file("be.py", CALL.getBytes(StandardCharsets.UTF_16))
            .file("le.py", ("\uFEFF" + CALL).getBytes(StandardCharsets.UTF_16LE))
            .file("bom.py", "\uFEFF" + CALL)
            .file("crlf.py", CALL.replace("\n", "\r\n"))
            .file("cr.py", CALL.replace("\n", "\r"))
            .file("latin.py", ("s = 'é'; " + CALL).getBytes(StandardCharsets.ISO_8859_1))
            .hits();
    assertThat(hits).hasSize(6).allMatch(hit -> hit.contains(".py:2 "));
  }

  @Test
  void evidenceHasNoControlCharacters() {
    var hit = new Project(folder).file("a.sh", "nvidia-smi # \033[2J\n").scan().hits().getFirst();
    assertThat(hit.finding().evidence().getFirst().fact()).isEqualTo("nvidia-smi #  [2J");
  }

  @Test
  void scansOneFileAndRefusesWhatIsNotThere() {
    new Project(folder).file("src/a.py", CALL).file("src/b.py", CALL).file("notes.md", "");
    var host = new Host(folder, Map.of(), Path.of("/src"));
    assertThat(files(Project.scan(host, Path.of("a.py")))).containsExactly("a.py");
    assertThat(files(Project.scan(host, Path.of(".")))).containsExactly("a.py", "b.py");
    assertThat(Project.scan(host, Path.of("gone")).gaps())
        .singleElement()
        .matches(gap -> gap.decisive() && gap.reason().equals("no such file"));
    assertThat(Project.scan(host, Path.of("/notes.md")).unread())
        .containsExactly(new Coverage.Unread(".md", 1));
  }

  @Test
  void aClosedFolderIsAGap() {
    new Project(folder).file("closed/a.py", CALL).file("b.py", CALL);
    var host =
        new Host(folder, Map.of(), Path.of("/")) {
          @Override
          public List<String> list(Path path) throws IOException {
            if (path.endsWith("closed")) {
              throw new AccessDeniedException(path.toString());
            }
            return super.list(path);
          }
        };
    var result = Project.scan(host, Path.of("/"));
    assertThat(files(result)).containsExactly("b.py");
    assertThat(result.gaps()).extracting(Gap::reason).containsExactly("permission denied");
  }

  /** Source that is cut off, or in the wrong language, must not trip a lexer or a rule. */
  @Test
  void brokenSourceLeavesNoGap() throws IOException {
    var project = new Project(folder);
    var random = new Random(1);
    var names =
        List.of(
            "a.py",
            "a.cu",
            "a.sh",
            "Makefile",
            "Dockerfile",
            "CMakeLists.txt",
            "pyproject.toml",
            "hipify.json");
    for (var cause : ScanCauses.ALL) {
      var id = cause.id();
      var text = Files.readString(Path.of("src/test/resources/scan", id + ".txt"));
      for (int i = 0; i < 160; i++) {
        int start = random.nextInt(text.length());
        project.file(
            id + i + "/" + names.get(i % names.size()),
            text.substring(start, Math.min(text.length(), start + random.nextInt(500))));
      }
    }
    assertThat(project.hits()).isNotEmpty();
  }
}
