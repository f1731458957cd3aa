package rocvet.repair;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import rocvet.host.Disk;
import rocvet.host.Host;
import rocvet.testing.BuildMachine;
import rocvet.testing.Card;
import rocvet.testing.Cli;
import rocvet.testing.Listing;
import rocvet.testing.Machine;
import rocvet.testing.ParsedJson;
import rocvet.testing.Slow;
import rocvet.testing.StandInLibrary;

@Slow
class NothingIsLostTest {
  private static final String LIBRARY = BuildMachine.TORCH + "/lib/libamdhip64.so";

  /** Stands for SIGKILL: after it, nothing more reaches the disk. */
  private static final class Killed extends Error {}

  /** Fails from its nth change on: by dying, or as a full disk, on which only deleting works. */
  private static final class FailingDisk extends Disk {
    private final boolean kill;
    private int left;

    FailingDisk(Host host, int steps, boolean kill) {
      super(host);
      left = steps;
      this.kill = kill;
    }

    private void step(boolean needsSpace) throws IOException {
      if (left-- <= 0 && kill) {
        throw new Killed();
      } else if (left < 0 && needsSpace) {
        throw new IOException("No space left on device");
      }
    }

    @Override
    public void create(Path file, byte[] content, int mode) throws IOException {
      super.create(file, left <= 0 ? Arrays.copyOf(content, 5) : content, mode);
      step(true);
    }

    @Override
    public void createLink(Path link, Path target) throws IOException {
      step(true);
      super.createLink(link, target);
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
      step(false);
      super.rename(from, to);
    }

    @Override
    public void delete(Path file) throws IOException {
      step(false);
      super.delete(file);
    }
  }

  /** It needs a CMake edit with a link, and a hook. */
  private static Machine broken() {
    return BuildMachine.linking(
        BuildMachine.healthy(Card.RX_6700_XT), "c10;/opt/rocm/lib/libamdhip64.so");
  }

  private static Map<String, String> tree(Machine machine) {
    return Listing.of(machine.files().at(Machine.VENV));
  }

  @Test
  void aKillOrAFullDiskAtAnyStepLeavesWholeFilesThatUndoRestores() throws IOException {
    var machine = broken();
    var original = tree(machine);
    machine.run("fix", "--yes");
    var repaired = tree(machine);
    machine.run("undo", "--yes");
    for (boolean kill : List.of(true, false)) {
      int steps = 0;
      for (boolean failed = true; failed; steps++) {
        var disk = new FailingDisk(machine.host(), steps, kill);
        var repairer = new Repairer(machine.host(), disk, Path.of(Machine.VENV));
        try {
          Repair.allFor(machine.check(), List.of())
              .forEach(repair -> repairer.apply(repair, machine::check));
          var items = repairer.journal().items();
          for (var step : repairer.undoer().plan(items, items)) {
            repairer.undoer().undo(step.item());
          }
        } catch (Killed e) {
          assertThat(kill).isTrue();
        }
        failed = disk.left < 0;
        var now = tree(machine);
        repaired.forEach(
            (path, state) -> assertThat(now.get(path)).as(path).isIn(state, original.get(path)));
        assertThat(machine.run("undo", "--yes").status()).isZero();
        assertThat(tree(machine)).as("after step %d", steps).isEqualTo(original);
      }
      assertThat(steps).isGreaterThan(20);
    }
  }

  @Test
  void twoAtOnceRepairOnceAndASecondFixDoesNothing() {
    var machine = broken();
    var original = tree(machine);
    var other = CompletableFuture.supplyAsync(() -> machine.run("fix", "--yes"));
    assertThat(List.of(machine.run("fix", "--yes"), other.join()))
        .allSatisfy(result -> assertThat(result.status()).as(result.toString()).isZero());
    var repaired = tree(machine);
    assertThat(machine.run("fix").out()).contains("nothing that rocvet can fix");
    assertThat(tree(machine)).isEqualTo(repaired);
    assertThat(
            ParsedJson.parse(machine.run("undo", "--list", "--json").out()).each("repairs", "id"))
        .containsExactlyInAnyOrder("torch-kernels-missing", "hardcoded-rocm-path");
    machine.run("undo", "--yes");
    assertThat(tree(machine)).isEqualTo(original);
  }

  @Test
  void runsWithDifferentJournalsWaitForEachOther() throws Exception {
    var machine = broken();
    var elsewhere = machine.env("XDG_STATE_HOME", "/elsewhere").host();
    machine.env("XDG_STATE_HOME", null);
    // It holds the environment as a run with another HOME does, from a process of its own.
    var holder =
        new ProcessBuilder(
                "flock", machine.files().at(Machine.VENV).toString(), "sh", "-c", "echo; cat")
            .start();
    assertThat(holder.getInputStream().read()).isEqualTo('\n');
    var waiting = CompletableFuture.supplyAsync(() -> Cli.run(elsewhere, "", "fix", "--yes"));
    while (!waiting.isDone() && !Files.exists(machine.files().at("/elsewhere"))) {
      Thread.sleep(10);
    }
    assertThat(machine.check().facts().variables().hook().entries()).isEmpty();
    assertThat(waiting).isNotDone();
    holder.getOutputStream().close();
    assertThat(waiting.join().status()).isZero();
    assertThat(machine.run("fix", "--yes").out()).contains("nothing that rocvet can fix");
  }

