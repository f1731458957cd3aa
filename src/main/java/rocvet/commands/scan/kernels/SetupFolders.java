package rocvet.commands.scan.kernels;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.commands.scan.rules.Guards;
import rocvet.commands.scan.rules.NvidiaOnlyPaths;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.commands.scan.syntax.Span;

/** Finds the sources that a setup.py names only by folder or by a part, and leaves out on ROCm. */
final class SetupFolders {
  private static final Pattern FILTERS =
      Pattern.compile("\\bnot in\\b|\\.remove\\(|\\bnot [\\w.()]*(?:endswith|startswith|match)\\(");
  private static final Pattern RECURSIVE =
      Pattern.compile("\\*\\*/|rglob\\(|\\bwalk\\(|\"\\*\\*\"");

  /** A string that may be a path, by its parts. */
  private record Named(List<String> parts, boolean nvidiaOnly) {}

  private final String folder;
  private final List<Named> named = new ArrayList<>();

  /** The strings by which ROCm's branch takes sources out of a list. */
  private final List<String> filters = new ArrayList<>();

  /** Whether a ROCm build takes in folders that the script does not name. */
  private final boolean takesAll;

  SetupFolders(SourceFile script) {
    folder = script.folder();
    takesAll =
        script.inCode(RECURSIVE).stream().anyMatch(m -> !NvidiaOnlyPaths.holds(script, m.start()));
    for (Span string : script.stringsIn(script.all()).stream().limit(2000).toList()) {
      String text = string.of(script.code);
      if (!text.matches("[\\w./*{}-]{2,200}")) {
        continue;
      }
      if (isFilter(script, string.start())) {
        filters.add(text.replace("*", ""));
      } else {
        boolean nvidiaOnly = NvidiaOnlyPaths.holds(script, string.start());
        named.add(new Named(List.of(text.split("/", -1)), nvidiaOnly));
      }
    }
  }

  /** Whether ROCm's branch takes the file out of the sources. */
  boolean removes(String path) {
    return path.startsWith(folder)
        && filters.stream().anyMatch(filter -> filter.length() > 3 && path.contains(filter));
  }

  /** Whether a folder on its path is named only where ROCm does not go. */
  boolean skips(String path) {
    return !takesAll
        && path.startsWith(folder)
        && Stream.of(path.substring(folder.length()).replaceFirst("[^/]*$", "").split("/", -1))
            .filter(part -> !part.isEmpty() && !part.equals("cuda"))
            .map(part -> named.stream().filter(name -> name.parts().contains(part)).toList())
            .anyMatch(names -> !names.isEmpty() && names.stream().allMatch(Named::nvidiaOnly));
  }

  private static boolean isFilter(SourceFile script, int offset) {
    return FILTERS.matcher(script.statement(offset).of(script.bare)).find()
        && Guards.of(script).isForAmdOnly(offset);
  }
}
