package rocvet.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import rocvet.testing.Clang;
import rocvet.testing.Gcc;
import rocvet.testing.Needs;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;
import rocvet.testing.StandInTorch;
import rocvet.testing.Tree;

/** Someone with no root and no Java, whose home has spaces and accents and a torch that fails. */
final class User implements AutoCloseable {
  /** The system's own, since one below root's home is closed to other users. */
  static final Path PYTHON = Path.of("/usr/bin/python3");

  private static final String NOBODY = "65534";

  /** Outside /tmp, so that a test can mount another one there. */
  private final Path folder = Files.createTempDirectory(Path.of("/var/tmp"), "rocvet-user");

  private final boolean root = Run.of("id", "-u").output().strip().equals("0");
  final Path home = folder.resolve("Zoë à la maison");

  User() throws IOException {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    var bin = Files.createDirectory(folder.resolve("bin"));
    Run.of(
            "find",
            "/usr/bin/",
            "-mindepth",
            1,
            "!",
            "-name",
            "java*",
            "-exec",
            "ln",
            "-s",
            "-t",
            bin,
            "{}",
            "+")
        .output();
    var files = new Tree(home).write("/prøject/pyvenv.cfg", "version = 3.12.3\n");
    var site = "/prøject/lib/python3.12/site-packages";
    new StandInTorch(files, site).wheel("2.8.0+rocm6.4", "gfx1100");
    // A compressed bundle, so that the check needs the native zstd library.
    var unit = new Clang(folder).unit(Clang.Form.COMPRESSED_V3, "gfx1100");
    var built = new Gcc(folder).library("libtorch_hip.so", "", unit);
    files.write(site + "/torch/lib/libtorch_hip.so", Files.readAllBytes(built));
    own(home);
  }

  /** Copies a file or a folder into the home. */
  Path receive(Path source) {
    var copy = home.resolve(source.getFileName().toString());
    Run.of("cp", "-rL", source, copy).output();
    own(copy);
    return copy;
  }

  /** The words that make a command theirs, with their environment and these variables. */
  List<Object> as(Object... variables) {
    var drop =
        root
            ? List.<Object>of(
                Needs.program("setpriv"), "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups")
            : List.of();
    var environment =
        List.of(
            "env",
            "-i",
            "-C",
            home,
            "PATH=" + folder.resolve("bin"),
            "HOME=" + home,
            "LANG=C.UTF-8");
    return Stream.of(drop, environment, List.of(variables)).<Object>flatMap(List::stream).toList();
  }

  String run(Object... command) {
    return Run.of(as(), List.of(command)).output();
  }

  /** Makes a venv, and returns its folder. */
  Path venv(String name) {
    run(Needs.file(PYTHON), "-m", "venv", name);
    return home.resolve(name);
  }

  /** Makes a venv with no pip and a torch for one target, and returns its folder. */
  Path venvWithTorchFor(String target, String name) {
    run(PYTHON, "-m", "venv", "--without-pip", name);
    var site = run(name + "/bin/python", "-c", "import site; print(site.getsitepackages()[0])");
    // An older ROCm would fail for the spaces in its path.
    new StandInTorch(new Tree(Path.of("/")), site.strip()).wheel("2.10.0+rocm7.0", target);
    own(home.resolve(name));
    return home.resolve(name);
  }

  /** The main job's arguments, for a GPU that their torch has no kernels for. */
  List<Object> check() {
    return List.of("check", "--json", "--gfx", "gfx90a", "--python", home.resolve("prøject"));
  }

  /** Holds that the main job was done, with nothing else printed. */
  void assertDiagnosed(Run.Result result) {
    assertThat(result.err()).isEmpty();
    assertThat(result.status()).as(result.out()).isEqualTo(1);
    var json = ParsedJson.parse(result.out());
    assertThat(json.get("torch.targets")).isEqualTo(List.of("gfx1100"));
    assertThat((String) json.get("torch.path")).startsWith(home + "/prøject/");
    assertThat(json.each("findings", "id")).contains("torch-kernels-missing");
  }

  @Override
  public void close() {
    Run.of("rm", "-rf", folder).output();
  }

  private void own(Path path) {
    if (root) {
      Run.of("chown", "-R", NOBODY + ":" + NOBODY, path).output();
    }
  }
}
