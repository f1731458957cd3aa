package rocvet.commands.health;

import java.io.PrintWriter;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import rocvet.causes.health.Card;
import rocvet.diagnosis.Diagnosis;
import rocvet.facts.CardHealth;
import rocvet.facts.CardHealth.BadPages;
import rocvet.facts.CardHealth.Block;
import rocvet.facts.CardHealth.Link;
import rocvet.facts.CardHealth.Pcie;
import rocvet.facts.CardHealth.Temperature;
import rocvet.facts.Gpu;
import rocvet.facts.Hardware;
import rocvet.facts.Speed;
import rocvet.findings.Finding;
import rocvet.output.Screen;

/**
 * The text of {@code --format prometheus}. It has no timestamps, which node_exporter refuses, and
 * no sample of what is unknown. A card is labelled by its address, which outlasts the loss of
 * another.
 */
final class HealthMetrics {
  /**
   * The name of each is rocvet_ and its own in lower case. One that ends in _total is a counter.
   */
  private enum Metric {
    HEALTH_STATUS("The exit status of rocvet health: 0 healthy, 1 a fault, 2 unknown."),
    FINDING("A finding of rocvet health; `rocvet causes CAUSE` explains it."),
    GPUS("The AMD cards on the PCI bus."),
    GPU_INFO("A card's name, and the number of its first GPU."),
    GPU_ASLEEP("Whether the card is asleep, and so was not read."),
    GPU_ERRORS_TOTAL("The errors in a block of the chip since the driver was loaded."),
    GPU_BAD_PAGES("Pages of memory with a bad cell."),
    GPU_PCIE_ERRORS_TOTAL("The PCIe errors since boot."),
    GPU_PCIE_REPLAYS_TOTAL("The PCIe packets that were sent again."),
    GPU_PCIE_GENERATION("The generation of the link, now and at best."),
    GPU_PCIE_LANES("The width of the link, now and at best."),
    GPU_XGMI_LINKS_UP("The links to other cards that are up."),
    GPU_TEMPERATURE_CELSIUS("A sensor's temperature."),
    GPU_TEMPERATURE_LIMIT_CELSIUS("The temperature at which the card slows down."),
    GPU_POWER_CAP_WATTS("The limit on the card's power."),
    GPU_MEMORY_USED_BYTES("The card's memory that is in use."),
    GPU_MATMUL_FLOPS("The operations a second of a half-precision matrix product."),
    GPU_COPY_BYTES_PER_SECOND("The speed of a copy within the GPU, to it or from it.");

    private final String help;

    Metric(String help) {
      this.help = help;
    }
  }

  /** By their labels, since a series that stood twice would be refused. */
  private final Map<Metric, Map<String, Number>> samples = new EnumMap<>(Metric.class);

  private HealthMetrics() {}

  static void write(PrintWriter out, Diagnosis diagnosis, int status) {
    HealthMetrics metrics = new HealthMetrics();
    Hardware hardware = diagnosis.facts().hardware();
    metrics.add(Metric.HEALTH_STATUS, status);
    diagnosis.findings().forEach(finding -> metrics.finding(finding, hardware));
    metrics.add(Metric.GPUS, hardware.cardsKnown() ? hardware.cards().size() : null);
    for (Gpu gpu : hardware.cards()) {
      Object number = hardware.numbersOf(gpu).getFirst();
      metrics.add(Metric.GPU_INFO, 1, "pci", address(gpu), "gpu", number, "name", gpu.name());
    }
    Card.all(hardware).forEach(metrics::card);
    Speed speed = hardware.health().speed();
    if (speed != null) {
      speed.gpus().forEach(gpu -> metrics.speed(gpu, hardware));
    }
    metrics.print(out);
  }

  private void speed(Speed.OfGpu gpu, Hardware hardware) {
    int number = gpu.gpu();
    String pci = number < hardware.gpus().size() ? address(hardware.gpus().get(number)) : "";
    Speed.Rates rates = gpu.rates();
    Metric copy = Metric.GPU_COPY_BYTES_PER_SECOND;
    add(Metric.GPU_MATMUL_FLOPS, rates.matmul(), "pci", pci, "gpu", number);
    add(copy, rates.memory(), "pci", pci, "gpu", number, "kind", "memory");
    add(copy, rates.toGpu(), "pci", pci, "gpu", number, "kind", "to_gpu");
    add(copy, rates.fromGpu(), "pci", pci, "gpu", number, "kind", "from_gpu");
  }

