package rocvet.expected;

import static rocvet.expected.Fixtures.OVERRIDE;
import static rocvet.expected.Fixtures.cudaWheel;
import static rocvet.expected.Fixtures.deadRocmPath;
import static rocvet.expected.Fixtures.healthy;
import static rocvet.expected.Fixtures.igpuFirst;
import static rocvet.expected.Fixtures.noKernels;

import java.util.List;
import rocvet.testing.BuildMachine;
import rocvet.testing.Machine;

/** {@code fix}, {@code undo} and {@code run}. */
final class FixCases {
  static final List<Case> ALL =
      List.of(
          new Case(
              "fix/text",
              t ->
                  t.on("No kernels for the GPU", noKernels())
                      .run("fix --dry-run", "fix", "fix --yes", "fix", "check")),
          new Case(
              "fix/json",
              t ->
                  t.on("A dead /opt/rocm in torch's CMake files", deadRocmPath())
                      .run("fix --json --dry-run hardcoded-rocm-path")
                      .on("An iGPU before the card", igpuFirst())
                      .run("fix --json --yes")),
          new Case(
              "fix/build",
              t ->
                  t.on("A dead /opt/rocm in torch's CMake files", deadRocmPath())
                      .run("fix --build --yes")),
          new Case("fix/cannot", FixCases::cannot),
          new Case(
              "undo/text",
              t ->
                  t.on("Nothing was fixed", healthy())
                      .run("undo --list", "undo")
                      .on("Two runs of fix", fixed())
                      .run("undo --list", "undo --dry-run", "undo", "undo --yes", "undo --list")),
          new Case(
              "undo/json",
              t -> t.on("Two runs of fix", fixed()).run("undo --list --json", "undo --json")),
          new Case("undo/edited", FixCases::edited),
          new Case("run/text", FixCases::run));

  private FixCases() {}

  private static void cannot(Transcript t) {
    t.on("A torch for CUDA", cudaWheel()).run("fix --yes");
    t.on("A read-only environment", noKernels().readOnly(Machine.VENV)).run("fix --yes");
    t.on("Healthy", healthy()).run("fix igpu-selected", "fix zzz");
  }

  private static void edited(Transcript t) {
    var machine = fixed().file(BuildMachine.TARGETS, "# edited\n");
    t.on("A fixed file was edited since", machine).run("undo --list", "undo --yes");
  }

  private static void run(Transcript t) {
    t.note(
        "stdout and the status tell the launcher what to do; it is the launcher that runs the"
            + " command");
    t.on("Healthy", healthy().rocvetIn("/opt/rocvet"))
        .run("run -- true", "run --dry-run", "run --smi -- true", "run", "run --gpus 2 -- true");
    t.on("No kernels for the GPU", noKernels())
        .run("run -- true", "run --dry-run", "run --ignore torch-kernels-missing -- true");
    t.on("A malformed override and an iGPU", igpuFirst().env(OVERRIDE, "junk")).run("run -- true");
    t.on("A torch for CUDA", cudaWheel()).run("run -- true");
    t.on("Three busy GPUs", GpuCases.busy().rocmTorch())
        .run("run --gpus 1 --dry-run", "run --min-free 99G --dry-run");
    t.on("A dead /opt/rocm in torch's CMake files", deadRocmPath()).run("run --build --dry-run");
  }

  private static Machine fixed() {
    var machine = deadRocmPath();
    machine.run("fix", "--yes", "hardcoded-rocm-path");
    machine.run("fix", "--yes", "--build");
    return machine;
  }
}
