package rocvet.repair;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rocvet.facts.DeadPath;
import rocvet.host.Disk;
import rocvet.host.Host;
import rocvet.host.Resources;

/**
 * Mends torch's CMake targets from outside, for an environment that cannot be written. A folder in
 * the user's cache holds a Caffe2 package that includes torch's and edits its targets. It is named
 * for its content, since build folders record its path.
 */
final class CmakeCorrection {
  private static final Pattern TARGET =
      Pattern.compile("(?:add_library|set_target_properties)\\(([\\w:.+-]+)");
  private static final Pattern PROPERTY =
      Pattern.compile("\\b((?:INTERFACE_LINK_|IMPORTED_LINK_)\\w+)\\s+\"");

  private final Host host;
  private final List<DeadPath> paths;
  private final Optional<Path> chained;
  private final Path folder;

  CmakeCorrection(Host host, List<DeadPath> paths) throws IOException {
    this.host = host;
    this.paths = paths;
    chained = host.variable("CMAKE_TOOLCHAIN_FILE").map(host::absolute);
    List<Path> libraries = paths.stream().map(path -> CmakeEdits.standIn(path).library()).toList();
    folder =
        UserFolders.cache(host)
            .resolve("cmake")
            .resolve(UserFolders.key(config() + toolchain() + libraries));
  }

  Path folder() {
    return folder;
  }

  Path toolchainFile() {
    return folder.resolve("toolchain.cmake");
  }

  /** Other builds may be reading the folder, so what is already right is left alone. */
  void write(Disk disk) throws IOException {
    SonameLinks links = new SonameLinks(host);
    disk.makeFolder(folder.resolve("lib"));
    Path scratch =
        folder.resolve(".scratch-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    for (DeadPath path : paths) {
      DeadPath.StandIn standIn = CmakeEdits.standIn(path);
      Path link = folder.resolve("lib/" + standIn.missingName());
      Path target = links.target(standIn.library());
      if (standIn.missingName() != null && !host.linkTarget(link).equals(Optional.of(target))) {
        disk.link(link, scratch, target);
      }
    }
    update(disk, folder.resolve("Caffe2Config.cmake"), scratch, config());
    update(disk, toolchainFile(), scratch, toolchain());
  }

  private void update(Disk disk, Path file, Path scratch, String text) throws IOException {
    if (!Edit.bytesOf(text).equals(Edit.read(host, file))) {
      disk.write(file, scratch, text.getBytes(StandardCharsets.UTF_8), 0644);
    }
  }

  private String toolchain() {
    return "# Written by `rocvet run --build`.\n"
        + chained.map(file -> "include(\"" + CmakeEdits.escaped(file) + "\")\n").orElse("")
        + "set(Caffe2_DIR \"${CMAKE_CURRENT_LIST_DIR}\" CACHE PATH \"torch's Caffe2 package,"
        + " corrected\" FORCE)\n";
  }

  private String config() throws IOException {
    StringBuilder exported = new StringBuilder();
    for (Path file : paths.stream().map(DeadPath::file).distinct().toList()) {
      exported.append(host.text(file));
    }
    exported.append(
        host.value(paths.getFirst().file().resolveSibling("Caffe2Targets.cmake")).orElse(""));
    String redirects =
        paths.stream().map(CmakeCorrection::redirect).distinct().collect(Collectors.joining());
    // The paths go in last and in one pass, as they are the user's text.
    Map<String, String> parts =
        Map.of(
            "TARGETS", names(TARGET, exported),
            "PROPERTIES", names(PROPERTY, exported),
            "CONFIG",
                CmakeEdits.escaped(paths.getFirst().file().resolveSibling("Caffe2Config.cmake")),
            "REDIRECTS", redirects);
    return Pattern.compile("@([A-Z]+)@")
        .matcher(Resources.text("cmake/Caffe2Config.cmake.in"))
        .replaceAll(match -> Matcher.quoteReplacement(parts.getOrDefault(match.group(1), "")));
  }

  private static String redirect(DeadPath path) {
    DeadPath.StandIn standIn = CmakeEdits.standIn(path);
    String library =
        standIn.missingName() == null
            ? CmakeEdits.item(standIn.library())
            : "${_rocvet_here}/lib/" + standIn.missingName();
    return "_rocvet_redirect(\""
        + CmakeEdits.escaped(path.path())
        + "\" \""
        + library
        + "\" \""
        + (standIn.torchs() ? ";" + CmakeEdits.RPATH : "")
        + "\")\n";
  }

  private static String names(Pattern pattern, CharSequence text) {
    return pattern
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .distinct()
        .collect(Collectors.joining(" "));
  }
}
