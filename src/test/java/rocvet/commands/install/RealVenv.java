package rocvet.commands.install;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import rocvet.testing.Card;
import rocvet.testing.Listing;
import rocvet.testing.LocalIndexes;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.Run;
import rocvet.testing.Tree;
import rocvet.testing.UpstreamIndexes;

/** A test machine whose venv is a real one, after {@code pip install torch torchvision}. */
final class RealVenv {
  static final String SITE = Machine.VENV + "/lib/python3.11/site-packages";

  private static final Map<Tool, Tree> TEMPLATES = new EnumMap<>(Tool.class);
  private static LocalIndexes indexes;

  final Machine machine;
  final Tree files;
  final Path folder;
  final Map<String, String> variables;

  enum Tool {
    PIP_23_0_1,
    CURRENT_PIP,
    UV
  }

  RealVenv(Tool tool, Card... cards) throws IOException {
    machine = Machine.with(cards).without(Machine.VENV);
    files = machine.files();
    folder = files.at(Machine.VENV);
    // Hard links, as uv's cache and its other environments have to these files.
    Run.of("cp", "-al", template(tool).at("venv"), folder).output();
    // Python names its folders by their real paths, which must lead to the same place.
    files.link(files.root().toString(), "/").folder("/usr/bin");
    Files.createSymbolicLink(files.at("/usr/bin/uv"), uv());
    variables = variables(files.at(Machine.HOME));
    variables.forEach(machine::env);
  }

  static synchronized LocalIndexes indexes() throws IOException {
    if (indexes == null) {
      Needs.file(Path.of("/usr/bin/python3.11"));
      indexes = UpstreamIndexes.publish();
    }
    return indexes;
  }

  /** The stand-in for an index, below a host such as "cut/" if the address starts so. */
  static String url(String index) throws IOException {
    return indexes().redirect(index);
  }

  /** The environment that each is a copy of, with uv's cache beside it. */
  static synchronized Tree template(Tool tool) throws IOException {
    if (!TEMPLATES.containsKey(tool)) {
      var home = Tree.temporary();
      var site = home.at("venv/lib/python3.11/site-packages");
      var python = home.at("venv/bin/python");
      var variables = variables(home.root());
      if (tool == Tool.UV) {
        run(variables, uv(), "venv", "--python", "/usr/bin/python3.11", home.at("venv"));
      } else {
        run(variables, "/usr/bin/python3.11", "-m", "venv", "--without-pip", home.at("venv"));
      }
      if (tool == Tool.PIP_23_0_1) {
        var wheel = Needs.file(Path.of("/usr/share/python-wheels/pip-23.0.1-py3-none-any.whl"));
        run(variables, python, "-m", "zipfile", "-e", wheel, site);
      } else if (tool == Tool.CURRENT_PIP) {
        var current = Needs.environment("conda-build").resolve("lib/python3.11/site-packages");
        run(variables, "sh", "-c", "cp -a \"$0\"/pip \"$0\"/pip-*-info \"$1\"", current, site);
      }
      var install =
          tool == Tool.UV
              ? List.of(uv(), "pip", "install", "--python", python)
              : List.of(python, "-m", "pip", "install", "typing_extensions");
      run(variables, install, "torch", "torchvision");
      TEMPLATES.put(tool, home);
    }
    return TEMPLATES.get(tool);
  }

  /** With --yes, and no test, as the stand-in torch computes nothing. */
  Run.Result install(String index, String... more) throws IOException {
    return machine.run(
        Stream.concat(
                Stream.of("install", "--yes", "--no-test", "--index-url", url(index)),
                Stream.of(more))
            .toArray(String[]::new));
  }

  /** Runs the real uv in it, as its user would later. */
  void uvPip(String... words) {
    run(variables, uv(), "pip", List.of(words), "--python", folder.resolve("bin/python"));
  }

  /** Runs its real pip, likewise. */
  Run.Result pip(String... words) {
    return command(folder.resolve("bin/python"), "-B", "-m", "pip", List.of(words)).finish();
  }

  Run command(Object... words) {
    var run = Run.of(words).bare();
    variables.forEach(run::env);
    return run;
  }

  /** The variables still name the indexes, and so win over any file of this machine's. */
  RealVenv readingItsConfiguration() {
    variables.keySet().removeAll(List.of("PIP_CONFIG_FILE", "UV_NO_CONFIG"));
    var none = files.write("/etc/xdg/uv/uv.toml", "").at("/etc/xdg").toString();
    variables.put("XDG_CONFIG_DIRS", none);
    machine.env("PIP_CONFIG_FILE", null).env("UV_NO_CONFIG", null).env("XDG_CONFIG_DIRS", none);
    return this;
  }

  static String succeeded(Run.Result result) {
    assertThat(result.status()).as("%s%s", result.out(), result.err()).isZero();
    return result.out();
  }

  Map<String, String> listing() {
    return Listing.of(folder);
  }

  List<String> packages() {
    return Stream.of(files.at(SITE).toFile().list())
        .filter(name -> name.endsWith(".dist-info"))
        .map(name -> name.replace(".dist-info", ""))
        .toList();
  }

  static Path uv() {
    return Needs.environment("uv").resolve("bin/uv");
  }

  /** PyPI is configured as an extra index too, as on machines where a mirror is. */
  private static Map<String, String> variables(Path home) throws IOException {
    var variables = new HashMap<String, String>();
    for (var name :
        List.of("PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "UV_DEFAULT_INDEX", "UV_EXTRA_INDEX_URL")) {
      variables.put(name, url(UpstreamIndexes.PYPI));
    }
    variables.putAll(
        Map.of(
            "HOME", home.toString(),
            "PIP_CONFIG_FILE", "/dev/null",
            "PIP_DISABLE_PIP_VERSION_CHECK", "1",
            "UV_NO_CONFIG", "1",
            "UV_HTTP_RETRIES", "0"));
    return variables;
  }

  private static void run(Map<String, String> variables, Object... words) {
    var run = Run.of(words).bare();
    variables.forEach(run::env);
    run.output();
  }
}
