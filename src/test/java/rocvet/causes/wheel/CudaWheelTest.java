package rocvet.causes.wheel;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.CUDA_WHEEL;
import static rocvet.testing.Card.RADEON_780M;
import static rocvet.testing.Card.RX_7900_XTX;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.testing.Machine;
import rocvet.testing.StandInTorch;
import rocvet.text.Shell;

class CudaWheelTest {
  private static final String PYTHON = Machine.VENV + "/bin/python";

  private final Machine machine =
      Machine.with(RX_7900_XTX)
          .torch("2.6.0+cu124")
          .installed("torchvision", "0.21.0+cu124")
          .installed("triton", "3.2.0");

  @Test
  void itsReleaseIsKeptAndNothingGoesBeforeTheNewOneIsThere() {
    var install =
        PYTHON
            + " -m pip install --no-cache-dir torch==2.6.0+rocm6.2.4 torchvision==0.21.0+rocm6.2.4"
            + " --index-url https://download.pytorch.org/whl/rocm6.2.4";
    assertThatCheck(machine)
        .hasOnlyError(CUDA_WHEEL)
        .hasCommands(
            install
                + " && "
                + PYTHON
                + " -m pip uninstall -y triton pytorch-triton-rocm && "
                + install);
    assertThat(machine.run("check").out()).contains(" &&\n    " + PYTHON + " -m pip uninstall");
    assertThatCheck(machine.without(Machine.SITE + "/triton-3.2.0.dist-info"))
        .hasOnlyError(CUDA_WHEEL)
        .hasCommands(install);
  }

  @Test
  void oneThatHidesTheDistributionsRocmBuildOnlyHasToGo() {
    var system = "/usr/lib/python3.12/site-packages";
    machine.file(Machine.SITE + "/system.pth", system + "\n");
    new StandInTorch(machine.files(), system).wheel("2.2.0+rocm6.0", "gfx1100");
    assertThatCheck(machine)
        .hasOnlyError(CUDA_WHEEL)
        .shows("hides torch 2.2.0+rocm6.0", system)
        .hasCommands(PYTHON + " -m pip uninstall -y torch torchvision triton");
    new StandInTorch(machine.files(), system).wheel("2.0.1+rocm4.5", "gfx906");
    assertThatCheck(machine).hasOnlyError(CUDA_WHEEL).suggests("torch==2.6.0+rocm6.2.4");
    new StandInTorch(machine.files(), system).wheel("2.2.0+cpu");
    assertThatCheck(machine).hasOnlyError(CUDA_WHEEL).suggests("torch==2.6.0+rocm6.2.4");
  }

  @Test
  void condasTorchGoesOnlyOnceTheWheelsAreFetched() {
    machine
        .without(Machine.VENV + "/pyvenv.cfg")
        .file(Machine.SITE + "/torch-2.6.0+cu124.dist-info/INSTALLER", "conda")
        .file(Machine.VENV + "/conda-meta/pytorch-2.6.0-cuda_0.json", "{}");
    assertThat(Shell.lines(machine.check().findings().getFirst().remedy().commands().getFirst()))
        .satisfiesExactly(
            line -> assertThat(line).contains("pip wheel", "torch==2.6.0+rocm6.2.4").endsWith("&&"),
            line -> assertThat(line).startsWith("conda remove").endsWith("pytorch &&"),
            line -> assertThat(line).endsWith("uninstall -y triton &&"),
            line -> assertThat(line).contains("pip install --no-index"),
            line -> assertThat(line).isEqualTo("rm -r " + Machine.VENV + "/rocvet-wheels"));
  }

  @Test
  void aUvEnvironmentHasNoPip() {
    machine
        .file(Machine.VENV + "/pyvenv.cfg", "uv = 0.9.0\nversion_info = 3.12.3\n")
        .file(Machine.HOME + "/uv.lock", "");
    assertThatCheck(machine)
        .hasOnlyError(CUDA_WHEEL)
        .suggests(
            "uv pip uninstall --python " + PYTHON,
            "uv pip install",
            "--index https",
            "pyproject.toml")
        .neverSuggests("-m pip");
  }

  @Test
  void aReadOnlyEnvironmentGetsAModuleOrAVenvOnTop() {
    machine.readOnly(Machine.VENV).env("LOADEDMODULES", "pytorch/2.6");
    assertThatCheck(machine)
        .hasOnlyError(CUDA_WHEEL)
        .suggests("module avail", "-m venv --system-site-packages", "base.pth")
        .neverSuggests("uninstall");
  }

  @Test
  void aTorchOnPythonpathMustBeTakenOffIt() {
    var other = Machine.with(RX_7900_XTX).rocmTorch().env("PYTHONPATH", "/apps/torch:/apps/tools");
    new StandInTorch(other.files(), "/apps/torch").wheel("2.6.0+cu124");
    assertThatCheck(other)
        .hasOnlyError(CUDA_WHEEL)
        .hasCommands("export PYTHONPATH=/apps/tools")
        .suggests("the environment's own 2.8.0+rocm6.4");
    assertThatCheck(other.without(Machine.SITE + "/torch"))
        .hasOnlyError(CUDA_WHEEL)
        .suggests("export PYTHONPATH=/apps/tools", "pip install")
        .neverSuggests("uninstall");
  }

  @Test
  void aLaptopWithAnNvidiaCardIsLeftAlone() {
    var laptop =
        Machine.with(RADEON_780M)
            .torch("2.6.0+cu124")
            .file(Machine.pci(9) + "/vendor", "0x10de\n")
            .file(Machine.pci(9) + "/class", "0x030000\n");
    assertThatCheck(laptop).isHealthy().hasNote(CUDA_WHEEL);
  }

  @Test
  void aRocmBuildWithNoSuffixIsKnownByItsHipVersion() {
    var source =
        Machine.with(RX_7900_XTX)
            .rocmTorch()
            .file(
                Machine.SITE + "/torch/version.py",
                "__version__ = '2.8.0a0+git1234'\ncuda = None\nhip = '6.4.43482'\n");
    assertThatCheck(source).isHealthy();
  }
}
