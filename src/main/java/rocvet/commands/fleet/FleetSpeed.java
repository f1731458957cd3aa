package rocvet.commands.fleet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;
import rocvet.commands.fleet.slurm.HostList;
import rocvet.facts.Speed;
import rocvet.facts.Speed.Figure;
import rocvet.facts.Speed.OfGpu;
import rocvet.output.SpeedText;
import rocvet.output.Table;
import rocvet.text.Words;

/**
 * The figures of {@code --speed}, which differ on every node and so stand apart from the groups.
 *
 * @param byNode in Slurm's order
 */
record FleetSpeed(SortedMap<String, Speed> byNode) {
  private static final int MOST_REASONS = 10;

  private record Measured(String node, OfGpu gpu) {}

  /** A table for each kind of GPU, then what was skipped. Empty if no node was asked. */
  List<String> lines() {
    Map<String, List<Measured>> kinds = new LinkedHashMap<>();
    Map<String, Set<String>> skipped = new LinkedHashMap<>();
    byNode.forEach(
        (node, speed) -> {
          Stream.concat(
                  Stream.ofNullable(speed.problem()), speed.gpus().stream().map(OfGpu::skipped))
              .filter(Objects::nonNull)
              .forEach(why -> skipped.computeIfAbsent(why, _ -> new LinkedHashSet<>()).add(node));
          for (OfGpu gpu : speed.gpus()) {
            if (gpu.hasFigures()) {
              kinds
                  .computeIfAbsent(kind(speed, gpu), _ -> new ArrayList<>())
                  .add(new Measured(node, gpu));
            }
          }
        });
    List<String> lines = new ArrayList<>();
    kinds.forEach(
        (kind, gpus) -> {
          lines.add(gpus.size() + " x " + kind);
          lines.addAll(table(gpus));
        });
    skipped.entrySet().stream()
        .limit(MOST_REASONS)
        .map(
            each ->
                "Not every GPU was measured on "
                    + HostList.fold(List.copyOf(each.getValue()))
                    + ": "
                    + each.getKey())
        .forEach(lines::add);
    if (skipped.size() > MOST_REASONS) {
      lines.add("and " + (skipped.size() - MOST_REASONS) + " more reasons (--json has them)");
    }
    return lines;
  }

  private static String kind(Speed speed, OfGpu gpu) {
    return Words.list(
        Stream.of(
                gpu.name(),
                gpu.setup().partitioning(),
                gpu.setup().link(),
                Optional.ofNullable(speed.runtime()).map(version -> "HIP " + version).orElse(null))
            .filter(Objects::nonNull)
            .toList());
  }

  private static List<String> table(List<Measured> gpus) {
    Map<Figure, List<Measured>> sorted = new LinkedHashMap<>();
    for (Figure figure : Figure.values()) {
      sorted.put(
          figure,
          gpus.stream()
              .filter(each -> each.gpu().rates().get(figure) != null)
              .sorted(
                  Comparator.comparing(
                      each -> Objects.requireNonNull(each.gpu().rates().get(figure))))
              .toList());
    }
    sorted.values().removeIf(List::isEmpty);
    List<Map.Entry<Figure, List<Measured>>> rows = List.copyOf(sorted.entrySet());
    Table<Map.Entry<Figure, List<Measured>>> table =
        new Table<>(rows)
            .left(row -> SpeedText.title(row.getKey()))
            .right(
                "Median", row -> cell(row.getKey(), row.getValue().get(row.getValue().size() / 2)))
            .right("Lowest", row -> cell(row.getKey(), row.getValue().getFirst()))
            .left("Lowest on", row -> place(row.getValue().getFirst()));
    return Stream.concat(Stream.of(table.header()), rows.stream().map(table::row))
        .map(line -> "  " + line.stripTrailing())
        .toList();
  }

  private static String cell(Figure figure, Measured one) {
    return SpeedText.cell(figure, one.gpu().rates().get(figure), one.gpu().peak().get(figure));
  }

  private static String place(Measured one) {
    return one.node() + ", GPU " + one.gpu().gpu();
  }
}
