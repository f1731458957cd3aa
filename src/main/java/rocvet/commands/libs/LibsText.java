package rocvet.commands.libs;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rocvet.diagnosis.Catalog;
import rocvet.facts.LoadedObject;
import rocvet.facts.Lookup;
import rocvet.facts.MissingVersion;
import rocvet.facts.NativeCode;
import rocvet.facts.NativeModule;
import rocvet.facts.Sourced;
import rocvet.facts.TargetId;
import rocvet.facts.TracedSymbol;
import rocvet.output.Mark;
import rocvet.output.Screen;
import rocvet.tables.LibraryNames;
import rocvet.tables.SystemLibrary;
import rocvet.text.Words;

/** What `rocvet libs` prints of one file. */
final class LibsText {
  private static final int MOST_FOLLOWING = 5;

  private final Screen screen;
  private final LibraryReport report;
  private final NativeModule module;

  private LibsText(Screen screen, LibraryReport report) {
    this.screen = screen;
    this.report = report;
    this.module = report.module();
  }

  /** With all, it shows every symbol; with no tree, a file that loads gets one line. */
  static void write(Screen screen, LibraryReport report, boolean tree, boolean all) {
    LibsText text = new LibsText(screen, report);
    if (!tree && report.loads()) {
      screen.mark(Mark.GOOD).text(" " + text.path(report.module().path()));
      List<TargetId> targets = report.targets();
      screen.line(targets == null || targets.isEmpty() ? "" : "  (" + Words.list(targets) + ")");
      return;
    }
    screen.bold(text.path(report.module().path())).end();
    if (report.python() != null) {
      screen.painted(Mark.NEUTRAL, "as Python loads it in " + text.path(report.python())).end();
    }
    text.tree();
    text.versions();
    text.symbols(all);
    text.ending();
  }

  private void tree() {
    Map<Path, List<Lookup>> children = new LinkedHashMap<>();
    Set<Path> known = new HashSet<>();
    report.libraries().forEach(lookup -> known.add(lookup.path()));
    for (Lookup lookup : report.libraries()) {
      Path parent = known.contains(lookup.neededBy()) ? lookup.neededBy() : module.path();
      children.computeIfAbsent(parent, _ -> new ArrayList<>()).add(lookup);
    }
    branch(children, module.path(), "");
    // Libraries that ask for each other in a circle hang from nothing else.
    while (!children.isEmpty()) {
      branch(children, children.keySet().iterator().next(), "");
    }
  }

  private void branch(Map<Path, List<Lookup>> children, @Nullable Path parent, String indent) {
    List<Lookup> lookups = Objects.requireNonNullElse(children.remove(parent), List.of());
    boolean unicode = screen.style().unicode();
    for (int i = 0; i < lookups.size(); i++) {
      Lookup lookup = lookups.get(i);
      boolean last = i == lookups.size() - 1;
      String below = indent + (last ? "    " : unicode ? "│   " : "|   ");
      screen.text(indent + (unicode ? (last ? "└── " : "├── ") : (last ? "`-- " : "|-- ")));
      if (lookup.path() == null) {
        screen.painted(Mark.BAD, lookup.name() + "  not found").end();
        places(lookup, below);
      } else {
        screen
            .text(lookup.name() + "  ")
            .painted(Mark.NEUTRAL, path(lookup.path()) + "  [" + lookup.via() + "]");
        screen.painted(Mark.BAD, lookup.problem() == null ? "" : "  " + lookup.problem()).end();
        branch(children, lookup.path(), below.length() > 400 ? indent : below);
      }
    }
  }

  private void places(Lookup lookup, String indent) {
    for (Sourced<Path> place : lookup.tried()) {
      screen
          .text(indent)
          .painted(Mark.NEUTRAL, "tried " + path(place.value()) + "  [" + place.source() + "]")
          .end();
    }
    SystemLibrary.of(lookup.name())
        .ifPresent(library -> screen.line(indent + "it is part of " + library.project()));
    module.missing().stream()
        .filter(absent -> absent.lookup().equals(lookup))
        .flatMap(absent -> absent.copies().stream())
        .forEach(
            copy ->
                screen.line(
                    indent + "there is a copy in a folder that is not searched: " + path(copy)));
  }

