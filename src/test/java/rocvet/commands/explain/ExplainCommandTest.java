package rocvet.commands.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static rocvet.testing.Card.MI210;
import static rocvet.testing.Card.RAPHAEL_IGPU;
import static rocvet.testing.Card.RX_6700_XT;
import static rocvet.testing.Card.RX_7900_XTX;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import rocvet.host.Host;
import rocvet.host.Permission;
import rocvet.testing.BuildMachine;
import rocvet.testing.Cli;
import rocvet.testing.Compiled;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.ParsedJson;
import rocvet.testing.Run;
import rocvet.testing.StandInLibrary;

class ExplainCommandTest {
  private static final String NO_KERNEL = "RuntimeError: HIP error: invalid device function";
  private static final String NO_GPU = "RuntimeError: No HIP GPUs are available";
  private static final String NO_CUDA = "AssertionError: Torch not compiled with CUDA enabled";
  private static final String HANG =
      "HW Exception by GPU node-2 (Agent handle: 0x1) reason :GPU Hang";
  private static final String FULL = "torch.OutOfMemoryError: HIP out of memory.";
  private static final String OVERRIDE = "HSA_OVERRIDE_GFX_VERSION";

  private final Machine healthy = Machine.with(RX_7900_XTX).rocmTorch();

  @Test
  void theCheckThatItOffersKeepsTheGpuThatWasNamed() {
    var host = Machine.with().rocmTorch().host();
    assertThat(Cli.run(host, "ValueError: bad size", "explain", "--gfx", "gfx1100").out())
        .endsWith("rocvet check --gfx gfx1100\n");
  }

  @Test
  void confirmsWithThisMachinesRemedyAndRulesOutWithAReason() {
    var json = explain(Machine.with(RX_6700_XT).rocmTorch(), "starting\n" + NO_KERNEL);
    assertThat(json.get("verdict")).isEqualTo("broken");
    assertThat(findings(json)).first().isEqualTo("confirmed torch-kernels-missing");
    assertThat(json.get("findings.0.line")).isEqualTo(2L);
    assertThat(json.get("findings.0.evidence.0.fact")).isEqualTo(NO_KERNEL);
    assertThat(json.get("findings.0.remedy.commands.0"))
        .isEqualTo("export " + OVERRIDE + "=10.3.0");
    assertThat(json.get("ruled_out.0.id")).isEqualTo("igpu-selected");
    assertThat(json.get("ruled_out.0.reason").toString())
        .contains("does not see an integrated GPU");
  }

  @Test
  void theRootOnTheMachineTakesThePlaceOfWhatItExplains() {
    var json = explain(Machine.with(RAPHAEL_IGPU, RX_7900_XTX).rocmTorch(), NO_KERNEL);
    assertThat(findings(json)).first().isEqualTo("confirmed igpu-selected");
    assertThat(json.each("findings", "id"))
        .doesNotContain("torch-kernels-missing")
        .doesNotHaveDuplicates();
  }

  @Test
  void anUmbrellaBecomesWhatTheMachineShows() {
    var denied = Machine.with(RX_7900_XTX).rocmTorch().refusing("/dev/kfd", Permission.DENIED);
    assertThat(findings(explain(denied, NO_GPU)))
        .startsWith("confirmed no-device-permission")
        .doesNotContain("possible no-gpu-visible");
    var disguised = Machine.with(MI210).rocmTorch().env(OVERRIDE, "10.3.0");
    assertThat(findings(explain(disguised, HANG)))
        .startsWith("confirmed wrong-gfx-override")
        .doesNotContain("possible gpu-hang");
    assertThat(findings(explain(healthy, HANG))).startsWith("possible gpu-hang");
  }

  @Test
  void aVariableThatThisShellLacksRulesNothingOut() {
    assertThat(findings(explain(healthy, NO_KERNEL))).contains("possible wrong-gfx-override");
    var json = explain(healthy, NO_GPU);
    assertThat(findings(json))
        .contains("possible visible-devices-conflict", "possible malformed-gfx-override");
    assertThat(json.each("ruled_out", "id")).contains("no-device-permission");
  }

  @Test
  void anOverrideInTheLogIsJudgedForThisGpu() {
    var json =
        explain(Machine.with(MI210).rocmTorch(), "+ " + OVERRIDE + "=10.3.0 python a.py\n" + HANG);
    assertThat(findings(json)).startsWith("confirmed wrong-gfx-override");
    assertThat(json.each("findings.0.evidence", "source")).contains("the log");
  }

