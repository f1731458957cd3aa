package rocvet.causes.loading;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.CUDA_WHEEL;
import static rocvet.diagnosis.Catalog.LIBRARY_MISSING;
import static rocvet.testing.Checked.assertThatCheck;
import static rocvet.testing.Machine.SITE;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rocvet.facts.Origin;
import rocvet.testing.Card;
import rocvet.testing.Compiled;
import rocvet.testing.Machine;
import rocvet.testing.StandInLibrary;

class LibraryMissingTest {
  private final Compiled rocm = Compiled.withRocmTorch();

  @Test
  void aCopyOffThePathIsOfferedAndThenEndsIt() {
    rocm.addOn("ops", "", rocm.c10(), rocm.library("/usr/local/lib/libmpi.so.40", ""));
    assertThatCheck(rocm.machine())
        .hasOnlyError(LIBRARY_MISSING)
        .suggests("LD_LIBRARY_PATH=/usr/local/lib");
    assertThatCheck(rocm.machine().env("LD_LIBRARY_PATH", "/usr/local/lib")).isHealthy();
  }

  @Test
  void aLibraryThatThePackageLoadsByHandIsNotMissing() {
    rocm.addOn("ops", "", rocm.c10(), rocm.library(SITE + "/ops/lib/libcore.so", ""));
    assertThatCheck(rocm.machine()).hasOnlyError(LIBRARY_MISSING);
    rocm.machine().file(SITE + "/ops/__init__.py", "ctypes.CDLL(here / 'lib/libcore.so')\n");
    assertThatCheck(rocm.machine()).isHealthy().lacks(LIBRARY_MISSING);
  }

  @Test
  void aSubpackageMayDoTheLoading() {
    rocm.addOn("codec", "", rocm.c10(), rocm.library(SITE + "/codec/libcore.so", ""));
    rocm.machine().file(SITE + "/codec/_core/__init__.py", "from . import ops\n");
    assertThatCheck(rocm.machine()).hasOnlyError(LIBRARY_MISSING);
    rocm.machine().file(SITE + "/codec/_core/ops.py", "torch.ops.load_library(find('core'))\n");
    assertThatCheck(rocm.machine()).isHealthy().lacks(LIBRARY_MISSING);
  }

  @Test
  void importingAnotherPackageBringsInItsLibraries() {
    rocm.addOn("ops", "", rocm.c10(), rocm.library(SITE + "/base/libbase.so", ""));
    assertThatCheck(rocm.machine()).hasOnlyError(LIBRARY_MISSING);
    rocm.machine().file(SITE + "/ops/__init__.py", "import base\nfrom . import _C\n");
    assertThatCheck(rocm.machine()).isHealthy().lacks(LIBRARY_MISSING);
  }

  @Test
  void anAddOnOfADistributionsTorchCountsAsTorchs() {
    var versioned = rocm.library("/usr/lib/libc10.so.2.8", "");
    rocm.addOn("ops", "", versioned, rocm.elsewhere("libgone.so.1", ""));
    assertThatCheck(rocm.machine()).hasOnlyError(LIBRARY_MISSING);
  }

  @Test
  void buildsForSeveralVersionsOfALibraryAreOptional() {
    for (int version : new int[] {5, 6}) {
      rocm.library(
          SITE + "/audio/libio" + version + ".so",
          "",
          rocm.c10(),
          rocm.elsewhere("libavutil.so." + version, ""));
    }
    assertThatCheck(rocm.machine()).isHealthy().hasNote(LIBRARY_MISSING);
  }

  @Test
  void aCudaTorchsOwnMissingLibrariesFollowFromTheWheel() {
    var cuda = Compiled.on(Machine.with(Card.RX_7900_XTX).torch("2.8.0+cu124"));
    cuda.library(
        Compiled.TORCH_LIB + "libtorch_global_deps.so", "", cuda.elsewhere("libcudart.so.12", ""));
    assertThatCheck(cuda.machine()).hasOnlyError(CUDA_WHEEL);
    assertThat(cuda.machine().check().outcomes().get(LIBRARY_MISSING).findings()).hasSize(1);
    cuda.library(SITE + "/nvidia/cuda_runtime/lib/libcudart.so.12", "");
    assertThat(cuda.machine().check().outcomes().get(LIBRARY_MISSING).findings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "libnuma.so.1, ubuntu, numactl 2, sudo apt install libnuma1",
    "libnuma.so.1, rhel, numactl 2, sudo dnf install numactl-libs",
    "libdrm_amdgpu.so.1, arch, libdrm 2, sudo pacman -S libdrm",
    "libgomp.so.1, opensuse, GCC's OpenMP, sudo zypper install libgomp1",
    "libopenblas.so.0, nixos, OpenBLAS 0.2 or 0.3, libopenblas from conda-forge",
    "libmpi.so.40, debian, Open MPI 3 to 5, sudo apt install openmpi-bin",
    "libmpi_cxx.so.40, fedora, Open MPI 3 or 4, Open MPI 5 no longer has it",
    "libmpi.so.12, debian, MPICH 3 to 5, apt-file search -- libmpi.so.12",
    "libavutil.so.58, debian, FFmpeg 6, ffmpeg=6",
    "libmkl_rt.so.9, debian, Intel MKL, apt-file search",
    "libgone.so.1, fedora, libgone.so.1, dnf provides"
  })
  void aCommonLibraryGetsItsProjectVersionAndPackage(
      String name, String system, String project, String advice) {
    assertThatCheck(torchNeeding(name).file("/etc/os-release", "NAME=Linux\nID=" + system + "\n"))
        .hasOnlyError(LIBRARY_MISSING)
        .shows(project)
        .suggests(advice);
  }

  @Test
  void theCxxBindingsRuleOutOpenMpi5() {
    assertThatCheck(torchNeeding("libmpi.so.40", "libmpi_cxx.so.40", "libnuma.so.1"))
        .hasOnlyError(LIBRARY_MISSING)
        .hasCommands("sudo apt install libopenmpi3 libnuma1")
        .suggests("Open MPI 3 or 4")
        .neverSuggests("3 to 5", "from conda-forge");
  }

  @Test
  void anImageGetsNoAdviceOnModulesOrOnLifeWithoutRoot() {
    var facts = torchNeeding("libgone.so.1").check().facts();
    var image = facts.with(facts.origin().withImage(new Origin.Image("a", Origin.Engine.OCI)));
    for (var names : List.of(List.of("libgone.so.1"), List.of("libopenblas.so.0"))) {
      assertThat(SystemPackages.remedies(facts, names).getFirst().text()).contains("root");
      assertThat(SystemPackages.remedies(image, names).getFirst().text())
          .doesNotContain("root", "module");
    }
  }

  private Machine torchNeeding(String... names) {
    return rocm.machine()
        .file(
            Compiled.TORCH_LIB + "libtorch_global_deps.so",
            new StandInLibrary("deps").needs(names));
  }
}
