package rocvet.repair;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.host.Host;
import rocvet.testing.Cli;
import rocvet.testing.Gcc;
import rocvet.testing.Listing;
import rocvet.testing.Needs;
import rocvet.testing.Run;
import rocvet.testing.StandInTorch;
import rocvet.testing.Tree;

/** What becomes of a SONAME link under real pip, uv and the real loader. */
class InstallersTest {
  private static final String PACK =
      """
      import pathlib, sys, zipfile
      root, wheel = map(pathlib.Path, sys.argv[1:])
      info = next(root.glob("*.dist-info"))
      (info / "INSTALLER").unlink()
      (info / "METADATA").write_text("Metadata-Version: 2.1\\n" + (info / "METADATA").read_text())
      (info / "WHEEL").write_text("Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
      (info / "RECORD").touch()
      names = [str(file.relative_to(root)) for file in root.rglob("*") if file.is_file()]
      (info / "RECORD").write_text("".join(name + ",,\\n" for name in names))
      with zipfile.ZipFile(wheel, "w") as archive:
          for name in names:
              archive.write(root / name, name)
      """;
  private static final String SITE = "venv/lib/python3.11/site-packages";

  private final Tree files = Tree.temporary();
  private final Path base = Needs.environment("conda-build").resolve("bin/python");
  private final Path python = files.at("venv/bin/python");
  private final Path link = files.at(SITE + "/torch/lib/libamdhip64.so.6");

  @ParameterizedTest
  @ValueSource(strings = {"pip", "uv"})
  void theLinkGoesWithItsTorchAndUndoHasNothingToRefuse(String installer) throws IOException {
    var old = repaired();
    manage(installer, "install", wheel("2.7.0+rocm6.3", 6, "hip::amdhip64"));
    assertThat(Files.isSymbolicLink(link)).isFalse();
    var upgraded = Listing.of(files.at(SITE));
    assertThat(rocvet("undo", "--yes").status()).isZero();
    assertThat(Listing.of(files.at(SITE))).isEqualTo(upgraded);

    manage("uv", "install", old);
    fix();
    manage(installer, "uninstall", "torch");
    assertThat(files.at(SITE + "/torch")).doesNotExist();
    assertThat(rocvet("undo", "--yes").status()).isZero();
    assertThat(rocvet("undo", "--list").out()).contains("no record of a fix");
  }

  @Test
  void aLinkThatSurvivesLeadsTheLoaderToNoOtherAbi() throws IOException {
    repaired();
    var load = "import ctypes; print(ctypes.CDLL('" + link + "').major())";
    assertThat(Run.of(python, "-c", load).output()).isEqualTo("6\n");
    var record = SITE + "/torch-2.4.0+rocm6.0.dist-info/RECORD";
    files.write(record, files.read(record).replace("torch/lib/libamdhip64.so.6,,\n", ""));
    manage("uv", "install", wheel("2.10.0+rocm7.1", 7, "hip::amdhip64"));
    assertThat(link).isSymbolicLink();
    assertThat(Run.of(python, "-c", load).finish().err()).contains("cannot open shared object");
    files.remove("home");
    assertThat(rocvet("undo", "--yes").status()).isZero();
    assertThat(Files.isSymbolicLink(link)).isFalse();
  }

  @Test
  void undoRestoresTheRecordAndForgetsAVenvThatWasMadeAnew() throws IOException {
    repaired();
    rocvet("undo", "--yes");
    assertThat(files.read(SITE + "/torch-2.4.0+rocm6.0.dist-info/RECORD")).doesNotContain(".so.6");
    fix();
    files.remove("venv");
    Run.of(base, "-m", "venv", "--without-pip", files.at("venv")).output();
    manage("uv", "install", wheel("2.7.0+rocm6.3", 6, "hip::amdhip64"));
    assertThat(rocvet("undo", "--yes").status()).isZero();
    assertThat(rocvet("undo", "--list").out()).contains("no record of a fix");
  }

  @Test
  void fixRestoresALostLinkAndTiesAPlainOneToItsTorch() throws IOException {
    repaired();
    var tied = Files.readSymbolicLink(link);
    files.remove("home");
    assertThat(rocvet("undo", "--yes").out()).contains("need a link, which `rocvet fix` makes");
    assertThat(link).doesNotExist();
    fix();

    var record = SITE + "/torch-2.4.0+rocm6.0.dist-info/RECORD";
    files.write(record, files.read(record).replace("torch/lib/libamdhip64.so.6,,\n", ""));
    Files.delete(link);
    Files.createSymbolicLink(link, Path.of("libamdhip64.so"));
    rocvet("fix", "--yes");
    assertThat(Files.readSymbolicLink(link)).isEqualTo(tied);
    assertThat(rocvet("fix", "--yes").out()).doesNotContain("out of date");
    manage("uv", "uninstall", "torch");
    assertThat(files.at(SITE + "/torch")).doesNotExist();
  }

  /** Installs and repairs a torch 2.4, and returns its wheel. */
  private Path repaired() {
    Run.of(base, "-m", "venv", "--without-pip", files.at("venv")).output();
    var wheel = wheel("2.4.0+rocm6.0", 6, FaultyTorch.DEAD);
    manage("uv", "install", wheel);
    fix();
    return wheel;
  }

  private void fix() {
    var result = rocvet("fix", "--yes", "hardcoded-rocm-path");
    assertThat(link).as(result.toString()).isSymbolicLink().exists();
  }

  private Path wheel(String version, int major, String linked) {
    new StandInTorch(files, version).wheel(version, "gfx90a");
    new Gcc(files.root())
        .module(
            files.at(version + "/torch/lib/libamdhip64.so").toString(),
            "int major() { return " + major + "; }",
            "-Wl,-soname,libamdhip64.so." + major);
    files.write(
        version + "/torch/share/cmake/Caffe2/Caffe2Targets.cmake",
        "  INTERFACE_LINK_LIBRARIES \"c10;" + linked + "\"\n");
    var wheel = files.at("torch-" + version + "-py3-none-any.whl");
    Run.of(base, "-c", PACK, files.at(version), wheel).output();
    return wheel;
  }

  private void manage(String installer, String verb, Object what) {
    List<Object> command =
        installer.equals("uv")
            ? List.of(
                Needs.environment("uv").resolve("bin/uv"),
                "pip",
                verb,
                "--offline",
                "--python",
                python)
            : List.of(
                base,
                "-m",
                "pip",
                "--python",
                python,
                verb,
                verb.equals("install") ? "--no-index" : "-y");
    Run.of(command, what)
        .bare()
        .env("HOME", files.at("home"))
        .env("PATH", "/usr/bin:/bin")
        .output();
  }

  private Run.Result rocvet(String... arguments) {
    var variables =
        Map.of("HOME", files.at("home").toString(), "VIRTUAL_ENV", files.at("venv").toString());
    return Cli.run(new Host(Path.of("/"), variables, files.root()), "", arguments);
  }
}