  @Test
  void withNoGpuOnlyTheDeviceCausesStayUnchecked() {
    var login = Machine.with().rocmTorch();
    var json = explain(login, "RuntimeError: No CUDA GPUs are available");
    assertThat(findings(json))
        .startsWith("possible no-gpu-visible", "possible no-device-permission")
        .hasSize(5);
    assertThat(json.get("findings.1.unconfirmed_because").toString()).contains("no AMD GPU");
    assertThat(json.each("ruled_out", "id")).containsExactly("cuda-wheel", "cpu-wheel");
    assertThat(findings(explain(Machine.with().torch("2.8.0+cpu"), NO_CUDA)))
        .containsExactly("confirmed cpu-wheel");
  }

  @Test
  void aJobWithNoGpuIsTheFaultItself() {
    assertThat(findings(explain(Machine.with().rocmTorch().env("SLURM_JOB_ID", "7"), NO_GPU)))
        .startsWith("confirmed no-amd-gpu");
  }

  @Test
  void onALoginNodeTheTargetComesFromTheLogOrTheOption() {
    var login = Machine.with().rocmTorch();
    assertThat(findings(explain(login, NO_KERNEL))).startsWith("possible torch-kernels-missing");
    assertThat(findings(explain(login, "AMD arch: gfx1010\n" + NO_KERNEL)))
        .startsWith("confirmed torch-kernels-missing");
    assertThat(findings(explain(login, NO_KERNEL, "--gfx", "gfx1010")))
        .startsWith("confirmed torch-kernels-missing");
  }

  @Test
  void aLogFromAnotherGpuOrTorchHasNothingRuledOutWrongly() {
    for (var sign : List.of("AMD arch: gfx1010", "PyTorch version: 2.1.0+rocm5.6")) {
      var json = explain(healthy, sign + "\n" + NO_KERNEL);
      assertThat(findings(json)).startsWith("possible torch-kernels-missing");
      assertThat(json.get("unknown.0.reason").toString()).containsAnyOf("gfx1010", "2.1.0+rocm5.6");
    }
    var same = explain(healthy, "AMD arch: gfx1100\nPyTorch version: 2.8.0+rocm6.4\n" + NO_KERNEL);
    assertThat(same.each("ruled_out", "id")).contains("torch-kernels-missing");
  }

  @Test
  void aProductsNameTellsAnotherGpuToo() {
    var other = explain(healthy, "Device: cuda:0 AMD Radeon RX 6700 XT\n" + NO_KERNEL);
    assertThat(findings(other)).startsWith("possible torch-kernels-missing");
    var same = explain(healthy, "Device: cuda:0 AMD Radeon RX 7900 XTX\n" + NO_KERNEL);
    assertThat(same.each("ruled_out", "id")).contains("torch-kernels-missing");
  }

  @Test
  void whatOnlyAnotherFileOrALaunchScriptCausesStaysPossible() {
    var absent = ".so.0: cannot open shared object file: No such file or directory\n";
    assertThat(findings(explain(healthy, "ImportError: libhipsparselt" + absent)))
        .startsWith("possible rocm-library-missing");
    assertThat(explain(healthy, "ImportError: librocblas" + absent).each("ruled_out", "id"))
        .contains("rocm-library-missing");
    var old =
        "ImportError: /c/lib/libstdc++.so.6: version `GLIBCXX_3.4.30' not found (required by"
            + " /v/libamdhip64.so)\n";
    assertThat(findings(explain(healthy, old))).startsWith("possible old-libstdcxx");
  }

  @Test
  void anotherBrokenPackageIsNotConfirmed() {
    var rocm = Compiled.withRocmTorch();
    var log =
        "OSError: libc10_cuda.so: cannot open shared object file: No such file or directory\n";
    rocm.addOn("foo", "", rocm.elsewhere("libcudart.so.12", ""));
    assertThat(findings(explain(rocm.machine(), log))).startsWith("possible cuda-only-extension");
    rocm.addOn("foo", "", rocm.elsewhere("libtorch_cuda.so", ""));
    assertThat(findings(explain(rocm.machine(), log))).startsWith("confirmed cuda-only-extension");
  }

  @Test
  void anotherGpusLogDoesNotGetThisGpusOverride() {
    var run = run(Machine.with(RX_6700_XT).rocmTorch(), "AMD arch: gfx906\n" + NO_KERNEL);
    assertThat(run.out()).contains("rocvet check --gfx gfx906").doesNotContain("10.3.0");
  }

  @Test
  void anEnvironmentWithNoTorchRulesOutNothingAboutTorch() {
    assertThat(findings(explain(Machine.with(RX_7900_XTX), NO_CUDA)))
        .containsExactly("possible cpu-wheel");
    assertThat(findings(explain(Machine.with(RX_7900_XTX), NO_KERNEL)))
        .startsWith("possible torch-kernels-missing");
  }

