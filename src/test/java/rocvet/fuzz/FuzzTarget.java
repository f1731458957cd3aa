package rocvet.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import rocvet.host.Host;
import rocvet.testing.Slow;
import rocvet.testing.Tree;

/**
 * A parser that must answer any bytes with a result or an IOException, quickly and in bounded
 * memory. `make fuzz` finds each subclass named *FuzzTest, and `make test` runs the tests below.
 */
@Slow
public abstract class FuzzTarget {
  private static final Duration MOST_CPU_TIME = Duration.ofSeconds(5);
  private static final long MOST_ALLOCATED = 256L << 20;
  private static final int ROUNDS = 200;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /** Where the input is written, for a parser that takes a file. */
  protected final Tree files = Tree.temporary();

  /** The machine whose root is {@link #files}. */
  protected final Host host = new Host(files.root(), Map.of(), Path.of("/"));

  private record Attempt(String outcome, long nanos, long allocated) {
    boolean isCostly() {
      return nanos > MOST_CPU_TIME.toNanos() || allocated > MOST_ALLOCATED;
    }
  }

  /** Sound inputs, one of each form. It is called once, first, and may lay out other files. */
  protected abstract List<byte[]> seeds() throws Exception;

  /** What the parser makes of the input. */
  protected abstract Object parse(byte[] input) throws IOException;

  @Test
  void readsItsSeedsAndSurvivesDamageToThem() throws Exception {
    var seeds = seeds();
    assertThat(seeds).isNotEmpty();
    var random = new Random(1);
    for (var seed : seeds) {
      var outcomes = new HashSet<>(List.of(String.valueOf(parse(seed))));
      for (int round = 0; round < ROUNDS; round++) {
        outcomes.add(outcome(damaged(seed, random)));
      }
      assertThat(outcomes).as("the damage must reach the parser").hasSizeGreaterThan(1);
    }
    for (var input : regressions()) {
      try {
        outcome(Files.readAllBytes(input));
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError(input.toString(), e);
      }
    }
  }

  /** The result or the refusal, as text. It throws if the parser does anything else. */
  final String outcome(byte[] input) {
    var attempt = attempt(input);
    if (attempt.isCostly()) {
      // The first input to reach a class also pays for loading and instrumenting it.
      attempt = attempt(input);
    }
    if (attempt.isCostly()) {
      throw new AssertionError(
          "%d bytes took %d ms and %d MiB"
              .formatted(input.length, attempt.nanos() / 1_000_000, attempt.allocated() >> 20));
    }
    return attempt.outcome();
  }

  /** It counts processor time, since the clock also counts the machine's other work. */
  private Attempt attempt(byte[] input) {
    long nanos = THREADS.getCurrentThreadCpuTime();
    long allocated = THREADS.getCurrentThreadAllocatedBytes();
    String outcome;
    try {
      outcome = String.valueOf(parse(input));
    } catch (IOException e) {
      outcome = "refused: " + e.getMessage();
    }
    return new Attempt(
        outcome,
        THREADS.getCurrentThreadCpuTime() - nanos,
        THREADS.getCurrentThreadAllocatedBytes() - allocated);
  }

  /** The inputs that once broke this parser. */
  final List<Path> regressions() throws IOException {
    var name = getClass().getSimpleName().replace("FuzzTest", "");
    var folder = Path.of("src/test/resources/fuzz", name);
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (var inputs = Files.list(folder)) {
      return inputs.sorted().toList();
    }
  }

  private static byte[] damaged(byte[] seed, Random random) {
    var bytes =
        Arrays.copyOf(seed, random.nextInt(8) == 0 ? random.nextInt(seed.length) + 1 : seed.length);
    for (int i = random.nextInt(1, 5); i > 0; i--) {
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
    }
    return bytes;
  }
}
