package rocvet.repair;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.DeadPath;
import rocvet.facts.Facts;
import rocvet.facts.Torch;
import rocvet.host.Host;
import rocvet.survey.build.DeadPathsReader;

/** Points the dead paths in torch's CMake files at their stand-ins. */
final class CmakeEdits {
  /**
   * A program needs torch's copy by its SONAME, and the DT_RUNPATH that linkers now write would let
   * an SDK on LD_LIBRARY_PATH supply a second runtime under that name. DT_RPATH comes first.
   */
  static final String RPATH = "-Wl,--disable-new-dtags";

  private CmakeEdits() {}

  /** Links come first, so that the finding stays until the repair is whole. */
  static List<Edit> of(Host host, Facts facts, Path prefix, List<DeadPath> paths)
      throws IOException {
    List<DeadPath.StandIn> standIns = paths.stream().map(CmakeEdits::standIn).distinct().toList();
    Set<Edit> edits = new LinkedHashSet<>(new SonameLinks(host).edits(standIns));
    Path torch = facts.torch().orElseThrow().path();
    for (Path file : paths.stream().map(DeadPath::file).distinct().toList()) {
      String before = Objects.requireNonNullElse(Edit.read(host, file), "");
      // The prefix that the file derives from its own place survives a move of the environment.
      boolean relative =
          before.contains("_IMPORT_PREFIX")
              && !host.isLink(file.resolveSibling(""))
              && !host.isLink(torch.resolve("share/cmake"))
              && !host.isLink(torch.resolve("share"));
      String after =
          Stream.of(before.split("\n", -1))
              .map(line -> rewrite(line, paths, relative ? torch : null))
              .collect(Collectors.joining("\n"));
      edits.add(Edit.ofText(host, Edit.own(host, file, prefix), before, after));
    }
    return List.copyOf(edits);
  }

  /** torch's CMake files that hold a repair. */
  static List<Path> edited(Host host, Torch torch) {
    return host
        .children(
            torch.path().resolve("share/cmake/Caffe2"), name -> name.startsWith("Caffe2Targets"))
        .stream()
        .filter(file -> host.value(file).orElse("").contains(RPATH))
        .toList();
  }

  /** Which library stands in for each path, and why. */
  static List<String> reasons(List<DeadPath> paths) {
    List<String> lines = new ArrayList<>();
    for (DeadPath path : paths) {
      DeadPath.StandIn standIn = standIn(path);
      lines.add(
          path.path()
              + " becomes "
              + standIn.library()
              + (standIn.torchs()
                  ? ": this is PyTorch's own copy, so a program does not load two."
                  : ": PyTorch has no copy, and that SDK has the same HIP runtime."));
    }
    if (paths.stream().anyMatch(path -> standIn(path).missingName() != null)) {
      lines.add(
          "A C++ program asks for a library by its name with a version (SONAME), so that name gets"
              + " a link too. The link stops working when this PyTorch is removed.");
    }
    if (paths.stream().anyMatch(path -> standIn(path).torchs())) {
      lines.add(RPATH + " stops a program from taking another copy from LD_LIBRARY_PATH.");
    }
    return lines.stream().distinct().toList();
  }

  static DeadPath.StandIn standIn(DeadPath path) {
    return Objects.requireNonNull(path.standIn());
  }

  /** A text as it must be spelled between CMake's double quotes. */
  static String escaped(Object text) {
    return text.toString()
        .replace("\\", "\\\\")
        .replace("\"", "\\\"")
        .replace("$", "\\$")
        .replace("\n", "\\n");
  }

  /** Likewise, as one item of a target's list, in which generator expressions are evaluated. */
  static String item(Path library) {
    return escaped(library.toString().replace("$<", "$<1:$><")).replace(";", "\\;");
  }

  private static String rewrite(String line, List<DeadPath> paths, @Nullable Path torch) {
    if (line.strip().startsWith("#") || !DeadPathsReader.LINK_PROPERTY.matcher(line).find()) {
      return line;
    }
    Matcher match = DeadPathsReader.LIBRARY.matcher(line);
    StringBuilder edited = new StringBuilder();
    boolean flagged = line.contains(RPATH) || !line.contains("INTERFACE_LINK_LIBRARIES");
    while (match.find()) {
      Optional<DeadPath> dead =
          paths.stream()
              .filter(path -> Edit.bytesOf(path.path()).equals(match.group()))
              .findFirst();
      if (dead.isPresent()) {
        Path library = standIn(dead.get()).library();
        String text =
            torch != null && library.startsWith(torch)
                ? "${_IMPORT_PREFIX}/" + item(torch.relativize(library))
                : item(library);
        if (!flagged && standIn(dead.get()).torchs() && line.charAt(match.end()) != '>') {
          text += ";" + RPATH;
          flagged = true;
        }
        match.appendReplacement(edited, Matcher.quoteReplacement(Edit.bytesOf(text)));
      }
    }
    return match.appendTail(edited).toString();
  }
}
