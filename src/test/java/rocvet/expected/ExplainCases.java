package rocvet.expected;

import static rocvet.expected.Fixtures.HERE;
import static rocvet.expected.Fixtures.OVERRIDE;
import static rocvet.expected.Fixtures.badAddOns;
import static rocvet.expected.Fixtures.cudaWheel;
import static rocvet.expected.Fixtures.deadRocmPath;
import static rocvet.expected.Fixtures.healthy;
import static rocvet.expected.Fixtures.noKernels;
import static rocvet.expected.Fixtures.resource;
import static rocvet.expected.Fixtures.withExamples;
import static rocvet.expected.Fixtures.withPython;

import java.util.List;
import rocvet.testing.Machine;

/** {@code explain}. */
final class ExplainCases {
  private static final String NO_KERNELS =
      """
      /usr/share/libdrm/amdgpu.ids: No such file or directory
      Traceback (most recent call last):
        File "/home/ada/project/train.py", line 9, in <module>
          y = x * 2
      RuntimeError: HIP error: invalid device function
      """;
  private static final String NO_GPU = "RuntimeError: No HIP GPUs are available\n";

  /** The lines that say what the machine made of each candidate. */
  private static final String VERDICTS = "^[a-z]+\\[|ruled out,|Not confirmed";

  static final List<Case> ALL =
      List.of(
          new Case("explain/text", ExplainCases::oneLog),
          new Case(
              "explain/json",
              t ->
                  t.on("No kernels for the GPU", noKernels())
                      .pipe(NO_KERNELS, "explain --json")
                      .on("Healthy", healthy())
                      .pipe(NO_KERNELS, "explain --json")),
          new Case(
              "explain/styles",
              t ->
                  t.on("No kernels for the GPU", noKernels().file(HERE + "train.log", NO_KERNELS))
                      .inOtherStyles("explain train.log")),
          new Case("explain/confirmed", ExplainCases::confirmed),
          new Case("explain/pastes", ExplainCases::pastes),
          new Case("explain/replies", ExplainCases::replies),
          new Case(
              "explain/tee-and-text",
              t ->
                  t.pipe("epoch 1\n" + NO_KERNELS, "explain --tee --log-only")
                      .run("explain --format html")),
          new Case("explain/no-cause", ExplainCases::noCause),
          new Case(
              "explain/general-remedies",
              t -> logs().forEach(log -> t.pipe(log, "explain --log-only -v"))),
          new Case("explain/each-log-on-a-healthy-machine", t -> eachLog(t, "Healthy", healthy())),
          new Case(
              "explain/each-log-on-a-login-node",
              t -> eachLog(t, "No GPU", withPython(Machine.with()).rocmTorch())),
          new Case(
              "explain/bad-input",
              t -> t.run("explain absent.log", "explain --from -", "explain .")));

  private ExplainCases() {}

  private static void pastes(Transcript t) {
    var banner = "pytorch version: 2.8.0+rocm6.4\nAMD arch: gfx1031\nSegmentation fault\n";
    var prose = "I have an RX 9070 XT.\n```\ntorch 2.8.0+cu128\n```\n";
    var partial = "My RX 7900 XTX is not found.\n" + NO_GPU;
    t.on("Healthy", healthy());
    for (var text : List.of(banner, prose, prose.replace("XT.", "XT, on Windows 11."), partial)) {
      t.pipe(text, "explain").pipe(text, "check --from -");
    }
    t.pipe(prose, "check --from - --json");
  }

  private static void oneLog(Transcript t) {
    t.on("No kernels for the GPU", noKernels()).pipe(NO_KERNELS, "explain");
    t.on("Healthy", healthy()).pipe(NO_KERNELS, "explain").pipe(NO_KERNELS, "explain --log-only");
    t.note("The log is from another GPU and another torch")
        .pipe("torch 2.4.0+rocm6.0 on gfx1032\n" + NO_KERNELS, "explain --python " + Machine.VENV);
    t.on("A snapshot", withExamples())
        .pipe(NO_KERNELS, "explain -v --from igpu-first-rx7900xtx.json");
  }

  private static void replies(Transcript t) {
    for (var text :
        List.of(
            "pytorch version: 2.8.0+rocm6.4\nAMD arch: gfx1031\nSegmentation fault\n",
            "I have an RX 9070 XT.\n```\ntorch 2.8.0+cu128\n```\n",
            "I have an RX 9070 XT, on Windows 11.\n```\ntorch 2.8.0+cu128\n```\n",
            "AssertionError: Torch not compiled with CUDA enabled\n",
            "AMD arch: gfx1010\n" + NO_KERNELS,
            NO_GPU,
            "KeyError: 'label'\n",
            "/usr/share/libdrm/amdgpu.ids: No such file or directory\n")) {
      t.pipe(text, "explain --format markdown");
    }
    t.on("A snapshot", withExamples())
        .run("explain --format markdown cuda-wheel-rx9070xt.json")
        .pipe(NO_KERNELS, "explain --format markdown --from igpu-first-rx7900xtx.json");
  }

  private static void confirmed(Transcript t) {
    t.on("No driver", healthy().withoutDriver()).pipe(NO_GPU, "explain");
    t.on("A job without a GPU", withPython(Machine.with()).rocmTorch().env("SLURM_JOB_ID", "7"))
        .pipe(NO_GPU, "explain");
    t.on("A torch for CUDA", cudaWheel())
        .pipe("RuntimeError: Found no NVIDIA driver on your system.\n", "explain");
    t.on("A wrong override", healthy().env(OVERRIDE, "10.3.0"))
        .pipe("HW Exception by GPU node-1 (Agent handle: 0x1000) reason :GPU Hang\n", "explain");
    t.on("Bad add-ons", badAddOns());
    for (var library : List.of("libtorch_cuda.so", "libnuma.so.1", "libother.so.3")) {
      t.pipe(
          "ImportError: "
              + library
              + ": cannot open shared object file: No such file or directory\n",
          "explain");
    }
    t.on("A dead /opt/rocm in torch's CMake files", deadRocmPath())
        .pipe(
            "ninja: error: '/opt/rocm/lib/libamdhip64.so', needed by 'op.so', missing and no known"
                + " rule to make it\n",
            "explain");
  }

  private static void noCause(Transcript t) {
    t.run("explain");
    t.pipe("epoch 1 done\n", "explain");
    t.pipe("KeyError: 'label'\n", "explain");
    t.pipe("/usr/share/libdrm/amdgpu.ids: No such file or directory\n", "explain");
    t.pipe(
        "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 20.00 MiB.\n",
        "explain --log-only");
  }

  private static void eachLog(Transcript t, String description, Machine machine) {
    t.on(description, machine);
    logs().forEach(log -> t.pipe(log, "explain -v", VERDICTS));
  }

  /** There is a log for each remedy, since explain shows at most five causes at a time. */
  private static List<String> logs() {
    return resource("logs.txt")
        .lines()
        .skip(1)
        .map(line -> line.replace("\\n", "\n") + "\n")
        .toList();
  }
}
