package rocvet.commands.install;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.commands.install.RealVenv.SITE;
import static rocvet.commands.install.RealVenv.succeeded;
import static rocvet.testing.UpstreamIndexes.AMD;
import static rocvet.testing.UpstreamIndexes.PYPI;
import static rocvet.testing.UpstreamIndexes.PYTORCH;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import rocvet.commands.install.RealVenv.Tool;
import rocvet.testing.Card;
import rocvet.testing.Cli;
import rocvet.testing.Listing;
import rocvet.testing.LocalIndexes;
import rocvet.testing.Machine;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;
import rocvet.testing.StandInTorch;
import rocvet.testing.Tree;
import rocvet.testing.Upstream;

/** Whole installs, by real pips and uv, from local indexes of stand-in wheels. */
class InstallSessionTest {
  @ParameterizedTest
  @EnumSource
  void fromCudaToRocmAndBack(Tool tool) throws IOException {
    var venv = new RealVenv(tool, Card.RX_6700_XT);
    var before = venv.listing();
    var shared = Listing.of(RealVenv.template(tool).root());

    var json = ParsedJson.parse(succeeded(venv.install(PYTORCH, "--json")));
    assertThat(json.get("result")).isEqualTo("done");
    assertThat(json.get("plan.installer")).isEqualTo(tool == Tool.UV ? "uv" : "pip");
    assertThat(venv.packages())
        .contains("torch-2.14.1+rocm7.2", "torchvision-0.29.1+rocm7.2", "triton_rocm-3.8.0")
        .noneMatch(name -> name.startsWith("nvidia") || name.startsWith("triton-"));
    assertThat(venv.files.at(SITE + "/nvidia")).doesNotExist();
    assertThat(venv.files.at(SITE + "/triton/nvidia.py")).doesNotExist();
    assertThat(venv.files.read(Machine.VENV + "/bin/torchrun"))
        .contains("/venv/bin/python", "# rocm")
        .doesNotContain(".rocvet");
    succeeded(venv.machine.run("check", "--strict"));
    assertThat(venv.machine.check().facts().variables().get("HSA_OVERRIDE_GFX_VERSION"))
        .contains("10.3.0");

    var after = venv.listing();
    assertThat(succeeded(venv.install(PYTORCH))).contains("nothing to install");
    assertThat(venv.listing()).isEqualTo(after);

    // Use leaves compiled files, which go with their packages.
    Run.of(venv.folder.resolve("bin/python"), "-c", "import torch.version, jinja2").finish();
    assertThat(succeeded(venv.machine.run("undo", "--yes"))).contains("torch 2.14.1 will return");
    venv.files.remove(SITE + "/__pycache__");
    before.keySet().removeIf(path -> path.contains("site-packages/__pycache__"));
    assertThat(venv.listing()).isEqualTo(before);
    assertThat(Listing.of(RealVenv.template(tool).root())).isEqualTo(shared);
  }

  @ParameterizedTest
  @EnumSource(names = {"PIP_23_0_1", "UV"})
  void amdsLayoutWithACompanionThatIsAskedFor(Tool tool) throws IOException {
    var venv = new RealVenv(tool);
    var before = venv.listing();
    var out = succeeded(venv.install(AMD, "--gfx", "gfx1103", "torchaudio"));
    assertThat(venv.packages())
        .as(out)
        .contains(
            "torch-2.14.0+rocm10.1.0",
            "torchaudio-2.11.0.3+rocm10.1.0",
            "rocm_sdk_libraries-10.1.0",
            "amd_torch_device_gfx110x-2.14.0+rocm10.1.0",
            "amd_torchvision_device_gfx1103-0.29.0a0+rocm10.1.0");
    if (tool == Tool.UV) {
      var first = venv.listing();
      succeeded(venv.install(AMD, "--gfx", "gfx1103", "--torch", "2.15"));
      assertThat(venv.packages())
          .contains("rocm-10.2.0")
          .noneMatch(name -> name.endsWith("10.1.0"));
      assertThat(succeeded(venv.machine.run("undo", "install", "--dry-run")))
          .contains("torch 2.14.0+rocm10.1.0 will return");
      assertThat(venv.listing()).isNotEqualTo(first);
    }
    succeeded(venv.machine.run("undo", "--yes"));
    assertThat(venv.listing()).isEqualTo(before);
  }

  @Test
  void aCompanionAloneLeavesTorchAsItIs() throws IOException {
    var venv = installed();
    venv.uvPip("install", "--no-deps", "--reinstall", "torchvision==0.29.1");
    var json = ParsedJson.parse(succeeded(venv.install(PYTORCH, "--json", "torchaudio")));
    assertThat(json.each("installed", "name")).containsOnly("torchvision", "torchaudio");
    assertThat(json.each("moved_aside", "name")).containsOnly("torchvision");
  }

