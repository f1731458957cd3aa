package rocvet.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rocvet.testing.Needs;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;
import rocvet.testing.Tree;

/** ./rocvet, in a copy of the checkout. */
class CheckoutTest {
  private final Path folder = Tree.temporary().root();
  private Path checkout;

  @BeforeEach
  void copy() throws IOException {
    checkout = Packages.copyOfCheckout(folder.resolve("my chéckout"));
  }

  @Test
  void rebuildsOnlyWhenStaleAndSaysSoOnStderr() throws IOException {
    var image = Needs.launcher().getParent().getParent();
    Run.of("cp", "-r", image, Files.createDirectory(checkout.resolve("target"))).output();
    var command = Run.of(checkout.resolve("rocvet"), "causes", "--json", "cpu-wheel").in(folder);
    assertThat(command.finish()).returns(0, Run.Result::status).returns("", Run.Result::err);

    var page = checkout.resolve("src/main/resources/rocvet/causes/cpu-wheel.md");
    Files.writeString(page, Files.readString(page).replace("## Why\n", "## Why\nA new line.\n"));
    var rebuilt = command.finish();

    assertThat(rebuilt.err()).matches("rocvet: building with [^\\e\n]*\n");
    assertThat(rebuilt.status()).isZero();
    assertThat((String) ParsedJson.parse(rebuilt.out()).get("causes.0.page"))
        .contains("A new line.\n");
    assertThat(command.finish()).isEqualTo(new Run.Result(0, rebuilt.out(), ""));
  }

  @Test
  void saysHowToGetAJdk() throws IOException {
    var bin = Files.createDirectory(folder.resolve("bin"));
    for (var name : List.of("bash", "readlink", "grep", "cat")) {
      Files.createSymbolicLink(bin.resolve(name), Needs.program(name));
    }
    var older = new Tree(folder.resolve("jdks/17")).write("/release", "JAVA_VERSION=\"17.0.2\"\n");
    older.write("/bin/javac", "").write("/bin/jlink", "");
    Run.of("chmod", "-R", "+x", older.root()).output();

    var result =
        Run.of(checkout.resolve("rocvet"))
            .bare()
            .env("PATH", bin)
            .env("ROCVET_JDK_DIRS", folder.resolve("jdks"))
            .finish();

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err())
        .startsWith("rocvet: building needs a JDK 25")
        .contains("Install micromamba")
        .hasLineCount(1);
  }

  @Test
  void findsAJdkInTheFoldersThatAreNamed() throws IOException {
    var jdk =
        Files.createSymbolicLink(folder.resolve("jdk"), Path.of(System.getProperty("java.home")));
    var bin = Files.createDirectory(folder.resolve("bin"));
    for (var name : List.of("bash", "grep")) {
      Files.createSymbolicLink(bin.resolve(name), Needs.program(name));
    }
    var search = Run.of(checkout.resolve("scripts/find-jdk")).bare().env("PATH", bin);

    assertThat(search.env("ROCVET_JDK_DIRS", "/absent:" + folder).output()).isEqualTo(jdk + "\n");
  }
}
