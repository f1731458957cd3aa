package rocvet.expected;

import static rocvet.expected.Fixtures.healthy;
import static rocvet.expected.Fixtures.noKernels;

import java.util.List;
import rocvet.testing.Card;
import rocvet.testing.Machine;

/** {@code install}, as far as it goes with no installer. */
final class InstallCases {
  private static final String INSTALLER = Machine.SITE + "/torch-2.7.1+cu126.dist-info/INSTALLER";

  private static final String SOURCE = "[tool.uv.sources]\ntorch = { index = 'cu126' }\n";
  private static final String MOVED =
      "[install]\nconstraint = file:///old/rocvet-constraints.txt\n";
  private static final String REQUIREMENTS =
      "-f https://download.pytorch.org/whl/torch_stable.html\ntorch==2.6.0+cu124\nnumpy<2\ntimm\n";
  private static final String LOCK =
      """
      [[package]]
      name = "app"
      source = { virtual = "." }
      dependencies = [{ name = "torch" }]
      [[package]]
      name = "torch"
      version = "2.7.1"
      """;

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
              "install/project",
              t ->
                  t.on("A requirements file", cuda().file(Machine.HOME + "/r.txt", REQUIREMENTS))
                      .run("install --dry-run --no-pin -r ~/r.txt")
                      .on("A uv project", project(cuda(), ""))
                      .run("install --dry-run --gfx gfx1103")
                      .on("One with its own source", project(cuda(), SOURCE))
                      .run("install")
                      .on("One that would undo a ROCm torch", project(healthy(), ""))
                      .run("check", "install --dry-run")
                      .on(
                          "A pip guard after a move",
                          healthy().file(Machine.VENV + "/pip.conf", MOVED))
                      .run("check", "fix --dry-run")),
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

  private static Machine project(Machine machine, String more) {
    machine
        .env("UV_PROJECT_ENVIRONMENT", "venv")
        .file(Machine.HOME + "/pyproject.toml", "[project]\ndependencies = ['torch<2.8']\n" + more)
        .file(Machine.HOME + "/uv.lock", LOCK)
        .file("/usr/bin/uv", "");
    machine.files().at("/usr/bin/uv").toFile().setExecutable(true);
    return machine;
  }

  private static Machine conda() {
    return cuda()
        .without(Machine.VENV + "/pyvenv.cfg")
        .file(INSTALLER, "conda")
        .file(Machine.VENV + "/conda-meta/pytorch-2.7.1-cuda126.json", "{}");
  }
}
