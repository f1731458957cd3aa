package rocvet.repair;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.diagnosis.Catalog;
import rocvet.host.Disk;
import rocvet.host.Host;
import rocvet.testing.Card;
import rocvet.testing.Listing;
import rocvet.testing.Machine;
import rocvet.testing.Run;
import rocvet.testing.Slow;

/** Stops a swap, and its undoing, before each call on a file in turn. */
@Slow
class PackageSwapTest {
  private static final Path SITE = Path.of(Machine.SITE);
  private static final Path VENV = Path.of(Machine.VENV);

  private final Machine machine = Machine.with(Card.RX_7900_XTX);
  private final FailingHost host = new FailingHost();
  private final Repairer repairer = new Repairer(host, new Disk(host), VENV);
  private final Map<String, String> before;

  /** Once it is thrown no other call succeeds, as none would be made after SIGKILL. */
  private static final class Killed extends Error {}

  private final class FailingHost extends Host {
    private int callsLeft = Integer.MAX_VALUE;

    FailingHost() {
      super(machine.files().root(), Map.of("HOME", Machine.HOME), Path.of("/"));
    }

    @Override
    public Path physical(Path path) {
      if (--callsLeft < 0) {
        throw new Killed();
      }
      return super.physical(path);
    }

    /** Whether the work came to its end. */
    boolean survives(int calls, Runnable work) {
      callsLeft = calls;
      try {
        work.run();
        return true;
      } catch (Killed e) {
        return false;
      } finally {
        callsLeft = Integer.MAX_VALUE;
      }
    }
  }

  PackageSwapTest() throws IOException {
    lay(Machine.SITE, "torch-1", "torch/a.py", "torch/lib/cuda,old.so", "../../../bin/torchrun");
    lay(Machine.SITE, "nvidia_cublas-1", "nvidia/__init__.py", "nvidia/cublas/x");
    lay(Machine.SITE, "nvidia_kept-1", "nvidia/__init__.py");
    machine
        .file(Machine.SITE + "/torch/__pycache__/a.cpython-312.pyc", "compiled")
        .file(Machine.SITE + "/torch/notes.txt", "the user's")
        .file(Machine.VENV + "/pip.conf", "[global]\nproxy = http://ada:s3cr3t@proxy\n")
        .file(Machine.VENV + "/pyproject.toml", "the user's")
        .file(Machine.SITE + "/unowned.py", "the user's");
    repairer.journal().lock().close();
    before = listing();
  }

  @Test
  void aKillAtAnyStepOfTheSwapIsNamedAndUndone() throws IOException {
    boolean ended = false;
    for (int calls = 0; !ended; calls++) {
      var swap = swap();
      var edits = edits();
      ended = host.survives(calls, () -> repairer.install(swap, edits));
      var now = listing();
      now.keySet().removeIf(path -> path.contains("/.rocvet"));
      if (!now.equals(before) && calls % 10 == 0) {
        assertThat(machine.check().findings().getFirst().id())
            .isEqualTo(Catalog.INSTALL_UNFINISHED.id());
        assertThat(machine.run("undo", "--forget", "--yes").status()).isEqualTo(2);
        assertThat(machine.run("install", "--yes").out()).contains("rocvet undo install");
      }
      assertThat(now.equals(before) || swap.folder().isUnfinished()).isTrue();
      undo();
      assertThat(listing()).as("killed after %d calls", calls).isEqualTo(before);
    }
  }

  @Test
  void aKillAtAnyStepOfTheUndoIsUndoneToo() throws IOException {
    boolean ended = false;
    for (int calls = 0; !ended; calls++) {
      var swap = swap();
      assertThat(repairer.install(swap, edits())).isEqualTo(Repairer.Ending.DONE);
      swap.folder().finish();
      var item = repairer.journal().items().getLast();
      ended = host.survives(calls, () -> repairer.undoer().undoLocked(item));
      undo();
      assertThat(listing()).as("killed after %d calls", calls).isEqualTo(before);
    }
  }

  @Test
  void aFileThatAppearsInTheWayEndsTheSwapAndIsKept() throws IOException {
    var swap = swap();
    machine.file(Machine.VENV + "/share/man/torch.1", "another program's");
    var changed = listing();
    assertThat(repairer.install(swap, List.of()).kind()).isNotEqualTo(Repairer.Ending.Kind.DONE);
    assertThat(machine.files().read(Machine.VENV + "/share/man/torch.1"))
        .isEqualTo("another program's");
    machine.without(Machine.VENV + "/share/man/torch.1");
    undo();
    assertThat(listing()).isEqualTo(before).isNotEqualTo(changed);
  }

