package rocvet.expected;

import static rocvet.expected.Fixtures.OVERRIDE;
import static rocvet.expected.Fixtures.badAddOns;
import static rocvet.expected.Fixtures.deadRocmPath;
import static rocvet.expected.Fixtures.healthy;
import static rocvet.expected.Fixtures.igpuFirst;
import static rocvet.expected.Fixtures.noKernels;
import static rocvet.expected.Fixtures.withExamples;
import static rocvet.expected.Fixtures.withPython;

import java.util.List;
import rocvet.host.Permission;
import rocvet.testing.BuildMachine;
import rocvet.testing.Card;
import rocvet.testing.Machine;

/** {@code check}. */
final class CheckCases {
  static final List<Case> ALL =
      List.of(
          new Case(
              "check/text",
              t ->
                  t.on("The snapshots of examples/", withExamples())
                      .run(
                          "check --from healthy-rx7900xtx.json",
                          "check --from no-kernels-rx6700xt.json",
                          "check --from cuda-wheel-rx9070xt.json",
                          "check --from igpu-first-rx7900xtx.json")),
          new Case(
              "check/json", t -> t.on("No kernels for the GPU", noKernels()).run("check --json")),
          new Case(
              "check/verbose",
              t ->
                  t.on("An iGPU before the card", igpuFirst())
                      .run("check -v")
                      .on("Bad add-ons", badAddOns())
                      .run("check -v")),
          new Case(
              "check/styles",
              t -> t.on("No kernels for the GPU", noKernels()).inOtherStyles("check")),
          new Case("check/80-columns", CheckCases::commonestFaults),
          new Case("check/devices", CheckCases::devices),
          new Case("check/image", ClusterCases::image),
          new Case("check/login-node", ClusterCases::loginNode),
          new Case("check/wheels", CheckCases::wheels),
          new Case("check/variables", CheckCases::variables),
          new Case("check/script", CheckCases::scripts),
          new Case("check/build", CheckCases::build),
          new Case(
              "check/build-json",
              t ->
                  t.on("A dead /opt/rocm in torch's CMake files", deadRocmPath())
                      .run("check --build --json")),
          new Case(
              "check/bad-input",
              t ->
                  t.run(
                          "check --from absent.json",
                          "check --gfx 1100x",
                          "check --ignore zzz",
                          "check --python /absent")
                      .pipe("{\"a\": 1}\n", "check --from -")));

  private CheckCases() {}

  private static void commonestFaults(Transcript t) {
    t.on("A torch for CUDA", withPython(Machine.with(Card.RX_9070_XT)).torch("2.8.0+cu128"))
        .at80Columns("check");
    t.on("No kernels for the GPU", noKernels()).at80Columns("check", "fix --yes", "check");
    t.on("An iGPU before the card", igpuFirst()).at80Columns("check");
    t.on(
            "A wrong override",
            healthy()
                .env(OVERRIDE, "10.3.0")
                .file(Machine.HOME + "/.bashrc", "export " + OVERRIDE + "=10.3.0\n"))
        .at80Columns("check");
    t.on("No driver", healthy().withoutDriver()).at80Columns("check");
    t.on("No torch", withPython(Machine.with(Card.RX_7900_XTX))).at80Columns("check");
    t.on(
            "A container without the devices",
            healthy().without("/dev/kfd", "/dev/dri").file("/.dockerenv", ""))
        .at80Columns("check");
    t.on("A hidden GPU", healthy().env("HIP_VISIBLE_DEVICES", "1")).at80Columns("check");
    t.on(
            "A torchvision for CUDA",
            healthy().installed("torchvision", "0.20.1+cu124", "torch==2.5.1"))
        .at80Columns("check");
    t.on("No permission", healthy().groups().refusing("/dev/kfd", Permission.DENIED))
        .at80Columns("check");
  }

