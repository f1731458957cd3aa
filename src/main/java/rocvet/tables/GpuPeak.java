package rocvet.tables;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.facts.CardHealth.Link;
import rocvet.facts.Gpu;
import rocvet.facts.Speed.Rates;

/** The most that a GPU can do in theory. */
public final class GpuPeak {
  /** Transfers a second on one lane, from the first generation on. */
  private static final double[] TRANSFERS = {2.5e9, 5e9, 8e9, 16e9, 32e9, 64e9};

  private GpuPeak() {}

  /** A partition has its part of the compute units, but the whole card's memory and link. */
  public static Rates of(Gpu gpu, @Nullable Integer computeUnits, @Nullable Link link) {
    Optional<TsvRow> row =
        TsvRow.find(TsvRow.text("peaks"), gpu.name().replaceAll(" [HV]F\\b", ""));
    Long copy = link == null ? null : bytesPerSecond(link);
    return new Rates(
        row.map(found -> matmul(found, gpu, computeUnits)).orElse(null),
        row.map(found -> found.optional(2, rate -> Long.parseLong(rate) * 1_000_000_000))
            .orElse(null),
        copy,
        copy);
  }

  private static @Nullable Long matmul(TsvRow row, Gpu gpu, @Nullable Integer computeUnits) {
    Double teraflops = row.optional(1, Double::valueOf);
    Integer whole = row.optional(3, Integer::valueOf);
    boolean scales = whole != null && computeUnits != null;
    if (teraflops == null || (gpu.partition() != null && !scales)) {
      return null;
    }
    double part = whole != null && computeUnits != null ? (double) computeUnits / whole : 1;
    return Math.round(teraflops * 1e12 * part);
  }

  /** Each way. The first two generations spend 2 bits in 10 on their encoding. */
  private static @Nullable Long bytesPerSecond(Link link) {
    if (link.generation() < 1 || link.generation() > TRANSFERS.length) {
      return null;
    }
    double payload = link.generation() <= 2 ? 8 / 10.0 : 128 / 130.0;
    return Math.round(TRANSFERS[link.generation() - 1] * link.lanes() / 8 * payload);
  }
}
