package rocvet.survey;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import rocvet.host.Host;
import rocvet.testing.Captured;
import rocvet.testing.Cli;
import rocvet.testing.ParsedJson;

class CapturedMachinesTest {

  @Test
  void allFifteenShowTheExpectedGpus() throws IOException {
    var machines = Captured.expected();
    assertThat(machines).hasSize(15);
    machines.forEach(
        (name, rows) -> {
          var host = new Host(Captured.folder(name), Map.of(), Path.of("/"));
          var json = ParsedJson.parse(Cli.run(host, "", "--json").out());
          var gpus = json.list("gpus");
          assertThat(gpus).as(name).hasSameSizeAs(rows);
          assertThat(json.each("unknown", "what")).as(name).containsExactly("Python");
          assertThat(json.list("findings"))
              .as(name)
              .filteredOn(finding -> !finding.get("severity").equals("note"))
              .extracting(finding -> finding.get("id"))
              .isEqualTo(name.matches("gcn1.*|polaris.*") ? List.of("gpu-too-old") : List.of());
          for (int i = 0; i < rows.size(); i++) {
            compare(name + " GPU " + i, gpus.get(i), rows.get(i));
          }
        });
  }

  private static void compare(String name, ParsedJson gpu, Map<String, String> row) {
    assertThat(gpu.get("pci")).as(name).isEqualTo(row.get("pci"));
    assertThat(gpu.get("integrated")).as(name).isEqualTo(row.get("integrated").equals("yes"));
    assertThat((String) gpu.get("name")).as(name).doesNotStartWith("AMD GPU").isNotBlank();
    for (var pair :
        Map.of(
                "kfd_node",
                "kfd_node",
                "torch_index",
                "gpu",
                "partition",
                "partition",
                "memory_total_bytes",
                "kfd_bank_bytes")
            .entrySet()) {
      assertThat(Objects.toString(gpu.get(pair.getKey()), ""))
          .as("%s %s", name, pair)
          .isEqualTo(row.get(pair.getValue()));
    }
    if (!row.get("gfx").isEmpty()) {
      assertThat(gpu.get("gfx")).as(name).isEqualTo(row.get("gfx"));
    }
    // An APU that allocates from GTT has another figure in use than its carve-out's.
    if (row.get("vram_total").equals(row.get("kfd_bank_bytes"))) {
      assertThat(Objects.toString(gpu.get("memory_used_bytes"), ""))
          .as(name)
          .isEqualTo(row.get("vram_used"));
    }
  }
}
