package rocvet.facts;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rocvet.facts.CardHealth.Link;

/**
 * What {@code --speed} measured.
 *
 * @param runtime the version of the HIP that it ran on; null if none loaded
 * @param problem why no GPU could be measured, and what to do; null if there was no such reason
 */
public record Speed(@Nullable String runtime, List<OfGpu> gpus, @Nullable String problem) {

  /** What is measured. */
  public enum Figure {
    MATMUL("matrix product", "matmul_flops"),
    MEMORY("memory copy", "memory_bytes_per_second"),
    TO_GPU("copy to GPU", "to_gpu_bytes_per_second"),
    FROM_GPU("copy from GPU", "from_gpu_bytes_per_second");

    private final String words;
    private final String key;

    Figure(String words, String key) {
      this.words = words;
      this.key = key;
    }

    /** Its name in JSON. */
    public String key() {
      return key;
    }

    public boolean crossesLink() {
      return this == TO_GPU || this == FROM_GPU;
    }

    /** "143 TFLOPS" or "26.1 GB/s". */
    public String show(long rate) {
      long tenths = Math.round(rate / (this == MATMUL ? 1e11 : 1e8));
      return (tenths < 1000 ? tenths / 10 + "." + tenths % 10 : "" + Math.round(tenths / 10.0))
          + (this == MATMUL ? " TFLOPS" : " GB/s");
    }

    @Override
    public String toString() {
      return words;
    }
  }

  /** Operations or bytes a second; null where unknown. A copy in memory counts read and write. */
  public record Rates(
      @Nullable Long matmul, @Nullable Long memory, @Nullable Long toGpu, @Nullable Long fromGpu) {
    public static final Rates NONE = new Rates(null, null, null, null);

    public static Rates of(Function<Figure, @Nullable Long> rate) {
      return new Rates(
          rate.apply(Figure.MATMUL),
          rate.apply(Figure.MEMORY),
          rate.apply(Figure.TO_GPU),
          rate.apply(Figure.FROM_GPU));
    }

    public @Nullable Long get(Figure figure) {
      return switch (figure) {
        case MATMUL -> matmul;
        case MEMORY -> memory;
        case TO_GPU -> toGpu;
        case FROM_GPU -> fromGpu;
      };
    }

    /** The higher of each figure. */
    public Rates max(Rates other) {
      return of(
          figure -> {
            Long own = get(figure);
            Long theirs = other.get(figure);
            return own == null || (theirs != null && theirs > own) ? theirs : own;
          });
    }
  }

  /**
   * What must be the same, beside the product, for two GPUs to be equals. Null is unknown.
   *
   * @param partitioning the card's modes for compute and memory, such as "CPX NPS4"
   */
  public record Setup(
      @Nullable Integer computeUnits, @Nullable String partitioning, @Nullable Link link) {
    public static final Setup UNKNOWN = new Setup(null, null, null);
  }

  /**
   * One GPU or partition.
   *
   * @param gpu its place in the machine's list, or HIP's number where the files show no GPU
   * @param skipped why a figure is missing; null if none is
   * @param failed whether that is because a measurement went wrong
   * @param fleet the median of its equals in a fleet; none outside {@code rocvet fleet}
   */
  public record OfGpu(
      int gpu,
      String name,
      Setup setup,
      Rates rates,
      Rates peak,
      @Nullable String skipped,
      boolean failed,
      Rates fleet) {

    public OfGpu with(Rates measured, @Nullable String reason, boolean wentWrong) {
      return new OfGpu(gpu, name, setup, measured, peak, reason, wentWrong, fleet);
    }

    public OfGpu skipping(String reason) {
      return with(Rates.NONE, reason, false);
    }

    public OfGpu inFleet(Rates usual) {
      return new OfGpu(gpu, name, setup, rates, peak, skipped, failed, usual);
    }

    public boolean hasFigures() {
      return !rates.equals(Rates.NONE);
    }
  }

  public Speed with(List<OfGpu> others) {
    return new Speed(runtime, List.copyOf(others), problem);
  }

  /** The same facts, with these figures. */
  public Facts addedTo(Facts facts) {
    return facts.with(facts.hardware().with(facts.hardware().health().with(this)));
  }

  public static long percent(long part, long whole) {
    return Math.round(100.0 * part / whole);
  }
}
