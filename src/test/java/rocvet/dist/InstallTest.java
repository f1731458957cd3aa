package rocvet.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.testing.Captured;
import rocvet.testing.Needs;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;

/** Each way to install rocvet, under each condition that could stop it. */
@ParameterizedClass
@EnumSource(InstallTest.Way.class)
class InstallTest {
  private static User user;
  private static Path rocvet;

  @Parameter Way way;

  enum Way {
    PIP,
    UV_TOOL,
    TARBALL,
    PIP_FROM_GIT,
    UV_TOOL_FROM_GIT
  }

  @BeforeAll
  static void arrive() throws IOException {
    user = new User();
  }

  @AfterAll
  static void leave() {
    if (user != null) {
      user.close();
    }
  }

  @BeforeParameterizedClassInvocation
  static void install(Way way) throws IOException {
    var prefix =
        switch (way) {
          case PIP -> {
            var venv = user.venv("pip");
            user.run(
                venv.resolve("bin/python"),
                "-m",
                "pip",
                "install",
                "--no-index",
                user.receive(Packages.wheel()));
            yield venv;
          }
          case UV_TOOL -> {
            var uv = user.receive(Needs.environment("uv").resolve("bin/uv"));
            user.run(
                uv,
                "tool",
                "install",
                "--offline",
                "--python",
                User.PYTHON,
                user.receive(Packages.wheel()));
            yield user.home.resolve(".local");
          }
          case TARBALL -> {
            var tarball = user.receive(Packages.tarball());
            user.run("tar", "-xzf", tarball);
            yield Path.of(tarball.toString().replace(".tar.gz", ""));
          }
          case PIP_FROM_GIT -> pipFromGit();
          case UV_TOOL_FROM_GIT -> uvFromGit();
        };
    rocvet = prefix.resolve("bin/rocvet");
  }

  /** Whoever runs the tests builds it, since that takes their conda's and Maven's downloads. */
  private static Path pipFromGit() throws IOException {
    var url = committed(Packages.copyOfCheckout(user.home.resolveSibling("for-pip")));
    var machine = new NoJava(user.home.resolveSibling("no-java"));
    machine.program("micromamba", NoJava.atHome(Needs.program("micromamba")) + " \"$@\"");
    var venv = user.venv("git");
    machine
        .run(
            venv.resolve("bin/python"), "-m", "pip", "install", "--no-index", "--no-cache-dir", url)
        .output();

    assertThat(machine.cache.resolve("rocvet/build-tools/jdk-25/lib/jvm/release")).exists();
    assertThat(machine.cache.resolve("rocvet/build-tools/maven/bin/mvn")).exists();
    // What was installed must not lean on the JDK that built it.
    Run.of("rm", "-rf", machine.cache).output();
    return venv;
  }

  /** The repository holds the built image too, which saves a third build of it. */
  private static Path uvFromGit() throws IOException {
    var checkout = Packages.copyOfCheckout(user.home.resolveSibling("for-uv"));
    var built = List.of("target/image", "target/image-build");
    Run.of("cp", "-r", "--parents", built, checkout).output();
    var folder = user.home.resolveSibling("uv");
    Run.of(
            Needs.environment("uv").resolve("bin/uv"),
            "tool",
            "install",
            "--no-cache",
            "--python",
            User.PYTHON,
            committed(checkout))
        .env("UV_TOOL_DIR", folder.resolve("tools"))
        .env("UV_TOOL_BIN_DIR", folder.resolve("bin"))
        .output();
    return folder;
  }

  /** Makes a repository of all that is in a folder, and returns its URL. */
  private static String committed(Path folder) {
    var git =
        List.of(Needs.program("git"), "-C", folder, "-c", "core.compression=0", "-c", "gc.auto=0");
    Run.of(git, "init", "-q").bare().output();
    Run.of(git, "add", "--force", ".").bare().output();
    Run.of(git, "-c", "user.name=test", "-c", "user.email=", "commit", "-qm", "Test")
        .bare()
        .output();
    return "git+file://" + folder;
  }

  @Test
  void fixesAnEnvironment() {
    var venv = user.venvWithTorchFor("gfx1030", "to fix " + way);
    var screen = user.run(rocvet, "fix", "--yes", "--gfx", "gfx1031", "--python", venv);

    assertThat(screen).contains("torch-kernels-missing");
    // The hook sets nothing on a machine without that GPU, so its file is the proof.
    assertThat(user.run("find", venv, "-name", "rocvet-hook.pth", "-exec", "cat", "{}", "+"))
        .contains("HSA_OVERRIDE_GFX_VERSION 10.3.0");
  }

