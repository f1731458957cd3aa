package rocvet.causes.remedies;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.facts.PythonPackage;
import rocvet.testing.Machine;
import rocvet.testing.Tree;
import rocvet.testing.Upstream;

/** Does to a machine what a remedy's printed commands would do, and fails on any other command. */
final class PastedCommands {
  private static final Pattern PIN = Pattern.compile("([a-z-]+)(?:\\[(.*)])?==(.+)");

  private final Machine machine;

  PastedCommands(Machine machine) {
    this.machine = machine;
  }

  void run(List<String> commands) {
    commands.stream().flatMap(line -> Stream.of(line.split(" && "))).forEach(this::run);
  }

  private void run(String line) {
    var words = Stream.of(line.split(" ")).map(word -> word.replace("'", "")).toList();
    if (line.startsWith("export ")) {
      machine.env(words.get(1).split("=")[0], words.get(1).split("=", 2)[1]);
    } else if (line.startsWith("unset ")) {
      machine.env(words.get(1), null);
    } else if (line.startsWith("uv venv --python ")) {
      machine.python(Machine.HOME + "/venvs/rocm", words.get(3) + ".0");
    } else if (line.contains("pip uninstall -y ")) {
      words.subList(words.indexOf("-y") + 1, words.size()).forEach(name -> forget(name + "-"));
    } else if (line.contains("pip install ")) {
      words.stream()
          .map(PIN::matcher)
          .filter(Matcher::matches)
          .forEach(pin -> install(pin, words.getLast()));
    } else {
      assertThat(line).startsWith("source ");
    }
  }

  private void install(Matcher pin, String index) {
    var version = pin.group(3);
    var local = PythonPackage.localPart(version);
    boolean amds = local.matches("rocm(7\\.14|10\\.[0-9])\\.[0-9]");
    assertThat(index)
        .isEqualTo(
            !amds
                ? "https://download.pytorch.org/whl/" + local
                : local.startsWith("rocm7")
                    ? "https://repo.amd.com/rocm/whl-multi-arch/"
                    : "https://stable.repo.amd.com/rocm/whl-next/");
    if (pin.group(2) == null
        && names(machine.files().at(machine.site())).contains("torch-" + version + ".dist-info")) {
      return;
    }
    forget(pin.group(1) + "-");
    if (!pin.group(1).equals("torch")) {
      machine.installed(pin.group(1), version);
      return;
    }
    var extras =
        pin.group(2) == null ? new String[0] : pin.group(2).replace("device-", "").split(",");
    // As pip does, it replaces the packages of the same names, and leaves all others.
    var fetched = Tree.temporary();
    Upstream.install(fetched, "/site", version, extras);
    names(fetched.at("/site")).stream()
        .filter(name -> name.endsWith(".dist-info"))
        .forEach(name -> forget(name.substring(0, name.indexOf('-') + 1)));
    fetched.remove("/");
    Upstream.install(machine, version, extras);
  }

  private void forget(String nameAndDash) {
    var start = nameAndDash.substring(0, nameAndDash.length() - 1).replace('-', '_') + "-";
    names(machine.files().at(machine.site())).stream()
        .filter(name -> name.startsWith(start))
        .forEach(name -> machine.without(machine.site() + "/" + name));
  }

  private static List<String> names(Path folder) {
    return List.of(folder.toFile().list());
  }
}
