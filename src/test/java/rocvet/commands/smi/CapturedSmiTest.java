package rocvet.commands.smi;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Card.MI210;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rocvet.host.Host;
import rocvet.testing.Captured;
import rocvet.testing.Cli;
import rocvet.testing.Needs;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;
import rocvet.testing.Tree;

class CapturedSmiTest {
  private static final String MI210 = "instinct-mi210-x8";

  private static Run.Result run(String machine, String... arguments) {
    return Cli.run(new Host(Captured.folder(machine), Map.of(), Path.of("/")), "", arguments);
  }

  private static List<String[]> query(String machine, String fields) {
    return run(machine, "smi", "--query-gpu=" + fields, "--format=csv,noheader,nounits")
        .out()
        .lines()
        .map(line -> line.split(", ", -1))
        .toList();
  }

  @Test
  void givesTheExpectedValuesOnEveryMachine() throws IOException {
    Captured.expected()
        .forEach(
            (machine, expected) -> {
              var gpus = ParsedJson.parse(run(machine, "gpus", "--json").out()).list("gpus");
              var rows = query(machine, "memory.total,memory.used,uuid");
              assertThat(gpus).hasSameSizeAs(expected);
              assertThat(rows.stream().map(row -> row[2])).doesNotHaveDuplicates();
              for (int i = 0; i < expected.size(); i++) {
                var want = expected.get(i);
                var gpu = gpus.get(i);
                Map.of(
                        "pci",
                        "pci",
                        "busy_pct",
                        "busy_percent",
                        "edge_c",
                        "temperature_celsius",
                        "power_w",
                        "power_watts")
                    .forEach(
                        (column, key) -> {
                          if (!want.get(column).isEmpty()) {
                            assertThat(String.valueOf(gpu.get(key)))
                                .as("%s %s", machine, key)
                                .isEqualTo(want.get(column));
                          }
                        });
                if (!want.get("kfd_node").isEmpty()) {
                  assertThat(Long.parseLong(rows.get(i)[0]))
                      .as(machine)
                      .isEqualTo(Long.parseLong(want.get("kfd_bank_bytes")) >> 20);
                }
                if (want.get("integrated").equals("no") && !want.get("vram_used").isEmpty()) {
                  assertThat(Long.parseLong(rows.get(i)[1]))
                      .as(machine)
                      .isEqualTo(Long.parseLong(want.get("vram_used")) >> 20);
                } else if (!want.get("partition").isEmpty()) {
                  assertThat(rows.get(i)[1]).containsOnlyDigits();
                }
              }
            });
  }

  @Test
  void agreesWithRocmSmi() {
    var peer = Needs.environment("rocm-smi").resolve("bin/rocm-smi");
    for (var machine :
        List.of(MI210, "instinct-mi300x-x4-spx", "rdna3-rx7900xtx", "polaris-rx580")) {
      var cards =
          ParsedJson.parse(
              Captured.on(machine, peer, "--showbus", "--showmeminfo", "vram", "--json").output());
      assertThat(
              query(machine, "pci.bus_id,memory.total,memory.used").stream()
                  .map(row -> String.join(" ", row)))
          .containsExactlyInAnyOrderElementsOf(
              cards.keys().stream()
                  .map(
                      card ->
                          "0000"
                              + cards.get(card + ".PCI Bus")
                              + " "
                              + (Long.parseLong((String) cards.get(card + ".VRAM Total Memory (B)"))
                                  >> 20)
                              + " "
                              + (Long.parseLong(
                                      (String) cards.get(card + ".VRAM Total Used Memory (B)"))
                                  >> 20))
                  .toList());
    }
  }

  @Test
  void servesPygAndLightningUnmodified() {
    var python = Needs.environment("pip-cpu").resolve("bin/python");
    var found =
        "import importlib.util as u; print(u.find_spec('lightning') and"
            + " u.find_spec('torch_geometric').origin)";
    Needs.file(
        Path.of(Run.of(python, "-c", found).output().strip().replace("None", "PyG or Lightning")));
    var machine = Tree.temporary().root().resolve("machine");
    Run.of("cp", "-a", Captured.folder(MI210), machine).output();
    var script =
        """
        import os, pathlib, types, torch
        from lightning.pytorch.accelerators.cuda import get_nvidia_gpu_stats
        from torch_geometric.graphgym.utils import device
        from torch_geometric.profile.utils import get_gpu_memory_from_nvidia_smi
        print(device.get_gpu_memory_map().argmin(), [round(x) for x in get_gpu_memory_from_nvidia_smi(5)])
        kfd = pathlib.Path('/sys/class/kfd/kfd')
        own = kfd / 'proc' / str(os.getpid())
        own.mkdir()
        (own / ('vram_' + (kfd / 'topology/nodes/7/gpu_id').read_text().strip())).write_text(str(7 << 20))
        device.cfg = types.SimpleNamespace(gpu_mem=True, device='cuda:5')
        torch.cuda.is_available = lambda: True
        print(device.get_current_gpu_usage())
        os.environ['CUDA_VISIBLE_DEVICES'] = '6,5'
        print(get_nvidia_gpu_stats(torch.device('cuda', 1))['memory.used (MB)'])
        """;
    assertThat(
            Captured.on(machine, Needs.launcher(), "run", "--smi", "--", python, "-c", script)
                .output())
        .matches("5 \\[6\\d{4}, 1[12]\\]\n7\n11.0\n");
  }

  @Test
  void loopsWithOneHeaderAndLoadsNoParser() {
    var standIn = Needs.launcher().resolveSibling("../libexec/smi/nvidia-smi");
    assertThat(
            Captured.on(
                    MI210,
                    "bash",
                    "-c",
                    "\"$0\" -i 5 --query-gpu=index --format=csv -lms 20 | head -4",
                    standIn)
                .output())
        .isEqualTo("index\n5\n5\n5\n");
    assertThat(
            Captured.on(MI210, standIn, "-L").env("ROCVET_JVM_FLAG", "-Xlog:class+load").output())
        .contains("GPU 7: ")
        .doesNotContain(
            "picocli",
            "rocvet.causes",
            "rocvet.diagnosis",
            "rocvet.binary",
            "rocvet.host.process.CapturedProcess");
  }
}
