package rocvet.commands.install;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rocvet.causes.remedies.ProjectToml;
import rocvet.facts.PythonPackage;
import rocvet.facts.Requirement;
import rocvet.repair.Distribution;
import rocvet.text.Toml;

/**
 * Writes a ROCm stack into a pyproject.toml, for Linux alone, and leaves all its other bytes as
 * they are. {@code uv add} would take torch away from the project's other platforms.
 */
final class PyprojectEdit {
  private static final String ELSEWHERE = "sys_platform != 'linux'";
  private static final String ODD_FORM =
      "its tables are written in a form that rocvet does not edit";

  private final ProjectToml wanted;
  private final String newline;
  private String text;
  private Toml root;

  private PyprojectEdit(String text, ProjectToml wanted) throws IOException {
    this.text = text;
    this.wanted = wanted;
    newline = text.contains("\r\n") ? "\r\n" : "\n";
    root = Toml.parse(text);
  }

  /** Fails, with the reason, where the project has made a choice that this would undo. */
  static String apply(String text, ProjectToml wanted) throws IOException {
    return new PyprojectEdit(text, wanted).apply();
  }

  /** The CUDA packages that the project itself asks for, and {@code uv run} would bring back. */
  static List<String> cudaPackages(Toml project) {
    return requirements(project).stream()
        .flatMap(each -> Requirement.parse(each.text()).stream())
        .map(Requirement::name)
        .filter(name -> name.matches(Installed.OF_NVIDIA))
        .toList();
  }

  /** What the project asks of torch and its companions on Linux. */
  static List<Requirement> caps(Toml project) {
    return requirements(project).stream()
        .flatMap(each -> Requirement.parse(each.text()).stream())
        .filter(each -> Requirements.STACK.contains(each.name()) && each.applies(null, List.of()))
        .filter(each -> !each.marker().equals(ProjectToml.LINUX))
        .toList();
  }

  private String apply() throws IOException {
    Toml project = root.at("project");
    if (!project.exists()
        || project.at("dynamic").items().stream()
            .anyMatch(key -> key.text().equals("dependencies"))) {
      throw new IOException("it does not list the project's dependencies");
    }
    if (project.start() < 0) {
      throw new IOException(ODD_FORM);
    }
    boolean again = removeEarlierEdit();
    List<Toml> all = new ArrayList<>(requirements(root));
    all.sort(Comparator.comparingInt(Toml::start).reversed());
    for (Toml each : all) {
      narrow(each);
    }
    addItems(List.of("project"), "dependencies", wanted.dependencies());
    if (wanted.shutsOutTriton() && find(overrides(), ProjectToml.NO_TRITON).isEmpty()) {
      addItems(List.of("tool", "uv"), "override-dependencies", List.of(ProjectToml.NO_TRITON));
    }
    addLines(List.of("tool", "uv", "sources"), wanted.sources());
    addIndex(again);
    return text;
  }

  /** Returns whether there was one. It is known by the form of its sources. */
  private boolean removeEarlierEdit() throws IOException {
    List<String> own = new ArrayList<>();
    for (Map.Entry<String, Toml> source : root.at("tool", "uv", "sources").entries().entrySet()) {
      List<Toml> choices = source.getValue().items();
      if (choices.size() == 1
          && source.getValue().start() >= 0
          && choices.getFirst().at("index").text().equals(ProjectToml.INDEX)
          && choices.getFirst().at("marker").text().equals(ProjectToml.LINUX)) {
        own.add(source.getKey());
      } else if (Distribution.isOfTheStack(PythonPackage.normalName(source.getKey()))) {
        throw new IOException("it has a source of its own for " + source.getKey());
      }
    }
    for (String name : own) {
      Toml source = root.at("tool", "uv", "sources", name);
      replace(startOfLine(source.start()), endOfLine(source.end()), "");
      for (Toml each : root.at("project", "dependencies").items().reversed()) {
        if (Requirement.parse(each.text())
            .filter(pin -> pin.name().equals(name) && pin.marker().equals(ProjectToml.LINUX))
            .isPresent()) {
          removeItem(each);
        }
      }
    }
    Optional<Toml> override = find(overrides(), ProjectToml.NO_TRITON);
    if (!own.isEmpty() && !wanted.shutsOutTriton() && override.isPresent()) {
      removeItem(override.get());
    }
    return !own.isEmpty();
  }

