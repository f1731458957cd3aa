package rocvet.commands.causes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import rocvet.causes.Catalog;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.ParsedJson;

class CausesCommandTest {
  private final Machine machine = Machine.with();

  @Test
  void everyCauseHasAPageAndEveryPageACause() throws IOException {
    var listed = machine.run("causes").out().lines().map(line -> line.split(" ")[0]).toList();
    try (var pages = Files.list(Path.of("src/main/resources/rocvet/causes"))) {
      assertThat(pages.map(page -> page.getFileName().toString().replace(".md", "")))
          .containsExactlyInAnyOrderElementsOf(listed);
    }
    for (var id : listed) {
      assertThat(machine.run("causes", id).out())
          .startsWith("# " + id + "\n")
          .containsSubsequence("## What happens", "## Why", "## How to fix it", "## Sources");
    }
  }

  @Test
  void everyCauseThatAMachineCanShowHasATestOfItsName() {
    Catalog.ALL.stream()
        .filter(entry -> entry.cause() != null)
        .forEach(
            entry ->
                assertThat(
                        Path.of(
                            "src/test/java",
                            entry.cause().getClass().getName().replace('.', '/') + "Test.java"))
                    .exists());
  }

  @Test
  void thePublicIdsAreAllThere() throws IOException {
    var ids =
        Files.readAllLines(Needs.shared("failures/causes.tsv")).stream()
            .skip(1)
            .map(line -> line.split("\t")[0])
            .toList();
    var json = ParsedJson.parse(machine.run("causes", "--json").out());
    assertThat(json.each("causes", "id")).containsAll(ids);
    assertThat(json.list("causes").getFirst().keys()).contains("id", "summary", "page");
  }

  @Test
  void theManualsIndexIsTheCatalog() throws IOException {
    var rows =
        ParsedJson.parse(machine.run("causes", "--json").out()).list("causes").stream()
            .map(
                cause ->
                    "| [%1$s](../src/main/resources/rocvet/causes/%1$s.md) | %2$s |"
                        .formatted(cause.get("id"), cause.get("summary")))
            .toList();
    assertThat(Files.readAllLines(Path.of("docs/causes.md")))
        .filteredOn(line -> line.startsWith("| ["))
        .containsExactlyElementsOf(rows);
  }
}
