package rocvet.commands.health;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.CardState.HWMON;
import static rocvet.testing.CardState.healthy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Trait;
import rocvet.host.Host;
import rocvet.host.Permission;
import rocvet.testing.Captured;
import rocvet.testing.Card;
import rocvet.testing.CardState;
import rocvet.testing.Cli;
import rocvet.testing.GpuLoad;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;
import rocvet.testing.Slow;

class HealthCommandTest {
  private final Machine machine = healthy(2, MI210);
  private final CardState card = CardState.of(machine, 1);

  /** The machine, with something done before each file is read. */
  private static Host watched(Machine machine, Consumer<Path> before) {
    return new Host(machine.files().root(), Map.of(), Path.of("/")) {
      @Override
      public byte[] bytes(Path path) throws IOException {
        before.accept(path);
        return super.bytes(path);
      }
    };
  }

  @Test
  void aProcessorsGraphicsNeedNoDriverOnANodeOfNvidias() {
    var node = Machine.with(Card.RAPHAEL_IGPU).withoutDriver();
    assertThat(node.run("health").status()).isEqualTo(1);
    assertThat(withNvidia(node).run("health", "--strict").status()).isZero();
    assertThat(node.run("health", "--expect-gpus", "1").status()).isEqualTo(1);
    assertThat(withNvidia(Machine.with(MI210).withoutDriver()).run("health").status()).isEqualTo(1);
  }

  private static Machine withNvidia(Machine node) {
    return node.file(Machine.pci(9) + "/vendor", "0x10de\n")
        .file(Machine.pci(9) + "/class", "0x030000\n");
  }

  @Test
  void itNeedsNoPythonAndHasTheUsualStatuses() {
    machine.without(Machine.VENV).env("VIRTUAL_ENV", null).env("HSA_OVERRIDE_GFX_VERSION", "x");
    assertThat(machine.run("health", "--strict").status()).isZero();
    card.link("16.0", 1);
    assertThat(machine.run("health").status()).isZero();
    assertThat(machine.run("health", "--strict").status()).isEqualTo(1);
    assertThat(machine.run("health", "--strict", "--ignore", "pcie-link-degraded").status())
        .isZero();
    machine.refusing("/dev/kfd", Permission.DENIED);
    assertThat(machine.run("health", "--format", "line").out())
        .startsWith("no-device-permission: ");
  }

  @Test
  void noCapturedMachineGetsACauseOfHealth() throws IOException {
    var ids = Catalog.having(Trait.HEALTH).stream().map(Catalog::id).toArray();
    for (var name : Captured.expected().keySet()) {
      var host = new Host(Captured.folder(name), Map.of(), Path.of("/"));
      // The memory in use on these is invented.
      var idle = name.matches("instinct-mi(210|300x).*|rdna[134].*|dual.*") ? "-v" : "--idle";
      var json = ParsedJson.parse(Cli.run(host, "", "health", "--json", idle).out());
      assertThat(json.each("findings", "id")).as(name).doesNotContain(ids);
      assertThat(json.get("verdict"))
          .as(name)
          .isEqualTo(name.matches("gcn1.*|polaris.*") ? "broken" : "ok");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ras/umc_err_count",
        "aer_dev_fatal",
        HWMON + "temp2_input",
        "power/runtime_status"
      })
  void aFileThatIsEmptyGarbledOrForbiddenIsUnknown(String file) {
    var results = new ArrayList<Run.Result>();
    for (var text :
        List.of("", "\u0001\u00ff ue: -1", "Query currently inaccessible\n", "9".repeat(40))) {
      results.add(card.file(file, text).machine().run("health", "--strict", "--format", "line"));
    }
    machine.refusing(card.path(file), Permission.BLOCKED);
    results.add(machine.run("health", "--strict", "--format", "line"));
    assertThat(results)
        .allSatisfy(
            result -> {
              assertThat(result.out()).startsWith("unknown: a reading of GPU 1: ");
              assertThat(result.status()).isEqualTo(2);
            });
    assertThat(machine.run("check", "--strict").status()).isZero();
  }

  @Test
  void whatTheDriverDoesNotOfferIsNoFault() {
    machine.without(card.path("ras"), card.path("hwmon"));
    machine.refusing(CardState.of(machine, 0).path("ras/gfx_err_count"), Permission.FAILED);
    var result = machine.run("health");
    assertThat(result.out()).contains("unknown: the error counts and temperature of GPU 1");
    assertThat(result.status()).isZero();
  }

