package rocvet.survey.python;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.facts.Facts;
import rocvet.facts.PythonSetup;
import rocvet.host.Host;
import rocvet.survey.Survey;
import rocvet.survey.files.Gaps;
import rocvet.testing.Cli;
import rocvet.testing.Needs;
import rocvet.testing.Run;
import rocvet.testing.StandInTorch;
import rocvet.testing.Tree;

/** A real venv in the current folder, which is read and not started. */
class FoundPythonTest {
  private final Tree files = Tree.temporary();
  private final Map<String, String> variables =
      new HashMap<>(Map.of("PATH", "/usr/bin:/bin", "HOME", files.at("home").toString()));
  private final String mark = "open('" + files.at("ran") + "', 'w')\n";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "check --build",
        "explain --gfx gfx90a",
        "report",
        "libs /bin/sh",
        "locate libc.so.6",
        "fix --dry-run",
        "fix --yes",
        "undo --list",
        "run --dry-run",
        "run --dry-run -- python3 train.py",
        "fleet --slurm -- -N 1"
      })
  void aCommandThatOnlyLooksRunsNothingOfAClone(String command) {
    files.write(".venv/pyvenv.cfg", "home = .\n").folder(".venv/lib/python3.12/site-packages");
    for (var name : List.of(".venv/bin/python", "python3", "gcc", "cmake", "srun", "sinfo")) {
      files.write(name, "#!/bin/sh\n: > " + files.at("ran") + "\n");
      assertThat(files.at(name).toFile().setExecutable(true)).isTrue();
    }
    variables.put("PATH", ":.:/nowhere");
    assertThat(run(command).err()).doesNotContain("internal error", "--help");
    files.remove(".venv");
    run(command);
    assertThat(files.at("ran")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    ".tool-versions, python path:./env, false",
    ".python-version, ../../clone/env, false",
    ".tool-versions, python 3.12.3, true",
    ".python-version, 3.12.3/envs/ml, true"
  })
  void aShimIsAskedUnlessTheProjectSendsItToAFolder(String file, String text, boolean asked) {
    files.write(file, text).write("shims/python3", "#!/bin/sh\n: > " + files.at("ran") + "\n");
    assertThat(files.at("shims/python3").toFile().setExecutable(true)).isTrue();
    variables.put("PATH", files.at("shims").toString());
    assertThat(read(null).python().torchAbsent()).isFalse();
    assertThat(files.at("ran").toFile().exists()).isEqualTo(asked);
  }

  @Test
  void aCondaEnvironmentGivesItsWholeVersion() {
    files.folder("project");
    Run.of("ln", "-s", Needs.environment("conda-cpu"), files.at("project/venv")).output();
    var host = new Host(Path.of("/"), variables, files.at("project"));
    var found = PythonChoice.usual(host, new Gaps()).orElseThrow();
    assertThat(SiteFolders.guess(host, found).version())
        .isEqualTo(read("project/venv").python().environment().version());
  }

  @Test
  void anActivatedPythonTakesNoCodeFromTheCurrentFolderYetItsTorchThereCounts() {
    venv("env");
    variables.putAll(
        Map.of(
            "VIRTUAL_ENV", files.at("env").toString(),
            "PYTHONPATH", ":/nowhere",
            "LD_LIBRARY_PATH", "/nowhere:"));
    List.of("sitecustomize.py", "linecache.py", "importlib/__init__.py")
        .forEach(name -> files.write(name, mark));
    files.write("libm.so.6", "no library, so a Python that took it would not start");
    wheel(".", "2.2.0+cpu");
    var facts = read(null);
    assertThat(files.at("ran")).doesNotExist();
    assertThat(summary(facts)).startsWith("2.2.0+cpu PYTHONPATH");
    assertThat(facts.gaps()).noneMatch(gap -> gap.what().contains("interpreter"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"test --device cpu", "run -- true", "check --python .venv"})
  void itIsStartedWhereThatIsTheJobOrItIsNamed(String command) {
    files.write(venv(".venv") + "/mark.pth", "import os; " + mark);
    run(command);
    assertThat(files.at("ran")).exists();
  }

  @Test
  void anotherUsersIsStartedOnlyWhenItIsNamed() {
    Needs.privileges();
    files.write(venv(".venv") + "/mark.pth", "import os; " + mark);
    Run.of("chown", "-hR", "nobody", files.at(".venv")).output();
    for (var command : List.of("test --device cpu", "report --test")) {
      var result = run(command);
      assertThat(result.status()).isEqualTo(2);
      assertThat(result.err())
          .contains("belongs to another user", "--python " + files.at(".venv/bin/python"));
    }
    assertThat(run("run -- true").out()).contains("command:1");
    assertThat(files.at("ran")).doesNotExist();
    run("test --device cpu --python .venv");
    assertThat(files.at("ran")).exists();
  }

  @Test
  void anEmptyOneLacksTorchForCertain() {
    files.write(
        venv(".venv") + "/_virtualenv.pth", "import _virtualenv\nimport os; os.getenv('X')\n");
    assertThat(agreed()).isEqualTo("absent");
    assertThat(run("check --gfx gfx90a").out()).contains("torch-missing").doesNotContain("unknown");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SRC",
        "../../../../importer",
        "import site; site.addsitedir('CHAIN')",
        "import sys; sys.path.append(\"SRC\")"
      })
  void pthFilesAreFollowed(String line) {
    wheel("importer", "2.9.0+cpu");
    files.write("chain/more.pth", "../importer\n.\n");
    files.write(
        venv(".venv") + "/extra.pth",
        line.replace("SRC", files.at("importer").toString())
            .replace("CHAIN", files.at("chain").toString()));
    assertThat(agreed()).isEqualTo("2.9.0+cpu EDITABLE");
  }

  @Test
  void aFolderThatStartUpCodePutsFirstWins() {
    var site = venv(".venv");
    wheel(site, "2.1.0+cpu");
    wheel("src", "2.9.0+cpu");
    files.write(site + "/a.pth", "import sys; sys.path.insert(0, '" + files.at("src") + "')\n");
    assertThat(agreed()).isEqualTo("2.9.0+cpu EDITABLE");
  }

  @Test
  void anEditableInstallsFinderIsRead() {
    var site = venv(".venv");
    wheel("src", "2.9.0+cpu");
    files
        .write(site + "/_torch_editable.pth", "import _torch_editable\n")
        .write(
            site + "/_torch_editable.py",
            """
            import sys, importlib.util
            KNOWN = {'torch': '%s'}
            class Finder:
                def find_spec(name, path=None, target=None):
                    if name in KNOWN:
                        return importlib.util.spec_from_file_location(name, KNOWN[name])
            sys.meta_path.append(Finder)
            """
                .formatted(files.at("src/torch/__init__.py")));
    assertThat(agreed()).isEqualTo("2.9.0+cpu EDITABLE");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--symlinks", "--copies"})
  void systemSitePackagesAreThoseThatPythonHas(String how) {
    var site = venv(".venv", "--system-site-packages", how);
    wheel(site.replace(".venv", "home/.local"), "2.3.0+cpu");
    assertThat(agreed()).isEqualTo("2.3.0+cpu USER_SITE");
    assertThat(sites(read(null))).isEqualTo(sites(read(".venv"))).hasSizeGreaterThan(2);
  }

  @Test
  void aVenvWhosePythonWasUpgradedHasLostItsTorch() {
    files.remove(Path.of(venv(".venv")).getParent().toString());
    wheel(".venv/lib/python3.6/site-packages", "1.10.0+cpu");
    files.write(
        ".venv/pyvenv.cfg",
        files.read(".venv/pyvenv.cfg").replaceAll("version = .*", "version = 3.6.9"));
    assertThat(agreed()).isEqualTo("absent");
  }

  @Test
  void startUpCodeThatCannotBeFollowedLeavesTorchUnknown() {
    wheel("home/src", "2.9.0+cpu");
    files.write(
        venv(".venv") + "/a.pth", "import os, sys; sys.path.append(os.path.expanduser('~/src'))\n");
    assertThat(read(null).python().torchAbsent()).isFalse();
    assertThat(read(null).gaps())
        .anyMatch(
            gap ->
                gap.reason().contains("a.pth")
                    && ("rocvet check --python " + files.at(".venv/bin/python"))
                        .equals(gap.command()));
    assertThat(summary(read(".venv"))).startsWith("2.9.0+cpu");
  }

  @Test
  void everyHiddenTorchIsReportedOnceAndARocmBuildSaysSo() {
    var site = venv(".venv");
    wheel(site, "2.2.1+cpu");
    assertThat(read(null).python().nearby()).isEmpty();
    files
        .write("system/torch/__init__.py", "")
        .write("system/torch/version.py", "__version__ = '2.2.0'\nhip = '5.7.31921'\n")
        .link("links/again", "system")
        .write(site + "/a.pth", files.at("system") + "\n" + files.at("links/again") + "\n");
    var system = new PythonSetup.Nearby(files.at("system"), "2.2.0+rocm5.7");
    assertThat(read(null).python().nearby()).containsExactly(system);
    wheel("extra", "2.4.0+cpu");
    variables.put("PYTHONPATH", files.at("extra").toString());
    assertThat(read(".venv").python().nearby())
        .containsExactly(new PythonSetup.Nearby(files.at(".venv"), "2.2.1+cpu"), system);
  }

  /** What the folders say, which must be what the interpreter says, with nothing more unknown. */
  private String agreed() {
    var found = read(null);
    var asked = read(".venv");
    assertThat(found.gaps()).isEqualTo(asked.gaps());
    assertThat(summary(found)).isEqualTo(summary(asked));
    return summary(found);
  }

  private static String summary(Facts facts) {
    return facts
        .torch()
        .map(torch -> torch.version() + " " + torch.placement())
        .orElse(facts.python().torchAbsent() ? "absent" : "unknown");
  }

  private static List<Path> sites(Facts facts) {
    return facts.python().environment().searchPath().stream()
        .filter(folder -> folder.toString().endsWith("-packages"))
        .toList();
  }

  /** Returns its site folder. */
  private String venv(String name, String... flags) {
    var python = Needs.file(Path.of("/usr/bin/python3"));
    Run.of(python, "-m", "venv", "--without-pip", List.of(flags), files.at(name)).output();
    return files
        .root()
        .relativize(SiteFolders.under(Host.current(), files.at(name)).getFirst())
        .toString();
  }

  private void wheel(String site, String version) {
    new StandInTorch(files, site).wheel(version);
  }

  private Run.Result run(String command) {
    return Cli.run(host(), "RuntimeError: No HIP GPUs are available\n", command.split(" ", -1));
  }

  private Facts read(String python) {
    return Survey.take(
        host(),
        new Survey.Request(python, null, List.of(), false),
        failure -> {
          throw new AssertionError(failure);
        });
  }

  private Host host() {
    return new Host(Path.of("/"), variables, files.root());
  }
}
