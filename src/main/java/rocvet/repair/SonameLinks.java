package rocvet.repair;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import rocvet.facts.DeadPath;
import rocvet.facts.Torch;
import rocvet.host.Disk;
import rocvet.host.Host;
import rocvet.survey.build.DeadPathsReader;
import rocvet.tables.LibraryNames;

/**
 * The links that give a bundled library its SONAME. Each must go with the torch that it was made
 * for. So it is listed in that torch's RECORD, by which pip and uv remove it, and it leads through
 * that torch's metadata folder, without which the loader cannot follow it.
 */
final class SonameLinks {
  private final Host host;

  SonameLinks(Host host) {
    this.host = host;
  }

  /** Makes the link that each library lacks, after the one change to the RECORD. */
  List<Edit> edits(List<DeadPath.StandIn> standIns) throws IOException {
    List<Edit> edits = new ArrayList<>();
    List<String> listed = new ArrayList<>();
    for (DeadPath.StandIn standIn : standIns) {
      Path library = standIn.library();
      String soname = standIn.missingName();
      if (soname != null) {
        Path name = Objects.requireNonNull(library.getFileName());
        Optional<Path> metadata = metadata(library);
        Path target =
            metadata
                .map(folder -> Path.of("../..", folder.getFileName() + "/../torch/lib/" + name))
                .orElse(name);
        Path link = host.real(library.resolveSibling("")).resolve(soname);
        edits.add(change(link, new FileState.Link(target)));
        metadata.ifPresent(_ -> listed.add("torch/lib/" + soname + ",,"));
      }
    }
    Optional<Path> record =
        standIns.stream()
            .flatMap(standIn -> metadata(standIn.library()).stream())
            .findFirst()
            .filter(host::isWritable)
            .map(folder -> folder.resolve("RECORD"))
            .filter(host::isFile);
    if (record.isPresent()) {
      String before = Objects.requireNonNullElse(Edit.read(host, record.get()), "");
      before.lines().forEach(listed::remove);
      if (!listed.isEmpty()) {
        String after =
            before
                + (before.isEmpty() || before.endsWith("\n") ? "" : "\n")
                + String.join("\n", listed)
                + "\n";
        edits.addFirst(Edit.ofText(host, record.get(), before, after));
      }
    }
    return edits;
  }

  /**
   * The libraries that an earlier CMake repair names, and whose link is gone, or is the first
   * release's, which would outlive its torch.
   */
  List<DeadPath.StandIn> librariesToLink(Torch torch) {
    Path lib = torch.path().resolve("lib");
    String edited =
        CmakeEdits.edited(host, torch).stream()
            .flatMap(file -> host.value(file).stream())
            .collect(Collectors.joining());
    if (edited.isEmpty()
        || torch.placement() == Torch.Placement.INHERITED
        || !host.isWritable(lib)) {
      return List.of();
    }
    return host
        .children(lib, name -> LibraryNames.isRocm(name) && edited.contains("/lib/" + name))
        .stream()
        .flatMap(
            library ->
                DeadPathsReader.soname(host, library)
                    .filter(soname -> needsLink(library, lib.resolve(soname)))
                    .map(soname -> new DeadPath.StandIn(library, true, soname))
                    .stream())
        .toList();
  }

  private boolean needsLink(Path library, Path link) {
    return host.linkTarget(link)
        .map(target -> target.equals(library.getFileName()) && metadata(library).isPresent())
        .orElseGet(() -> host.isAbsent(link));
  }

  /** What a link in any other folder should lead to. */
  Path target(Path library) {
    return metadata(library)
        .map(folder -> folder.resolve("../torch/lib/" + library.getFileName()))
        .orElse(library);
  }

  Edit removal(Path link) {
    return change(link, new FileState.Missing());
  }

  /** An empty torch folder would be imported as an empty package. */
  static void removeEmptyFolders(Host host, Disk disk, Path removed) throws IOException {
    Path lib = removed.resolveSibling("");
    if (lib.endsWith("torch/lib")) {
      for (Path folder : List.of(lib, lib.resolveSibling(""))) {
        if (host.isDirectory(folder) && !host.isLink(folder) && host.list(folder).isEmpty()) {
          disk.delete(folder);
        }
      }
    }
  }

  private Edit change(Path link, FileState after) {
    FileState before =
        host.linkTarget(link).<FileState>map(FileState.Link::new).orElse(new FileState.Missing());
    return new Edit(new Journal.Change(link, before, after, null), null, null);
  }

  /** The metadata folder of the wheel that bundles a library. An old one may lie beside it. */
  private Optional<Path> metadata(Path library) {
    Path lib = host.real(library.resolveSibling(""));
    if (!lib.endsWith("torch/lib")) {
      return Optional.empty();
    }
    List<Path> folders =
        host.children(
            lib.resolve("../..").normalize(), name -> name.matches("torch-[0-9].*\\.dist-info"));
    String stated = host.value(lib.resolveSibling("version.py")).orElse("");
    return folders.stream()
        .filter(folder -> !host.isLink(folder))
        .filter(
            folder ->
                folders.size() == 1
                    || stated.contains(
                        String.valueOf(folder.getFileName())
                            .replaceAll("^torch-|\\.dist-info$", "'")))
        .findFirst();
  }
}