  @Test
  void whatGoesWrongChangesNothing() throws IOException {
    var bare = Tree.temporary();
    new StandInTorch(bare, "").wheel("2.14.1+rocm7.2", "gfx90a");
    RealVenv.indexes().add("https://bare/whl", "torch", "2.14.1+rocm7.2", bare);
    RealVenv.indexes().add("https://bare/whl", "torchvision", "0.29.1+rocm7.2", Tree.temporary());
    var venv = new RealVenv(Tool.UV, Card.RX_7900_XTX);
    unchanged(venv, PYTORCH.replace("://", "://cut/"), 2, "could not fetch");
    unchanged(venv, "https://empty/simple", 2, "found no ROCm build");
    unchanged(venv, PYPI, 2, "found no ROCm build");
    unchanged(venv, "https://bare/whl", 1, "torch-kernels-missing");

    var wheels = new StandInTorch(venv.files, SITE);
    wheels.dist("webapp", "1.0", "jinja2 (<3)");
    unchanged(venv, PYTORCH, 2, "could not fetch");
    wheels.dist("webapp", "1.0", "triton==3.8.0");
    var before = venv.listing();
    assertThat(venv.install(AMD, "--gfx", "gfx1103", "--dry-run").status()).isZero();
    assertThat(venv.listing()).isEqualTo(before);
    wheels.dist("webapp", "1.0", "torch==2.14.1");
    unchanged(venv, AMD, 1, "webapp 1.0 needs torch==2.14.1");
  }

  @Test
  void aConflictThatOnlyTheFetchedTorchShows() throws IOException {
    var torch = Tree.temporary();
    Upstream.install(torch, "", "2.14.1+rocm7.2");
    RealVenv.indexes()
        .add("https://picky/whl", "torch", "2.14.1+rocm7.2", torch, "typing-extensions>=5");
    var venv = new RealVenv(Tool.UV, Card.RX_7900_XTX);
    new StandInTorch(venv.files, SITE).dist("webapp", "1.0", "typing_extensions<4.99");
    unchanged(venv, "https://picky/whl", 1, "webapp 1.0 needs typing-extensions<4.99");
  }

  @Test
  void pipsCutDownloadChangesNothing() throws IOException {
    unchanged(
        new RealVenv(Tool.PIP_23_0_1, Card.RX_7900_XTX),
        PYTORCH.replace("://", "://cut/"),
        2,
        "could not fetch");
  }

  @Test
  void aBuildThatFailsItsTestIsTakenBack() throws IOException {
    var torch = Tree.temporary();
    Upstream.install(torch, "", "2.14.1+rocm7.2");
    torch.write("torch/__init__.py", "raise RuntimeError('HIP error: invalid device function')\n");
    RealVenv.indexes().add("https://faulty/whl", "torch", "2.14.1+rocm7.2", torch);
    var venv = new RealVenv(Tool.UV, Card.RX_6700_XT);
    var before = venv.listing();
    var result =
        venv.machine.run("install", "--yes", "--index-url", RealVenv.url("https://faulty/whl"));
    assertThat(result.out()).contains("The install was taken back");
    assertThat(result.status()).isEqualTo(1);
    venv.files.remove(SITE + "/__pycache__");
    assertThat(venv.listing()).isEqualTo(before);
  }

