package rocvet.survey.health;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.facts.CardHealth.BadPages;
import rocvet.facts.CardHealth.Block;
import rocvet.facts.CardHealth.Errors;

/** Reads a card's folder ras/, in which the driver keeps the counts of its error correction. */
final class RasReader {
  private static final Pattern COUNTERS = Pattern.compile("aca_\\w+|\\w+_err_count");
  private static final Pattern COUNT = Pattern.compile("([a-z]+): *([0-9]{1,15})");
  private static final Pattern PAGE =
      Pattern.compile("0x\\p{XDigit}{1,16} : 0x\\p{XDigit}{1,16} : ([RPF])");

  private RasReader() {}

  static Errors read(CardFiles files, Path card) {
    Path folder = card.resolve("ras");
    List<String> names = files.names(folder, true);
    // A block may have a file of each kind, with the same errors in both.
    Map<String, Block> blocks = new TreeMap<>();
    for (String name : names) {
      Block block =
          COUNTERS.matcher(name).matches()
              ? files.parsed(folder.resolve(name), true, text -> block(name, text))
              : null;
      if (block != null) {
        blocks.merge(
            block.name(),
            block,
            (one, other) -> one.uncorrectable() > other.uncorrectable() ? one : other);
      }
    }
    String pages = "gpu_vram_bad_pages";
    return new Errors(
        List.copyOf(blocks.values()),
        names.contains(pages) ? files.parsed(folder.resolve(pages), true, RasReader::pages) : null);
  }

  /** The lines read "ue: 0", "ce: 12" and, in later kernels, "de: 0". */
  private static @Nullable Block block(String file, String text) {
    Map<String, Long> counts = new HashMap<>();
    for (String line : text.split("\n", -1)) {
      Matcher count = COUNT.matcher(line.trim());
      if (count.matches()) {
        counts.put(count.group(1), Long.valueOf(count.group(2)));
      }
    }
    Long uncorrectable = counts.get("ue");
    Long corrected = counts.get("ce");
    return uncorrectable == null || corrected == null
        ? null
        : new Block(file, uncorrectable, corrected, counts.getOrDefault("de", 0L));
  }

  /** The file is empty where no page is bad. */
  private static @Nullable BadPages pages(String text) {
    int[] counts = new int[3];
    for (String line : text.isEmpty() ? new String[0] : text.split("\n", -1)) {
      Matcher page = PAGE.matcher(line.trim());
      if (!page.matches()) {
        return null;
      }
      counts["RPF".indexOf(page.group(1))]++;
    }
    return new BadPages(counts[0], counts[1], counts[2]);
  }
}
