package rocvet.commands.fleet;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import rocvet.commands.fleet.slurm.NodeAnswer;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.host.NamedInput;
import rocvet.snapshot.Snapshots;
import rocvet.text.BadInputException;

/** Snapshots that another launcher gathered. Until all are read, each node goes by its file. */
final class SnapshotFiles {
  private static final Pattern ENDING =
      Pattern.compile("(?<=.)\\.(json|md|html|txt|out|log|err|stdout|stderr)(\\.gz)?$");

  private SnapshotFiles() {}

  /** The files, with each folder replaced by those in it. */
  static List<String> list(Host host, List<String> paths) {
    Map<Path, String> files = new LinkedHashMap<>();
    for (String path : paths) {
      if (!host.isDirectory(host.absolute(path))) {
        files.put(host.absolute(path).normalize(), path);
        continue;
      }
      List<Path> inside =
          host.children(Path.of(path), name -> !name.startsWith(".")).stream()
              .filter(file -> !host.isDirectory(file))
              .toList();
      if (inside.isEmpty()) {
        throw new BadInputException(path + ": a folder with no file that can be listed");
      }
      inside.forEach(
          file -> files.putIfAbsent(host.absolute(file.toString()).normalize(), file.toString()));
    }
    return List.copyOf(files.values());
  }

  static NodeAnswer read(Host host, String file) {
    try (InputStream in = NamedInput.open(host, host.absolute(file))) {
      return new NodeAnswer.Printed(file, in.readNBytes(Snapshots.MOST_BYTES + 1));
    } catch (IOException e) {
      return new NodeAnswer.None(file, IoErrors.describe(e));
    }
  }

  /**
   * A name for each file that no other has: the node's own, or else the file's, or else its path.
   *
   * @param claimed the node's name, for each file that has it
   */
  static Map<String, String> name(List<String> files, Map<String, String> claimed) {
    Map<String, String> names = new HashMap<>();
    for (String file : files) {
      String own = claimed.getOrDefault(file, "");
      // The launcher knows n1.example.org as n1, and so will sbatch.
      boolean byFile = !own.matches("[\\w.-]{1,255}") || own.startsWith(stem(file) + ".");
      names.put(file, byFile ? stem(file) : own);
    }
    renameClashes(names, SnapshotFiles::stem);
    renameClashes(names, file -> file);
    return names;
  }

  private static void renameClashes(Map<String, String> names, UnaryOperator<String> byFile) {
    Map<String, Integer> uses = new HashMap<>();
    names.values().forEach(name -> uses.merge(name, 1, Integer::sum));
    names.replaceAll((file, name) -> uses.getOrDefault(name, 0) > 1 ? byFile.apply(file) : name);
  }

  private static String stem(String file) {
    return ENDING.matcher(file.substring(file.lastIndexOf('/') + 1)).replaceFirst("");
  }
}
