package rocvet.commands.fleet;

import java.util.Collection;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells the other files in a folder of snapshots from what a node that failed has left there. */
final class StrayFiles {
  private static final Pattern COPY =
      Pattern.compile(
          "(?s).*(~|\\.(bak|backup|old|orig|rej|save|swp|tmp|part))|#.*#|.*:zone\\.identifier"
              + "|.*(\\.(json|md|html|txt|out)\\.[0-9]+| \\((copy|[0-9]+)\\)\\.\\w+| copy\\.\\w+)");

  private static final Pattern DOCUMENT =
      Pattern.compile(
          "readme.*|licen[cs]e|changelog|todo|notes?|makefile|hosts|hostfile|machinefile|nodes"
              + "|nodelist|exclude|fleet|report|summary|index|map|nohup|.*sums|slurm-[0-9_]+");

  /** Where launchers put what a node printed. */
  private static final Set<String> OUTPUTS =
      Set.of("json", "out", "txt", "log", "err", "stdout", "stderr");

  private final Set<String> stems;
  private final Set<String> endings;

  /**
   * @param snapshots the files that hold one
   */
  StrayFiles(Collection<String> snapshots) {
    stems = snapshots.stream().map(StrayFiles::stem).collect(Collectors.toSet());
    endings = snapshots.stream().map(StrayFiles::ending).collect(Collectors.toSet());
  }

  /** Whether an editor or a file manager made it of another file. */
  static boolean isCopy(String file) {
    return COPY.matcher(name(file)).matches();
  }

  /** For a file that holds no snapshot: whether its name says that it is no node's only answer. */
  boolean includes(String file) {
    String stem = name(stem(file));
    String ending = ending(file);
    if (DOCUMENT.matcher(stem).matches()) {
      return true;
    }
    if (ending.isEmpty() || endings.contains(ending)) {
      return false;
    }
    return stems.contains(stem(file))
        || !(OUTPUTS.contains(ending) || stem.contains("."))
        || (!endings.isEmpty() && stem.chars().noneMatch(Character::isDigit));
  }

  private static String name(String file) {
    return file.substring(file.lastIndexOf('/') + 1).toLowerCase(Locale.ROOT);
  }

  /** The last number of an address is no ending. */
  private static String ending(String file) {
    String name = name(file);
    String last = name.substring(name.lastIndexOf('.') + 1);
    return last.equals(name) || last.matches("[0-9]*") ? "" : last;
  }

  private static String stem(String file) {
    return ending(file).isEmpty() ? file : file.substring(0, file.lastIndexOf('.'));
  }
}
