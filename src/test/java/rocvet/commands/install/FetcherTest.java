package rocvet.commands.install;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.commands.install.RealVenv.SITE;
import static rocvet.commands.install.RealVenv.succeeded;
import static rocvet.testing.UpstreamIndexes.PYPI;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import rocvet.commands.install.RealVenv.Tool;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.Tree;
import rocvet.testing.Upstream;
import rocvet.testing.UpstreamIndexes;

/** What real installers fetch and build, where an index or a venv is not the usual one. */
class FetcherTest {
  @Test
  void theLatestNightIsBuiltAndInstalled() throws IOException {
    var index = UpstreamIndexes.publishNightly(RealVenv.indexes());
    assertThat(
            succeeded(
                new RealVenv(Tool.UV).install(index, "--nightly", "--gfx", "gfx1103", "--dry-run")))
        .contains("2.15.0a0+rocm10.2.0a20260915");
    var venv = new RealVenv(Tool.CURRENT_PIP);
    venv.machine.env("ROCM_SDK_TARGET_FAMILY", "gfx94X-dcgpu");
    var before = venv.listing();
    succeeded(venv.install(index, "--nightly", "--gfx", "gfx1103"));
    assertThat(venv.packages())
        .contains(
            "torch-2.15.0a0+rocm10.2.0a20260915",
            "torchvision-0.30.0a0+rocm10.2.0a20260915",
            "rocm-10.2.0a20260915");
    assertThat(
            venv.command(venv.folder.resolve("bin/rocm-sdk"))
                .env("PYTHONDONTWRITEBYTECODE", "1")
                .finish()
                .err())
        .startsWith("3.11");
    assertThat(succeeded(venv.install(index, "--nightly", "--gfx", "gfx1103")))
        .contains("nothing to install");
    succeeded(venv.machine.run("undo", "--yes"));
    assertThat(venv.listing()).isEqualTo(before);
  }

  @Test
  void uvReadsAFolderWithABlankAndAComma() throws IOException {
    var venv = new RealVenv(Tool.UV);
    var host = venv.machine.host();
    var wheels = Path.of("/wheels, new");
    venv.files.folder(wheels.toString());
    new StubWheel("sample", "1.0", List.of()).write(host, wheels);
    var result =
        venv.command(
                RealVenv.uv(),
                "pip",
                "install",
                "--dry-run",
                "--no-index",
                "sample",
                "--python",
                venv.folder)
            .env("UV_FIND_LINKS", PackageIndex.named(host, wheels.toString()).url())
            .finish();
    assertThat(result.err()).contains("+ sample==1.0");
  }

  @Test
  void theScriptsOfARelocatableVenvStartWhereverItIs() throws IOException {
    var venv = new RealVenv(Tool.UV, Card.RX_7900_XTX);
    var config = Machine.VENV + "/pyvenv.cfg";
    var relocatable = venv.files.read(config) + "relocatable = true\n";
    venv.files.remove(config).write(config, relocatable);
    succeeded(venv.install(UpstreamIndexes.PYTORCH));
    var script = venv.files.read(Machine.VENV + "/bin/torchrun");
    assertThat(script).contains("realpath", "# rocm");
    assertThat(venv.files.read(SITE + "/torch-2.14.1+rocm7.2.dist-info/RECORD"))
        .containsPattern("bin/torchrun,sha256=[^,]+," + script.length() + "\\s");
    venv.files.move(Machine.VENV, "/moved");
    succeeded(venv.command(venv.files.at("/moved/bin/torchrun")).finish());
  }

  @Test
  void aLaterCapFetchesAgainAndTheUsualIndexHasTheRest() throws IOException {
    var index = "https://sparse/whl";
    var indexes = RealVenv.indexes();
    var torch = Tree.temporary();
    Upstream.install(torch, "", "2.14.1+rocm7.2");
    indexes.add(index, "torch", "2.14.1+rocm7.2", torch, "digits", "algebra", "pictures");
    indexes.add(index, "algebra", "1.0", Tree.temporary(), "digits<2");
    indexes.add(index, "digits", "1.0", Tree.temporary().write("digits/one.py", ""));
    indexes.add(index, "digits", "2.0", Tree.temporary().write("digits/new/two.py", ""));
    indexes.add(index, "pictures", "12.0", Tree.temporary());
    indexes.add(PYPI, "pictures", "10.0", Tree.temporary());
    var venv = new RealVenv(Tool.UV, Card.RX_7900_XTX);
    // A project that an old pip has installed.
    venv.files.write(
        SITE + "/webapp-1.0-py3.11.egg-info/requires.txt", "pictures<11\n\n[x]\nalgebra>9\n");
    var before = venv.listing();
    succeeded(venv.install(index));
    assertThat(venv.packages())
        .contains("digits-1.0", "pictures-10.0")
        .doesNotContain("digits-2.0");
    assertThat(venv.files.at(SITE + "/digits").toFile().list()).containsOnly("one.py");
    succeeded(venv.machine.run("undo", "--yes"));
    assertThat(venv.listing()).isEqualTo(before);
  }
}