  /** The last of so many reads starts, and so is given up on, long after the first. */
  @Test
  @Slow
  void cardsThatHangCostNoOtherReadingAndNoSecondLook() {
    var node = healthy(16, MI210);
    CardState.of(node, 0).junction(104);
    CardState.of(node, 15).errors("umc", 1, 0);
    var stuck =
        IntStream.range(1, 15)
            .mapToObj(number -> CardState.of(node, number))
            .flatMap(each -> Stream.of("ras/gfx_err_count", "gpu_busy_percent").map(each::path))
            .toList();
    var released = new CompletableFuture<Void>();
    var waiting = new AtomicInteger();
    var host =
        watched(
            node,
            path -> {
              if (stuck.contains(path.toString())) {
                waiting.incrementAndGet();
                released.join();
              }
            });
    var json = ParsedJson.parse(Cli.run(host, "", "health", "--json").out());
    released.complete(null);
    assertThat(json.each("findings", "id"))
        .containsExactly("gpu-hardware-error", "gpu-overheating");
    assertThat(json.each("unknown", "reason")).containsExactly("no answer within 3 s");
    assertThat(json.each("unknown", "source")).containsExactly(stuck.getFirst());
    assertThat(waiting).hasValue(stuck.size());
  }

  @Test
  void nothingIsReadThatWakesClearsOrBlocks() {
    Set<String> read = ConcurrentHashMap.newKeySet();
    card.file("power/runtime_status", "suspended\n").errors("umc", 5, 0);
    CardState.of(machine, 0).file("pcie_bw", "1 2 3\n").file("xgmi_error", "0\n");
    GpuLoad.process(machine, 77, "exporter", 0, 1).file(GpuLoad.PROC + "77/sdma_1000", "0\n");
    var result =
        Cli.run(watched(machine, path -> read.add(path.toString())), "", "health", "--idle");
    assertThat(result.out()).contains("GPU 1: it is asleep");
    assertThat(result.status()).isZero();
    assertThat(read)
        .anyMatch(path -> path.endsWith("03:00.0/ras/umc_err_count"))
        .noneMatch(path -> path.matches(".*/(pcie_bw|xgmi_error|sdma_[0-9]+)"))
        .noneMatch(
            path ->
                path.matches(
                    ".*(04:00.0|41:00.0|00:02.1)/.*(ras/|temp|_link_|busy|aer_|metrics).*"));
  }

  @Test
  @Slow
  void heatAndMemoryOfAJobThatHasJustEndedPass() {
    GpuLoad.used(card.junction(104).machine(), 1, 60_000);
    var looks = new AtomicInteger();
    var host =
        watched(
            machine,
            path -> {
              if (path.equals(Path.of(Machine.NODES, "0/properties"))
                  && looks.incrementAndGet() == 2) {
                GpuLoad.used(card.junction(70).machine(), 1, 10);
              }
            });
    assertThat(Cli.run(host, "", "health", "--idle", "--strict").status()).isZero();
    assertThat(looks).hasValue(2);
  }

  @Test
  void theLineHasAtMostEightyCharacters() {
    card.errors("umc", 999_999_999_999_999L, 0).link("2.5", 1);
    assertThat(machine.run("health", "--format", "line").out())
        .startsWith("gpu-hardware-error: GPU 1 (0000:04:00.0) has ")
        .endsWith("... (+1)\n")
        .hasSize(81);
  }

  @Test
  void theFileIsReplacedByARename() throws IOException {
    var file = machine.file("/tmp/gpu.prom", "old\n").files().at("/tmp/gpu.prom");
    var reader = Files.createLink(machine.files().at("/opened"), file);
    card.errors("umc", 3, 0);
    assertThat(machine.run("health", "-o", "/tmp/gpu.prom")).isEqualTo(new Run.Result(1, "", ""));
    assertThat(reader).hasContent("old");
    assertThat(file).content().contains("rocvet_health_status 1\n");
    assertThat(file.getParent().toFile().list()).containsExactly("gpu.prom");
  }

  @Test
  void theRealNodeExporterServesTheFile() {
    var exporter = Needs.program("prometheus-node-exporter");
    Needs.privileges();
    card.errors("umc", 3, 12).file("product_name", "AMD Instinct \"MI210\" \\\n");
    machine.run("health", "--format", "prometheus", "-o", "/tmp/rocvet.prom");
    // It has a loopback and process ids of its own, so it meets nothing else and ends with the
    // shell.
    var script =
        """
        ip link set lo up
        "$1" --web.listen-address=127.0.0.1:9100 --collector.disable-defaults --collector.textfile \\
          --collector.textfile.directory="$2" &
        for _ in {1..1200}; do exec 3<>/dev/tcp/127.0.0.1/9100 && break; sleep 0.1; done
        printf 'GET /metrics HTTP/1.0\\r\\n\\r\\n' >&3
        cat <&3
        """;
    var served =
        Run.of(
                "unshare",
                "--net",
                "--pid",
                "--fork",
                "--kill-child",
                "bash",
                "-c",
                script,
                "-",
                exporter,
                machine.files().at("/tmp"))
            .env("PATH", "/usr/bin:/bin:/usr/sbin:/sbin")
            .output();
    assertThat(served)
        .contains(
            "node_textfile_scrape_error 0",
            "rocvet_health_status 1",
            "rocvet_finding{cause=\"gpu-hardware-error\",pci=\"0000:04:00.0\",severity=\"error\"}"
                + " 1",
            "rocvet_gpu_errors_total{block=\"umc\",kind=\"corrected\",pci=\"0000:04:00.0\"} 12",
            "name=\"Instinct \\\"MI210\\\" \\\\\"");
  }
}