  @Test
  void aFileThatOthersShareIsNotTouchedAndModesSurvive() throws IOException {
    for (boolean symbolic : List.of(false, true)) {
      var machine = broken();
      var files = machine.files().folder("/cache");
      var shared = Files.move(files.at(BuildMachine.TARGETS), files.at("/cache/targets"));
      Files.setAttribute(shared, "unix:mode", 0440);
      if (symbolic) {
        files.link(BuildMachine.TARGETS, "/cache/targets");
      } else {
        Files.createLink(files.at(BuildMachine.TARGETS), shared);
      }
      var original = tree(machine);
      var cache = Listing.of(files.at("/cache"));
      assertThat(machine.run("fix", "--yes").status()).isZero();
      assertThat(files.read(BuildMachine.TARGETS)).doesNotContain("/opt/rocm/");
      assertThat(Files.getAttribute(files.at(BuildMachine.TARGETS), "unix:mode"))
          .isEqualTo(0100440);
      assertThat(Listing.of(files.at("/cache"))).isEqualTo(cache);
      machine.run("undo", "--yes");
      assertThat(tree(machine)).isEqualTo(original);
    }
  }

  @Test
  void undoLeavesAnEditedFileAndTakesBackTheRest() {
    var machine = broken();
    machine.run("fix", "--yes");
    machine.file(BuildMachine.TARGETS, "mine\n");
    var result = machine.run("undo", "--yes");
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.out())
        .contains(
            "Caffe2Targets.cmake has changed since the fix",
            "The original is",
            "undone torch-kernels-missing");
    assertThat(machine.files().read(BuildMachine.TARGETS)).isEqualTo("mine\n");
    assertThat(machine.files().at(LIBRARY + ".6")).doesNotExist();
  }

  @Test
  void afterAnUpgradeUndoRemovesTheLinkAndKeepsTheNewFiles() {
    var machine = broken();
    machine.run("fix", "--yes");
    machine
        .file(BuildMachine.TARGETS, "new\n")
        .file(LIBRARY, new StandInLibrary("libamdhip64.so.7"));
    assertThat(machine.run("undo", "--yes").status()).isZero();
    assertThat(machine.files().read(BuildMachine.TARGETS)).isEqualTo("new\n");
    assertThat(machine.files().at(LIBRARY + ".6")).doesNotExist();
  }

  @Test
  void thePlanSaysWhenTorchBelongsToAnotherEnvironment() {
    var machine = broken();
    assertThat(machine.run("fix", "--dry-run").out()).doesNotContain("outside this environment");
    machine
        .python("/child", "3.12.3")
        .file("/child/lib/python3.12/site-packages/base.pth", Machine.SITE + "\n");
    assertThat(machine.run("fix", "--dry-run", "--python", "/child").out())
        .contains("outside this environment");
  }

  @Test
  void anUninstalledTorchIsNotBroughtBack() {
    var machine = broken();
    machine.run("fix", "--yes");
    assertThat(machine.without(BuildMachine.TORCH).run("undo", "--yes").status()).isZero();
    assertThat(machine.files().at(BuildMachine.TORCH)).doesNotExist();
  }

  @Test
  void withNoPlaceForTheJournalNothingIsChanged() {
    var machine = broken().file("/state", "").env("XDG_STATE_HOME", "/state");
    var original = tree(machine);
    var result = machine.run("fix", "--yes");
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.out()).contains("XDG_STATE_HOME");
    assertThat(tree(machine)).isEqualTo(original);
  }

  @Test
  void aRepairThatDoesNotHelpOrDoesHarmIsTakenBack() {
    var machine = Machine.with(Card.RX_6700_XT).rocmTorch();
    var original = tree(machine);
    var before = machine.check();
    var repair = Repair.allFor(before, List.of()).getFirst();
    var repairer = new Repairer(machine.host(), new Disk(machine.host()), Path.of(Machine.VENV));
    assertThat(repairer.apply(repair, () -> before).text()).isEqualTo("the problem is still there");
    var first = new ArrayDeque<>(List.of(before));
    var ending =
        repairer.apply(
            repair,
            () ->
                first.isEmpty()
                    ? machine.env("ROCBLAS_TENSILE_LIBPATH", "/gone").check()
                    : first.pop());
    assertThat(ending.text()).startsWith("it caused error[stale-path-variable]");
    assertThat(tree(machine)).isEqualTo(original);
    assertThat(machine.run("undo", "--list").out()).contains("no record of a fix");
  }
}