  private void versions() {
    for (NativeModule.Outdated outdated : module.outdated()) {
      MissingVersion need = outdated.need();
      screen
          .painted(Mark.BAD, "version " + need.version() + " not found")
          .line(", needed by " + path(need.neededBy()));
      screen.line(
          "    "
              + path(need.path())
              + (need.newest() == null
                  ? " does not have it"
                  : " goes only up to " + need.newest()));
      if (outdated.better() != null) {
        screen.line("    " + path(outdated.better()) + " has it");
      }
    }
    for (LoadedObject object : report.damaged()) {
      screen
          .painted(Mark.BAD, "damaged")
          .line(": " + path(object.path()) + ": " + object.problem());
    }
    for (Path library : module.executableStack()) {
      screen
          .painted(report.stackRefused() ? Mark.BAD : Mark.DOUBTFUL, "executable stack")
          .line(": " + path(library) + " asks for one, which glibc 2.41 and later do not allow");
    }
    NativeModule.Noexec noexec = module.noexec();
    if (noexec != null) {
      screen
          .painted(Mark.BAD, "noexec")
          .line(
              ": "
                  + path(noexec.file())
                  + " is on "
                  + noexec.mount()
                  + ", which does not allow programs");
    }
    for (NativeCode.RocmLibrary library : module.secondRuntimes()) {
      screen
          .painted(Mark.DOUBTFUL, "second ROCm")
          .line(": " + path(library.path()) + " is loaded as well as PyTorch's own copy");
    }
  }

  private void symbols(boolean all) {
    int following = 0;
    for (TracedSymbol symbol : module.undefined()) {
      if (symbol.reason() == TracedSymbol.Reason.FOLLOWS && ++following > MOST_FOLLOWING && !all) {
        continue;
      }
      var need = symbol.symbol();
      screen
          .painted(Mark.BAD, "undefined")
          .text(": " + symbol.readable() + (need.version() == null ? "" : "@" + need.version()));
      screen.text(
          need.neededBy().equals(module.path()) ? "" : "  in " + need.neededBy().getFileName());
      screen.painted(Mark.NEUTRAL, need.lazy() ? "  [lazily bound]" : "").end();
      if (symbol.reason() != TracedSymbol.Reason.FOLLOWS) {
        screen.line(
            "    "
                + symbol.advice()
                + (symbol.provider() == null ? "" : "  (" + path(symbol.provider()) + ")"));
      }
    }
    if (following > 0) {
      screen.line(
          "    "
              + Words.count(following, "symbol")
              + " may be in what is missing"
              + (following > MOST_FOLLOWING && !all ? "; -v lists them all" : ""));
    }
  }

  private void ending() {
    Catalog cause = report.cause();
    List<TargetId> targets = report.targets();
    screen.line(
        "GPU targets: "
            + (targets == null
                ? "unknown: " + report.targetsProblem()
                : targets.isEmpty() ? "none" : Words.list(targets)));
    if (report.loads()) {
      screen.mark(Mark.GOOD).line(" Nothing is missing.");
    } else {
      boolean wantsTorch =
          module.missing().stream()
              .anyMatch(absent -> LibraryNames.isInEveryTorch(absent.lookup().name()));
      screen
          .mark(Mark.BAD)
          .line(
              " It will not load"
                  + (cause == Catalog.CUDA_ONLY_EXTENSION
                      ? ": it was built for NVIDIA GPUs (CUDA)."
                      : "."));
      if (wantsTorch) {
        screen.line(
            "  `import torch` loads PyTorch's libraries: use --python to name an environment that"
                + " has it.");
      }
    }
  }

  private String path(Path path) {
    return screen.style().abbreviate(report.shown(path).toString());
  }
}
