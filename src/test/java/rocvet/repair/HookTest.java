package rocvet.repair;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Checked.assertThatCheck;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import rocvet.facts.Hook;
import rocvet.survey.variables.HookFile;
import rocvet.testing.Captured;
import rocvet.testing.Card;
import rocvet.testing.Listing;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.Run;
import rocvet.testing.StandInTorch;
import rocvet.testing.Tree;
import rocvet.text.Shell;

/** The hook in a real Python. Each case also holds rocvet's prediction against what Python saw. */
class HookTest {
  private static final String OVERRIDE = "HSA_OVERRIDE_GFX_VERSION";
  private static final String SHOW = "import os; print(os.environ.get('" + OVERRIDE + "'))";
  private static final List<String> MASKS =
      List.of("ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES");
  private final Tree files = Tree.temporary();
  private final Path python = files.at("venv/bin/python");
  private Path site;

  /** Applies `fix` on the machine, and gives a real venv its packages. */
  private void install(Machine machine) {
    install(machine, "conda-build", "3.11", Machine.SITE);
  }

  private void install(Machine machine, String base, String series, String from) {
    var result = machine.run("fix", "--yes");
    assertThat(result.status()).as(result.toString()).isZero();
    venv(base, series);
    site = machine.files().at(from);
    var own = "venv/lib/python" + series + "/site-packages";
    Run.of("ln", "-s", site, files.remove(own).at(own)).output();
  }

  private void install(String hook) {
    venv("conda-build", "3.11");
    files.write("venv/lib/python3.11/site-packages/" + HookFile.NAME, hook);
  }

  private void venv(String base, String series) {
    var interpreter = Needs.environment(base).resolve("bin/python" + series);
    Run.of(interpreter, "-m", "venv", "--without-pip", files.at("venv")).output();
  }

  /** What the code prints, on that machine and with those variables. */
  private String printed(Machine machine, String code, String... variables) {
    var command = Captured.on(machine.files().root(), python, "-W", "error", "-c", code).bare();
    Stream.of(variables).forEach(pair -> command.env(pair.split("=")[0], pair.split("=", 2)[1]));
    var run = command.finish();
    assertThat(run.err()).isEmpty();
    return run.out().strip();
  }

  private String seen(Machine machine, String name, String... variables) {
    var seen = printed(machine, SHOW.replace(OVERRIDE, name), variables);
    if (!site.startsWith(machine.files().root())) {
      Run.of("cp", "-a", site + "/.", machine.files().at(Machine.SITE)).output();
    }
    Stream.of(variables).forEach(pair -> machine.env(pair.split("=")[0], pair.split("=", 2)[1]));
    assertThat(machine.check().facts().variables().get(name).orElse("None")).isEqualTo(seen);
    Stream.of(variables).forEach(pair -> machine.env(pair.split("=")[0], null));
    return seen;
  }

  /** ROCm 6.0 has no override for one GPU alone. The first card is the one that was repaired. */
  private Machine repairedUnderAMask() {
    var machine =
        Machine.with(Card.RX_6700_XT, Card.RX_7900_XTX, Card.RX_6700_XT)
            .torch("2.4.0+rocm6.0", "gfx1030", "gfx1100");
    install(machine.env("HIP_VISIBLE_DEVICES", "0"));
    return machine.env("HIP_VISIBLE_DEVICES", null);
  }

  @Test
  void anOverrideHoldsOnlyWhileItsGpusAreTheVisibleOnes() {
    var machine = repairedUnderAMask();
    for (var name : MASKS) {
      assertThat(seen(machine, OVERRIDE, name + "=0")).isEqualTo("10.3.0");
      assertThat(seen(machine, OVERRIDE, name + "=1")).isEqualTo("None");
    }
    assertThat(seen(machine, OVERRIDE)).isEqualTo("None");
    assertThat(seen(machine, OVERRIDE, "HIP_VISIBLE_DEVICES=2,0")).isEqualTo("10.3.0");
    assertThat(seen(machine, OVERRIDE, "ROCR_VISIBLE_DEVICES=GPU-00A2")).isEqualTo("10.3.0");
    assertThat(seen(machine, OVERRIDE, "ROCR_VISIBLE_DEVICES=1,0", "HIP_VISIBLE_DEVICES=0"))
        .isEqualTo("None");
    assertThatCheck(machine.env("HIP_VISIBLE_DEVICES", "1")).isHealthy();
    assertThat(machine.run("check").out()).contains("not set with these GPUs");
  }

