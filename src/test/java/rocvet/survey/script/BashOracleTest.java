package rocvet.survey.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import rocvet.host.Host;
import rocvet.testing.Needs;
import rocvet.testing.Run;
import rocvet.testing.Tree;

/** Real bash runs each script, and a real Python prints what it is given. */
class BashOracleTest {
  private static final int SCRIPTS = 200;
  private static final String PRINTS =
      "import posix, sys\n"
          + "for k, v in posix.environ.items():\n"
          + "  sys.stdout.buffer.write(k + b'=' + v + b'\\0')\n";

  @Test
  void predictsWhatPythonGetsOrSaysUnknown() throws IOException {
    var bash = Needs.program("bash");
    var files =
        Tree.temporary()
            .write("/lines", "one\ntwo\n")
            .write("/sub/lines", "three\n")
            .write(
                "/more.sh", "VB=sourced\nexport VC=\"$VA.s\"\n[ -n \"$VD\" ] && return\nVD=late\n")
            .write(
                "/bin/python", "#!" + Needs.file(Path.of("/usr/bin/python3")) + " -IS\n" + PRINTS);
    var home = files.root().toRealPath();
    assertThat(files.at("/bin/python").toFile().setExecutable(true)).isTrue();
    var given =
        Map.of(
            "HOME",
            home.toString(),
            "PATH",
            home + "/bin:/usr/bin:/bin",
            "INHERITED",
            "a.1",
            "LC_ALL",
            "C.UTF-8");
    int known = 0;
    var wrong = new ArrayList<String>();
    for (int seed = 0; seed < SCRIPTS; seed++) {
      var text = new ScriptGenerator(seed).script();
      var script = Files.writeString(home.resolve("run.sh"), text);
      var run = Run.of(bash, script).in(home).bare();
      given.forEach(run::env);
      var real = new HashMap<String, String>();
      for (var entry : run.finish().out().split("\0", -1)) {
        real.put(entry.replaceFirst("(?s)=.*", ""), entry.substring(entry.indexOf('=') + 1));
      }
      assertThat(real).as("seed %d:%n%s", seed, text).containsKey("HOME");
      var launch =
          ScriptReader.read(new Host(Path.of("/"), given, home), script).launches().getFirst();
      assertThat(launch.python().interpreter()).as(text).isIn(home.resolve("bin/python"), null);
      for (var name : ScriptGenerator.NAMES) {
        if (!launch.mayBeAnything(name)) {
          if (!Objects.equals(launch.value(name), real.get(name))) {
            wrong.add(
                "seed %d: %s is %s, not %s:%n%s"
                    .formatted(seed, name, real.get(name), launch.value(name), text));
          }
          known++;
        }
      }
    }
    wrong.sort(Comparator.comparing(String::length));
    assertThat(wrong.stream().limit(5)).as("the shortest of %d", wrong.size()).isEmpty();
    assertThat(known)
        .as("values that were not just called unknown")
        .isGreaterThan(SCRIPTS * ScriptGenerator.NAMES.size() * 3 / 4);
  }
}
