package rocvet.commands.scan.kernels;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.regex.MatchResult;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.commands.scan.syntax.Language;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.commands.scan.tree.SourceTree;

/** Finds the project's own files that a source includes. */
public final class LocalIncludes {
  private static final int MOST_HEADERS = 50;

  private final SourceTree tree;
  private final Map<String, Collection<SourceTree.Entry>> nested = new ConcurrentHashMap<>();
  private final Map<String, List<SourceTree.Entry>> includers = new HashMap<>();
  private final List<Consumer<SourceFile>> readers = new ArrayList<>();
  private @Nullable Map<String, List<SourceTree.Entry>> byName;

  public LocalIncludes(SourceTree tree) {
    this.tree = tree;
  }

  /** Remembers that the file has an include of that name, be it in a comment. */
  public synchronized void note(SourceTree.Entry file, @Nullable String name) {
    if (name != null) {
      includers.computeIfAbsent(name, _ -> new ArrayList<>(1)).add(file);
    }
  }

  synchronized List<SourceTree.Entry> includers(String name) {
    return includers.getOrDefault(name, List.of());
  }

  /** Makes a function that gathers what a file's headers hold. Call it before any file is read. */
  <T> Function<SourceFile, Stream<T>> collector(Function<SourceFile, Collection<T>> reader) {
    Map<String, Collection<T>> known = new ConcurrentHashMap<>();
    readers.add(header -> known.put(header.path, reader.apply(header)));
    return file ->
        all(file).stream().flatMap(header -> known.getOrDefault(header.path(), List.of()).stream());
  }

  /** Whether the project has a header of its own under that path. */
  boolean has(String header) {
    return named(name(header)).stream().anyMatch(e -> ("/" + e.path()).endsWith("/" + header));
  }

  /** Whether no other header of that name is nearer to the file that includes it. */
  boolean isNearest(String header, String includer) {
    char[] from = includer.toCharArray();
    ToIntFunction<String> shared =
        path -> path.lastIndexOf('/', Arrays.mismatch(path.toCharArray(), from) - 1);
    return named(name(header)).stream()
        .allMatch(other -> shared.applyAsInt(other.path()) <= shared.applyAsInt(header));
  }

  /** Nearest first, with those that they include in turn. */
  private Set<SourceTree.Entry> all(SourceFile file) {
    Set<SourceTree.Entry> found = new LinkedHashSet<>();
    Deque<SourceTree.Entry> next = new ArrayDeque<>(direct(file));
    while (!next.isEmpty() && found.size() < MOST_HEADERS) {
      SourceTree.Entry header = next.remove();
      if (!header.path().equals(file.path) && found.add(header)) {
        next.addAll(nested.computeIfAbsent(header.path(), _ -> read(header)));
      }
    }
    return found;
  }

  /** The files that it includes in quotes, where the name leaves no doubt. */
  private Collection<SourceTree.Entry> direct(SourceFile file) {
    List<SourceTree.Entry> found = new ArrayList<>();
    for (MatchResult include : file.inCodeLines(NvidiaOnlyHeader.INCLUDE, "include")) {
      String header = include.group(2);
      if (include.group(1).equals("\"")) {
        List<SourceTree.Entry> named = named(name(header));
        named.stream()
            .filter(entry -> named.size() == 1 || entry.path().equals(file.folder() + header))
            .forEach(found::add);
      }
    }
    return found;
  }

  /** Lexes a header once for all collectors, and returns what it includes. */
  private Collection<SourceTree.Entry> read(SourceTree.Entry entry) {
    SourceTree.Content content = tree.read(entry);
    if (content == null) {
      return List.of();
    }
    SourceFile header = content.lex();
    readers.forEach(reader -> reader.accept(header));
    return direct(header);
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
