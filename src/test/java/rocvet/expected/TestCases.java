package rocvet.expected;

import static rocvet.expected.Fixtures.OVERRIDE;
import static rocvet.expected.Fixtures.badAddOns;
import static rocvet.expected.Fixtures.cudaWheel;
import static rocvet.expected.Fixtures.healthy;
import static rocvet.expected.Fixtures.igpuFirst;
import static rocvet.expected.Fixtures.noKernels;
import static rocvet.expected.Fixtures.program;
import static rocvet.expected.Fixtures.withPython;
import static rocvet.expected.Fixtures.withWorkers;

import java.util.List;
import rocvet.testing.Card;
import rocvet.testing.Machine;

/** {@code test}, whose steps are answered by worker.sh. */
final class TestCases {
  static final List<Case> ALL =
      List.of(
          new Case("test/text", TestCases::passing),
          new Case("test/json", t -> t.on("No kernels for the GPU", cured()).run("test --json")),
          new Case(
              "test/styles",
              t -> t.on("A crash", failing("matmul=abort")).inOtherStyles("test --device cpu")),
          new Case("test/predicted", TestCases::predicted),
          new Case("test/unpredicted", TestCases::unpredicted),
          new Case(
              "test/hang",
              t -> t.on("A step hangs", failing("attention=hang")).run("test --timeout 2")),
          new Case(
              "test/bad-input",
              t ->
                  t.on("One GPU", failing(""))
                      .run("test --device x", "test --device 3", "test --timeout 0")));

  private TestCases() {}

  private static void passing(Transcript t) {
    var two = withWorkers(withPython(Machine.with(2, Card.MI210)).rocmTorch(), 2, "gfx90a", "");
    program(two, "/usr/bin/rocminfo", "#!/bin/sh\necho '  Name: gfx90a'\n");
    t.on("Two healthy GPUs, of which rocminfo lists one", two).run("test", "test --device cpu");
    t.on("check expects a failure that does not come", withWorkers(noKernels(), 1, "gfx1031", ""))
        .run("test");
    t.on("No torch and no ROCm", withPython(Machine.with(Card.RX_7900_XTX))).run("test");
  }

  private static void predicted(Transcript t) {
    t.on("No kernels for the GPU", cured()).run("test -v");
    t.on("A torch for CUDA", withWorkers(cudaWheel(), 0, "", "torch-devices=not-rocm")).run("test");
    t.on(
            "Every GPU is hidden",
            failing("hip-devices=no-gpu torch-devices=no-gpu").env("HIP_VISIBLE_DEVICES", "3"))
        .run("test");
    t.on("A wrong override", failing("").env(OVERRIDE, "10.3.0")).run("test");
    t.on("A wrong override, and wrong numbers", failing("float16=wrong").env(OVERRIDE, "10.3.0"))
        .run("test --keep-override");
    t.on("An iGPU before the card", withWorkers(igpuFirst(), 2, "gfx1100", "int64@cuda:0=segfault"))
        .run("test --device 0");
    t.on(
            "Bad add-ons",
            withWorkers(badAddOns(), 1, "gfx1100", "add-on@flash_attn=no-cuda add-on@ops=odd"))
        .run("test --device cpu");
  }

  private static void unpredicted(Transcript t) {
    t.on(
            "Each step fails in its own way",
            failing("float32=wrong reduction=no-memory matmul=abort convolution=segfault"))
        .run("test");
    t.on("The runtime finds no GPU", failing("hip-devices=no-gpu torch-devices=no-gpu"))
        .run("test");
    t.on("torch lacks a package", failing("torch-import=no-module")).run("test --device cpu");
    t.on("Python crashes as it ends", failing("torch-exit=segfault")).run("test --device cpu");
    t.on(
            "Two GPUs fail together",
            withWorkers(
                withPython(Machine.with(2, Card.MI210)).rocmTorch(),
                2,
                "gfx90a",
                "peer-copy@cuda:1=odd all-reduce=wrong"))
        .run("test");
  }

  private static Machine failing(String faults) {
    return withWorkers(healthy(), 1, "gfx1100", faults);
  }

  private static Machine cured() {
    return withWorkers(noKernels(), 1, "gfx1031", "hip-sgemm=abort int64=no-kernels")
        .env("CURE", "10.3.0");
  }
}
