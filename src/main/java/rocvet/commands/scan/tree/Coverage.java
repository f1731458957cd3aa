package rocvet.commands.scan.tree;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.facts.Gap;

/** Counts the files that a scan read, and those that it did not. */
public final class Coverage {
  public static final String EXCLUDED = "excluded";

  /** Source by its name, but binary, hipify's output, too large or damaged. */
  public static final String UNUSABLE = "unreadable or generated";

  public static final String OTHER = "other";

  private static final Pattern ENDING = Pattern.compile("\\.[a-z][a-z\\d+_]{0,11}");

  /** Files that were not read, by the ending of their names or by one of the constants. */
  public record Unread(String kind, int count) {}

  private final Map<String, Gap> gaps = new TreeMap<>();
  private final Map<String, Integer> unread = new HashMap<>();
  private int read;

  public static String kind(String path) {
    int dot = path.lastIndexOf('.');
    String ending =
        dot > path.lastIndexOf('/') + 1 ? path.substring(dot).toLowerCase(Locale.ROOT) : "";
    return ENDING.matcher(ending).matches() ? ending : OTHER;
  }

  public synchronized void read() {
    read++;
  }

  public synchronized void notRead(String kind) {
    unread.merge(kind, 1, Integer::sum);
  }

  synchronized void gap(String name, String reason, Path path, boolean decisive) {
    String source = SourceFile.printable(path.toString());
    gaps.putIfAbsent(name, new Gap(SourceFile.printable(name), reason, source, decisive, null));
  }

  public synchronized int filesRead() {
    return read;
  }

  public synchronized List<Gap> gaps() {
    return List.copyOf(gaps.values());
  }

  /** The most frequent first. */
  public synchronized List<Unread> unread() {
    return unread.entrySet().stream()
        .map(kind -> new Unread(kind.getKey(), kind.getValue()))
        .sorted(Comparator.comparingInt(Unread::count).reversed().thenComparing(Unread::kind))
        .toList();
  }
}
