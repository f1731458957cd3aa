package rocvet.output;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Speed;
import rocvet.facts.Speed.Figure;
import rocvet.facts.Speed.OfGpu;
import rocvet.text.Words;

/** The figures of {@code --speed}, and why any are missing. */
public final class SpeedText {
  public static final String HEADING = "Speed, with the share of the card's peak";

  private SpeedText() {}

  /** Nothing, if it was not asked for. */
  public static void write(Screen screen, @Nullable Speed speed) {
    if (speed == null) {
      return;
    }
    List<OfGpu> measured = speed.gpus().stream().filter(OfGpu::hasFigures).toList();
    Map<String, List<Integer>> skipped = new LinkedHashMap<>();
    for (OfGpu gpu : speed.gpus()) {
      // A failure is told with all else that is unknown.
      if (gpu.skipped() != null && !gpu.failed()) {
        skipped.computeIfAbsent(gpu.skipped(), _ -> new ArrayList<>()).add(gpu.gpu());
      }
    }
    if (measured.isEmpty() && skipped.isEmpty()) {
      return;
    }
    screen.end();
    screen.line(measured.isEmpty() ? "No speed was measured:" : HEADING + ":");
    if (!measured.isEmpty()) {
      Table<OfGpu> table = new Table<>(measured).left("GPU", gpu -> "" + gpu.gpu());
      for (Figure figure : Figure.values()) {
        table.right(
            title(figure), gpu -> cell(figure, gpu.rates().get(figure), gpu.peak().get(figure)));
      }
      screen.bold("  " + table.header().stripTrailing()).end();
      measured.forEach(gpu -> screen.line("  " + table.row(gpu).stripTrailing()));
    }
    skipped.forEach(
        (reason, gpus) -> screen.paragraph("  ", "Skipped on " + Words.gpus(gpus) + ": " + reason));
  }

  public static String title(Figure figure) {
    return Character.toUpperCase(figure.toString().charAt(0)) + figure.toString().substring(1);
  }

  /** "143 TFLOPS (79%)". */
  public static String cell(Figure figure, @Nullable Long rate, @Nullable Long peak) {
    if (rate == null) {
      return "-";
    }
    return figure.show(rate) + (peak == null ? "" : " (" + Speed.percent(rate, peak) + "%)");
  }
}
