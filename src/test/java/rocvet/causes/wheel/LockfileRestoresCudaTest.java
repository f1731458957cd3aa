package rocvet.causes.wheel;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.CUDA_WHEEL;
import static rocvet.diagnosis.Catalog.LOCKFILE_RESTORES_CUDA;
import static rocvet.testing.Checked.assertThatCheck;

import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.Machine;

class LockfileRestoresCudaTest {
  private static final String LOCK = Machine.HOME + "/uv.lock";
  private static final String TOML = Machine.HOME + "/pyproject.toml";
  private static final String CUDA =
      """
      version = 1

      [[package]]
      name = "app"
      version = "1"
      source = { virtual = "." }
      dependencies = [{ name = "trainer", extra = ["gpu"] }]

      [[package]]
      name = "torch"
      version = "2.9.1"
      source = { registry = "https://pypi.org/simple" }

      [[package]]
      name = "trainer"
      version = "1"

      [package.optional-dependencies]
      gpu = [{ name = "torch" }]
      """;

  private final Machine machine = project("2.9.1+rocm6.4");

  @Test
  void itPrintsTheToml() {
    assertThatCheck(machine.installed("pytorch_triton_rocm", "3.5.1"))
        .hasOnlyWarning(LOCKFILE_RESTORES_CUDA)
        .shows("CUDA build", "torch==2.9.1")
        .suggests(
            "\"torch==2.9.1+rocm6.4; sys_platform == 'linux'\",",
            "pytorch-triton-rocm = [{ index = \"rocm\"",
            "url = \"https://download.pytorch.org/whl/rocm6.4\"\nexplicit = true");
    assertThat(machine.check().findings().getFirst().remedy().offer()).contains("rocvet install");
    machine.file(LOCK, CUDA.replace("2.9.1", "2.9.1+cpu"));
    assertThatCheck(machine.file(TOML, "[tool.uv.sources]\ntorch = { index = 'cpu' }"))
        .hasOnlyWarning(LOCKFILE_RESTORES_CUDA)
        .shows("CPU build");
    assertThat(machine.check().findings().getFirst().remedy().offer()).isEmpty();
  }

  @Test
  void aGroupCountsIfItIsInstalledUnasked() {
    machine.file(LOCK, CUDA.replace("\ndependencies", "\n[package.dev-dependencies]\ntrain"));
    assertThatCheck(machine).isHealthy();
    assertThatCheck(machine.file(TOML, "[tool.uv]\ndefault-groups = ['train']"))
        .hasOnlyWarning(LOCKFILE_RESTORES_CUDA);
  }

  @Test
  void aLockThatLeavesThisTorchAloneIsNoFault() {
    for (var lock :
        new String[] {
          CUDA.replace("2.9.1", "2.9.1+rocm6.4"),
          CUDA + "\n[[package]]\nname = \"torch\"\nversion = \"2.9.1+rocm6.4\"\n",
          CUDA.replace(", extra = [\"gpu\"]", ""),
          CUDA.replace("\"torch\" }", "\"torch\", marker = \"sys_platform == 'never'\" }"),
          CUDA + "<<<<<<< HEAD"
        }) {
      assertThatCheck(machine.file(LOCK, lock)).isHealthy();
    }
  }

  @Test
  void neitherIsAnEnvironmentThatUvDoesNotSync() {
    assertThatCheck(project("2.9.1+rocm6.4").env("UV_PROJECT_ENVIRONMENT", "")).isHealthy();
    assertThatCheck(project("2.9.1+rocm6.4").env("UV_NO_SYNC", "1")).isHealthy();
    assertThatCheck(machine.file(TOML, "[tool.uv]\nmanaged = false")).isHealthy();
    assertThatCheck(project("2.9.1+cu128")).hasOnlyError(CUDA_WHEEL);
  }

  private static Machine project(String torch) {
    return Machine.with(Card.RX_7900_XTX)
        .torch(torch, "gfx1100")
        .env("UV_PROJECT_ENVIRONMENT", "venv")
        .file(TOML, "[project]\nname = 'app'\n")
        .file(LOCK, CUDA);
  }
}
