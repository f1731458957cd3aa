package rocvet.tables;

import java.util.Optional;
import java.util.Set;

/**
 * The names of the variables that upstream reads and rocvet does not judge. The table is long, so
 * it is read only for a name that begins as one of its own does, and is never parsed whole.
 */
final class UpstreamNames {
  private static final String NEIGHBOUR = "other";
  private static final Set<String> FIRST_WORDS =
      Set.of(
          ("AMD CUDA DEBUG DISABLE GPU HIP HIPBLASLT HIPCC HIPRTC HSA MIOPEN NCCL PYTORCH RCCL ROC"
                  + " ROCBLAS ROCM ROCP ROCPROFILER ROCSHMEM TENSILE TORCH")
              .split(" ", -1));

  private static final class Table {
    static final String TEXT = TsvRow.text("variable-names");
  }

  private UpstreamNames() {}

  /** Whether any program is known to read it. */
  static boolean has(String name) {
    return row(name).isPresent();
  }

  /** Whether ROCm or torch does. */
  static boolean isOwn(String name) {
    return row(name).filter(row -> !row.cell(1).equals(NEIGHBOUR)).isPresent();
  }

  static Optional<String> meantBy(String name) {
    String start = firstWord(name).map(word -> "\n" + word + "_").orElse(null);
    if (start == null) {
      return Optional.empty();
    }
    String text = Table.TEXT;
    for (int at = text.indexOf(start); at >= 0; at = text.indexOf(start, at + 1)) {
      String known = text.substring(at + 1, text.indexOf('\t', at));
      if (Spelling.isSureSlipFor(name, known) && isOwn(known)) {
        return Optional.of(known);
      }
    }
    return Optional.empty();
  }

  private static Optional<TsvRow> row(String name) {
    return firstWord(name).flatMap(_ -> TsvRow.find(Table.TEXT, name));
  }

  private static Optional<String> firstWord(String name) {
    return Optional.of(name.substring(0, Math.max(0, name.indexOf('_'))))
        .filter(FIRST_WORDS::contains);
  }
}
