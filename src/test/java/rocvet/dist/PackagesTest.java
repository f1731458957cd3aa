package rocvet.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rocvet.testing.Gcc;
import rocvet.testing.Links;
import rocvet.testing.Needs;
import rocvet.testing.Run;
import rocvet.testing.Tree;

/** What the wheel and the tarball hold. */
class PackagesTest {
  @TempDir static Path prefix;
  private final Path folder = Tree.temporary().root();

  @BeforeAll
  static void unpack() throws IOException {
    Run.of("tar", "-xzf", Packages.tarball(), "--strip-components=1", "-C", prefix).output();
  }

  @Test
  void theWheelIsSmallAndNeedsNothing() throws IOException {
    assertThat(Files.size(Packages.wheel())).isLessThanOrEqualTo(35_000_000);
    var name = Packages.wheel().getFileName().toString().replace(".whl", "").split("-");
    assertThat(rocvet("--version")).isEqualTo("rocvet " + name[1] + "\n");
    try (var wheel = new ZipFile(Packages.wheel().toFile())) {
      assertThat(info(wheel, "METADATA").takeWhile(line -> !line.isEmpty()))
          .contains("Name: rocvet", "Version: " + name[1])
          .noneMatch(line -> line.startsWith("Requires"));
      assertThat(info(wheel, "WHEEL").filter(line -> line.startsWith("Tag: ")))
          .containsExactlyElementsOf(
              Stream.of(name[4].split("\\.")).map(tag -> "Tag: py3-none-" + tag).toList());
    }
  }

  @Test
  void theRecordListsEveryFileWithItsHash() throws Exception {
    try (var wheel = new ZipFile(Packages.wheel().toFile())) {
      var rows = new ArrayList<String>();
      for (var entry : wheel.stream().toList()) {
        var bytes = wheel.getInputStream(entry).readAllBytes();
        var hash =
            Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(MessageDigest.getInstance("SHA-256").digest(bytes));
        rows.add(
            entry.getName()
                + (entry.getName().endsWith("/RECORD")
                    ? ",,"
                    : ",sha256=" + hash + "," + bytes.length));
      }
      assertThat(info(wheel, "RECORD")).containsExactlyInAnyOrderElementsOf(rows);
    }
  }

  @Test
  void theWheelInstallsTheTarballsFilesAndModes() throws IOException {
    var python = Needs.file(User.PYTHON);
    Run.of(python, "-m", "venv", folder.resolve("venv")).output();
    var target = folder.resolve("target");
    Run.of(
            folder.resolve("venv/bin/python"),
            "-m",
            "pip",
            "install",
            "--no-index",
            "--target",
            target,
            Packages.wheel())
        .output();

    assertThat(listing(target))
        .containsExactlyInAnyOrderElementsOf(listing(prefix))
        .contains(
            "x libexec/rocvet/bin/java",
            "x libexec/rocvet/lib/jspawnhelper",
            "- libexec/rocvet/legal/java.base/LICENSE")
        .filteredOn(line -> line.startsWith("bin/", 2))
        .containsExactly("x bin/rocvet");
  }

  @Test
  void theTagsSayWhatTheNativeFilesNeed() {
    var gcc = new Gcc(folder);
    var old =
        gcc.library("old.so", "void *malloc(long); void *f(void) { return malloc(1); }", "-lc");
    var recent =
        gcc.library("recent.so", "int gettid(void); int f(void) { return gettid(); }", "-lc");
    var tied = gcc.library("tied.so", "", old);

    assertThat(tags(old, tied)).matches("manylinux2014_\\w+ manylinux_2_17_\\w+");
    assertThat(tags(old, recent)).matches("manylinux_2_30_\\w+");
    assertThat(tags(tied)).matches("linux_\\w+");
  }

  @Test
  void creditsWhatOthersMade() throws IOException {
    var licences = prefix.resolve("share/doc/rocvet/licenses");
    assertThat(Files.readString(licences.resolve("NOTICES.txt")))
        .contains(
            "Classpath Exception",
            "IMPLEMENTOR=",
            "picocli 4.",
            "jackson-core 3.",
            "jackson-jr-objects 3.",
            "commons-io 2.",
            "zstd-jni 1.",
            "Zstandard",
            "pci.ids",
            "amdgpu.ids")
        .doesNotContainPattern("@[a-z-]+@");
    assertThat(licences.resolve("picocli/LICENSE")).content().contains("Apache License");
    assertThat(licences.resolve("jackson-core/NOTICE")).isNotEmptyFile();
    assertThat(licences.resolve("commons-io/NOTICE.txt")).isNotEmptyFile();
  }

  @Test
  void theManualHasNoDeadLinkAndNoPageForContributors() throws IOException {
    var manual = prefix.resolve("share/doc/rocvet");
    try (var files = Files.walk(manual)) {
      var pages = files.filter(file -> file.toString().endsWith(".md")).toList();
      assertThat(pages.stream().map(page -> manual.relativize(page).toString()))
          .contains("install.md", "causes.md", "causes/cpu-wheel.md")
          .doesNotContain("architecture.md", "CONTRIBUTING.md");
      assertThat(Links.broken(pages)).isEmpty();
      for (var page : pages) {
        assertThat(page).content().doesNotContain("](../src", "make generate", "ArchitectureTest");
      }
    }
    assertThat(manual.resolve("causes.md")).content().contains("](causes/cpu-wheel.md)");
    try (var wheel = new ZipFile(Packages.wheel().toFile())) {
      assertThat(info(wheel, "METADATA")).noneMatch(line -> line.matches(".*]\\((?!https:|#).*"));
    }
  }

