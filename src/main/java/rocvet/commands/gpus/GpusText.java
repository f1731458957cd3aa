package rocvet.commands.gpus;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.GfxTarget;
import rocvet.facts.Gpu;
import rocvet.monitor.GpuProcess;
import rocvet.monitor.GpuStatus;
import rocvet.output.Mark;
import rocvet.output.Screen;
import rocvet.output.Style;
import rocvet.output.Table;
import rocvet.text.Words;

/** The screen of {@code rocvet gpus}: a line for each GPU, torch's first and in its order. */
final class GpusText {
  private static final int BAR = 10;
  private static final int LONGEST_NAME = 24;

  private GpusText() {}

  /** With watching, the screen is drawn again and again, so only a problem gets a next step. */
  static void write(Screen screen, List<GpuStatus> statuses, boolean watching) {
    if (statuses.isEmpty()) {
      screen.next("This machine shows no AMD GPU. To see why:", "rocvet check");
      return;
    }
    List<GpuStatus> ordered =
        statuses.stream().sorted(Comparator.comparingInt(GpusText::torchIndex)).toList();
    Style style = screen.style();
    String degrees = style.unicode() ? "°C" : " C";
    Table<GpuStatus> table =
        new Table<>(ordered)
            .left(
                "GPU", status -> status.hidden() == null ? "cuda:" + torchIndex(status) : "hidden")
            .left("Name", status -> name(status.device().gpu()))
            .left(
                "Target",
                status -> status.device().gpu().target().map(GfxTarget::toString).orElse("-"))
            .left("Memory", status -> bar(status, style))
            .right("", GpusText::memory)
            .right(
                "Load", status -> status.asleep() ? "asleep" : reading(status.busyPercent(), "%"))
            .right("Temp", status -> temperature(status, degrees))
            .right("Power", status -> reading(status.watts(), " W"));
    screen.bold(table.header() + "Processes").end();
    for (GpuStatus status : ordered) {
      String line = (table.row(status) + remarks(status, degrees)).stripTrailing();
      if (!status.pastLimit().isEmpty()) {
        screen.painted(Mark.DOUBTFUL, line).end();
      } else {
        (status.hidden() == null ? screen.text(line) : screen.painted(Mark.NEUTRAL, line)).end();
      }
    }
    if (statuses.stream().anyMatch(status -> !status.pastLimit().isEmpty())) {
      screen.end();
      screen.next("A GPU is too hot. To see whether that is a fault:", "rocvet health");
    } else if (statuses.stream().allMatch(status -> status.hidden() != null)) {
      screen.end();
      screen.next("PyTorch can use none of these GPUs. To see why:", "rocvet check");
    } else if (!watching) {
      screen.end();
      screen.next("To run on the least used GPU:", "rocvet run --gpus 1 -- python PROGRAM.py");
    }
  }

  /** A sensor that is at its limit takes the place of the usual one, and is marked. */
  private static String temperature(GpuStatus status, String degrees) {
    return status.pastLimit().isEmpty()
        ? reading(status.celsius(), degrees)
        : status.pastLimit().getFirst().celsius() + degrees + "!";
  }

  private static int torchIndex(GpuStatus status) {
    return status.hidden() == null
        ? Objects.requireNonNull(status.device().index())
        : Integer.MAX_VALUE;
  }

  private static String name(Gpu gpu) {
    return gpu.name()
        + (gpu.partition() == null ? "" : " part " + gpu.partition())
        + (gpu.isIntegrated() ? ", integrated" : "");
  }

  private static String memory(GpuStatus status) {
    Long total = status.device().gpu().memory().total();
    Long used = status.usedBytes();
    return total == null
        ? "-"
        : (used == null ? "?" : Words.gibibytes(used)) + " / " + Words.gibibytes(total) + " GiB";
  }

  private static String remarks(GpuStatus status, String degrees) {
    Gpu gpu = status.device().gpu();
    Stream<String> heat =
        status.pastLimit().stream()
            .limit(1)
            .map(
                sensor ->
                    sensor.sensor() + " has reached its limit of " + sensor.limit(gpu) + degrees);
    Stream<String> processes =
        status.processes().stream()
            .sorted(Comparator.comparingLong(GpuProcess::bytes).reversed())
            .map(process -> describe(process, status.users().get(process.pid())));
    return Words.list(
        Stream.concat(
                Stream.concat(Stream.ofNullable(status.hidden()), heat).map(why -> "(" + why + ")"),
                processes)
            .toList());
  }

  private static String describe(GpuProcess process, @Nullable String user) {
    String path = Objects.requireNonNullElse(process.name(), "");
    String name =
        path.substring(
            path.startsWith("/") || path.startsWith(".") ? path.lastIndexOf('/') + 1 : 0);
    if (name.codePointCount(0, name.length()) > LONGEST_NAME) {
      name = name.substring(0, name.offsetByCodePoints(0, LONGEST_NAME)) + "...";
    }
    return (user == null ? "" : user + ":")
        + name
        + "["
        + process.pid()
        + "] "
        + Words.size(process.bytes());
  }

  private static String bar(GpuStatus status, Style style) {
    Long total = status.device().gpu().memory().total();
    Long used = status.usedBytes();
    if (total == null || used == null || total == 0) {
      return "";
    }
    int filled = Math.clamp(Math.round(used / (double) total * BAR), 0, BAR);
    return (style.unicode() ? "█" : "#").repeat(filled)
        + (style.unicode() ? "░" : ".").repeat(BAR - filled);
  }

  private static String reading(@Nullable Number value, String unit) {
    return value == null ? "-" : Math.round(value.doubleValue()) + unit;
  }
}
