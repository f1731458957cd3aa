package rocvet.survey.build;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.DeadPath;
import rocvet.facts.Facts;
import rocvet.facts.HipSoname;
import rocvet.facts.HipVersions;
import rocvet.facts.RocmStack;
import rocvet.facts.Sourced;
import rocvet.facts.Torch;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.survey.files.Gaps;
import rocvet.survey.rocm.InstallsReader;
import rocvet.tables.LibraryNames;

/**
 * Finds the libraries of its build machine that a torch's exported CMake targets still name. Only
 * the targets' link properties count: a default, such as LoadHIP.cmake's, does no harm.
 */
public record DeadPathsReader(Host host, Facts facts) {
  /** A line that lists the libraries of a target. */
  public static final Pattern LINK_PROPERTY =
      Pattern.compile("\\b(?:INTERFACE_LINK_|IMPORTED_LINK_)\\w+\\s+\"");

  /** One whole item of such a list that is an absolute path to a library. */
  public static final Pattern LIBRARY =
      Pattern.compile(
          "(?<=[\";:])/[^\";$<>\\\\\\p{Cntrl}]*?\\.(?:so(?:\\.[0-9]+){0,4}|a)(?=[\";>])");

  public List<DeadPath> read(Gaps gaps) {
    Torch torch = facts.python().torch();
    if (torch == null || torch.stack() == null) {
      return List.of();
    }
    List<DeadPath> found = new ArrayList<>();
    for (Path file :
        host.children(
            torch.path().resolve("share/cmake/Caffe2"),
            name -> name.startsWith("Caffe2Targets") && name.endsWith(".cmake"))) {
      gaps.text(host, "torch's CMake targets", file)
          .ifPresent(text -> found.addAll(in(file, text)));
    }
    return List.copyOf(found);
  }

  private List<DeadPath> in(Path file, String text) {
    Map<String, DeadPath> found = new LinkedHashMap<>();
    int number = 0;
    for (String line : text.split("\n", -1)) {
      number++;
      // A path that is not UTF-8 cannot be looked up, and so is not taken for dead.
      if (line.contains("_LINK_")
          && line.indexOf('\uFFFD') < 0
          && !line.strip().startsWith("#")
          && LINK_PROPERTY.matcher(line).find()) {
        Matcher match = LIBRARY.matcher(line);
        while (match.find()) {
          Path library = Path.of(match.group());
          if (!found.containsKey(match.group())
              && (host.isAbsent(library) || foreignRelease(library).isPresent())) {
            found.put(match.group(), describe(file, number, match.group()));
          }
        }
      }
    }
    return List.copyOf(found.values());
  }

  private DeadPath describe(Path file, int line, String path) {
    String name = String.valueOf(Path.of(path).getFileName());
    DeadPath.StandIn standIn =
        torchCopyOf(name)
            .map(library -> new DeadPath.StandIn(library, true, missingName(library)))
            .or(() -> sdkCopyOf(name).map(library -> new DeadPath.StandIn(library, false, null)))
            .orElse(null);
    boolean writable =
        host.isWritable(file.resolveSibling(""))
            && (standIn == null
                || standIn.missingName() == null
                || host.isWritable(standIn.library().resolveSibling("")));
    return new DeadPath(
        file, line, path, foreignRelease(Path.of(path)).orElse(null), standIn, writable);
  }

  /** The release of a library that would bring a second ROCm into the process. */
  private Optional<Version> foreignRelease(Path library) {
    if (!LibraryNames.isRocmCore(LibraryNames.of(library)) || !host.isFile(library)) {
      return Optional.empty();
    }
    return InstallsReader.releaseOf(host, library).map(Sourced::value).filter(facts::isOtherMajor);
  }

  private Optional<Path> torchCopyOf(String name) {
    Path torchLib = facts.torch().orElseThrow().path().resolve("lib");
    String stem = name.replaceFirst("\\.so[.0-9]*$", "");
    return Stream.concat(
            facts
                .stack()
                .map(stack -> stack.libraries().get(stem))
                .map(RocmStack.Library::path)
                .stream(),
            Stream.of(name, stem + ".so").map(torchLib::resolve))
        .filter(host::isFile)
        .findFirst();
  }

  /** From the SDK nearest to torch's ROCm, with the same HIP SONAME. */
  private Optional<Path> sdkCopyOf(String name) {
    Version wanted = facts.runtime().orElse(null);
    if (wanted == null) {
      return Optional.empty();
    }
    return facts.installs().stream()
        .filter(
            install ->
                install.release().filter(release -> HipSoname.same(release, wanted)).isPresent())
        .sorted(
            Comparator.comparingInt(
                install ->
                    HipVersions.distance(install.release().orElseThrow(), wanted).orElseThrow()))
        .flatMap(install -> InstallsReader.LIBRARY_FOLDERS.stream().map(install.root()::resolve))
        .flatMap(
            folder ->
                Stream.of(name, name.replaceFirst("\\.so[.0-9]*$", ".so")).map(folder::resolve))
        .filter(host::isFile)
        .findFirst();
  }

  /** A wheel's copy keeps its SONAME, which is what a program linked to it will ask for. */
  private @Nullable String missingName(Path library) {
    return soname(host, library)
        .filter(name -> !host.exists(library.resolveSibling(name)))
        .orElse(null);
  }

  /** A library's SONAME, if that is a plain file name. */
  public static Optional<String> soname(Host host, Path library) {
    return SonameLinksReader.soname(host, library).filter(name -> name.matches("\\w[\\w.+-]*"));
  }
}
