package rocvet.commands.scan.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.commands.scan.tree.SourceTree;

/** Finds the project's own files that a source includes. */
public final class LocalIncludes {
  private final SourceTree tree;
  private @Nullable Map<String, List<SourceTree.Entry>> byName;

  public LocalIncludes(SourceTree tree) {
    this.tree = tree;
  }

  /** The files that it includes in quotes, where the name leaves no doubt. */
  List<SourceTree.Entry> of(SourceFile file) {
    String folder = file.path.substring(0, file.path.lastIndexOf('/') + 1);
    List<SourceTree.Entry> found = new ArrayList<>();
    for (MatchResult include : file.inCodeLines(NvidiaOnlyHeader.INCLUDE, "include")) {
      String header = include.group(2);
      List<SourceTree.Entry> named = named(name(header));
      if (include.group(1).equals("\"")) {
        named.stream()
            .filter(entry -> named.size() == 1 || entry.path().equals(folder + header))
            .forEach(found::add);
      }
    }
    return found;
  }

  boolean holds(SourceTree.Entry header, Predicate<SourceFile> test) {
    SourceTree.Content content = tree.read(header);
    return content != null && test.test(content.lex());
  }

  private synchronized List<SourceTree.Entry> named(String name) {
    if (byName == null) {
      byName =
          tree.entries().stream()
              .filter(entry -> entry.language() == Language.C)
              .collect(Collectors.groupingBy(entry -> name(entry.path())));
    }
    return byName.getOrDefault(name, List.of());
  }

  static String name(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
