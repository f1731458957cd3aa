package rocvet.expected;

import static rocvet.expected.Fixtures.HERE;

import java.util.List;
import rocvet.commands.scan.Notebooks;
import rocvet.testing.Machine;

/** {@code scan}. */
final class ScanCases {
  private static final String PROJECT = "A project that was written for NVIDIA's GPUs";

  static final List<Case> ALL =
      List.of(
          new Case(
              "scan/text",
              t ->
                  t.on(PROJECT, project())
                      .run("scan", "scan clean.py", "scan --strict run.sh", "scan absent")),
          new Case("scan/verbose", t -> t.on(PROJECT, project()).run("scan -v requirements.txt")),
          new Case("scan/json", t -> t.on(PROJECT, project()).run("scan --json train.py")),
          new Case(
              "scan/ci",
              t ->
                  t.on(
                          PROJECT,
                          project()
                              .file(
                                  HERE + "demo.ipynb",
                                  Notebooks.of("## Title", "import torch\n!nvidia-smi"))
                              .file(HERE + "README.md", ""))
                      .run(
                          "scan --exclude csrc --baseline run.sh csrc demo.ipynb README.md",
                          "scan --format github train.py demo.ipynb",
                          "scan --format sarif run.sh")),
          new Case("scan/styles", t -> t.on(PROJECT, project()).inOtherStyles("scan train.py")));

  private ScanCases() {}

  private static Machine project() {
    return Machine.with()
        .file(HERE + "clean.py", "import torch\n")
        .file(HERE + "run.sh", "export HSA_OVERRIDE_GFX_VERSION=10.3.0\n")
        .file(HERE + "requirements.txt", "torch==2.4.0\ncupy-cuda12x\n")
        .file(
            HERE + "train.py",
            """
            import subprocess, torch
            major = int(torch.version.cuda.split(".")[0])
            subprocess.check_output(["nvidia-smi", "-L"])
            """)
        .file(
            HERE + "setup.py",
            """
            has_gpu = shutil.which("nvcc") is not None
            hipify_python.hipify(project_directory=root, includes=["csrc/ops.cu"])
            setup(include_dirs=["/opt/rocm/include"], extra_link_args=["-Wl,--allow-shlib-undefined"])
            CUDAExtension("ops", sources, extra_compile_args={"nvcc": ["--use_fast_math"]})
            """)
        .file(HERE + "csrc/forgotten.cu", "__global__ void nothing() {}\n")
        .file(
            HERE + "csrc/ops.cu",
            """
            #include <mma.h>
            #define WARP_SIZE 32
            asm volatile("mov.u32 %0, %%laneid;" : "=r"(id));
            int votes = __ballot_sync(0xffffffff, p);
            int sum = __dp4a(a, b, 0);
            nothing << <1, 32 >> > ();
            """);
  }
}