  /** Not as the user, to whom the tests' torch may be closed. */
  @Test
  void testsARealTorch() {
    var command =
        Run.of(
            rocvet, "test", "--json", "--device", "cpu", "--python", Needs.environment("pip-cpu"));
    var json = ParsedJson.parse(command.in(user.home).output());
    assertThat(json.each("steps", "result")).contains("pass").doesNotContain("fail");
  }

  @Test
  void needsNoJavaAndNoRoot() {
    assertThat(user.run("sh", "-c", "command -v java; id -u").strip()).matches("[1-9][0-9]*");
    user.assertDiagnosed(Run.of(user.as(), rocvet, user.check()).finish());
  }

  @Test
  void runsThroughLinksAndByARelativePath() {
    var link = "link to " + way;
    user.run("ln", "-s", user.home.relativize(rocvet), link);
    user.run("ln", "-s", rocvet.getParent(), link + "'s folder");

    for (var path :
        List.of(
            "./" + link,
            user.home.resolve(link),
            user.home.resolve(link + "'s folder/rocvet"),
            user.home.relativize(rocvet))) {
      user.assertDiagnosed(Run.of(user.as(), path, user.check()).finish());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mkdir -p -m 555 closed; export HOME=$PWD/closed",
        "export HOME=/nonexistent",
        "unset HOME",
        "export LC_ALL=C",
        "export JAVA_TOOL_OPTIONS='-Xmx1k -javaagent:/absent.jar' _JAVA_OPTIONS=-XX:+Absent"
            + " JDK_JAVA_OPTIONS=--absent",
        "ulimit -v 2000000"
      })
  void runsAfter(String condition) {
    var script = condition + "; exec \"$@\"";
    user.assertDiagnosed(
        Run.of(user.as(), "bash", "-ec", script, "-", rocvet, user.check()).finish());
  }

  @Test
  void runsWhereTmpIsNoexec() {
    Needs.privileges();
    var script = "mount -t tmpfs -o noexec none /tmp; exec \"$@\"";
    user.assertDiagnosed(
        Run.of("unshare", "--mount", "sh", "-ec", script, "-", user.as(), rocvet, user.check())
            .finish());
  }

  @Test
  void checksACapturedMachine() {
    var command =
        Stream.concat(user.as().stream(), Stream.of(rocvet, "--json", "--python", "prøject"));
    var result = Captured.on("instinct-mi210-x8", command.toArray()).finish();

    user.assertDiagnosed(result);
    assertThat(ParsedJson.parse(result.out()).each("gpus", "gfx"))
        .hasSize(8)
        .containsOnly("gfx90a");
  }

  /** The launcher hides the JVM's warnings, so an archive that was dropped would only be slow. */
  @Test
  void startsFromTheClassDataArchive() throws IOException {
    var flags =
        Files.writeString(
            user.home.resolve("flags"), "-Xshare:on -Xlog:class+load,cds:file=" + way + ".log");
    user.assertDiagnosed(
        Run.of(user.as("ROCVET_JVM_FLAG=@" + flags), rocvet, user.check()).finish());

    var log = Files.readAllLines(user.home.resolve(way + ".log"));
    assertThat(log).anyMatch(line -> line.contains("full module graph: enabled"));
    var ours = log.stream().filter(line -> line.matches(".*\\] (rocvet|picocli)\\..*")).toList();
    var missed = ours.stream().filter(line -> !line.endsWith("shared objects file")).toList();
    assertThat(ours).anyMatch(line -> line.contains("$$Lambda"));
    // The JVM generates a class for each switch on types, and for a method reference's second use.
    assertThat(missed).allMatch(line -> line.contains("$$")).hasSizeLessThan(ours.size() / 20);
    assertThat(log)
        .filteredOn(line -> line.contains("java.lang.runtime.ObjectMethods "))
        .as("a record's generated toString, which slows the start")
        .isEmpty();
  }

  @Test
  void putsNoNvidiaSmiOnThePath() throws IOException {
    try (var programs = Files.list(rocvet.getParent())) {
      assertThat(programs.map(program -> program.getFileName().toString()))
          .contains("rocvet")
          .doesNotContain("nvidia-smi", "java");
    }
  }
}