  /** A requirement that the new build does not meet goes on to hold for the other platforms. */
  private void narrow(Toml literal) throws IOException {
    Requirement old = Requirement.parse(literal.text()).orElse(null);
    if (old == null || !old.applies(null, List.of())) {
      return;
    }
    String asked = literal.text().split(";", -1)[0].strip();
    if (wanted.pins().stream()
        .filter(pin -> pin.name().equals(old.name()))
        .anyMatch(pin -> asked.contains("@") || !old.admits(pin.pinned().orElse("")))) {
      String marker =
          old.marker().isEmpty() ? ELSEWHERE : "(" + old.marker() + ") and " + ELSEWHERE;
      replace(
          literal.start(),
          literal.end(),
          Toml.quote(asked + (asked.contains("@") ? " ; " : "; ") + marker.replace('"', '\'')));
    }
  }

  private void addIndex(boolean again) throws IOException {
    Toml indexes = root.at("tool", "uv", "index");
    Toml same =
        indexes.items().stream()
            .filter(each -> each.at("name").text().equals(ProjectToml.INDEX))
            .findFirst()
            .orElse(null);
    if (same != null && same.at("url").text().equals(wanted.url())) {
      return;
    }
    if (indexes.start() >= 0 || (same != null && !again)) {
      throw new IOException("its own indexes leave no place for one named " + ProjectToml.INDEX);
    }
    if (same == null) {
      append(wanted.index());
    } else {
      int last = same.entries().values().stream().mapToInt(Toml::end).max().orElse(same.end());
      replace(same.start(), endOfLine(last), lines(wanted.index()));
    }
  }

  private void addItems(List<String> table, String key, List<String> items) throws IOException {
    List<String> rows = items.stream().map(item -> "    " + Toml.quote(item) + ",").toList();
    Toml array = root.at(table.toArray(String[]::new)).at(key);
    if (!array.exists()) {
      addLines(
          table,
          Stream.of(List.of(key + " = ["), rows, List.of("]")).flatMap(List::stream).toList());
      return;
    }
    int inside = array.start() + 1;
    String rest = text.substring(inside, endOfLine(inside)).strip();
    if (rest.isEmpty() || rest.startsWith("#")) {
      replace(endOfLine(inside), endOfLine(inside), lines(rows));
    } else {
      replace(inside, inside, newline + lines(rows) + (rest.startsWith("]") ? "" : "    "));
    }
  }

  /** After the table's last value, so that a comment stays with the line below it. */
  private void addLines(List<String> keys, List<String> rows) throws IOException {
    Toml table = root.at(keys.toArray(String[]::new));
    if (table.start() < 0) {
      append(Stream.concat(Stream.of("[" + String.join(".", keys) + "]"), rows.stream()).toList());
      return;
    }
    if (text.charAt(table.start()) == '{') {
      throw new IOException(ODD_FORM);
    }
    int last =
        table.entries().values().stream()
            .filter(
                value ->
                    text.substring(0, Math.max(0, value.start())).stripTrailing().endsWith("="))
            .mapToInt(Toml::end)
            .max()
            .orElse(table.end());
    int at = endOfLine(last);
    replace(at, at, (text.charAt(at - 1) == '\n' ? "" : newline) + lines(rows));
  }

  private void append(List<String> rows) throws IOException {
    replace(
        text.length(), text.length(), (text.endsWith("\n") ? "" : newline) + newline + lines(rows));
  }

  private void removeItem(Toml item) throws IOException {
    String after = text.substring(item.end(), endOfLine(item.end())).replaceFirst("^\\s*,", "");
    boolean alone =
        after.isBlank() && text.substring(startOfLine(item.start()), item.start()).isBlank();
    replace(
        alone ? startOfLine(item.start()) : item.start(),
        endOfLine(item.end()),
        alone ? "" : after);
  }

  private void replace(int start, int end, String other) throws IOException {
    text = text.substring(0, start) + other + text.substring(end);
    try {
      root = Toml.parse(text);
    } catch (IOException e) {
      throw new IOException(ODD_FORM, e);
    }
  }

  private String lines(List<String> rows) {
    return rows.stream().map(row -> row + newline).collect(Collectors.joining());
  }

  private int startOfLine(int at) {
    return text.lastIndexOf('\n', at - 1) + 1;
  }

  private int endOfLine(int at) {
    int feed = text.indexOf('\n', at);
    return feed < 0 ? text.length() : feed + 1;
  }

  private Toml overrides() {
    return root.at("tool", "uv", "override-dependencies");
  }

  private static Optional<Toml> find(Toml array, String item) {
    return array.items().stream().filter(each -> each.text().equals(item)).findFirst();
  }

  private static List<Toml> requirements(Toml root) {
    Toml uv = root.at("tool", "uv");
    return Stream.of(
            List.of(root.at("project", "dependencies")),
            root.at("project", "optional-dependencies").entries().values(),
            root.at("dependency-groups").entries().values(),
            List.of(uv.at("dev-dependencies"), uv.at("constraint-dependencies")),
            List.of(uv.at("override-dependencies")))
        .flatMap(arrays -> arrays.stream().flatMap(array -> array.items().stream()))
        .toList();
  }
}