  @Test
  void underRandomMasksItIsAsPredictedAndNeverReachesTheOtherCard() {
    var machine = repairedUnderAMask();
    var entries =
        List.of(
            "0",
            "1",
            "2",
            "0",
            "2",
            "7",
            "-1",
            "",
            " 1",
            "01",
            "0x1",
            "GPU-00a1",
            "GPU-00a0",
            "GPU-00",
            "x");
    var random = new Random(12);
    var cases = new ArrayList<Map<String, String>>();
    for (int i = 0; i < 40; i++) {
      var masks = new TreeMap<String, String>();
      MASKS.stream()
          .filter(_ -> random.nextBoolean())
          .forEach(
              name ->
                  masks.put(
                      name,
                      random
                          .ints(1 + random.nextInt(2), 0, entries.size())
                          .mapToObj(entries::get)
                          .collect(Collectors.joining(","))));
      cases.add(masks);
    }
    var script =
        cases.stream()
            .map(
                masks ->
                    masks.entrySet().stream()
                            .map(mask -> Shell.assignment(mask.getKey(), mask.getValue()) + " ")
                            .collect(Collectors.joining())
                        + "\"$0\" -c \"$1\"\n")
            .collect(Collectors.joining());
    var seen =
        Captured.on(machine.files().root(), "sh", "-c", script, python, SHOW)
            .bare()
            .output()
            .lines()
            .toList();
    assertThat(seen).contains("10.3.0", "None");
    for (int i = 0; i < cases.size(); i++) {
      var masks = cases.get(i);
      MASKS.forEach(name -> machine.env(name, masks.get(name)));
      var diagnosis = machine.check();
      assertThat(diagnosis.facts().variables().get(OVERRIDE).orElse("None"))
          .as("%s", masks)
          .isEqualTo(seen.get(i));
      assertThat(diagnosis.prediction().visible())
          .as("%s", masks)
          .noneMatch(device -> device.number() == 1 && device.isOverridden());
    }
  }

  @Test
  void aMaskThatTheProgramSetsOrGivesAChildCountsToo() {
    var machine = repairedUnderAMask();
    var choose = "import os; os.environ['HIP_VISIBLE_DEVICES'] = '%s'; ";
    var inC = "os.system('printenv " + OVERRIDE + " || echo None')";
    assertThat(printed(machine, choose.formatted("1") + inC, "HIP_VISIBLE_DEVICES=0"))
        .isEqualTo("None");
    assertThat(printed(machine, choose.formatted("0") + inC)).isEqualTo("10.3.0");
    assertThat(
            printed(
                machine,
                "import os; del os.environ['HIP_VISIBLE_DEVICES']; " + SHOW,
                "HIP_VISIBLE_DEVICES=0"))
        .isEqualTo("None");
    var own = "import os; os.environ['" + OVERRIDE + "'] = '10.3.0'; ";
    assertThat(printed(machine, own + choose.formatted("1") + SHOW, "HIP_VISIBLE_DEVICES=0"))
        .isEqualTo("10.3.0");
    var child =
        "import os, subprocess, sys; subprocess.run([sys.executable, '-c', \""
            + SHOW
            + "\"], env={**os.environ, 'HIP_VISIBLE_DEVICES': '%s'})";
    assertThat(printed(machine, child.formatted("1"), "HIP_VISIBLE_DEVICES=0")).isEqualTo("None");
    assertThat(printed(machine, child.formatted("2"), "HIP_VISIBLE_DEVICES=0")).isEqualTo("10.3.0");
  }

  @Test
  void aProgramMayCopyRestoreAndEmptyItsEnvironment() {
    var program =
        """
        import os, pickle, subprocess
        from unittest import mock
        env, mask, name = os.environ, "HIP_VISIBLE_DEVICES", "HSA_OVERRIDE_GFX_VERSION"
        def patched(**values):
            with mock.patch.dict(env, **values): pass
        for case in [
            "env.update(dict(env, **{mask: '1'}))",
            "env.update(sorted(dict(env, **{mask: '1'}).items()))",
            "env.update(dict(env)); env[mask] = '1'",
            "patched(X='1'); env[mask] = '1'",
            "del env['ROCVET_SET_' + name]; env[mask] = '1'",
            "[env.pop(k) for k in list(env) if k.startswith(('HIP_', 'HSA_'))]",
            "env[mask] = '1'; assert env.pop(name, None) is None",
            "for k in list(env): del env[k]",
            "for k in list(os.environb): os.environb.pop(k)",
            "for k, v in env.items(): env[k] = '1' if k == mask else v",
            "del env[name]; patched(X='1'); env[mask] = '2'",
            "patched(**{mask: '1'}); assert pickle.loads(pickle.dumps(os.putenv)) is os.putenv",
            "del env[mask]; patched(**{mask: '0'}); env[mask] = '2'",
            "env[name] = '10.3.0'; patched(X='1'); env[mask] = '1'",
            "env[mask] = '1'; env.setdefault(name, '11.0.0'); env[mask] = '0'",
        ]:
            if not os.fork():
                exec(case)
                in_c = subprocess.getoutput("echo ${%s-None}" % name)
                assert str(os.getenv(name)) == str(dict(env).get(name)) == in_c, case
                print(in_c, end=" ", flush=True)
                os._exit(0)
            os.wait()
        """;
    assertThat(printed(repairedUnderAMask(), program, "HIP_VISIBLE_DEVICES=0"))
        .isEqualTo("None ".repeat(11) + "10.3.0 ".repeat(3) + "11.0.0");
  }

