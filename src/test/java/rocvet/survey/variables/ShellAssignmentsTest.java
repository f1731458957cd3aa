package rocvet.survey.variables;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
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

  private List<Assignment> read(String state) throws IOException {
    Files.writeString(Files.createDirectories(root.resolve("conda-meta")).resolve("state"), state);
    var host = new Host(root, Map.of(), Path.of("/"));
    return new ShellAssignments(host, "HSA_XNACK"::equals).in(List.of(STATE));
  }
}
