package rocvet.survey.variables;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.facts.Variables.Assignment;
import rocvet.host.Host;

class ShellAssignmentsTest {
  private static final Path STATE = Path.of("/conda-meta/state");

  @TempDir Path root;

  @Test
  void findsAVariableThatCondaHasStored() throws IOException {
    assertThat(read("{\"env_vars\": {\n\"OTHER\": \"1\",\n\"HSA_XNACK\": \"1\"}}"))
        .containsExactly(new Assignment("HSA_XNACK", "1", STATE, 3));
    assertThat(read("{\"env_vars\": {")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        ".bashrc | if true; then export A=1 HSA_XNACK='1'; fi # HSA_XNACK=0",
        ".bashrc | true && echo HSA_XNACK=0; export \"HSA_XNACK=1\"",
        ".cshrc | setenv HSA_XNACK 1",
        "config.fish | set HSA_XNACK 0; set -gx HSA_XNACK \"1\"",
        "fish_variables | SETUVAR --export HSA_XNACK:1",
        ".env | HSA_XNACK=1"
      })
  void findsTheLineInEachShellsForm(String name, String line) throws IOException {
    assertThat(read(name, "# it's a comment\r\n" + line + "\r\n"))
        .containsExactly(new Assignment("HSA_XNACK", "1", Path.of("/", name), 2));
  }

  @Test
  void textThatIsOnlyPrintedSetsNothing() throws IOException {
    assertThat(read(".bashrc", "cat <<EOF\nHSA_XNACK=1\nEOF\nA='\nHSA_XNACK=1\n'\n")).isEmpty();
  }

  private List<Assignment> read(String name, String text) throws IOException {
    Files.writeString(root.resolve(name), text);
    var host = new Host(root, Map.of(), Path.of("/"));
    return new ShellAssignments(host, "HSA_XNACK"::equals).in(List.of(Path.of("/", name)));
  }

  private List<Assignment> read(String state) throws IOException {
    Files.createDirectories(root.resolve("conda-meta"));
    return read("conda-meta/state", state);
  }
}
