package rocvet.causes.remedies;

import java.util.ArrayList;
import java.util.List;
import rocvet.facts.Requirement;
import rocvet.text.Toml;

/**
 * What a uv project's pyproject.toml needs in order to keep a ROCm stack. uv takes from an explicit
 * index only what the project itself names, so that is every package that only this index has.
 *
 * @param pins those packages
 * @param flat whether the index is a plain folder of wheels
 */
public record ProjectToml(List<Requirement> pins, String url, boolean flat) {
  public static final String INDEX = "rocm";

  /** Whoever shares the project from macOS or Windows keeps the torch that they have. */
  public static final String LINUX = "sys_platform == 'linux'";

  /** PyPI's Triton would write over triton-rocm's files. */
  public static final String NO_TRITON = "triton; sys_platform == 'never'";

  /** Whether a package is one of a ROCm stack's own. */
  public static boolean isRocms(String name, String version) {
    return name.matches("torch(vision|audio)?|triton")
        ? version.contains("rocm")
        : name.matches("(pytorch-)?triton-rocm|rocm(-sdk-.+|-bootstrap)?|amd-torch(vision)?-.+");
  }

  public static Requirement pin(String name, String version) {
    return new Requirement(name, List.of(), List.of("==" + version), "");
  }

  public List<String> dependencies() {
    return pins.stream().map(pin -> pin + "; " + LINUX).toList();
  }

  public boolean shutsOutTriton() {
    return pins.stream().anyMatch(pin -> pin.name().endsWith("triton-rocm"));
  }

  /** The lines of [tool.uv.sources]. */
  public List<String> sources() {
    return pins.stream()
        .map(
            pin -> "%s = [{ index = \"%s\", marker = \"%s\" }]".formatted(pin.name(), INDEX, LINUX))
        .toList();
  }

  /** Without "explicit", numpy too would come from this index. */
  public List<String> index() {
    List<String> lines = new ArrayList<>(List.of("[[tool.uv.index]]"));
    lines.addAll(List.of("name = " + Toml.quote(INDEX), "url = " + Toml.quote(url)));
    if (flat) {
      lines.add("format = \"flat\"");
    }
    lines.add("explicit = true");
    return lines;
  }

  /** For someone who makes the edit by hand. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    lines.add("# Add these to the tables of pyproject.toml, in place of its lines for these");
    lines.add("# packages. Then run: uv lock");
    lines.addAll(List.of("[project]", "dependencies = ["));
    dependencies().forEach(each -> lines.add("    " + Toml.quote(each) + ","));
    lines.add("]");
    if (shutsOutTriton()) {
      lines.addAll(List.of("[tool.uv]", "override-dependencies = [" + Toml.quote(NO_TRITON) + "]"));
    }
    lines.add("[tool.uv.sources]");
    lines.addAll(sources());
    lines.addAll(index());
    return lines;
  }
}
