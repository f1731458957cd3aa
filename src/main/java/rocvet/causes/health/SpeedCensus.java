package rocvet.causes.health;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Gpu;
import rocvet.facts.Hardware;
import rocvet.facts.Speed;
import rocvet.facts.Speed.Figure;
import rocvet.facts.Speed.OfGpu;
import rocvet.facts.Speed.Rates;
import rocvet.facts.Speed.Setup;

/** The figures of one node's GPUs, or a fleet's, by which are equals. Any thread may use it. */
public final class SpeedCensus {
  /** A guess, well outside what sound chips differ by. */
  private static final double LEAST_SHARE = 0.8;

  private final Map<Series, List<Long>> rates = new HashMap<>();
  private boolean sorted;

  /** Software moves a figure by a third, so equals have the same runtime too. */
  private record Series(
      String model,
      long gibibytes,
      boolean partitioned,
      Setup setup,
      @Nullable String runtime,
      Figure figure) {}

  public synchronized void add(Hardware hardware, Speed speed) {
    sorted = false;
    for (OfGpu gpu : speed.gpus()) {
      for (Figure figure : Figure.values()) {
        Long rate = gpu.rates().get(figure);
        if (rate != null) {
          series(hardware, speed, gpu, figure)
              .ifPresent(key -> rates.computeIfAbsent(key, _ -> new ArrayList<>()).add(rate));
        }
      }
    }
  }

  /** The median of the equals of a GPU that was added, for each figure that has any. */
  public synchronized Rates usual(Hardware hardware, Speed speed, OfGpu gpu) {
    if (!sorted) {
      rates.values().forEach(Collections::sort);
      sorted = true;
    }
    return Rates.of(
        figure -> {
          Long own = gpu.rates().get(figure);
          List<Long> all = series(hardware, speed, gpu, figure).map(rates::get).orElse(List.of());
          return own == null || all.size() < 2 ? null : medianWithout(own, all);
        });
  }

  /** The figures that are well below the usual ones. */
  public static List<Figure> behind(Rates own, Rates usual) {
    return Stream.of(Figure.values())
        .filter(
            figure -> {
              Long rate = own.get(figure);
              Long others = usual.get(figure);
              return rate != null && others != null && rate < others * LEAST_SHARE;
            })
        .toList();
  }

  /** The lower of two middle values, so that one fast GPU does not make two sound ones slow. */
  private static Long medianWithout(long own, List<Long> all) {
    int middle = (all.size() - 2) / 2;
    return all.get(own <= all.get(middle) ? middle + 1 : middle);
  }

  private static Optional<Series> series(Hardware hardware, Speed speed, OfGpu of, Figure figure) {
    if (of.gpu() >= hardware.gpus().size()) {
      return Optional.empty();
    }
    Gpu gpu = hardware.gpus().get(of.gpu());
    // The same small GPU sits beside memory of any speed, and in a laptop or on a desk.
    if (gpu.isIntegrated() && !gpu.isInstinct()) {
      return Optional.empty();
    }
    long bytes = Objects.requireNonNullElse(gpu.memory().total(), 0L);
    return Optional.of(
        new Series(
            gpu.model(),
            Math.round(bytes / (double) (1L << 30)),
            gpu.partition() != null,
            of.setup(),
            speed.runtime(),
            figure));
  }
}