  @Test
  void aSettingLapsesWithItsTorchAndNotWithAReinstall() {
    var machine = Machine.with(Card.RADEON_780M, Card.RX_6700_XT).torch("2.8.0+rocm6.4", "gfx1030");
    install(machine);
    assertThat(seen(machine.torch("2.8.0+rocm6.4", "gfx1030"), OVERRIDE)).isEqualTo("10.3.0");
    assertThat(seen(machine, "CUDA_VISIBLE_DEVICES")).isEqualTo("1");
    assertThat(seen(machine, OVERRIDE, "HIP_VISIBLE_DEVICES=0")).isEqualTo("None");

    machine.torch("2.8.0+rocm6.4", "gfx1031", "gfx1103");
    assertThat(seen(machine, OVERRIDE)).isEqualTo("None");
    // Any torch would take the iGPU, which comes first.
    assertThat(seen(machine, "CUDA_VISIBLE_DEVICES")).isEqualTo("1");
    assertThatCheck(machine).isHealthy();

    assertThat(seen(machine.torch("2.9.1+rocm6.4", "gfx1030"), OVERRIDE)).isEqualTo("None");
    assertThat(machine.run("fix", "--yes").status()).isZero();
    assertThat(seen(machine, OVERRIDE)).isEqualTo("10.3.0");
    assertThat(machine.check().facts().variables().hook().entries()).hasSize(2);
    assertThat(seen(machine.without(Machine.SITE + "/torch"), OVERRIDE)).isEqualTo("None");
  }

  @Test
  void anIgpuAfterTheCardIsHiddenOnlyFromTheTorchThatLacksItsKernels() {
    var machine =
        Machine.with(Card.RX_7900_XTX, Card.RAPHAEL_IGPU).torch("2.8.0+rocm6.4", "gfx1100");
    machine.run("fix", "--yes", "igpu-selected");
    install(machine);
    assertThat(seen(machine, "CUDA_VISIBLE_DEVICES")).isEqualTo("0");
    assertThat(seen(machine.torch("2.9.1+rocm6.4", "gfx1100", "gfx1036"), "CUDA_VISIBLE_DEVICES"))
        .isEqualTo("None");
  }

  @Test
  void aTorchEarlierOnThePathIsAnotherTorch() {
    var machine = Machine.with(Card.RX_6700_XT).rocmTorch();
    install(machine);
    new StandInTorch(machine.files(), "/other").wheel("2.9.1+rocm6.4", "gfx1031");
    assertThat(printed(machine, SHOW, "PYTHONPATH=" + machine.files().at("/other")))
        .isEqualTo("None");
    assertThatCheck(machine.env("PYTHONPATH", "/other")).isHealthy();
  }

  @Test
  void aTorchLaterOnThePathIsFound() {
    var machine = Machine.with(Card.RX_6700_XT);
    // The path is the same on the machine and here.
    var later = files.at("later%41").toString();
    new StandInTorch(machine.files(), later).wheel("2.8.0+rocm6.4", "gfx1030");
    Run.of("ln", "-s", machine.files().at(later), later).output();
    install(machine.file(Machine.SITE + "/z.pth", later + "\n"));
    assertThat(seen(machine, OVERRIDE)).isEqualTo("10.3.0");
    new StandInTorch(machine.files(), later).wheel("2.9.1+rocm6.4", "gfx1031");
    assertThat(seen(machine, OVERRIDE)).isEqualTo("None");
  }

  @Test
  void aPythonWithStartFilesNeedsNoImportLine() {
    var machine = Machine.with(Card.RX_6700_XT).python("3.15.0").rocmTorch();
    var own = Machine.VENV + "/lib/python3.15/site-packages";
    var original = Listing.of(machine.files().at(own));
    install(machine, "python-3.15", "3.15", own);
    assertThat(machine.files().read(own + "/" + HookFile.NAME)).doesNotContain("import");
    assertThat(seen(machine, OVERRIDE)).isEqualTo("10.3.0");
    assertThat(seen(machine, OVERRIDE, "ROCVET_HOOK=0")).isEqualTo("None");
    assertThat(seen(machine.without(own + "/" + HookFile.START), OVERRIDE)).isEqualTo("None");
    assertThat(machine.run("fix", "--yes").status()).isZero();
    assertThat(seen(machine, OVERRIDE)).isEqualTo("10.3.0");
    assertThat(machine.run("undo", "--yes").status()).isZero();
    assertThat(Listing.of(machine.files().at(own))).isEqualTo(original);
  }

