package rocvet.commands.libs;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import rocvet.binary.ElfFile;
import rocvet.host.BinaryFile;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.host.LibraryWalk;
import rocvet.host.UnpackedWheel;
import rocvet.survey.python.ImportContext;
import rocvet.tables.LibraryNames;

/** Examines the files, folders and wheels that a user names. */
final class LibraryReader {
  private static final int MOST_FOLDERS = 100_000;

  private final Host host;
  private final @Nullable ImportContext named;
  private final Consumer<LibraryReport> onReport;
  private final BiConsumer<Path, String> onProblem;
  private final Map<Optional<Path>, LibraryInspector> inspectors = new HashMap<>();

  /**
   * @param python the value of --python; null if there is none
   * @param onProblem hears of each file that cannot be examined, and why
   */
  LibraryReader(
      Host host,
      @Nullable String python,
      Consumer<LibraryReport> onReport,
      BiConsumer<Path, String> onProblem) {
    this.host = host;
    this.named = python == null ? null : ImportContexts.chosen(host, python);
    this.onReport = onReport;
    this.onProblem = onProblem;
  }

  void read(Path given) {
    Path plain = given.normalize();
    Path path = host.real(plain).equals(host.real(given)) ? plain : given;
    try {
      if (host.isDirectory(path)) {
        List<Path> files = librariesIn(path);
        for (Path file : files) {
          examine(inspectorFor(file), file, files, List.of());
        }
      } else if (LibraryNames.of(path).endsWith(".whl")) {
        readWheel(path);
      } else {
        onReport.accept(inspectorFor(path).of(path, List.of(), List.of()));
      }
    } catch (IOException e) {
      onProblem.accept(path, IoErrors.describe(e));
    }
  }

  private void readWheel(Path path) throws IOException {
    try (UnpackedWheel wheel = UnpackedWheel.of(host, path)) {
      ImportContext base = named == null ? ImportContexts.chosen(host, null) : named;
      Path folder = wheel.folder();
      List<Path> files = librariesIn(folder);
      boolean isTorch = host.exists(folder.resolve("torch/version.py"));
      List<Map.Entry<Path, Path>> aliases = new ArrayList<>();
      for (Path root : base.roots()) {
        for (Path neighbour :
            host.children(root, name -> !name.endsWith("-info") && !name.endsWith(".py"))) {
          wheel
              .linkBeside(host, neighbour)
              .ifPresent(link -> aliases.add(Map.entry(link, neighbour)));
        }
      }
      aliases.add(Map.entry(folder, path));
      List<Path> roots = new ArrayList<>(base.roots());
      roots.addFirst(folder);
      LibraryInspector inspector =
          new LibraryInspector(
              host,
              new ImportContext(
                  base.interpreter(),
                  base.prefix(),
                  base.python(),
                  roots,
                  isTorch ? folder.resolve("torch") : base.torch()));
      for (Path file : files) {
        examine(inspector, file, files, List.copyOf(aliases));
      }
    }
  }

  private void examine(
      LibraryInspector inspector,
      Path file,
      List<Path> files,
      List<Map.Entry<Path, Path>> aliases) {
    try {
      onReport.accept(inspector.of(file, files, aliases));
    } catch (IOException e) {
      Path shown =
          aliases.isEmpty()
              ? file
              : aliases.getLast().getValue().resolve(aliases.getLast().getKey().relativize(file));
      onProblem.accept(shown, IoErrors.describe(e));
    }
  }

  /** Each file once, less linker scripts and libraries for other machines. */
  private List<Path> librariesIn(Path folder) throws IOException {
    var _ = host.list(folder);
    LibraryWalk walk = new LibraryWalk(host, Set.of("__pycache__", ".git"), MOST_FOLDERS);
    Map<Path, Path> byReal = new LinkedHashMap<>();
    for (Path file : walk.under(folder)) {
      if (!isForeign(file)) {
        byReal.merge(host.real(file), file, (first, other) -> host.isLink(first) ? other : first);
      }
    }
    if (walk.gaveUp()) {
      throw new IOException("it has more than " + MOST_FOLDERS + " folders");
    }
    if (byReal.isEmpty()) {
      throw new IOException("it holds no shared library for this machine");
    }
    return List.copyOf(byReal.values());
  }

  private boolean isForeign(Path file) {
    try (BinaryFile open = host.open(file)) {
      return new ElfFile(open).machine() != (host.architecture().equals("aarch64") ? 183 : 62);
    } catch (IOException e) {
      boolean script =
          "not an ELF file".equals(e.getMessage()) && LibraryNames.of(file).startsWith("lib");
      return script || e instanceof ElfFile.ForeignException;
    }
  }

  private LibraryInspector inspectorFor(Path file) {
    Optional<Path> prefix =
        Optional.ofNullable(named == null ? ImportContexts.prefixAround(host, file) : null);
    return inspectors.computeIfAbsent(
        prefix,
        _ ->
            new LibraryInspector(
                host,
                named != null
                    ? named
                    : prefix
                        .map(folder -> ImportContexts.implied(host, folder))
                        .orElse(ImportContext.NONE)));
  }
}
