package rocvet.text;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** The few turns of phrase that findings and screens share. */
public final class Words {
  private Words() {}

  /** "a, b and c". */
  public static String and(Collection<?> items) {
    List<String> words = items.stream().map(String::valueOf).toList();
    return words.size() < 2
        ? String.join("", words)
        : list(words.subList(0, words.size() - 1)) + " and " + words.getLast();
  }

  /** "a, b, c". */
  public static String list(Collection<?> items) {
    return items.stream().map(String::valueOf).collect(Collectors.joining(", "));
  }

  /** "1 error", "2 errors". */
  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  /** "GPU 0", "GPUs 0-3, 6". */
  public static String gpus(List<Integer> numbers) {
    return (numbers.size() == 1 ? "GPU " : "GPUs ") + ranges(numbers);
  }

  /** "0-3, 6". */
  public static String ranges(List<Integer> numbers) {
    List<String> ranges = new ArrayList<>();
    int first = 0;
    for (int i = 0; i < numbers.size(); i++) {
      if (i + 1 == numbers.size() || numbers.get(i + 1) != numbers.get(i) + 1) {
        ranges.add(
            i == first ? numbers.get(i).toString() : numbers.get(first) + "-" + numbers.get(i));
        first = i + 1;
      }
    }
    return list(ranges);
  }

  /** "12.0 GiB", "64 MiB". */
  public static String size(long bytes) {
    if (bytes < 1L << 30) {
      return bytes < 1 << 20 ? (bytes >> 10) + " KiB" : (bytes >> 20) + " MiB";
    }
    return gibibytes(bytes) + " GiB";
  }

  /** "12.0". */
  public static String gibibytes(long bytes) {
    long tenths = Math.round(bytes * 10.0 / (1L << 30));
    return tenths / 10 + "." + tenths % 10;
  }

  /** "007". */
  public static String zeroPadded(Object digits, int width) {
    String text = digits.toString();
    return "0".repeat(Math.max(0, width - text.length())) + text;
  }
}