  @Test
  void anotherFaultIsReportedAndTheStackStays() throws IOException {
    var venv = new RealVenv(Tool.UV, Card.RX_7900_XTX);
    venv.machine.without("/dev/kfd");
    var result = venv.machine.run("install", "--yes", "--index-url", RealVenv.url(PYTORCH));
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.out()).contains("error[", "is installed, but");
    assertThat(venv.packages()).contains("torch-2.14.1+rocm7.2");
  }

  @Test
  void undoWeeksLater() throws IOException {
    var venv = installed();
    var version = venv.files.read(SITE + "/torch/version.py");
    venv.files
        .remove(SITE + "/torch/version.py")
        .write(SITE + "/torch/version.py", version + "# mine\n");
    refusedUndo(venv, "version.py has changed since");
    assertThat(venv.machine.run("undo", "--list").out()).doesNotContain("no record");
    venv.files.write(SITE + "/torch/version.py", version);
    venv.uvPip("install", "--no-deps", "nvidia-cublas");
    refusedUndo(venv, "nvidia-cublas 13.1 has been installed since");
    venv.uvPip("uninstall", "nvidia-cublas");

    new StandInTorch(venv.files, SITE).dist("webapp", "1.0", "Jinja2>=3");
    venv.files.write(SITE + "/torch/notes.txt", "mine").write(SITE + "/webapp.py", "");
    // The journal is lost, as when a container is started anew.
    venv.files.remove(Machine.HOME + "/.local/state");
    assertThat(succeeded(venv.machine.run("undo", "--yes"))).contains("keep jinja2");
    assertThat(venv.packages())
        .contains("torch-2.14.1", "nvidia_cublas-13.1", "webapp-1.0", "MarkupSafe-3.0.2")
        .noneMatch(name -> name.contains("rocm"));
    assertThat(venv.files.read(SITE + "/torch/notes.txt")).isEqualTo("mine");
  }

  @Test
  void theSettingsOfAnEarlierInstallAreStillOnRecord() throws IOException {
    var venv = installed();
    succeeded(venv.install(PYTORCH, "torchaudio"));
    assertThat(succeeded(venv.machine.run("undo", "--dry-run")))
        .contains("rocvet-hook.pth")
        .doesNotContain("no record");
  }

  @Test
  void forgetDeletesOnlyWhatWasMovedAside() throws IOException {
    var venv = installed();
    var listed = ParsedJson.parse(venv.machine.run("undo", "--list", "--json").out());
    assertThat(listed.each("moved_aside.0.packages", "name")).contains("torch", "nvidia-cublas");
    assertThat((Long) listed.get("moved_aside.0.bytes")).isPositive();
    var kept = venv.listing();
    kept.keySet().removeIf(path -> path.contains("/.rocvet"));
    assertThat(venv.machine.run("undo", "--forget").status()).isEqualTo(2);
    succeeded(venv.machine.run("undo", "--forget", "--yes"));
    assertThat(succeeded(venv.machine.run("undo", "install", "--yes")))
        .contains("no record of a fix called");
    assertThat(venv.listing()).isEqualTo(kept);
  }

  @ParameterizedTest
  @EnumSource(names = {"CURRENT_PIP", "UV"})
  void aLoginIsUsedAndNeverShown(Tool tool) throws IOException {
    var venv = new RealVenv(tool, Card.RX_7900_XTX);
    var open = RealVenv.url(PYTORCH.replace("://", "://private/"));
    var wrong =
        venv.machine.run("install", "--yes", "--index-url", open.replace("://", "://ada:s3cr3t2@"));
    assertThat(wrong.status()).isEqualTo(2);
    var url = open.replace("://", "://" + LocalIndexes.LOGIN + "@");
    var result = venv.machine.run("install", "--yes", "--no-test", "--index-url", url);
    succeeded(result);
    assertThat(wrong + " " + result + venv.machine.run("report")).doesNotContain("s3cr3t");
    var state = venv.files.at(Machine.HOME + "/.local/state");
    assertThat(Run.of("grep", "-rl", "s3cr3t", venv.folder, state).finish().out()).isEmpty();
  }

  @Test
  void fixGoesOnOnlyOnATerminalOrWhenTold() throws IOException {
    var venv = new RealVenv(Tool.UV, Card.RX_6700_XT);
    var before = venv.listing();
    var url = RealVenv.url(PYTORCH);
    assertThat(venv.machine.run("fix", "--yes", "--index-url", url).out())
        .contains("Next: rocvet install");
    assertThat(venv.machine.run("install", "--index-url", url).status()).isEqualTo(2);
    Files.createSymbolicLink(
        venv.files.folder("/proc/self/fd").at("/proc/self/fd/0"), Path.of("/dev/pts/0"));
    var declined = Cli.run(venv.machine.host(), "n\n", "fix", "--index-url", url);
    assertThat(declined.err()).isEqualTo("Install? [y/N] ");
    assertThat(declined.status()).isEqualTo(1);
    assertThat(venv.listing()).isEqualTo(before);

    var out =
        succeeded(
            venv.machine.run(
                "fix", "--yes", "--install", "--json", "--gfx", "gfx1100", "--index-url", url));
    assertThat(ParsedJson.parse(out).get("install.result")).isEqualTo("done");
    assertThat(venv.packages()).contains("torch-2.14.1+rocm7.2");
  }

  private static RealVenv installed() throws IOException {
    var venv = new RealVenv(Tool.UV, Card.RX_6700_XT);
    succeeded(venv.install(PYTORCH));
    return venv;
  }

  private static void unchanged(RealVenv venv, String index, int status, String words)
      throws IOException {
    var before = venv.listing();
    var result = venv.install(index);
    assertThat(result.out() + result.err()).contains(words, "Nothing was changed.");
    assertThat(result.status()).as("%s", result).isEqualTo(status);
    assertThat(venv.listing()).isEqualTo(before);
  }

  private static void refusedUndo(RealVenv venv, String words) {
    var before = venv.listing();
    var result = venv.machine.run("undo", "--yes");
    assertThat(result.out()).contains(words);
    assertThat(result.status()).isEqualTo(2);
    assertThat(venv.listing()).isEqualTo(before);
  }
}
