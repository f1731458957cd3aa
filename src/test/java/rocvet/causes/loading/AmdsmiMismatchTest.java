package rocvet.causes.loading;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.diagnosis.Catalog.AMDSMI_MISMATCH;
import static rocvet.testing.Checked.assertThatCheck;
import static rocvet.testing.Machine.SITE;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import rocvet.testing.Card;
import rocvet.testing.Compiled;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.Run;

class AmdsmiMismatchTest {
  private static final String BINDING = "amdsmi_new = _libraries['libamd_smi.so'].amdsmi_new\n";
  private static final String WRAPPER = SITE + "/amdsmi/amdsmi_wrapper.py";

  private static final String CORE = SITE + "/_rocm_sdk_core";

  /** Loads the library beside it, as the wrappers up to ROCm 7 do in the end. */
  private static final String LOADING =
      """
      import ctypes, os
      _libraries = {}
      try:
          here = os.path.dirname(__file__)
          _libraries['libamd_smi.so'] = ctypes.CDLL(os.path.join(here, "libamd_smi.so"))
      except OSError:
          pass
      """
          + BINDING;

  /** Counts a GPU only if its own rsmi_init ran, and exports nothing else of rocm_smi. */
  private static final String COUNTING =
      """
      static int gpus;
      extern "C" int rsmi_init() { return gpus = 1; }
      extern "C" int amdsmi_new() { rsmi_init(); return gpus; }
      """;

  /**
   * Preloads as _rocm_init.py does, runs the part of torch.cuda that imports amdsmi, and counts.
   */
  private static final String IMPORT_TORCH =
      """
      import ctypes, glob, importlib.util, os, platform, site, sys, types
      site.addsitedir(sys.argv[1])
      for name in sys.argv[2:]:
          ctypes.CDLL(f"{sys.argv[1]}/_rocm_sdk_core/lib/{name}", ctypes.RTLD_GLOBAL)
      sys.modules["torch"] = types.SimpleNamespace(version=types.SimpleNamespace(hip="7"))
      source = open(sys.argv[1] + "/torch/cuda/__init__.py").read()
      part = source[source.index("_HAS_PYNVML = False"):source.index("_lazy_seed_tracker =")]
      exec("from __future__ import annotations\\n" + part)
      print(amdsmi.amdsmi_new() if _HAS_AMDSMI else "without")
      """;

  @Test
  void aWrapperWithNoLibraryOrAnOlderOne() {
    var rocm = Compiled.withRocmTorch();
    var machine = rocm.machine().file(WRAPPER, BINDING);
    assertThatCheck(machine).hasOnlyError(AMDSMI_MISMATCH).shows("cannot find its library");
    rocm.library(SITE + "/amdsmi/libamd_smi.so", Compiled.defining("amdsmi_old"));
    assertThatCheck(machine)
        .hasOnlyError(AMDSMI_MISMATCH)
        .shows("amdsmi_new")
        .suggests("uninstall -y amdsmi");
    assertThatCheck(machine.file(WRAPPER, "try:\n    " + BINDING)).isHealthy();
    rocm.library(SITE + "/amdsmi/libamd_smi.so", Compiled.defining("amdsmi_new"));
    assertThatCheck(machine.file(WRAPPER, BINDING)).isHealthy();
  }

  @Test
  void pynvmlMisleadsOnlyTorch24() {
    var machine = Machine.with(Card.RX_7900_XTX).file(SITE + "/pynvml.py", "");
    assertThatCheck(machine.torch("2.4.0+rocm6.1", "gfx1100")).hasOnlyError(AMDSMI_MISMATCH);
    assertThatCheck(machine.rocmTorch()).isHealthy();
  }

  @Test
  void onlyTorch214SurvivesAMissingLibraryAndLooksInTheCoreWheel() throws IOException {
    var older = theRock("pip-cpu");
    var newer = theRock("pip-cuda");
    for (var rocm : List.of(older, newer)) {
      install(rocm.machine(), SITE, LOADING);
    }
    assertThat(importTorch(older).err()).contains("KeyError: 'libamd_smi.so'");
    assertThatCheck(older.machine()).hasOnlyError(AMDSMI_MISMATCH).shows("KeyError");
    assertThat(importTorch(newer).out()).isEqualTo("without\n");
    assertThatCheck(newer.machine()).isHealthy().hasNote(AMDSMI_MISMATCH);

    for (var rocm : List.of(older, newer)) {
      rocm.library(CORE + "/lib/libamd_smi.so.26", COUNTING);
    }
    assertThat(importTorch(older).err()).contains("KeyError: 'libamd_smi.so'");
    assertThatCheck(older.machine()).hasOnlyError(AMDSMI_MISMATCH);
    assertThat(importTorch(newer).out()).isEqualTo("1\n");
    assertThatCheck(newer.machine()).isHealthy().lacks(AMDSMI_MISMATCH);
  }

  @Test
  void aSecondCopyCountsNoGpuButAHardLinkIsNoCopy() throws IOException {
    var rocm = theRock("pip-cpu", "amd_smi");
    var torchs = rocm.library(CORE + "/lib/libamd_smi.so.26", COUNTING);
    var own = rocm.library(SITE + "/amdsmi/libamd_smi.so", COUNTING);
    install(rocm.machine(), SITE, LOADING);
    assertThat(importTorch(rocm, "libamd_smi.so.26").out()).isEqualTo("0\n");
    assertThatCheck(rocm.machine())
        .hasOnlyError(AMDSMI_MISMATCH)
        .shows("second copy", "device_count()")
        .suggests("uninstall", "amdsmi");
    Files.delete(own);
    Files.createLink(own, torchs);
    assertThat(importTorch(rocm, "libamd_smi.so.26").out()).isEqualTo("1\n");
    assertThatCheck(rocm.machine()).isHealthy().lacks(AMDSMI_MISMATCH);
  }

