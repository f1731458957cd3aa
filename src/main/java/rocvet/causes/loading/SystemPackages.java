package rocvet.causes.loading;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.causes.CauseContext;
import rocvet.facts.Facts;
import rocvet.facts.Platform;
import rocvet.facts.PythonEnvironment;
import rocvet.findings.Remedy;
import rocvet.tables.SystemLibrary;
import rocvet.text.Shell;
import rocvet.text.Words;

/** How to get libraries of which the machine has no copy. */
final class SystemPackages {
  private static final int MOST_SEARCHES = 3;

  /** A family of distributions: the ids of os-release, and how it installs and searches. */
  private enum Family {
    DEBIAN("debian ubuntu", "sudo apt install", "apt-file search -- "),
    FEDORA("fedora rhel", "sudo dnf install", "dnf provides "),
    ARCH("arch", "sudo pacman -S", "pacman -F -- "),
    SUSE("suse opensuse sles", "sudo zypper install", "zypper search --provides -- ");

    private final String ids;
    private final String install;
    private final String search;

    Family(String ids, String install, String search) {
      this.ids = ids;
      this.install = install;
      this.search = search;
    }

    static Optional<Family> of(Platform platform) {
      return Stream.of(values())
          .filter(family -> Stream.of(family.ids.split(" ", -1)).anyMatch(platform::isLike))
          .findFirst();
    }

    @Nullable String packageOf(SystemLibrary library) {
      return switch (this) {
        case DEBIAN -> library.debian();
        case FEDORA -> library.fedora();
        case ARCH -> library.arch();
        case SUSE -> library.suse();
      };
    }

    String search(String name) {
      return search + Shell.quote(this == FEDORA ? "*/" + name : name);
    }
  }

  private SystemPackages() {}

  /** Best first. */
  static List<Remedy> remedies(Facts facts, List<String> names) {
    List<SystemLibrary> known = libraries(names);
    List<String> commands =
        Family.of(facts.platform()).map(family -> commands(family, names, known)).orElse(List.of());
    if (known.isEmpty()) {
      return List.of(
          Remedy.of(
              "No copy was found. Install the package that has it"
                  + CauseContext.unlessImage(
                      facts,
                      " or, on a cluster, load its module. conda-forge has many libraries, and"
                          + " needs no root")
                  + "."
                  + (commands.isEmpty() ? "" : " This names the system's package:"),
              commands));
    }
    String text = advice(facts, known);
    if (!names.stream()
        .allMatch(name -> SystemLibrary.of(name).map(SystemLibrary::conda).isPresent())) {
      return List.of(Remedy.of(text, commands));
    }
    List<String> conda = packages(known, SystemLibrary::conda);
    PythonEnvironment environment = facts.python().environment();
    if (environment == null || environment.conda() == null || !environment.writable()) {
      return List.of(
          Remedy.of(
              text
                  + CauseContext.unlessImage(
                      facts, " Without root, install " + Words.and(conda) + " from conda-forge."),
              commands));
    }
    Remedy inConda =
        Remedy.of(
            text,
            environment.conda()
                + " install -y --freeze-installed -p "
                + Shell.quote(environment.prefix())
                + " -c conda-forge "
                + String.join(" ", conda));
    return commands.isEmpty()
        ? List.of(inConda)
        : List.of(inConda, Remedy.of("Install the system's package.", commands));
  }

  /** Where two parts of a project allow different versions, the rarer part decides. */
  private static List<SystemLibrary> libraries(List<String> names) {
    List<SystemLibrary> all =
        names.stream().flatMap(name -> SystemLibrary.of(name).stream()).distinct().toList();
    return all.stream()
        .filter(library -> all.stream().noneMatch(other -> other.narrows(library)))
        .toList();
  }

  /** An install of the packages that are known, and a search for the other names. */
  private static List<String> commands(
      Family family, List<String> names, List<SystemLibrary> known) {
    List<String> commands = new ArrayList<>();
    List<String> packages = packages(known, family::packageOf);
    if (!packages.isEmpty()) {
      commands.add(family.install + " " + String.join(" ", packages));
    }
    names.stream()
        .filter(name -> SystemLibrary.of(name).map(family::packageOf).isEmpty())
        .limit(MOST_SEARCHES)
        .forEach(name -> commands.add(family.search(name)));
    return commands;
  }

  private static String advice(Facts facts, List<SystemLibrary> known) {
    List<String> projects = known.stream().map(SystemLibrary::project).distinct().toList();
    Stream<String> remarks =
        known.stream().map(SystemLibrary::remark).filter(remark -> !remark.isEmpty()).distinct();
    String install =
        "Install "
            + Words.and(projects)
            + CauseContext.unlessImage(facts, " or, on a cluster, load its module")
            + ".";
    return Stream.concat(Stream.of(install), remarks).collect(Collectors.joining(" "));
  }

  private static List<String> packages(
      List<SystemLibrary> known, Function<SystemLibrary, @Nullable String> column) {
    return known.stream()
        .flatMap(library -> Stream.ofNullable(column.apply(library)))
        .distinct()
        .map(Shell::quote)
        .toList();
  }
}
