package rocvet.commands.gpus;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.GfxTarget;
import rocvet.facts.Gpu;
import rocvet.monitor.GpuProcess;
import rocvet.monitor.GpuStatus;
import rocvet.output.Mark;
import rocvet.output.Screen;
import rocvet.output.Style;
import rocvet.text.Words;

/** The screen of {@code rocvet gpus}: a line for each GPU, torch's first and in its order. */
public final class GpusText {
  private static final int BAR = 10;
  private static final int LONGEST_NAME = 24;

  /** The columns from this one on hold numbers, and are set to the right. */
  private static final int FIRST_NUMBER = 4;

  private GpusText() {}

  public static void write(Screen screen, List<GpuStatus> statuses) {
    if (statuses.isEmpty()) {
      screen.line("This machine shows no AMD GPU. `rocvet check` says why.");
      return;
    }
    List<GpuStatus> ordered =
        statuses.stream().sorted(Comparator.comparingInt(GpusText::place)).toList();
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("GPU", "Name", "Target", "Memory", "", "Load", "Temp", "Power"));
    ordered.forEach(status -> rows.add(cells(status, screen.style())));
    int[] widths =
        IntStream.range(0, rows.getFirst().size())
            .map(column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0))
            .toArray();
    screen.bold(joined(rows.getFirst(), widths) + "Processes").end();
    for (int at = 0; at < ordered.size(); at++) {
      GpuStatus status = ordered.get(at);
      String line = (joined(rows.get(at + 1), widths) + remarks(status)).stripTrailing();
      (status.hidden() == null ? screen.text(line) : screen.painted(Mark.NEUTRAL, line)).end();
    }
  }

  private static int place(GpuStatus status) {
    return status.hidden() == null
        ? Objects.requireNonNull(status.device().index())
        : Integer.MAX_VALUE;
  }

  private static List<String> cells(GpuStatus status, Style style) {
    Gpu gpu = status.device().gpu();
    Long total = gpu.memory().total();
    Long used = status.usedBytes();
    return List.of(
        status.hidden() == null ? "cuda:" + place(status) : "hidden",
        Screen.printable(gpu.name())
            + (gpu.partition() == null ? "" : " part " + gpu.partition())
            + (gpu.isIntegrated() ? " (integrated)" : ""),
        gpu.target().map(GfxTarget::toString).orElse("-"),
        total == null || used == null || total == 0 ? "" : bar(used / (double) total, style),
        total == null
            ? "-"
            : (used == null ? "?" : gibibytes(used)) + " / " + gibibytes(total) + " GiB",
        status.asleep() ? "asleep" : reading(status.busyPercent(), "%"),
        reading(status.celsius(), style.unicode() ? "°C" : " C"),
        reading(status.watts(), " W"));
  }

  private static String remarks(GpuStatus status) {
    Stream<String> processes =
        status.processes().stream()
            .sorted(Comparator.comparingLong(GpuProcess::bytes).reversed())
            .map(process -> describe(process, status.users().get(process.pid())));
    return Words.list(
        Stream.concat(Stream.ofNullable(status.hidden()).map(why -> "(" + why + ")"), processes)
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

  private static String bar(double share, Style style) {
    int filled = Math.clamp(Math.round(share * BAR), 0, BAR);
    return (style.unicode() ? "█" : "#").repeat(filled)
        + (style.unicode() ? "░" : ".").repeat(BAR - filled);
  }

  private static String gibibytes(long bytes) {
    long tenths = Math.round(bytes * 10.0 / (1L << 30));
    return tenths / 10 + "." + tenths % 10;
  }

  private static String reading(@Nullable Number value, String unit) {
    return value == null ? "-" : Math.round(value.doubleValue()) + unit;
  }

  private static String joined(List<String> cells, int[] widths) {
    StringBuilder line = new StringBuilder();
    for (int column = 0; column < widths.length; column++) {
      String cell = cells.get(column);
      String blanks = " ".repeat(widths[column] - cell.length());
      line.append(column < FIRST_NUMBER ? cell + blanks : blanks + cell).append("  ");
    }
    return line.toString();
  }
}