  @Test
  void vllmGetsRocmsOwnPackageWhichMayHaveToBeImportedFirst() throws IOException {
    var libraries = new String[] {"libamd_smi.so.26", "librocm_smi64.so.1"};
    for (boolean clash : List.of(false, true)) {
      var rocm = theRock("pip-cpu", clash ? "rocm_smi64" : "amd_smi', 'rocm_smi64");
      var preloads = clash ? new String[] {libraries[1]} : libraries;
      rocm.library(CORE + "/lib/" + libraries[0], COUNTING);
      rocm.library(CORE + "/lib/" + libraries[1], Compiled.defining("rsmi_init"));
      var folder = CORE + "/share/amd_smi";
      var machine = rocm.machine();
      install(
          machine,
          folder,
          LOADING.replace("here, \"libamd_smi.so", "here, \"../../../lib/libamd_smi.so.26"));
      assertThatCheck(machine).isHealthy();

      machine.installed("vllm", "0.19.0+rocm713");
      assertThatCheck(machine)
          .hasOnlyError(AMDSMI_MISMATCH)
          .shows("vLLM", "Failed to infer device type")
          .suggests(folder);
      var command = machine.check().findings().getFirst().remedy().commands().getFirst();
      assertThat(command.contains("import amdsmi")).isEqualTo(clash);
      var root = machine.files().root().toString();
      Run.of("sh", "-c", command.replace(SITE, root + SITE)).output();
      assertThat(importTorch(rocm, preloads).out()).isEqualTo("1\n");
      var pth = machine.files().read(SITE + "/amdsmi.pth");
      assertThatCheck(machine.file(SITE + "/amdsmi.pth", pth.replace(root, ""))).isHealthy();

      if (clash) {
        machine.file(SITE + "/amdsmi.pth", root + folder + "\n");
        assertThat(importTorch(rocm, preloads).out()).isEqualTo("0\n");
        assertThatCheck(machine.file(SITE + "/amdsmi.pth", folder + "\n"))
            .hasOnlyError(AMDSMI_MISMATCH)
            .suggests("import amdsmi");
      }
    }
  }

  @Test
  void vllmIsNeverToldToDoWithoutIt() {
    var machine = Machine.with(Card.RX_7900_XTX).torch("2.14.0+rocm7.2", "gfx1100");
    machine.installed("vllm", "0.19.0+rocm721").file(WRAPPER, BINDING);
    assertThatCheck(machine)
        .hasOnlyError(AMDSMI_MISMATCH)
        .suggests("amd-smi-lib of ROCm 7.2")
        .neverSuggests("uninstall");
  }

  @Test
  void aVllmThatDoesNotAskForItIsQuiet() {
    var cpu = Machine.with(Card.RX_7900_XTX).rocmTorch().installed("vllm", "0.19.0+cpu");
    assertThatCheck(cpu).isHealthy();
    var old = Machine.with(Card.RX_7900_XTX).rocmTorch().installed("vllm", "0.5.3+rocm614");
    assertThatCheck(old.file(SITE + "/vllm/platforms/__init__.py", "import torch\n")).isHealthy();
  }

  @Test
  void theWrapperOfRocm10DoesWithoutALibraryAndItsWheelsCopyIsItsOwn() throws IOException {
    var rocm = theRock("pip-cpu", "amd_smi");
    rocm.library(CORE + "/lib/libamd_smi.so.26", COUNTING);
    var source = "libamd_smi_python.so libamd_smi.so.27\nclass _MissingLibrary: pass\n" + BINDING;
    install(rocm.machine(), SITE, source);
    assertThatCheck(rocm.machine()).isHealthy().hasNote(AMDSMI_MISMATCH);
    rocm.library(SITE + "/amdsmi/libamd_smi_python.so", COUNTING);
    assertThatCheck(rocm.machine()).isHealthy().lacks(AMDSMI_MISMATCH);
  }

  /** AMD's layout, with the torch.cuda of the real torch 2.13 (pip-cpu) or 2.14 (pip-cuda). */
  private static Compiled theRock(String environment, String... preloads) throws IOException {
    var machine = Machine.with(Card.RX_7900_XTX);
    machine.wheels().multiArch("7.13.0", "gfx1100");
    var real = Needs.environment(environment);
    try (var pythons = Files.newDirectoryStream(real.resolve("lib"), "python3*")) {
      var source = pythons.iterator().next().resolve("site-packages/torch/cuda/__init__.py");
      machine.file(SITE + "/torch/cuda/__init__.py", Files.readString(source));
    }
    var init = SITE + "/torch/_rocm_init.py";
    for (var name : preloads) {
      machine.file(init, machine.files().read(init).replace("['", "['" + name + "', '"));
    }
    return Compiled.on(machine.file(CORE + "/__init__.py", ""));
  }

  private static void install(Machine machine, String folder, String wrapper) {
    machine
        .file(folder + "/amdsmi/__init__.py", "from .amdsmi_wrapper import amdsmi_new\n")
        .file(folder + "/amdsmi/amdsmi_wrapper.py", wrapper);
  }

  private static Run.Result importTorch(Compiled rocm, String... preloads) {
    var site = rocm.machine().files().at(SITE);
    return Run.of(Needs.program("python3"), "-IBS", "-c", IMPORT_TORCH, site, List.of(preloads))
        .bare()
        .finish();
  }
}
