package rocvet.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rocvet.testing.Needs;
import rocvet.testing.Run;
import rocvet.testing.Tree;

/** Getting a missing JDK or Maven. InstallTest builds with both; Maven is the smaller download. */
class BuildToolsTest {
  private static final Path FIND_JDK = Path.of("scripts/find-jdk").toAbsolutePath();
  private static final Path FIND_MAVEN = Path.of("scripts/find-maven").toAbsolutePath();

  private final Path folder = Tree.temporary().root();
  private NoJava machine;
  private Path tools;

  @BeforeEach
  void hideJava() throws IOException {
    Needs.program("flock");
    machine = new NoJava(folder);
    tools = machine.cache.resolve("rocvet/build-tools");
  }

  @Test
  void aCutDownloadIsNotUsedAndTwoRunsAtOnceDownloadOnce() throws IOException {
    var micromamba = Needs.program("micromamba");
    // It leaves a Maven that looks sound, and dies with all that started it.
    machine.program(
        "micromamba",
        """
        mkdir -p "$4/bin"; echo 'echo Apache Maven 3.9.9' >"$4/bin/mvn"; chmod +x "$4/bin/mvn"
        touch "$4/half"; kill -KILL 0
        """);
    assertThat(withJdk("setsid", "--wait", FIND_MAVEN).finish().status()).isNotZero();
    assertThat(tools.resolve("maven/half")).exists();

    machine.program("micromamba", NoJava.atHome(micromamba) + " \"$@\"");
    var other = CompletableFuture.supplyAsync(withJdk(FIND_MAVEN)::finish);
    var both = List.of(withJdk(FIND_MAVEN).finish(), other.join());

    var found = new Run.Result(0, tools.resolve("maven/bin/mvn") + "\n", "");
    assertThat(both).extracting(Run.Result::out).containsOnly(found.out());
    assertThat(both).filteredOn(run -> run.err().contains("from conda-forge")).hasSize(1);
    assertThat(tools.resolve("maven/half")).doesNotExist();
    assertThat(withJdk(FIND_MAVEN).finish()).isEqualTo(found);
  }

  @Test
  void eachCondaIsAskedForCondaForgeAloneAndAFailureLeavesOnlyItsLog() throws IOException {
    for (var name : List.of("micromamba", "mamba", "elsewhere")) {
      machine.program(name, "mkdir \"$4\"; echo \"${0##*/} ${*:5}\"; exit 1");
    }
    var result = machine.run(FIND_JDK).env("CONDA_EXE", machine.bin.resolve("elsewhere")).finish();

    assertThat(result).returns(2, Run.Result::status).returns("", Run.Result::out);
    assertThat(result.err().lines().toList().getLast()).contains(tools + "/jdk-25.log says why");
    var request = " --override-channels -c conda-forge openjdk=25";
    assertThat(Files.readAllLines(tools.resolve("jdk-25.log")))
        .containsExactly("micromamba" + request, "mamba" + request, "elsewhere" + request);
    assertThat(tools.resolve("jdk-25")).doesNotExist();
  }

  @Test
  void aCacheThatCannotBeWrittenIsNamed() throws IOException {
    machine.program("conda", "exit 1");
    Files.createFile(machine.cache);
    assertThat(machine.run(FIND_JDK).finish().err())
        .contains("cannot be written", "XDG_CACHE_HOME")
        .hasLineCount(1);
  }

  @Test
  void anOldMavenCountsAsMissing() throws IOException {
    machine.program("mvn", "echo 'Apache Maven 3.5.4 (Red Hat 3.5.4-5)'");
    assertThat(withJdk(FIND_MAVEN).finish().err()).contains("needs Maven 3.6.3").hasLineCount(1);
  }

  @Test
  void onlyMakeTestAsksTheSystemsPackageManager() throws IOException {
    var make =
        List.of(Needs.program("make"), "-C", Packages.copyOfCheckout(folder.resolve("clone")));
    machine.program("sudo", "exec \"${@:2}\"");
    machine.program("apt-get", "echo \"apt-get $*\"; [[ $1 == update ]]");

    assertThat(machine.run(make, "image").finish().err())
        .contains("Install micromamba")
        .doesNotContain("apt-get");
    assertThat(machine.run(make, "test").finish().err())
        .containsPattern("apt-get install .*openjdk-25-jdk-headless\n")
        .contains("Install micromamba");
  }

  private Run withJdk(Object... words) {
    return machine.run(words).env("JAVA_HOME", System.getProperty("java.home"));
  }
}
