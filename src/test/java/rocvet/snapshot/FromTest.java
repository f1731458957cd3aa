package rocvet.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.snapshot.Fixtures.elsewhere;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rocvet.host.Host;
import rocvet.testing.BuildMachine;
import rocvet.testing.Captured;
import rocvet.testing.Card;
import rocvet.testing.Cli;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;
import rocvet.testing.Slow;
import rocvet.testing.Tree;

/** A snapshot gives the same findings anywhere. */
@Slow
class FromTest {
  private static final String NO_KERNEL = "RuntimeError: HIP error: invalid device function\n";

  @Test
  void everyFixtureIsJudgedAsOnItsMachine() {
    Fixtures.all()
        .forEach(
            (name, machine) ->
                same(
                    name,
                    // A script is followed only on its own machine, and a .env file nowhere.
                    machine
                        .without(Machine.HOME + "/project/run.sh")
                        .file(Machine.HOME + "/project/.env", "HSA_XNACK=1\n")
                        .host(),
                    machine.host().exists(Path.of(BuildMachine.SDK)) ? "--build" : "--debug"));
  }

  @Test
  void everyCapturedMachineIsJudgedAsItself() throws IOException {
    var torch = Fixtures.radeon().files().at(Machine.VENV);
    for (var name : Captured.expected().keySet()) {
      var copy = Tree.temporary();
      Run.of("cp", "-al", Captured.folder(name) + "/.", torch, copy.root()).output();
      same(name, new Host(copy.root(), Map.of("VIRTUAL_ENV", "/venv"), Path.of("/")), "--debug");
    }
  }

  @Test
  void aRealEnvironmentIsJudgedAsItself() {
    var host = Host.current();
    var variables =
        Map.of(
            "VIRTUAL_ENV",
            Needs.environment("pip-cpu").toString(),
            "PATH",
            "/usr/bin",
            "HOME",
            System.getProperty("user.home"));
    same("pip-cpu", host.as(variables, host.workingDirectory()), "--gfx=gfx1100");
  }

  @Test
  void explainChecksALogAgainstTheSnapshot() {
    for (var machine : List.of(Machine.with(Card.RX_6700_XT).rocmTorch(), Fixtures.radeon())) {
      var report = machine.run("report", "--no-redact").out();
      assertThat(
              asIfHere(
                  elsewhere(report, NO_KERNEL, "explain", "--from", "given"),
                  "run your program again"))
          .isEqualTo(Cli.run(machine.host(), NO_KERNEL, "explain"));
    }
    var report = Machine.with(Card.RX_6700_XT).rocmTorch().run("report").out();
    assertThat(elsewhere(report, NO_KERNEL, "explain", "--from", "given").out())
        .contains("Confirmed: torch-kernels-missing");
  }

  @Test
  void gfxJudgesTheSnapshotsEnvironmentForAnotherGpu() {
    var machine = Fixtures.radeon();
    var result =
        elsewhere(
            "",
            machine.run("report", "--no-redact").out(),
            "check",
            "--from",
            "-",
            "--gfx",
            "gfx1031");
    assertThat(asIfHere(result)).isEqualTo(machine.run("check", "--gfx", "gfx1031"));
    assertThat(result.status()).isOne();
  }

  @Test
  void optionsThatNeedTheMachineAreRefused() {
    var report = Fixtures.radeon().run("report").out();
    assertThat(elsewhere(report, "", "report", "--from", "given", "--python", "/").err())
        .contains("--python cannot be used with --from");
    assertThat(elsewhere(report, "", "check", "--from", "given", "--build").err())
        .contains("`rocvet report --build`");
    assertThat(elsewhere(report, "", "explain", "--from", "-").err())
        .contains("cannot both come from standard input");
  }

  @Test
  void theExamplesShowWhatTheirNamesSay() {
    var host = Host.current();
    Map.of(
            "healthy-rx7900xtx",
            "PyTorch should work on",
            "no-kernels-rx6700xt",
            "error[torch-kernels-missing]",
            "cuda-wheel-rx9070xt",
            "error[cuda-wheel]",
            "igpu-first-rx7900xtx",
            "[igpu-selected]")
        .forEach(
            (name, line) ->
                assertThat(Cli.run(host, "", "check", "--from", "examples/" + name + ".json").out())
                    .contains(line)
                    .doesNotContain("unknown"));
  }

  /** Only the last line differs, which says where to type. */
  private static Run.Result asIfHere(Run.Result result) {
    return asIfHere(result, "run this command again");
  }

  private static Run.Result asIfHere(Run.Result result, String then) {
    var out =
        result
            .out()
            .replace(
                "that machine: follow the fix above.",
                "that machine: follow the fix above, then " + then + ".")
            .replace(", on that machine:", ":");
    return new Run.Result(result.status(), out, result.err());
  }

  /** They are made from the profile's text, which no snapshot has. */
  private static Run.Result withoutProfileEdits(Run.Result result) {
    var out = result.out().replaceAll("(?:    (?:sudo )?sed -i.*\n)+  Then, .*\n", "");
    return new Run.Result(result.status(), out, result.err());
  }

  private static void same(String name, Host host, String option) {
    var plain = Cli.run(host, "", "report", "--json", "--no-redact", option).out();
    assertThat(asIfHere(elsewhere(plain, "", "check", "--from", "given", "-v")))
        .as(name)
        .isEqualTo(withoutProfileEdits(Cli.run(host, "", "check", "-v", option)));
    var direct = Cli.run(host, "", "check", "--json", option);
    assertThat(elsewhere(plain, "", "check", "--from", "given", "--json"))
        .as(name)
        .isEqualTo(direct);
    var pasted = Cli.run(host, "", "report", option).out();
    assertThat(pasted.length()).as(name).isLessThan(65_536);
    var redacted = elsewhere(pasted, "", "check", "--from", "given", "--json");
    assertThat(redacted.status()).as(name).isEqualTo(direct.status());
    assertThat(gist(redacted)).as(name).isEqualTo(gist(direct));
    assertThat(Differences.between(Fixtures.parse(plain), Fixtures.parse(pasted)))
        .as(name)
        .isEmpty();
  }

  private static List<Object> gist(Run.Result result) {
    var json = ParsedJson.parse(result.out());
    return List.of(
        json.get("verdict"),
        json.get("gpus"),
        json.each("findings", "id"),
        json.each("findings", "severity"),
        json.each("findings", "gpu"),
        json.each("findings", "remedy.automatic"));
  }
}
