package rocvet.commands.libs;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import rocvet.diagnosis.Catalog;
import rocvet.facts.Lookup;
import rocvet.facts.Torch;
import rocvet.output.Mark;
import rocvet.output.Screen;
import rocvet.output.Table;
import rocvet.tables.LibraryNames;
import rocvet.text.Words;

/** What `rocvet locate` prints. */
record LocateText(Screen screen, LocatedLibrary located) {

  void write(String check) {
    screen.bold(located.name());
    screen.line(
        located.python() == null
            ? ""
            : ", for "
                + (located.torch() == null
                    ? "Python, with no PyTorch,"
                    : "torch " + located.torch())
                + " in "
                + path(located.python()));
    copies();
    screen.end();
    choice();
    wanted();
    screen.end();
    if (isCudasAlone()) {
      screen.next("To see how to fix it:", "rocvet causes " + Catalog.CUDA_ONLY_EXTENSION);
    } else {
      screen.next("To check that every package finds its libraries:", check);
    }
  }

  private void copies() {
    if (located.copies().isEmpty()) {
      screen.line(
          "  no copy in the folders that are searched, in a ROCm install or in the environment");
    }
    Table<LocatedLibrary.Copy> table =
        new Table<>(located.copies()).left(copy -> path(copy.path()));
    for (LocatedLibrary.Copy copy : located.copies()) {
      List<String> details = new ArrayList<>();
      details.add(
          copy.problem() != null
              ? copy.problem()
              : copy.version() == null ? "no version" : "version " + copy.version());
      if (copy.rocm() != null) {
        details.add("ROCm " + copy.rocm());
      }
      screen.text("  ").mark(copy.chosen() ? Mark.GOOD : Mark.NEUTRAL);
      screen.line(" " + table.row(copy) + Words.list(details));
    }
  }

  private void choice() {
    Lookup choice = located.choice();
    if (isCudasAlone()) {
      screen.paragraph(
          "",
          "This PyTorch is the "
              + (located.backend() == Torch.Backend.ROCM ? "ROCm" : "CPU")
              + " build, so it should have no "
              + located.name()
              + (located.backend() == Torch.Backend.ROCM
                  ? ": its GPU code is in libtorch_hip.so. "
                  : ". ")
              + "Whatever asks for that file was built for CUDA, and no copy or link will make it"
              + " work on an AMD GPU.");
    } else if (choice.path() == null) {
      screen.line(
          (located.atImport() ? "import torch needs it, and the" : "The")
              + " loader does not find "
              + choice.name()
              + ". It tries:");
      choice
          .tried()
          .forEach(place -> screen.line("  " + path(place.value()) + "  [" + place.source() + "]"));
    } else {
      screen.line(
          (located.atImport()
                  ? "import torch loads "
                  : located.torch() == null
                      ? "The loader takes "
                      : "import torch does not load it. Asked for "
                          + choice.name()
                          + ", the loader takes ")
              + path(choice.path()));
      screen.paragraph(
          "  ", choice.problem() == null ? why(choice) : "and fails: " + choice.problem());
    }
  }

  private String why(Lookup choice) {
    String asker = String.valueOf(choice.neededBy().getFileName());
    return switch (String.valueOf(choice.via())) {
      case Lookup.RPATH ->
          "because of the RPATH of "
              + asker
              + " or of what loads it, which comes before LD_LIBRARY_PATH.";
      case Lookup.RUNPATH ->
          "because of the RUNPATH of " + asker + "; a copy on LD_LIBRARY_PATH would come first.";
      case Lookup.LIBRARY_PATH -> "because it is the first on LD_LIBRARY_PATH.";
      case Lookup.CACHE ->
          "because ld.so.cache lists it, and no RPATH, RUNPATH or LD_LIBRARY_PATH has one.";
      case Lookup.DEFAULT ->
          "because it is in one of the system's default folders, and nowhere before them.";
      case Lookup.PRELOAD -> "because LD_PRELOAD, or /etc/ld.so.preload, names it.";
      case Lookup.BY_HAND ->
          "because PyTorch's Python code opens it by its path, before anything asks for it.";
      case Lookup.LOADED -> "because the process has loaded it already, and a name is loaded once.";
      default -> "because it is asked for by its path.";
    };
  }

  private void wanted() {
    if (!located.wantedBy().isEmpty()) {
      screen.end();
      screen.line("Needed by:");
    } else if (isCudasAlone()) {
      screen.line(
          "No package in this environment needs it; `rocvet libs FILE` checks any other file.");
    }
    located
        .wantedBy()
        .forEach(
            (name, files) ->
                screen.line(
                    "  "
                        + name
                        + "  "
                        + path(files.getFirst())
                        + (files.size() == 1 ? "" : " and " + (files.size() - 1) + " more")));
  }

  private boolean isCudasAlone() {
    return located.backend() != null
        && located.backend() != Torch.Backend.CUDA
        && LibraryNames.isCuda(located.name())
        && (LibraryNames.isTorch(located.name())
            || (located.backend() == Torch.Backend.ROCM && !located.choice().loads()));
  }

  private String path(Path path) {
    return screen.style().abbreviate(path.toString());
  }
}
