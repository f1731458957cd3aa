package rocvet.survey.python;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.ProjectLock;
import rocvet.facts.PythonPackage;
import rocvet.facts.Requirement;
import rocvet.facts.Version;
import rocvet.host.Host;
import rocvet.text.Toml;

/** Reads what {@code uv run} would install in a project's environment. */
public final class UvLock {
  public static final String FILE = "uv.lock";
  public static final String PROJECT = "pyproject.toml";
  public static final String ENVIRONMENT = "UV_PROJECT_ENVIRONMENT";

  private static final Pattern TORCH =
      Pattern.compile("\nname = \"(torch(?:vision|audio)?)\"\r?\nversion = \"([^\"\n]*)\"");

  private UvLock() {}

  /** The lock of the project that keeps that environment in step, if one does. */
  public static Optional<Path> of(Host host, Path prefix) {
    Path stated = Path.of(host.variable(ENVIRONMENT).orElse(".venv")).normalize();
    if (stated.isAbsolute() && host.real(stated).equals(host.real(prefix))) {
      return Stream.iterate(host.workingDirectory(), folder -> folder != null, Path::getParent)
          .map(folder -> folder.resolve(FILE))
          .filter(host::isFile)
          .findFirst();
    }
    // The variable may be meant for another project, or be set in this shell alone.
    return Stream.of(stated, Path.of(".venv"))
        .filter(name -> !name.isAbsolute() && prefix.endsWith(name))
        .map(name -> prefix.resolve("../".repeat(name.getNameCount()) + FILE).normalize())
        .filter(host::isFile)
        .findFirst();
  }

  /** Empty unless it would install a torch or a companion of which it has no ROCm build. */
  public static Optional<ProjectLock> withoutRocm(
      Host host, Path prefix, @Nullable Version python) {
    Path lock = of(host, prefix).orElse(null);
    if (lock == null
        || host.variable("UV_NO_SYNC")
            .filter(on -> on.matches("(?i)1|t(rue)?|y(es)?|on"))
            .isPresent()) {
      return Optional.empty();
    }
    try {
      String text = host.text(lock);
      // A project that offers a ROCm build among others leaves the choice to its user's options.
      Map<String, Boolean> rocm = new HashMap<>();
      TORCH
          .matcher(text)
          .results()
          .forEach(
              one -> rocm.merge(one.group(1), one.group(2).contains("rocm"), Boolean::logicalOr));
      if (!rocm.containsValue(false)) {
        return Optional.empty();
      }
      Toml uv = Toml.parse(host.text(lock.resolveSibling(PROJECT))).at("tool", "uv");
      List<String> pins =
          synced(text, uv, python).stream()
              .filter(pin -> !rocm.getOrDefault(pin.substring(0, pin.indexOf('=')), true))
              .toList();
      boolean sourced =
          uv.at("sources").entries().keySet().stream()
              .anyMatch(name -> pins.toString().contains(PythonPackage.normalName(name) + "=="));
      return Optional.of(new ProjectLock(lock, pins, sourced))
          .filter(_ -> !pins.isEmpty() && !uv.at("managed").text().equals("false"));
    } catch (IOException e) {
      // uv would stop at such a project too, and install nothing.
      return Optional.empty();
    }
  }

  /**
   * What is installed with no options, each as NAME==VERSION.
   *
   * @param uv the project's table [tool.uv]
   */
  public static Set<String> synced(String text, Toml uv, @Nullable Version python)
      throws IOException {
    // Nine tenths of a lock are its lists of wheels.
    Toml lock =
        Toml.parse(
            text.lines()
                .filter(line -> !line.startsWith("    { url = "))
                .collect(Collectors.joining("\n")));
    Map<String, List<Toml>> packages = new HashMap<>();
    Deque<Toml> open = new ArrayDeque<>();
    defaultGroups(lock.at("manifest", "dependency-groups"), uv).forEach(open::addAll);
    for (Toml each : lock.at("package").items()) {
      packages.computeIfAbsent(each.at("name").text(), _ -> new ArrayList<>()).add(each);
      boolean root =
          each.at("source").entries().values().stream().anyMatch(at -> at.text().equals("."));
      if (root) {
        open.addAll(each.at("dependencies").items());
        defaultGroups(each.at("dev-dependencies"), uv).forEach(open::addAll);
      }
    }
    Set<String> pins = new TreeSet<>();
    Set<Integer> followed = new HashSet<>();
    while (!open.isEmpty()) {
      Toml edge = open.pop();
      String name = edge.at("name").text();
      String version = edge.at("version").text();
      boolean applies =
          new Requirement(name, List.of(), List.of(), edge.at("marker").text())
              .applies(python, List.of());
      packages.getOrDefault(name, List.of()).stream()
          .filter(
              each -> applies && (version.isEmpty() || each.at("version").text().equals(version)))
          .findFirst()
          .ifPresent(
              each -> {
                pins.add(name + "==" + each.at("version").text());
                Stream.concat(
                        Stream.of(each.at("dependencies")),
                        edge.at("extra").items().stream()
                            .map(extra -> each.at("optional-dependencies", extra.text())))
                    .filter(list -> followed.add(list.start()))
                    .forEach(list -> open.addAll(list.items()));
              });
    }
    return pins;
  }

  private static Stream<List<Toml>> defaultGroups(Toml groups, Toml uv) {
    Toml stated = uv.at("default-groups");
    List<String> names =
        stated.exists() ? stated.items().stream().map(Toml::text).toList() : List.of("dev");
    return groups.entries().entrySet().stream()
        .filter(group -> stated.text().equals("all") || names.contains(group.getKey()))
        .map(group -> group.getValue().items());
  }
}