  @Test
  void whenAllIsRuledOutItSaysWhatToTryNext() {
    var run = run(healthy, NO_CUDA);
    assertThat(run.status()).isZero();
    assertThat(run.out())
        .contains(
            NO_CUDA,
            "ruled out, because PyTorch is the rocm build [cpu-wheel]",
            "--python",
            "--log-only");
  }

  @Test
  void logOnlyLeavesTheMachineAloneAndFillsInFromTheLog() {
    var log = "rocBLAS error: Cannot read /x/TensileLibrary.dat: Illegal seek for GPU arch : ";
    var json = explain(healthy, log + "gfx1032", "--log-only");
    assertThat(findings(json)).startsWith("possible rocblas-kernels-missing");
    assertThat(json.list("ruled_out")).isEmpty();
    assertThat(json.get("findings.0.remedy.commands.0"))
        .isEqualTo("export " + OVERRIDE + "=10.3.0");
    assertThat(run(healthy, log + "gfx1103", "--log-only").out()).doesNotContain("export");
  }

  @Test
  void aConfirmedWarningDoesNotPassTheFatalLine() {
    var json = explain(healthy, "Could not init pynvml. NVML Shared Library Not Found\n" + FULL);
    assertThat(findings(json))
        .containsExactly("possible out-of-memory", "confirmed nvidia-smi-missing");
  }

  @Test
  void aMessageThatNvidiaSharesIsAFaultOnlyWhereTheGpuIsKnownToBeAmds() {
    var log = "torch.OutOfMemoryError: CUDA out of memory.";
    assertThat(explain(healthy, log).get("findings.0.severity")).isEqualTo("error");
    var elsewhere = explain(healthy, log, "--log-only");
    assertThat(elsewhere.get("verdict")).isEqualTo("unknown");
    assertThat(elsewhere.each("findings", "severity")).containsExactly("note");
    assertThat(explain(healthy, log, "--log-only", "--gfx", "gfx1100").get("verdict"))
        .isEqualTo("broken");
    assertThat(findings(explain(healthy, "GPU 0: NVIDIA GeForce RTX 3090\n" + log))).isEmpty();
  }

  @Test
  void aBuildsLogIsCheckedAgainstTheSdk() {
    var log = "wrapper.h:50:10: fatal error: 'cmath' file not found";
    var machine = BuildMachine.healthy(MI210);
    assertThat(explain(machine, log).each("ruled_out", "id"))
        .containsExactly("cxx-headers-missing");
    var json = explain(machine.without("/usr/include/c++"), log);
    assertThat(findings(json)).containsExactly("confirmed cxx-headers-missing");
    assertThat(json.get("findings.0.remedy.commands.0"))
        .isEqualTo("sudo apt install libstdc++-12-dev");
    assertThat(findings(explain(Machine.with(MI210), log)))
        .containsExactly("possible cxx-headers-missing");
  }

  @Test
  void soundCmakeFilesInTorchClearNoOtherPackage() {
    var machine = BuildMachine.healthy(MI210);
    var ninja = "ninja: error: '/opt/rocm/lib/libamdhip64.so', needed by 'a.so', missing";
    assertThat(explain(machine, ninja).each("ruled_out", "id")).contains("hardcoded-rocm-path");
    assertThat(
            findings(
                explain(
                    machine,
                    "FileNotFoundError: No such file or directory: '/opt/rocm/.info/version'")))
        .startsWith("possible hardcoded-rocm-path");
  }

  @Test
  void aLoaderFailureIsConfirmedForThePackageThatTheLogNames() {
    var log = "ImportError: libcudart.so.12: cannot open shared object file";
    assertThat(explain(healthy, log).each("ruled_out", "id")).contains("cuda-only-extension");
    addOn("first", "libcublas.so.11");
    addOn("second", "libcudart.so.12");
    var json = explain(healthy, log);
    assertThat(findings(json)).containsExactly("confirmed cuda-only-extension");
    assertThat(json.get("findings.0.package")).isEqualTo("second");
  }

  @Test
  void anotherMissingLibraryConfirmsNothing() {
    addOn("ops", "libmpi.so.40");
    var log = "OSError: %s: cannot open shared object file";
    assertThat(findings(explain(healthy, log.formatted("libmpi.so.40"))))
        .containsExactly("confirmed library-missing");
    assertThat(findings(explain(healthy, log.formatted("libsndfile.so.1"))))
        .containsExactly("possible library-missing");
  }

  @Test
  void aLibraryOutsideTheEnvironmentIsNotRuledOut() {
    var log = "ImportError: %s/ops.so: undefined symbol: _ZN3c104impl3fooEv";
    assertThat(findings(explain(healthy, log.formatted("/tmp/torch_extensions"))))
        .containsExactly("possible extension-torch-mismatch");
    assertThat(findings(explain(healthy, log.formatted(Machine.SITE)))).isEmpty();
  }

