package rocvet.expected;

import static rocvet.expected.Fixtures.healthy;
import static rocvet.expected.Fixtures.noKernels;

import java.util.List;
import rocvet.testing.Card;
import rocvet.testing.Machine;

/** {@code install}, as far as it goes with no installer. */
final class InstallCases {
  private static final String INSTALLER = Machine.SITE + "/torch-2.7.1+cu126.dist-info/INSTALLER";

  static final List<Case> ALL =
      List.of(
          new Case(
              "install/text",
              t ->
                  t.on("A torch for CUDA", cuda())
                      .run("install", "install --dry-run --gfx gfx1103 torchaudio")
                      .run("fix --install --dry-run", "install --torch 3")
                      .on("A read-only environment", cuda().readOnly(Machine.VENV))
                      .run("install", "install --dry-run --venv ~/venvs/rocm")
                      .on("Only a setting is missing", noKernels())
                      .run("install --yes")
                      .on("Healthy", healthy())
                      .run("install")),
          new Case(
              "install/json",
              t -> t.on("A torch for CUDA", cuda()).run("install --dry-run --json")),
          new Case(
              "install/refused",
              t ->
                  t.on("Poetry", cuda().file(INSTALLER, "Poetry 2.5.1"))
                      .run("install", "install --gfx gfx1103")
                      .on("pixi", cuda().file(INSTALLER, "uv-pixi"))
                      .run("install")
                      .on("vLLM", cuda().installed("vllm", "0.10.0", "torch==2.7.1"))
                      .run("install")
                      .on("conda", conda())
                      .run("install")));

  private InstallCases() {}

  private static Machine cuda() {
    return Machine.with(Card.RX_6700_XT)
        .torch("2.7.1+cu126")
        .installed("torch", "2.7.1+cu126", "nvidia-cublas-cu12", "triton==3.3.1")
        .installed("torchvision", "0.22.1", "torch==2.7.1")
        .installed("triton", "3.3.1")
        .installed("nvidia_cublas_cu12", "12.6.4.1");
  }

  private static Machine conda() {
    return cuda()
        .without(Machine.VENV + "/pyvenv.cfg")
        .file(INSTALLER, "conda")
        .file(Machine.VENV + "/conda-meta/pytorch-2.7.1-cuda126.json", "{}");
  }
}