  private static void devices(Transcript t) {
    t.on("A login node", withPython(Machine.with()).rocmTorch())
        .run("check", "check --gfx gfx1031");
    t.on("No driver", healthy().withoutDriver()).run("check");
    t.on(
            "A container without the devices",
            healthy().without("/dev/kfd", "/dev/dri").file("/.dockerenv", ""))
        .run("check");
    t.on("An old GPU", withPython(Machine.with(Card.RX_580)).rocmTorch()).run("check");
    t.on(
            "An old kernel",
            withPython(Machine.with(Card.RX_9070_XT))
                .rocmTorch()
                .kernel("5.15.0")
                .withoutNode(0, null))
        .run("check");
    t.on(
            "Eight GPUs, of which a job has one",
            withPython(Machine.with(8, Card.MI210))
                .rocmTorch()
                .env("SLURM_JOB_ID", "7")
                .env("ROCR_VISIBLE_DEVICES", "3"))
        .run("check");
  }

  private static void wheels(Transcript t) {
    t.on("No torch", withPython(Machine.with(Card.RX_7900_XTX))).run("check");
    t.on("No Python", healthy().env("VIRTUAL_ENV", null)).run("check");
    t.on("A torch for the CPU", withPython(Machine.with(Card.MI300X)).torch("2.8.0+cpu"))
        .run("check");
    t.on(
            "A torchvision for CUDA",
            healthy().installed("torchvision", "0.20.1+cu124", "torch==2.5.1"))
        .run("check");
    var amd = withPython(Machine.with(Card.STRIX_HALO));
    amd.wheels().multiArch("7.13.0", "gfx1100");
    t.on("AMD's wheels, for another GPU", amd).run("check");
  }

  private static void variables(Transcript t) {
    t.on(
            "A wrong override, from a profile",
            healthy()
                .env(OVERRIDE, "10.3.0")
                .file(Machine.HOME + "/.bashrc", "export " + OVERRIDE + "=10.3.0\n"))
        .run("check");
    t.on(
            "Two lists that hide every GPU",
            withPython(Machine.with(2, Card.MI210))
                .rocmTorch()
                .env("ROCR_VISIBLE_DEVICES", "1")
                .env("HIP_VISIBLE_DEVICES", "1"))
        .run("check");
    t.on(
            "Warnings alone",
            healthy()
                .env("HIP_VISIBLE_DEVICE", "0")
                .env("AMD_SERIALIZE_KERNEL", "3")
                .env("ROCM_PATH", "/opt/gone"))
        .run("check", "check --strict --ignore variable-misspelled");
  }

  private static void scripts(Transcript t) {
    var here = Machine.HOME + "/project/";
    t.on(
            "Launch scripts",
            healthy()
                .file(here + "start.sh", "export " + OVERRIDE + "=10.3.0\npython main.py\n")
                .file(here + "box.sh", "docker run --rm rocm/pytorch python train.py\n")
                .file(here + "auto.sh", "export " + OVERRIDE + "=$(guess)\npython main.py\n")
                .file(here + "open.sh", "if true; then\n  python main.py\n"))
        .run(
            "check",
            "check start.sh",
            "check box.sh",
            "check auto.sh",
            "check open.sh",
            "check absent.sh",
            "check --json auto.sh");
    t.on(
            "Job scripts on a login node",
            withPython(Machine.with())
                .rocmTorch()
                .file(
                    here + "job.sbatch",
                    "#SBATCH --gres=gpu:mi250x:1\n"
                        + "export HIP_VISIBLE_DEVICES=1\n"
                        + "srun python train.py\n")
                .file(
                    here + "any.sbatch",
                    "#SBATCH --gpus=8\nmodule load rocm\nsrun torchrun train.py\n"))
        .run("check job.sbatch", "check any.sbatch", "check any.sbatch --gfx MI300X");
  }

  private static void build(Transcript t) {
    t.on("A whole SDK", withPython(BuildMachine.healthy(Card.MI210))).run("check --build -v");
    t.on("A dead /opt/rocm in torch's CMake files", deadRocmPath()).run("check --build");
    t.on("No SDK", healthy()).run("check --build");
    var partial =
        BuildMachine.gcc(withPython(BuildMachine.healthy()), 14, false)
            .without(BuildMachine.SDK + "/amdgcn", BuildMachine.SDK + "/include/hipsparse");
    t.on("A login node with part of an SDK, and a GCC without headers", partial)
        .run("check --build --gfx gfx90a");
  }
}
