package rocvet.snapshot;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One way in which two machines differ.
 *
 * @param subject such as "kernel" or "HSA_XNACK", and unique among the differences of a pair
 * @param first the value on the first machine; null if it has no such thing. Likewise second.
 */
public record Difference(
    Topic topic, String subject, @Nullable String first, @Nullable String second) {
  /** The kinds of difference, from the one that matters most. */
  public enum Topic {
    FINDINGS("Findings"),
    GPUS("GPUs"),
    DRIVER("Driver and firmware"),
    TORCH("Torch and its ROCm"),
    VARIABLES("Variables"),
    PACKAGES("Packages"),
    SYSTEM("System"),
    PATHS("Paths");

    private final String title;

    Topic(String title) {
      this.title = title;
    }

    /** Whether its subjects are names, none of which matters more than another. */
    boolean isAlphabetical() {
      return this == VARIABLES || this == PACKAGES;
    }

    public String title() {
      return title;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