  @Test
  void theScriptKeepsItsNameAndExplainsALostRuntime() throws IOException {
    var script =
        Files.copy(
            prefix.resolve("bin/rocvet"),
            Files.createDirectory(folder.resolve("bin")).resolve("rocvet"));
    var lost = Run.of(script).finish();
    assertThat(lost.status()).isEqualTo(2);
    assertThat(lost.err()).contains("its runtime is not at", "install rocvet again");

    new Tree(folder).write("/libexec/rocvet/bin/rocvet", "echo \"${0##*/}\" \"$@\"\n");
    var link = Files.createSymbolicLink(folder.resolve("nvidia-smi"), script);
    assertThat(Run.of(link, "-L").output()).isEqualTo("nvidia-smi -L\n");
  }

  @Test
  void theManPageAndBashKnowEveryCommandAndOption() {
    var page =
        Run.of(
                Needs.program("groff"),
                "-man",
                "-ww",
                "-Tascii",
                "-P-cbou",
                "-rLL=200n",
                prefix.resolve("share/man/man1/rocvet.1"))
            .finish();
    assertThat(page.err()).isEmpty();
    assertThat(page.out()).contains("Start here", "check, fix, test", "could not do the job");
    var commands =
        rocvet("--help")
            .lines()
            .filter(line -> line.matches("  [a-z]+  .*"))
            .map(line -> line.strip().split(" ")[0])
            .toList();
    assertThat(bash("")).contains("check", "causes").isEqualTo(commands);

    for (var command : commands) {
      assertThat(page.out()).contains("rocvet " + command + " [OPTION]");
      assertThat(page.out()).contains(bash(command, "-"));
    }
    assertThat(bash("check", "--"))
        .containsAll(
            rocvet("check", "--help")
                .lines()
                .filter(line -> line.matches(" {2,6}-.*"))
                .map(line -> line.replaceAll("^.*?(--[a-z-]+).*", "$1"))
                .toList());
  }

  @Test
  void bashCompletes() {
    assertThat(bash("--pyt")).containsExactly("--python");
    assertThat(bash("causes", "cpu-wh")).containsExactly("cpu-wheel");
    assertThat(bash("check", "--ignore", "=", "cpu-wh")).containsExactly("cpu-wheel");
    assertThat(bash("check", "--pid", "")).isEmpty();
  }

  @Test
  void zshCompletes() {
    // Each line is typed with a tab after it into a real shell, where rocvet prints its arguments.
    var script =
        """
        zmodload zsh/zpty
        zpty shell zsh -fi
        zpty -w shell 'fpath=($FUNCTIONS $fpath); autoload compinit; compinit -uD; rocvet() print "<$*>"$?'
        for line; do
          zpty -w shell "rocvet $line"$'\\t'
          zpty -r shell answer '*>0*'
          print -r -- ${${answer##*<}%%>*}
        done
        """;
    Run.of("touch", folder.resolve("interpreter")).output();
    var typed =
        List.of(
            "caus", "--stri", "causes cpu-wh", "check --ignore=cpu-wh", "check --python interp");
    var completed =
        Run.of(Needs.program("zsh"), "-fc", script, "zsh", typed)
            .in(folder)
            .env("FUNCTIONS", prefix.resolve("share/zsh/site-functions"));

    assertThat(completed.output().lines())
        .containsExactly(
            "causes",
            "--strict",
            "causes cpu-wheel",
            "check --ignore=cpu-wheel",
            "check --python interpreter");
  }

  /** What bash offers for the last of these words. */
  private static List<String> bash(String... words) {
    var script =
        """
        source "$0"
        COMP_WORDS=(rocvet "$@") COMP_CWORD=$#
        _rocvet rocvet "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        for word in "${COMPREPLY[@]}"; do echo "$word"; done
        """;
    var completions = prefix.resolve("share/bash-completion/completions/rocvet");
    return Run.of("bash", "-c", script, completions, List.of(words)).output().lines().toList();
  }

  private static String rocvet(String... arguments) {
    return Run.of(prefix.resolve("bin/rocvet"), List.of(arguments)).output();
  }

  private static String tags(Path... files) {
    var script =
        """
        import pathlib, sys
        from rocvet_platform import File, platform_tags
        print(*platform_tags({name: File.read(pathlib.Path(name)) for name in sys.argv[1:]}))
        """;
    return Run.of(Needs.file(User.PYTHON), "-Bc", script, List.of(files))
        .in(Path.of("packaging"))
        .output()
        .strip();
  }

  /** Each file's path, after an x if it is executable. */
  private static List<String> listing(Path root) throws IOException {
    try (var files = Files.walk(root)) {
      return files
          .filter(file -> Files.isRegularFile(file) && !file.toString().contains(".dist-info/"))
          .map(file -> (Files.isExecutable(file) ? "x " : "- ") + root.relativize(file))
          .toList();
    }
  }

  private static Stream<String> info(ZipFile wheel, String name) throws IOException {
    var entry =
        wheel.stream()
            .filter(each -> each.getName().endsWith(".dist-info/" + name))
            .findFirst()
            .orElseThrow();
    return new String(wheel.getInputStream(entry).readAllBytes(), StandardCharsets.UTF_8).lines();
  }
}
