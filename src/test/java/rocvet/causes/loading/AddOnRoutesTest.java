package rocvet.causes.loading;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.CUDA_ONLY_EXTENSION;
import static rocvet.diagnosis.Catalog.EXTENSION_TORCH_MISMATCH;
import static rocvet.testing.Checked.assertThatCheck;
import static rocvet.testing.Machine.SITE;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.findings.Remedy;
import rocvet.testing.Card;
import rocvet.testing.Compiled;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.Run;
import rocvet.testing.StandInLibrary;

class AddOnRoutesTest {
  /** Two wheels that write one file, and that both require a torch which no index has. */
  private static final String WHEELS =
      """
      import zipfile
      for name in "onnxruntime", "onnxruntime_gpu":
          with zipfile.ZipFile(f"{name}-1.0-py3-none-any.whl", "w") as wheel:
              info = f"{name}-1.0.dist-info/"
              wheel.writestr("onnxruntime/__init__.py", f"print('{name}')")
              wheel.writestr(info + "METADATA",
                  f"Metadata-Version: 2.1\\nName: {name}\\nVersion: 1.0\\nRequires-Dist: torch\\n")
              wheel.writestr(info + "WHEEL",
                  "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
              wheel.writestr(info + "RECORD", "".join(f"{file},,\\n" for file in wheel.namelist()))
      """;

  @Test
  void xformersIsOnlyRemovedWhereItsWheelHasNoKernels() {
    var radeon = remedies(forCuda("xformers", "2.10.0+rocm7.1", "gfx1201"), "gfx1201");
    assertThat(radeon).singleElement().asString().contains("uninstall").doesNotContain(" install");
    var instinct = remedies(forCuda("xformers", "2.10.0+rocm7.1", "gfx942"), "gfx942");
    assertThat(instinct.getLast()).contains("--no-deps", "xformers==0.0.34", "whl/rocm7.1");
    assertThat(remedies(forCuda("xformers", "2.13.0+rocm7.2", "gfx942"), "gfx942")).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"2.9.1+rocm6.4, 0.9.1", "2.10.0+rocm7.2.0, 0.10.0", "2.14.0+rocm7.2, 0.16.0+cpu"})
  void torchcodecGetsTheCpuBuildForItsTorch(String torch, String version) {
    assertThatCheck(forCuda("torchcodec", torch, "gfx1200"), "gfx1200")
        .about(CUDA_ONLY_EXTENSION)
        .suggests("--no-deps", "torchcodec==" + version, "https://download.pytorch.org/whl/cpu");
  }

  @Test
  void vllmGetsAnEnvironmentOfItsOwnOnTheGpusThatItServes() {
    assertThatCheck(forCuda("vllm", "2.8.0+rocm6.4", "gfx1100"))
        .hasOnlyError(CUDA_ONLY_EXTENSION)
        .suggests("uv venv --python 3.12", "wheels.vllm.ai/rocm");
    assertThatCheck(forCuda("vllm", "2.8.0+rocm6.4", "gfx1030"), "gfx1030")
        .about(CUDA_ONLY_EXTENSION)
        .neverSuggests("wheels.vllm.ai");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "flash_attn",
        "xformers",
        "torchcodec",
        "onnxruntime_gpu",
        "cupy_cuda12x",
        "other"
      })
  void noRemedyResolvesDependenciesOrRemovesBeforeItHasFetched(String name) {
    var machine = forCuda(name, "2.10.0+rocm7.1", "gfx942");
    assertThat(remedies(machine, "gfx942"))
        .isNotEmpty()
        .allSatisfy(
            commands -> {
              int install = commands.indexOf(" install ");
              if (install >= 0) {
                assertThat(commands).contains("--no-deps");
                assertThat(commands.substring(0, install)).doesNotContain("uninstall");
              }
            });
  }

  @Test
  void aRocmBuildForAnotherTorchIsCompiledOnlyWhereThatWorks() {
    for (var name : List.of("xformers", "torch_scatter")) {
      var rocm = Compiled.withRocmTorch();
      rocm.addOn(name, Compiled.calling("_ZN3c104goneEv"), rocm.c10());
      assertThatCheck(rocm.machine())
          .hasOnlyError(EXTENSION_TORCH_MISMATCH)
          .suggests(name.equals("xformers") ? "uninstall" : "--no-binary torch-scatter");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"pip", "uv"})
  void aSwapOfPackagesThatShareFilesWorksAndAFailedFetchLosesNothing(
      String installer, @TempDir Path folder) {
    var machine = forCuda("onnxruntime_gpu", "2.8.0+rocm6.4", "gfx1100");
    machine.without(SITE + "/pip-25.3.dist-info");
    if (installer.equals("pip")) {
      machine.installed("pip", "23.0.1");
    }
    machine.file(SITE + "/torch-2.8.0+rocm6.4.dist-info/INSTALLER", installer);
    var venv = folder.resolve("venv");
    var command = remedies(machine, "gfx1100").getFirst().replace(Machine.VENV, venv.toString());
    var uv = Needs.environment("uv").resolve("bin");
    var system = Needs.file(Path.of("/usr/bin/python3"));
    Run.of(system, "-m", "venv", installer.equals("uv") ? "--without-pip" : "--clear", venv)
        .output();
    Run.of(system, "-c", WHEELS).in(folder).output();
    var python = venv.resolve("bin/python");
    var gpu = "onnxruntime_gpu-1.0-py3-none-any.whl";
    Run.of(uv.resolve("uv"), "pip", "install", "--no-cache", "--no-deps", "--python", python, gpu)
        .in(folder)
        .output();
    for (var wheels : List.of(venv, folder)) {
      var result =
          Run.of("sh", "-c", command)
              .bare()
              .env("PATH", uv + ":/usr/bin")
              .env("PIP_CONFIG_FILE", "/dev/null")
              .env("PIP_NO_INDEX", 1)
              .env("PIP_FIND_LINKS", wheels)
              .env("UV_OFFLINE", 1)
              .env("UV_NO_CACHE", 1)
              .env("UV_FIND_LINKS", wheels)
              .finish();
      assertThat(result.status() == 0).as(result.err()).isEqualTo(wheels.equals(folder));
      assertThat(Run.of(python, "-Bc", "import onnxruntime").output().strip())
          .isEqualTo(wheels.equals(folder) ? "onnxruntime" : "onnxruntime_gpu");
    }
  }

  private static Machine forCuda(String name, String torch, String target) {
    return Machine.with(Card.RX_7900_XTX)
        .torch(torch, target)
        .installed(name, "0.1")
        .file(SITE + "/" + name + "/__init__.py", "")
        .file(SITE + "/" + name + "/_C.abi3.so", new StandInLibrary("c").needs("libnvrtc.so.13"));
  }

  /** The commands of each remedy. */
  private static List<String> remedies(Machine machine, String target) {
    return machine.check(target).findings().stream()
        .filter(finding -> finding.id().equals("cuda-only-extension"))
        .flatMap(finding -> finding.remedies().stream())
        .map(Remedy::commands)
        .map(lines -> String.join("\n", lines))
        .toList();
  }
}
