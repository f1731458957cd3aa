package rocvet.commands.causes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.CausePage;
import rocvet.testing.Generated;
import rocvet.testing.Generates;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.ParsedJson;

@Generates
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
  void thePublicIdsAreAllThere() throws IOException {
    var ids =
        Stream.concat(
                Files.readAllLines(Needs.shared("failures/causes.tsv")).stream().skip(1),
                Files.readAllLines(Needs.shared("failures/open/causes.tsv")).stream().skip(1))
            .map(line -> line.split("\t")[0])
            .toList();
    var json = ParsedJson.parse(machine.run("causes", "--json").out());
    assertThat(json.each("causes", "id")).containsAll(ids);
    assertThat(json.list("causes").getFirst().keys()).contains("id", "summary", "page");
  }

  @Test
  void theManualsIndexIsTheCatalog() throws IOException {
    var page =
        new StringBuilder(
            """
            # Causes

            <!-- `make generate` writes this page. -->

            Every finding names one of these causes. `rocvet causes` prints this list, and `rocvet causes ID` a page. The ids are
            permanent.

            | cause | meaning |
            |---|---|
            """);
    for (var cause : Catalog.values()) {
      page.append(
          "| [%1$s](../src/main/resources/rocvet/causes/%1$s.md) | %2$s |\n"
              .formatted(cause, CausePage.of(cause).summary()));
    }
    Generated.assertHolds(Path.of("docs/causes.md"), page.toString());
  }
}