  private void finding(Finding finding, Hardware hardware) {
    List<String> cards =
        finding.gpus().stream().map(number -> address(hardware.gpus().get(number))).toList();
    for (String pci : cards.isEmpty() ? List.of("") : cards) {
      add(Metric.FINDING, 1, "cause", finding.id(), "severity", finding.severity(), "pci", pci);
    }
  }

  private void card(Card card) {
    CardHealth health = card.health();
    String pci = health.pci().toString();
    add(Metric.GPU_ASLEEP, health.asleep() ? 1 : 0, "pci", pci);
    for (Block block : health.errors().blocks()) {
      errors(pci, block, "uncorrectable", block.uncorrectable());
      errors(pci, block, "corrected", block.corrected());
      errors(pci, block, "deferred", block.deferred());
    }
    BadPages pages = health.errors().badPages();
    if (pages != null) {
      add(Metric.GPU_BAD_PAGES, pages.retired(), "pci", pci, "state", "retired");
      add(Metric.GPU_BAD_PAGES, pages.pending(), "pci", pci, "state", "pending");
      add(Metric.GPU_BAD_PAGES, pages.failed(), "pci", pci, "state", "failed");
    }
    Pcie pcie = health.pcie();
    add(Metric.GPU_PCIE_ERRORS_TOTAL, pcie.fatal(), "pci", pci, "kind", "fatal");
    add(Metric.GPU_PCIE_ERRORS_TOTAL, pcie.nonFatal(), "pci", pci, "kind", "non_fatal");
    add(Metric.GPU_PCIE_ERRORS_TOTAL, pcie.corrected(), "pci", pci, "kind", "corrected");
    add(Metric.GPU_PCIE_REPLAYS_TOTAL, pcie.replays(), "pci", pci);
    link(pci, "current", pcie.link());
    link(pci, "best", pcie.best());
    add(Metric.GPU_XGMI_LINKS_UP, health.xgmi().linksUp(), "pci", pci);
    for (Temperature each : health.readings().temperatures()) {
      Object[] labels = {"pci", pci, "sensor", each.sensor()};
      add(Metric.GPU_TEMPERATURE_CELSIUS, each.celsius(), labels);
      add(Metric.GPU_TEMPERATURE_LIMIT_CELSIUS, each.limit(card.gpu()), labels);
    }
    add(Metric.GPU_POWER_CAP_WATTS, health.readings().capWatts(), "pci", pci);
    add(Metric.GPU_MEMORY_USED_BYTES, card.gpu().memory().used(), "pci", pci);
  }

  private void errors(String pci, Block block, String kind, long count) {
    add(Metric.GPU_ERRORS_TOTAL, count, "pci", pci, "block", block.name(), "kind", kind);
  }

  private void link(String pci, String which, @Nullable Link link) {
    if (link != null) {
      add(Metric.GPU_PCIE_GENERATION, link.generation(), "pci", pci, "link", which);
      add(Metric.GPU_PCIE_LANES, link.lanes(), "pci", pci, "link", which);
    }
  }

  /** The labels are names and values in turn. */
  private void add(Metric metric, @Nullable Number value, Object... labels) {
    if (value == null) {
      return;
    }
    StringJoiner series = new StringJoiner(",", "{", "}").setEmptyValue("");
    for (int at = 0; at < labels.length; at += 2) {
      String text = Screen.printable(labels[at + 1].toString());
      series.add(labels[at] + "=\"" + text.replace("\\", "\\\\").replace("\"", "\\\"") + "\"");
    }
    samples.computeIfAbsent(metric, _ -> new LinkedHashMap<>()).put(series.toString(), value);
  }

  private void print(PrintWriter out) {
    samples.forEach(
        (metric, series) -> {
          String name = "rocvet_" + metric.name().toLowerCase(Locale.ROOT);
          out.print("# HELP " + name + " " + metric.help + "\n");
          out.print("# TYPE " + name + (name.endsWith("_total") ? " counter\n" : " gauge\n"));
          series.forEach((labels, value) -> out.print(name + labels + " " + value + "\n"));
        });
  }

  private static String address(Gpu gpu) {
    return Objects.toString(gpu.pci(), "");
  }
}
