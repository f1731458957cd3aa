package rocvet.survey.python;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rocvet.host.Host;
import rocvet.testing.Cli;
import rocvet.testing.Needs;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;
import rocvet.testing.StandInTorch;
import rocvet.testing.Tree;

/** What the real conda, uv and Jupyter make is found from the wrong folder, and by its name. */
class RealEnvironmentsTest {
  private static final String OVERRIDE = "HSA_OVERRIDE_GFX_VERSION";
  private static final String KERNEL = ".local/share/jupyter/kernels/lab/kernel.json";

  /**
   * Starts a kernel as a notebook does, over files in place of ports, and prints a cell's output.
   */
  private static final String NOTEBOOK =
      """
      import sys
      from jupyter_client import KernelManager
      manager = KernelManager(kernel_name="lab", transport="ipc", ip="socket")
      manager.start_kernel()
      try:
          client = manager.client()
          client.start_channels()
          client.wait_for_ready(120)
          client.execute_interactive(sys.argv[1], timeout=120)
      finally:
          manager.shutdown_kernel(now=True)
      """;

  private final Tree home = Tree.temporary();

  @Test
  void aCondaEnvironment() {
    var real = Needs.environment("conda-cpu");
    // micromamba enters in conda's list each environment that it changes.
    inHome(
            Needs.program("micromamba"),
            "create",
            "-qy",
            "--offline",
            "-r",
            home.at("apps"),
            "-n",
            "bare")
        .output();
    assertThat(CondaEnvironments.named(host("elsewhere"), "bare"))
        .containsExactly(home.at("apps/envs/bare"));
    home.write(".conda/environments.txt", home.read(".conda/environments.txt") + real + "\n");

    assertThat(json("elsewhere", "check", "--python", "conda-cpu").get("torch.version"))
        .isEqualTo("2.7.1");
    assertThat(json("elsewhere", "envs", "--gfx", "gfx90a").list("environments"))
        .filteredOn(each -> each.get("name").equals("conda-cpu"))
        .extracting(each -> each.get("kind") + " " + each.each("findings", "id").getFirst())
        .containsExactly("conda cpu-wheel");
    assertThat(rocvet("elsewhere", "check", "--gfx", "gfx90a"))
        .containsSubsequence(
            "is not installed in this Python, but",
            "Fix:",
            "rocvet check --python " + real + " --gfx gfx90a",
            "Or:");
  }

  @Test
  void aUvProject() {
    var uv = Needs.environment("uv").resolve("bin/uv");
    inHome(
            uv,
            "init",
            "--offline",
            "--no-workspace",
            "-p",
            Needs.program("python3"),
            home.at("code/net"))
        .output();
    inHome(uv, "sync", "--offline", "--no-install-project", "--project", home.at("code/net"))
        .output();
    var venv = home.at("code/net/.venv").toString();
    assertThat(json("code/net/src/deep", "check").get("python.prefix")).isEqualTo(venv);
    assertThat(json("elsewhere", "check", "--python", "../code/net").get("python.prefix"))
        .isEqualTo(venv);
    assertThat(json("elsewhere", "check", "--python", "net").get("python.kind")).isEqualTo("uv");
    assertThat(json("elsewhere", "envs").each("environments", "path")).contains(venv);
  }

  @Test
  void anIpykernelByItsNameAndFromItsNotebook() {
    var jupyter = Needs.environment("jupyter");
    var python = jupyter.resolve("bin/python");
    new StandInTorch(home, "torch").wheel("2.8.0+rocm6.4", "gfx1030", "gfx1100");
    inHome(
            python,
            "-m",
            "ipykernel",
            "install",
            "--user",
            "--name",
            "lab",
            "--display-name",
            "Übung",
            "--env",
            OVERRIDE,
            "10.3.0",
            "--env",
            "PYTHONPATH",
            home.at("torch"))
        .output();
    var named = json("elsewhere", "check", "--python", "lab", "--gfx", "gfx1100");
    assertThat(named.each("findings", "id")).contains("wrong-gfx-override");

    // An active venv is that of the shell that started Jupyter, and not the notebook's.
    var cell =
        "!"
            + Needs.launcher()
            + " check --json --gfx gfx1100 > seen.json\n!"
            + Needs.launcher()
            + " fix nvidia-smi-missing\n!"
            + Needs.launcher()
            + " fix --yes --json --gfx gfx1100 wrong-gfx-override > fixed.json";
    var original = home.read(KERNEL);
    var printed =
        inHome(python, "-c", NOTEBOOK, cell)
            .env("VIRTUAL_ENV", Needs.environment("pip-cpu"))
            .output();
    var inside = ParsedJson.parse(home.read("seen.json"));
    assertThat(inside.get("python.prefix")).isEqualTo(jupyter.toString());
    assertThat(inside.get("python.chosen_by")).isEqualTo("this notebook's kernel");
    assertThat(remedy(inside)).isEqualTo(remedy(named));
    assertThat(printed).contains("add --yes");

    var fixed = ParsedJson.parse(home.read("fixed.json"));
    assertThat(fixed.each("repairs", "result")).containsExactly("done");
    assertThat(fixed.list("findings")).isEmpty();
    assertThat(home.read(KERNEL)).contains("PYTHONPATH").doesNotContain(OVERRIDE);

    home.write(KERNEL, "\uFEFF" + original.replace("\n", "\r\n"));
    inHome("bash", "-ec", remedy(named)).output();
    assertThat(json("elsewhere", "check", "--python", "Übung", "--gfx", "gfx1100").get("verdict"))
        .isEqualTo("ok");
    assertThat(inHome(python, "-m", "jupyter", "kernelspec", "list", "--json").output())
        .contains("PYTHONPATH")
        .doesNotContain(OVERRIDE);
  }

  private static String remedy(ParsedJson check) {
    return check.list("findings").getFirst().list("remedy.commands").getFirst().value().toString();
  }

  private Run inHome(Object... command) {
    return Run.of(command).bare().env("HOME", home.root()).env("LC_ALL", "C.UTF-8").in(home.root());
  }

  private Host host(String folder) {
    return new Host(
        Path.of("/"),
        Map.of("PATH", "/usr/bin:/bin", "HOME", home.root().toString()),
        home.folder(folder).at(folder));
  }

  private String rocvet(String folder, String... arguments) {
    return Cli.run(host(folder), "", arguments).out();
  }

  private ParsedJson json(String folder, String... arguments) {
    var words = Stream.concat(Stream.of(arguments), Stream.of("--json"));
    return ParsedJson.parse(rocvet(folder, words.toArray(String[]::new)));
  }
}
