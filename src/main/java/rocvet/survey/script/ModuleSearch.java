package rocvet.survey.script;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.shell.eval.Call;
import rocvet.shell.eval.FileView;
import rocvet.shell.eval.Unknown;

/** Finds a module's file on MODULEPATH. */
record ModuleSearch(Call call) {
  private static final int LARGEST_RC = 1 << 18;
  private static final Pattern DEFAULT =
      Pattern.compile(
          "(?m)^[ \\t]*+(?:set +ModulesVersion\\s++\"?([\\w.+-]++)"
              + "|module[-_]version[ (\"']++([\\w./+-]++)[\"', ]++default)");

  /** A module by its whole name, and its file. */
  record Found(String name, Path file) {}

  /** With no version named, it is the one marked as the default, or else the highest. */
  Found find(String name) throws IOException {
    List<Path> roots = Unknown.isIn(name) ? List.of() : roots();
    int slash = name.lastIndexOf('/');
    return file(roots, name)
        .or(() -> best(roots, name, ""))
        // rocm/6 stands for the best of rocm/6.x.
        .or(() -> best(slash < 1 ? List.of() : roots, name.substring(0, Math.max(0, slash)), name))
        .orElseThrow(() -> new IOException("its modulefile was not found here"));
  }

  /** Those before the first that is not known. */
  private List<Path> roots() {
    return Stream.of(call.state().value("MODULEPATH").split(":", -1))
        .filter(entry -> !entry.isEmpty())
        .map(entry -> FileView.resolve(call.state(), entry))
        .takeWhile(Optional::isPresent)
        .map(Optional::orElseThrow)
        .toList();
  }

  private Optional<Found> best(List<Path> roots, String name, String series) {
    List<Found> versions = new ArrayList<>();
    for (Path root : roots) {
      for (Path child : host().children(root.resolve(name), each -> !each.startsWith("."))) {
        String whole = name + "/" + withoutEnding(child);
        if (!whole.endsWith("/default") && (series.isEmpty() || whole.startsWith(series + "."))) {
          file(List.of(root), whole).ifPresent(versions::add);
        }
      }
    }
    return marked(versions.isEmpty() ? List.of() : roots, name)
        .flatMap(whole -> versions.stream().filter(found -> found.name().equals(whole)))
        .findFirst()
        .or(() -> versions.stream().max(Comparator.comparing(ModuleSearch::version)));
  }

  /** The user's choice comes first, then the site's, then that of the module's own folder. */
  private Stream<String> marked(List<Path> roots, String name) {
    Stream<Path> general =
        Stream.concat(
            host().home().stream().flatMap(ModuleSearch::rcFiles),
            Stream.of("LMOD_MODULERCFILE", "LMOD_MODULERC", "MODULERCFILE")
                .flatMap(variable -> Stream.of(call.state().value(variable).split(":", -1)))
                .flatMap(file -> FileView.resolve(call.state(), file).stream()));
    Stream<String> own =
        roots.stream()
            .flatMap(
                root ->
                    Stream.concat(
                        host().linkTarget(root.resolve(name + "/default")).stream()
                            .map(target -> name + "/" + withoutEnding(target)),
                        Stream.concat(rcFiles(root.resolve(name)), atTheTop(root))
                            .flatMap(file -> defaults(file, name))));
    return Stream.concat(general.flatMap(file -> defaults(file, name)), own);
  }

  /** Lmod takes no default from there, and Environment Modules does. */
  private Stream<Path> atTheTop(Path root) {
    return Stream.of(root.resolve(".modulerc")).filter(_ -> host().variable("LMOD_CMD").isEmpty());
  }

  private static Stream<Path> rcFiles(Path folder) {
    return Stream.of(".modulerc.lua", ".modulerc", ".version").map(folder::resolve);
  }

  private Stream<String> defaults(Path file, String name) {
    String text = host().value(file).filter(all -> all.length() < LARGEST_RC).orElse("");
    call.shell().budget().characters(text.length());
    return DEFAULT
        .matcher(text)
        .results()
        .map(match -> match.group(match.group(1) == null ? 2 : 1).replaceFirst("^\\.?/", ""))
        .map(marked -> marked.contains("/") ? marked : name + "/" + marked);
  }

  private static String withoutEnding(Path file) {
    return String.valueOf(file.getFileName()).replaceFirst("\\.lua$", "");
  }

  private static Version version(Found found) {
    return Version.parse(found.name().substring(found.name().lastIndexOf('/') + 1))
        .orElse(Version.of("0"));
  }

  private Optional<Found> file(List<Path> roots, String name) {
    call.shell().budget().spend(40L * roots.size());
    return roots.stream()
        .flatMap(root -> Stream.of(name + ".lua", name).map(root::resolve))
        .filter(host()::isFile)
        .findFirst()
        .map(file -> new Found(name, file));
  }

  private Host host() {
    return call.shell().files().host();
  }
}
