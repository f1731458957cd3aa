package rocvet.commands.install;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.UpstreamIndexes.PYTORCH;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import rocvet.commands.install.RealVenv.Tool;
import rocvet.testing.Needs;
import rocvet.testing.Patience;
import rocvet.testing.Run;
import rocvet.testing.Tree;
import rocvet.testing.Upstream;

/** The real process, under signals, on a full disk, and making a venv. */
class TransactionTest {
  @Test
  void aSignalDuringTheDownload() throws Exception {
    var venv = new RealVenv(Tool.CURRENT_PIP);
    var before = venv.listing();
    var log = venv.files.at("/tmp/log");
    for (var signal : List.of("INT", "KILL")) {
      var words = new ArrayList<>(List.of("env", "--default-signal=INT"));
      words.addAll(install(venv, PYTORCH.replace("://", "://stalled/")));
      var builder =
          new ProcessBuilder(words).redirectErrorStream(true).redirectOutput(log.toFile());
      builder.environment().keySet().retainAll(List.of("PATH"));
      builder.environment().putAll(venv.variables);
      var process = builder.start();
      assertThat(RealVenv.indexes().stalls.tryAcquire(2, TimeUnit.MINUTES)).isTrue();
      var children = process.descendants().toList();
      Run.of("bash", "-c", "kill -" + signal + " " + process.pid()).output();
      assertThat(process.waitFor(1, TimeUnit.MINUTES)).isTrue();
      if (signal.equals("INT")) {
        assertThat(Files.readString(log)).contains("stopped; nothing was changed");
        children.forEach(child -> Patience.assertThatProcessEnds(child.pid()));
      } else {
        children.forEach(ProcessHandle::destroyForcibly);
        children.forEach(child -> Patience.assertThatProcessEnds(child.pid()));
        assertThat(venv.listing()).containsAllEntriesOf(before).isNotEqualTo(before);
        assertThat(venv.machine.run("undo", "--yes").out()).contains("removed the unused download");
      }
      assertThat(venv.listing()).isEqualTo(before);
    }
  }

  @Test
  void aFullDisk() throws IOException {
    Needs.privileges();
    var torch = Tree.temporary();
    Upstream.install(torch, "", "2.14.1+rocm7.2");
    RealVenv.indexes()
        .add(
            "https://big/whl",
            "torch",
            "2.14.1+rocm7.2",
            torch.write("torch/lib/big", new byte[4 << 20]));
    var venv = new RealVenv(Tool.UV);
    var script =
        "cp -a \"$0\" \"$0.was\"; mount -t tmpfs -o size=2m none \"$0\"; cp -a \"$0.was/.\" \"$0\";"
            + " \"$@\"; echo status $?; diff -r --no-dereference \"$0.was\" \"$0\" && echo same";
    var result =
        run(
            venv,
            "unshare",
            "--mount",
            "sh",
            "-c",
            script,
            venv.folder,
            install(venv, "https://big/whl"));
    assertThat(result.err()).contains("Nothing was changed. The disk is full.");
    assertThat(result.out()).endsWith("status 2\nsame\n");
  }

  @Test
  void aNewVenvIsMadeAndIsGoneIfTheInstallFails() throws IOException {
    var venv = new RealVenv(Tool.UV);
    var before = venv.listing();
    var fresh = venv.files.at("/tmp/my venv");
    var failed = run(venv, install(venv, PYTORCH.replace("://", "://cut/")), "--venv", fresh);
    assertThat(failed.status()).as("%s", failed).isEqualTo(2);
    assertThat(fresh).doesNotExist();
    var made = run(venv, install(venv, PYTORCH), "--venv", fresh);
    assertThat(made.status()).as("%s", made).isZero();
    assertThat(made.out()).contains("nothing was run", "To use it: source '" + fresh);
    assertThat(fresh.resolve("lib/python3.11/site-packages/torch/lib/libtorch_hip.so")).exists();
    assertThat(venv.listing())
        .containsAllEntriesOf(before)
        .doesNotContainKey("lib/python3.11/.rocvet");
  }

  private static List<String> install(RealVenv venv, String index) throws IOException {
    return List.of(
        Needs.launcher().toString(),
        "install",
        "--yes",
        "--gfx=gfx1100",
        "--python=" + venv.folder,
        "--index-url=" + RealVenv.url(index));
  }

  private static Run.Result run(RealVenv venv, Object... words) {
    var run = Run.of(words).bare().env("PATH", venv.files.at("/usr/bin") + ":/usr/bin:/bin");
    venv.variables.forEach(run::env);
    return run.finish();
  }
}
