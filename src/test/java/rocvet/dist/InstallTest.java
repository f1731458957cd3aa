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
    PIP_FROM_GIT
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
          case PIP_FROM_GIT -> fromGit();
        };
    rocvet = prefix.resolve("bin/rocvet");
  }

  /** Whoever runs the tests builds it, since that takes their JDK and Maven's downloads. */
  private static Path fromGit() throws IOException {
    var git = Needs.program("git");
    var checkout = Packages.copyOfCheckout(user.home.resolveSibling("checkout"));
    Run.of(git, "init", "-q").in(checkout).bare().output();
    Run.of(git, "add", ".").in(checkout).bare().output();
    Run.of(git, "-c", "user.name=test", "-c", "user.email=", "commit", "-qm", "Test")
        .in(checkout)
        .bare()
        .output();
    var venv = user.venv("git");
    Run.of(
            venv.resolve("bin/python"),
            "-m",
            "pip",
            "install",
            "--no-index",
            "--no-cache-dir",
            "git+file://" + checkout)
        .output();
    return venv;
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
