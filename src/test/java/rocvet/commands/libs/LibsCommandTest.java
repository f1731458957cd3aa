package rocvet.commands.libs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import rocvet.testing.Compiled;
import rocvet.testing.Gcc;
import rocvet.testing.Machine;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;

class LibsCommandTest {
  private final Compiled rocm = Compiled.withRocmTorch();
  private final Machine machine = rocm.machine();

  @Test
  void namesTheLibraryToLinkInTheImpliedEnvironment() {
    rocm.library(Compiled.TORCH_LIB + "librocfft.so", Compiled.defining("rocfft_setup"));
    var module = rocm.addOn("ops", Compiled.calling("rocfft_setup"), rocm.c10());
    var result = machine.run("libs", module);
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.out())
        .contains("[already loaded]", "rocfft_setup  [lazily bound]", "link librocfft");
    var file =
        ParsedJson.parse(machine.run("libs", "--json", module).out()).list("files").getFirst();
    assertThat(file.keys()).containsExactly("path", "cause", "targets", "libraries", "undefined");
    assertThat(file.get("cause")).isEqualTo("undefined-symbol");
    assertThat(file.get("libraries.0.path")).isEqualTo(Compiled.TORCH_LIB + "libc10.so");
    assertThat(file.get("undefined.0.provider")).isEqualTo(Compiled.TORCH_LIB + "librocfft.so");
  }

  @Test
  void tellsASourceThatWasNotCompiledAndEveryPlaceTried() {
    rocm.library("/project/ops.so", "namespace ops { int gpu(); int run() { return gpu(); } }");
    assertThat(machine.run("libs", "/project/ops.so").out())
        .contains("ops::gpu()", "was not compiled");
    rocm.library("/project/ops.so", "", rocm.elsewhere("libgone.so", ""), Gcc.runpath("/a"));
    assertThat(machine.run("libs", "/project/ops.so").out())
        .contains("libgone.so  not found", "tried /a  [RUNPATH]");
  }

  @Test
  void aFolderWithACycleAndAnInheritedRpathPasses() {
    var first = rocm.library("/project/deps/liba.so", "");
    var second = rocm.library("/project/deps/libb.so", "", first);
    rocm.library("/project/deps/liba.so", "", second);
    rocm.library("/project/top.so", "", first, Gcc.rpath("$ORIGIN/deps"));
    var result = machine.run("libs", "/project");
    assertThat(result.out()).contains("3 files, and nothing is missing.");
    assertThat(result.status()).isZero();
  }

  @Test
  void aBadFileGetsOneLine() {
    var result = machine.file("/project/x.so", "text").run("libs", "/project/x.so");
    assertThat(result).isEqualTo(new Run.Result(2, "", "rocvet: /project/x.so: not an ELF file\n"));
  }

  @Test
  void aWheelIsJudgedBeforeItIsInstalled() throws IOException {
    var module = rocm.elsewhere("_C.so", "", rocm.c10(), rocm.elsewhere("libtorch_cuda.so", ""));
    var result = wheel("ops/_C.so", Files.readAllBytes(module), 1);
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.out())
        .contains("/ops.whl/ops/_C.so", "cuda-only-extension")
        .doesNotContain("rocvet-wheel");
    assertThat(rocm.c10()).exists();
  }

  @Test
  void aWheelCannotLeaveItsFolderOrFillTheDisk() throws IOException {
    assertThat(wheel("../out.so", new byte[1], 1).err()).contains("outside itself");
    assertThat(wheel("big.so", new byte[1 << 20], 257).err()).contains("unpacks to more than");
  }

  private Run.Result wheel(String name, byte[] content, int times) throws IOException {
    try (var zip = new ZipOutputStream(Files.newOutputStream(machine.files().at("/ops.whl")))) {
      zip.setLevel(1);
      zip.putNextEntry(new ZipEntry(name));
      for (int i = 0; i < times; i++) {
        zip.write(content);
      }
    }
    var result = machine.run("libs", "/ops.whl");
    assertThat(machine.files().at("/tmp")).isEmptyDirectory();
    return result;
  }
}
