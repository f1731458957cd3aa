package rocvet.facts;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Python package's version, ordered and matched as PEP 440 says.
 *
 * @param release the epoch, and then the dotted numbers
 * @param suffix the kind and number of a pre-release, then the post and dev numbers
 * @param local the part after the plus sign, which takes no part in the order
 */
public record PackageVersion(List<BigInteger> release, List<Long> suffix, String local)
    implements Comparable<PackageVersion> {
  private static final Pattern FORM =
      Pattern.compile(
          "v?(?:([0-9]{1,9})!)?([0-9]{1,30}(?:\\.[0-9]{1,30}){0,20})"
              + "(?:[-_.]?(alpha|a|beta|b|preview|pre|rc|c)[-_.]?([0-9]{0,18}))?"
              + "(?:-([0-9]{1,18})|[-_.]?(?:post|rev|r)[-_.]?([0-9]{0,18}))?"
              + "(?:[-_.]?dev[-_.]?([0-9]{0,18}))?(?:\\+([a-z0-9._-]+))?");
  private static final long FINAL = 3;
  private static final long NO_POST = -1;
  private static final long NO_DEV = Long.MAX_VALUE;

  /**
   * Choosing a build holds the same few versions to the same few bounds, for each node of a fleet.
   */
  private static final Map<String, Optional<PackageVersion>> PARSED = new ConcurrentHashMap<>();

  private static final int MOST_KEPT = 1000;
  private static final int LONGEST_KEPT = 100;

  public static Optional<PackageVersion> parse(String text) {
    return PARSED.size() < MOST_KEPT && text.length() < LONGEST_KEPT
        ? PARSED.computeIfAbsent(text, PackageVersion::read)
        : read(text);
  }

  private static Optional<PackageVersion> read(String text) {
    Matcher match = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!match.matches()) {
      return Optional.empty();
    }
    List<BigInteger> release = new ArrayList<>(List.of(BigInteger.valueOf(or(match.group(1), 0))));
    Stream.of(match.group(2).split("\\.", -1)).map(BigInteger::new).forEach(release::add);
    long post = or(match.group(5), or(match.group(6), NO_POST));
    long dev = or(match.group(7), NO_DEV);
    String pre = match.group(3);
    long kind =
        pre == null
            ? (post == NO_POST && dev != NO_DEV) ? -1 : FINAL
            : pre.startsWith("a") ? 0 : pre.startsWith("b") ? 1 : 2;
    return Optional.of(
        new PackageVersion(
            List.copyOf(release),
            List.of(kind, or(match.group(4), 0), post, dev),
            Objects.requireNonNullElse(match.group(8), "").replace('-', '.').replace('_', '.')));
  }

  /** Whether it meets one clause, such as ">=" and "2.1". One that is malformed forbids nothing. */
  public boolean meets(String operator, String text) {
    boolean wild = text.endsWith(".*");
    PackageVersion bound = parse(wild ? text.substring(0, text.length() - 2) : text).orElse(null);
    if (bound == null) {
      return true;
    }
    int order = compareTo(bound);
    boolean sameRelease = compareRelease(bound, Integer.MAX_VALUE) == 0;
    boolean equal =
        wild
            ? compareRelease(bound, bound.release.size()) == 0
            : order == 0 && (bound.local.isEmpty() || bound.local.equals(local));
    return switch (operator) {
      case "==", "===" -> equal;
      case "!=" -> !equal;
      case "<=" -> order <= 0;
      case ">=" -> order >= 0;
      case "<" -> order < 0 && !(sameRelease && isPreRelease() && !bound.isPreRelease());
      case ">" -> order > 0 && !(sameRelease && isPostRelease() && !bound.isPostRelease());
      case "~=" -> order >= 0 && compareRelease(bound, bound.release.size() - 1) == 0;
      default -> true;
    };
  }

  @Override
  public int compareTo(PackageVersion other) {
    int order = compareRelease(other, Integer.MAX_VALUE);
    for (int at = 0; order == 0 && at < suffix.size(); at++) {
      order = suffix.get(at).compareTo(other.suffix.get(at));
    }
    return order;
  }

  private boolean isPreRelease() {
    return suffix.getFirst() != FINAL || suffix.getLast() != NO_DEV;
  }

  private boolean isPostRelease() {
    return suffix.get(2) != NO_POST;
  }

  private int compareRelease(PackageVersion other, int parts) {
    int count = Math.min(parts, Math.max(release.size(), other.release.size()));
    int order = 0;
    for (int at = 0; order == 0 && at < count; at++) {
      order = part(at).compareTo(other.part(at));
    }
    return order;
  }

  private BigInteger part(int at) {
    return at < release.size() ? release.get(at) : BigInteger.ZERO;
  }

  private static long or(@Nullable String digits, long absent) {
    return digits == null ? absent : digits.isEmpty() ? 0 : Long.parseLong(digits);
  }
}
