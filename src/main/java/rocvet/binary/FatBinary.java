package rocvet.binary;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import rocvet.facts.TargetId;
import rocvet.host.BinaryFile;

/** The bundles of a .hip_fatbin section: one for each translation unit, with zeros between. */
final class FatBinary {
  private static final int PAGE = 4096;
  private static final int MOST_BUNDLES = 200_000;

  /**
   * A larger buffer would not fit in the collector's survivor space, and dead ones would fill the
   * heap.
   */
  private static final int LONGEST_STEP = 1 << 16;

  private FatBinary() {}

  /** How many bundles there are of each list of targets. */
  static Map<List<TargetId>, Integer> units(BinaryFile file, ElfFile.Section section)
      throws IOException {
    Map<List<TargetId>, Integer> units = new LinkedHashMap<>();
    long end = section.offset() + section.size();
    int seen = 0;
    // Bundles are stepped over by size: their mark can also occur inside a payload.
    for (long at = skipZeros(file, section.offset(), end);
        at < end;
        at = skipZeros(file, at, end)) {
      if (++seen > MOST_BUNDLES) {
        throw new IOException("it has more than " + MOST_BUNDLES + " bundles of GPU code");
      }
      Set<TargetId> targets = new TreeSet<>();
      if (file.read(at, 4).getInt(0) == CompressedBundle.MAGIC) {
        CompressedBundle bundle = CompressedBundle.read(file, at, end);
        bundle.header().entries().forEach(entry -> entry.target().ifPresent(targets::add));
        at += bundle.size();
      } else {
        at += plain(file, at, end, targets);
      }
      if (!targets.isEmpty()) {
        units.merge(List.copyOf(targets), 1, Integer::sum);
      }
    }
    return units;
  }

  /** Adds a plain bundle's targets, and returns its size. */
  private static long plain(BinaryFile file, long start, long end, Set<TargetId> targets)
      throws IOException {
    BundleHeader header =
        BundleHeader.read(new BufferedInputStream(file.stream(start, end - start), PAGE));
    if (header.size() > end - start) {
      throw new IOException("truncated or corrupt: a bundle of GPU code runs past its section");
    }
    for (BundleHeader.Entry entry : header.entries()) {
      Optional<TargetId> inPayload =
          entry.isOldKind()
              ? CodeObject.target(file, start + entry.offset(), entry.size())
              : Optional.empty();
      inPayload.or(entry::target).ifPresent(targets::add);
    }
    return header.size();
  }

  private static long skipZeros(BinaryFile file, long from, long end) throws IOException {
    long at = from;
    for (int step = PAGE + 1; at < end; step = Math.min(step * 4, LONGEST_STEP)) {
      byte[] bytes = file.bytes(at, Math.min(step, end - at));
      int first = Arrays.mismatch(bytes, new byte[bytes.length]);
      if (first >= 0) {
        return at + first;
      }
      at += bytes.length;
    }
    return end;
  }
}