  @Test
  void theFirstReleasesHookStillWorksAndIsMadeSafe() {
    var machine = FirstRelease.machine().env("HIP_VISIBLE_DEVICES", "0");
    install(machine);
    machine.env("HIP_VISIBLE_DEVICES", null);
    assertThat(seen(machine, OVERRIDE, "HIP_VISIBLE_DEVICES=0")).isEqualTo("10.3.0");
    assertThat(seen(machine, OVERRIDE, "HIP_VISIBLE_DEVICES=1")).isEqualTo("None");
    machine.file(Machine.SITE + "/" + HookFile.NAME, FirstRelease.text(HookFile.NAME));
    assertThat(seen(machine, OVERRIDE, "HIP_VISIBLE_DEVICES=0")).isEqualTo("10.3.0");
  }

  @Test
  void anOverrideHoldsOnlyOnItsGpuAndYieldsToTheUser() {
    var machine = Machine.with(Card.RX_6700_XT).rocmTorch();
    install(machine);
    assertThat(seen(machine, OVERRIDE)).isEqualTo("10.3.0");
    assertThat(seen(Machine.with(2, Card.RX_6700_XT), OVERRIDE)).isEqualTo("10.3.0");
    assertThat(seen(Machine.with(Card.RX_7900_XTX), OVERRIDE)).isEqualTo("None");
    assertThat(seen(Machine.with(Card.RX_6700_XT, Card.RX_7900_XTX), OVERRIDE)).isEqualTo("None");
    assertThat(seen(Machine.with(), OVERRIDE)).isEqualTo("None");
    assertThat(seen(machine, OVERRIDE, OVERRIDE + "=10.3.1")).isEqualTo("10.3.1");
    assertThat(seen(machine, OVERRIDE, "ROCVET_HOOK=0")).isEqualTo("None");
    assertThat(seen(machine, OVERRIDE, OVERRIDE + "=11.0.0", "ROCVET_SET_" + OVERRIDE + "=11.0.0"))
        .isEqualTo("10.3.0");
    assertThat(seen(machine, OVERRIDE, OVERRIDE + "=10.3.1", "ROCVET_SET_" + OVERRIDE + "=11.0.0"))
        .isEqualTo("10.3.1");
  }

  @Test
  void anIgpuIsHiddenOnlyWhereNobodyChoseGpus() {
    var machine = Machine.with(Card.RAPHAEL_IGPU, Card.RX_7900_XTX).rocmTorch();
    install(machine);
    assertThat(seen(machine, "CUDA_VISIBLE_DEVICES")).isEqualTo("1");
    assertThat(seen(machine, "HIP_VISIBLE_DEVICES")).isEqualTo("None");
    assertThat(seen(machine, "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES=1")).isEqualTo("None");
    assertThat(seen(Machine.with(Card.RX_7900_XTX, Card.RAPHAEL_IGPU), "CUDA_VISIBLE_DEVICES"))
        .isEqualTo("None");
  }

  @Test
  void aValueStaysTextInAnyLocale() throws IOException {
    var value = "/a b/'q\" $x;%41+\\n\ncaf\u00e9";
    var settings =
        List.of(
            new Hook.Setting("ROCM_PATH", value, Hook.Scope.ANY, List.of(), "x"),
            new Hook.Setting("HIP_PATH", "/absent", Hook.Scope.FOLDER, List.of(), "x"),
            new Hook.Setting("ROCM_HOME", "/", Hook.Scope.USER, List.of("987654"), "x"));
    install(HookFile.format(settings));
    assertThat(HookFile.parse(HookFile.format(settings))).isEqualTo(settings);
    assertThat(
            Run.of(
                    python,
                    "-W",
                    "error",
                    "-c",
                    "import os; os.system('printenv ROCM_PATH HIP_PATH ROCM_HOME')")
                .bare()
                .env("LC_ALL", "C")
                .finish())
        .isEqualTo(new Run.Result(0, value + "\n", ""));
  }

  @Test
  void aDamagedSettingRaisesNothing() {
    install(
        HookFile.format(List.of(new Hook.Setting("A=B", "\0", Hook.Scope.ANY, List.of(), "x"))));
    assertThat(Run.of(python, "-c", "pass").finish()).isEqualTo(new Run.Result(0, "", ""));
  }
}