  @Test
  void onlyThePackagesOwnFilesMove() throws IOException {
    repairer.install(swap(), List.of());
    assertThat(machine.files().at(Machine.SITE + "/nvidia").toFile().list())
        .containsOnly("__init__.py");
    assertThat(machine.files().at(Machine.SITE + "/torch").toFile().list())
        .containsOnly("a.py", "lib", "notes.txt");
  }

  @Test
  void nothingIsMovedThroughALink() {
    machine
        .file("/shared/cublas/x", "shared")
        .files()
        .link(Machine.SITE + "/nvidia/cublas", "/shared/cublas");
    assertThatThrownBy(this::swap).hasMessageContaining("cublas is a link");
  }

  @ParameterizedTest
  @ValueSource(strings = {"nvidia/cublas/late.txt", "fresh.py", "../../../share/man/torch.1"})
  void aFileThatComesDuringTheDownloadIsNotLost(String name) throws IOException {
    var folder = InstallFolder.create(host, SITE);
    var staged = folder.staging() + "/lib/python3.12/site-packages";
    lay(staged, "torch-2", "torch/a.py", "fresh.py", "../../../share/man/torch.1");
    var leaving =
        Distribution.in(host, SITE).stream()
            .filter(each -> each.name().matches("torch|.*cublas"))
            .toList();
    // Else the clock might not have moved on when a folder changes.
    Run.of("find", machine.files().at(Machine.VENV), "-exec", "touch", "-d", "@1", "{}", "+")
        .output();
    var draft = new SwapPlanner(folder, SITE, leaving).draft(leaving, "a sample");
    assertThat(draft.finish()).as("nothing has changed").isSameAs(draft.finish());

    var late = SITE.resolve(name).normalize();
    machine.file(late.toString(), "the user's");
    var swap = draft.finish();
    assertThat(repairer.install(swap, List.of())).isEqualTo(Repairer.Ending.DONE);
    boolean inTheWay = !name.endsWith("late.txt");
    assertThat(swap.manifest().moved().contains(VENV.relativize(late))).isEqualTo(inTheWay);
    assertThat(host.text(inTheWay ? folder.old().resolve(VENV.relativize(late)) : late))
        .isEqualTo("the user's");
  }

  private PackageSwap swap() throws IOException {
    var folder = InstallFolder.create(host, SITE);
    var staged = folder.staging() + "/lib/python3.12/site-packages";
    lay(
        staged,
        "torch-2",
        "torch/a.py",
        "torch/lib/hip.so",
        "unowned.py",
        "../../../bin/torchrun",
        "../../../share/man/torch.1");
    var leaving =
        Distribution.in(host, SITE).stream().filter(each -> each.name().matches("torch|.*cublas"));
    return new PackageSwap(folder, SITE, leaving.toList(), "a sample");
  }

  /** The pip guard, and a file as of a project. */
  private List<Edit> edits() throws IOException {
    var edits = new ArrayList<>(new PipGuardEdits(host, VENV).holding(List.of("torch==2")));
    edits.add(Edit.ofText(host, VENV.resolve("pyproject.toml"), "the user's", "edited"));
    return edits;
  }

  private void undo() throws IOException {
    var folders =
        host.children(SITE.resolveSibling(".rocvet"), _ -> true).stream()
            .map(path -> new InstallFolder(host, path))
            .toList();
    for (var item : repairer.undoer().items(folders)) {
      assertThat(repairer.undoer().undoLocked(item)).isEqualTo(Repairer.Ending.DONE);
    }
    for (var folder : folders) {
      folder.discard();
    }
    // A kill between the last two removals leaves an empty folder.
    machine.files().at(SITE.resolveSibling(".rocvet").toString()).toFile().delete();
  }

  private void lay(String site, String name, String... files) {
    Stream.of(files)
        .forEach(file -> machine.file(Path.of(site, file).normalize().toString(), name));
    var rows =
        Stream.of(files).map(file -> (file.contains(",") ? '"' + file + '"' : file) + ",,\r\n");
    machine.file(site + "/" + name + ".dist-info/RECORD", rows.collect(Collectors.joining()));
  }

  private Map<String, String> listing() {
    return Listing.of(machine.files().at(Machine.VENV));
  }
}
