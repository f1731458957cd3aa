package rocvet.survey;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import rocvet.facts.Facts;
import rocvet.facts.Torch;
import rocvet.host.Host;
import rocvet.survey.python.SiteFolders;
import rocvet.testing.Needs;
import rocvet.testing.Patience;
import rocvet.testing.Run;
import rocvet.testing.Slow;
import rocvet.testing.StandInTorch;
import rocvet.testing.Tree;

/** Real interpreters, in real venvs. */
class PythonReaderTest {
  private final Tree files = Tree.temporary();
  private final Map<String, String> variables =
      new HashMap<>(Map.of("PATH", "/usr/bin:/bin", "HOME", files.root().toString()));

  @Test
  void theOrderOfChoiceIsTheDesigns() {
    variables.put("PATH", venv("path") + "/bin");
    assertThat(read(null).python().environment().chosenBy()).isEqualTo("python3 on PATH");
    venv("venv");
    assertThat(read(null).python().environment().prefix()).isEqualTo(files.at("venv"));
    venv(".venv");
    variables.putAll(Map.of("CONDA_PREFIX", venv("conda"), "CONDA_DEFAULT_ENV", "base"));
    assertThat(read(null).python().environment().prefix()).isEqualTo(files.at(".venv"));
    variables.put("CONDA_DEFAULT_ENV", "ml");
    assertThat(read(null).python().environment().prefix()).isEqualTo(files.at("conda"));
    variables.put("VIRTUAL_ENV", venv("active"));
    assertThat(read(null).python().environment().prefix()).isEqualTo(files.at("active"));
    assertThat(read("venv").python().environment().prefix()).isEqualTo(files.at("venv"));
  }

  @Test
  void torchIsFoundAsImportWouldFindItAndIsNeverImported() {
    var site = site(venv("env"));
    wheel(site, "2.1.0+cpu");
    files
        .write(site + "/torch/__init__.py", "open('imported', 'w')")
        .write("torch/__init__.py", "")
        .write("site.py", "open('imported', 'w')");
    assertThat(torch("env")).isEqualTo("2.1.0+cpu ENVIRONMENT");
    wheel("extra", "2.2.0+cpu");
    variables.put("PYTHONPATH", files.at("extra").toString());
    assertThat(torch("env")).isEqualTo("2.2.0+cpu PYTHONPATH");
    assertThat(files.at("imported")).doesNotExist();
  }

  @Test
  void anEditableInstallIsFollowed() {
    wheel("src/pytorch", "2.9.0a0+git1234");
    files.write(site(venv("env")) + "/easy-install.pth", files.at("src/pytorch") + "\n");
    assertThat(torch("env")).isEqualTo("2.9.0a0+git1234 EDITABLE");
  }

  @Test
  void theUserSiteCountsUnlessItIsTurnedOff() {
    wheel(site(venv("env", "--system-site-packages")).replaceFirst("^env", ".local"), "2.3.0+cpu");
    assertThat(torch("env")).isEqualTo("2.3.0+cpu USER_SITE");
    variables.put("PYTHONNOUSERSITE", "1");
    assertThat(read("env").torch().map(Torch::version)).isNotEqualTo(Optional.of("2.3.0+cpu"));
  }

  @Test
  @Slow
  void anInterpreterThatHangsIsKilledAndTheFoldersDecide() {
    wheel(site(venv("env")), "2.1.0+cpu");
    script("env/bin/python", "sleep 987 & echo $! > child; wait");
    var facts = read("env");
    assertThat(facts.torch().orElseThrow().version()).isEqualTo("2.1.0+cpu");
    assertThat(facts.gaps())
        .anyMatch(gap -> gap.reason().equals("no answer within 5 s") && !gap.decisive());
    Patience.assertThatProcessEnds(files.read("child").strip());
  }

  @Test
  void aBrokenInterpreterIsNoProofThatTorchIsAbsent() {
    venv("env");
    script("env/bin/python", "echo 'libpython3.so: cannot open' >&2; exit 127");
    assertThat(read("env").python().torchAbsent()).isFalse();
    assertThat(read("env").gaps()).anyMatch(gap -> gap.reason().contains("libpython3.so"));
  }

  @Test
  void aDanglingInterpreterLeavesTorchReadable() {
    wheel(site(venv("env")), "2.1.0+cpu");
    files.link("env/bin/python", "gone/python3.9");
    assertThat(torch("env/bin/python")).isEqualTo("2.1.0+cpu ENVIRONMENT");
    assertThat(read("env/bin/python").gaps())
        .anyMatch(gap -> gap.reason().contains("a broken link") && gap.decisive());
  }

  @Test
  void aWrapperAroundAContainerLeavesTorchUnknownAndGivesTheLineToUse() {
    Needs.privileges();
    wheel(site(venv("image")), "2.1.0+cpu");
    files.folder("inside");
    script(
        "bin/apptainer",
        "shift 2; exec unshare --mount sh -c 'mount --bind image inside && exec \"$@\"' - \"$@\"");
    script(
        "bin/python",
        "exec bin/apptainer exec /apps/pytorch-2.5.sif "
            + files.at("inside/bin/python")
            + " \"$@\"");
    var facts = read("bin/python");
    assertThat(facts.torch()).isEmpty();
    assertThat(facts.python().torchAbsent()).isFalse();
    assertThat(facts.gaps())
        .anySatisfy(
            gap ->
                assertThat(gap.command())
                    .startsWith("apptainer exec --rocm")
                    .contains("/apps/pytorch-2.5.sif"));
  }

  @Test
  void aRunningProgramGivesItsInterpreterAndVariables() throws IOException {
    wheel(site(venv("kernel")), "2.4.0+cpu");
    var builder =
        new ProcessBuilder(files.at("kernel/bin/python").toString(), "-uc", "print(); input()");
    builder.environment().put("HSA_OVERRIDE_GFX_VERSION", "10.3");
    var process = builder.start();
    try {
      assertThat(process.getInputStream().read()).isEqualTo('\n');
      var facts = take(new Survey.Request(null, process.pid(), List.of(), false));
      assertThat(facts.torch().orElseThrow().version()).isEqualTo("2.4.0+cpu");
      assertThat(facts.variables().get("HSA_OVERRIDE_GFX_VERSION")).hasValue("10.3");
    } finally {
      process.destroyForcibly();
    }
  }

  private String venv(String name, String... flags) {
    Run.of(Needs.program("python3"), "-m", "venv", "--without-pip", List.of(flags), files.at(name))
        .output();
    return files.at(name).toString();
  }

  private String site(String venv) {
    return files
        .root()
        .relativize(SiteFolders.under(Host.current(), Path.of(venv)).getFirst())
        .toString();
  }

  private void wheel(String site, String version) {
    new StandInTorch(files, site).wheel(version);
  }

  private void script(String path, String body) {
    files.remove(path).write(path, "#!/bin/sh\n" + body + "\n");
    assertThat(files.at(path).toFile().setExecutable(true)).isTrue();
  }

  private String torch(String python) {
    var torch = read(python).torch().orElseThrow();
    return torch.version() + " " + torch.placement();
  }

  private Facts read(String python) {
    return take(new Survey.Request(python, null, List.of(), false));
  }

  private Facts take(Survey.Request request) {
    return Survey.take(
        new Host(Path.of("/"), variables, files.root()),
        request,
        failure -> {
          throw new AssertionError(failure);
        });
  }
}