  @Test
  void manyRanksGiveOneFinding() {
    var log =
        Stream.iterate(0, rank -> rank + 1)
            .limit(512)
            .map(rank -> "[rank" + rank + "]: " + FULL)
            .toList();
    assertThat(findings(explain(healthy, String.join("\n", log))))
        .containsExactly("possible out-of-memory");
  }

  @Test
  void anUnknownErrorIsShownWithoutItsControlCharactersAndNotGuessedAt() {
    var log = "ValueError: bad \033]0;title\007\033[2Jshape\b\n";
    var run = run(healthy, log);
    assertThat(run.status()).isZero();
    assertThat(run.out())
        .contains("line 1: ValueError: bad shape", "not a known problem")
        .doesNotContain("\033", "\b");
    var json = explain(healthy, log);
    assertThat(json.get("verdict")).isEqualTo("unknown");
    assertThat(json.get("last_error.text")).isEqualTo("ValueError: bad shape");
  }

  @Test
  void harmlessLinesAreNamed() {
    var json = explain(healthy, "/x/amdgpu.ids: No such file or directory");
    assertThat(json.keys())
        .containsExactly(
            "schema", "verdict", "unknown", "findings", "ruled_out", "harmless", "last_error");
    assertThat(json.get("verdict")).isEqualTo("ok");
    assertThat(json.list("harmless").getFirst().keys()).containsExactly("line", "text", "reason");
  }

  @Test
  void exitStatuses() {
    assertThat(run(healthy, FULL).status()).isEqualTo(1);
    assertThat(run(healthy, FULL, "--ignore", "out-of-memory").status()).isZero();
    assertThat(run(healthy, " \n"))
        .satisfies(run -> assertThat(run.out()).contains("is empty"))
        .extracting(Run.Result::status)
        .isEqualTo(0);
    assertThat(run(healthy, "", "gone.log"))
        .isEqualTo(new Run.Result(2, "", "rocvet: gone.log: no such file\n"));
    assertThat(run(healthy, "", "/tmp").err()).contains("a folder");
    assertThat(run(healthy, "", "--python", "/gone").status()).isEqualTo(2);
  }

  @Test
  void onATerminalItSaysThatItIsWaiting() throws Exception {
    assertThat(run(healthy, FULL).err()).isEmpty();
    healthy.files().folder("/proc/self/fd");
    Files.createSymbolicLink(
        healthy.files().root().resolve("proc/self/fd/0"), Path.of("/dev/pts/3"));
    assertThat(run(healthy, FULL).err()).contains("waiting for a log");
  }

  @Test
  @Timeout(30)
  void readsAFifo(@TempDir Path folder) {
    var fifo = folder.resolve("log");
    Run.of(Needs.program("mkfifo"), fifo).output();
    var writer =
        CompletableFuture.runAsync(
            () -> Run.of("sh", "-c", "echo \"$1\" >\"$2\"", "sh", FULL, fifo).output());
    assertThat(Cli.run(Host.current(), "", "explain", "--log-only", fifo.toString()).out())
        .contains("error[out-of-memory]");
    writer.join();
  }

  @Test
  void confirmsWhatARealTorchPrints() {
    var python = Needs.environment("pip-cpu").resolve("bin/python");
    var log = Run.of(python, "-c", "import torch; torch.ones(1).cuda()").finish().err();

    var run = Cli.run(Host.current(), log, "explain", "--json", "--python", python.toString());
    assertThat(findings(ParsedJson.parse(run.out()))).as(log).startsWith("confirmed cpu-wheel");
  }

  private void addOn(String name, String needs) {
    var module = name + "/_C.cpython-312-x86_64-linux-gnu.so";
    healthy
        .installed(name, "1.0")
        .file(Machine.SITE + "/" + module, new StandInLibrary("_C.so").needs(needs))
        .file(Machine.SITE + "/" + name + "-1.0.dist-info/RECORD", module + ",,\n");
  }

  private static Run.Result run(Machine machine, String log, String... options) {
    return Cli.run(
        machine.host(),
        log,
        Stream.concat(Stream.of("explain"), Stream.of(options)).toArray(String[]::new));
  }

  private static ParsedJson explain(Machine machine, String log, String... options) {
    return ParsedJson.parse(
        run(
                machine,
                log,
                Stream.concat(Stream.of("--json"), Stream.of(options)).toArray(String[]::new))
            .out());
  }

  private static List<String> findings(ParsedJson json) {
    return json.list("findings").stream()
        .map(each -> each.get("status") + " " + each.get("id"))
        .toList();
  }
}
