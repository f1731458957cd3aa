package rocvet.expected;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import rocvet.testing.BuildMachine;
import rocvet.testing.Card;
import rocvet.testing.Machine;
import rocvet.testing.StandInLibrary;

/** The machines that the cases of several commands share. */
final class Fixtures {
  /** The current folder of every machine. */
  static final String HERE = Machine.HOME + "/project/";

  static final String OVERRIDE = "HSA_OVERRIDE_GFX_VERSION";

  private Fixtures() {}

  static Machine healthy() {
    return withPython(Machine.with(Card.RX_7900_XTX)).rocmTorch();
  }

  static Machine noKernels() {
    return withPython(Machine.with(Card.RX_6700_XT)).rocmTorch();
  }

  static Machine igpuFirst() {
    return withPython(Machine.with(Card.RAPHAEL_IGPU, Card.RX_7900_XTX)).rocmTorch();
  }

  static Machine cudaWheel() {
    return withPython(Machine.with(Card.RX_9070_XT)).torch("2.8.0+cu128");
  }

  /** Its torch's CMake files name a /opt/rocm that is not there, and ROCM_PATH is not set. */
  static Machine deadRocmPath() {
    return BuildMachine.linking(
            withPython(BuildMachine.healthy(Card.MI210)), "c10;/opt/rocm/lib/libamdhip64.so")
        .env("ROCM_PATH", null);
  }

  /** One add-on is for CUDA, one lacks a library, and one has kernels for another GPU. */
  static Machine badAddOns() {
    var machine = healthy();
    addOn(
        machine,
        "flash_attn",
        new StandInLibrary("_C.so").needs("libtorch_cuda.so", "libcudart.so.12"));
    addOn(machine, "ops", new StandInLibrary("_C.so").needs("libtorch_hip.so", "libnuma.so.1"));
    addOn(machine, "fused", new StandInLibrary("_C.so").needs("libtorch_hip.so").kernels("gfx90a"));
    return machine;
  }

  /** Has no GPU, and the snapshots of examples/ in its current folder. */
  static Machine withExamples() {
    var machine = Machine.with();
    try (var files = Files.list(Path.of("examples"))) {
      files.forEach(file -> machine.file(HERE + file.getFileName(), read(file)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return machine;
  }

  /** Gives the venv an interpreter that is the same on every computer. */
  static Machine withPython(Machine machine) {
    return program(machine, Machine.VENV + "/bin/python", resource("worker.sh"));
  }

  /** Lets `rocvet test` run, with the faults that worker.sh describes. */
  static Machine withWorkers(Machine machine, int gpus, String target, String faults) {
    program(machine, "/opt/rocvet/bin/java", resource("worker.sh"));
    return machine
        .rocvetIn("/opt/rocvet")
        .env("GPUS", String.valueOf(gpus))
        .env("TARGET", target)
        .env("FAULTS", faults);
  }

  static Machine program(Machine machine, String path, String script) {
    assertThat(machine.file(path, script).files().at(path).toFile().setExecutable(true)).isTrue();
    return machine;
  }

  static String resource(String name) {
    return read(Path.of("src/test/resources/rocvet/expected", name));
  }

  private static void addOn(Machine machine, String name, StandInLibrary module) {
    machine
        .installed(name, "1.0")
        .file(Machine.SITE + "/" + name + "/__init__.py", "")
        .file(Machine.SITE + "/" + name + "/_C.so", module);
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
