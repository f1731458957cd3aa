package rocvet.commands.smi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import rocvet.host.Permission;
import rocvet.testing.Card;
import rocvet.testing.GpuLoad;
import rocvet.testing.Machine;
import rocvet.testing.Needs;
import rocvet.testing.Run;

class StandInTest {
  private static final String BARE = " --format=csv,noheader,nounits";
  private final Machine machine =
      GpuLoad.used(GpuLoad.sensors(Machine.with(3, Card.RX_7900_XTX), 0), 2, 2048);

  private Run.Result smi(String line) {
    return machine.run(("smi " + line).strip().split(" "));
  }

  /** The arguments are those of the programs named, and the value is the start of the answer. */
  @TestFactory
  Stream<DynamicTest> answersItsCallers() {
    return """
    GraphGym|--query-gpu=memory.used --format=csv,nounits,noheader|16;16;2048;
    PyG, AutoGluon|--query-gpu=memory.free --format=csv|memory.free [MiB];24560 MiB;24560 MiB;22528 MiB;
    GPUtil|--query-gpu=index,uuid,utilization.gpu,memory.total,memory.used,memory.free,driver_version,name,gpu_serial,display_active,display_mode,temperature.gpu --format=csv,noheader,nounits|0, GPU-00a00000-0000-0000-0000-000000003000, 37, 24576, 16, 24560, [N/A], NAME, [N/A], [N/A], [N/A], 51;1,
    accelerate|--query-gpu=count,name --format=csv,noheader|3, NAME;3, NAME;3, NAME;
    Lightning|--query-gpu=utilization.gpu,memory.used,memory.free,utilization.memory,fan.speed,temperature.gpu,temperature.memory --format=csv,nounits,noheader --id=0|37, 16, 24560, [N/A], 20, 51, N/A;
    TorchServe|--query-gpu=index,gpu_name,utilization.gpu,utilization.memory,memory.used --format=csv,nounits|index, name, utilization.gpu [%], utilization.memory [%], memory.used [MiB];0, NAME, 37, [N/A], 16;
    SGLang|--query-gpu=memory.total --format=csv,noheader,nounits|24576;24576;24576;
    comfy-cli|--query-gpu=name,memory.total --format=csv,noheader,nounits|NAME, 24576;
    kohya_ss|--query-gpu=name,memory.total --format=csv|name, memory.total [MiB];NAME, 24576 MiB;
    triton|-i 0 --query-gpu=clocks.max.sm --format=csv,noheader,nounits|2482;
    Kaldi, collect_env|-L|GPU 0: NAME (UUID: GPU-00a00000-0000-0000-0000-000000003000);GPU 1:
    flags with blanks|--format noheader,csv --id 0 --query-gpu power.draw,gpu_bus_id|42.05 W, 00000000:03:00.0;
    power loggers|-i 0 --query-gpu=power.draw.instant,power.draw.average,pci.device_id --format=csv|power.draw.instant [W], power.draw.average [W], pci.device_id;42.05 W, 42.05 W, 0x744C1002;
    exporters|-i 0 --query-gpu=utilization.encoder,clocks_throttle_reasons.active,ecc.errors.corrected.volatile.total,clocks.video,index --format=csv|utilization.encoder [%], clocks_throttle_reasons.active, ecc.errors.corrected.volatile.total, clocks.video [MHz], index;[N/A], [N/A], [N/A], [N/A], 0;
    no processes|--query-compute-apps=pid,name,gpu_name,used_memory --format=csv|pid, process_name, gpu_name, used_gpu_memory [MiB];
    """
        .lines()
        .map(line -> line.split("\\|", -1))
        .map(
            row ->
                DynamicTest.dynamicTest(
                    row[0],
                    () -> {
                      machine.property(0, "max_engine_clk_fcompute", 2482);
                      var name =
                          "AMD " + machine.check().facts().hardware().gpus().getFirst().name();
                      var result = smi(row[1]);
                      assertThat(result.status()).isZero();
                      assertThat(result.out())
                          .startsWith(row[2].replace(';', '\n').replace("NAME", name))
                          .endsWith("\n");
                    }));
  }

  @Test
  void neverPosesAsNvidia() {
    machine.file("/sys/module/amdgpu/version", "6.8.5\n");
    for (var line :
        List.of(
            "--query-gpu=driver_version --format=csv,noheader",
            "topo -m",
            "-pm 1",
            "--lock-gpu-clocks=1,2")) {
      assertThat(smi(line).status()).as(line).isEqualTo(3);
      assertThat(smi(line).out()).isEmpty();
    }
    assertThat(smi("").out() + smi("-q").out() + smi("-q -x").out())
        .doesNotContain("CUDA", "cuda", "NVIDIA", "Driver Version");
  }

  @Test
  void itsVersionHasNoNumberToTakeForADriversOrCudas() {
    assertThat(smi("--version").status()).isZero();
    assertThat(smi("--version").out())
        .contains("a stand-in")
        .doesNotContainPattern("[0-9]|CUDA|rocvet");
    assertThat(smi("--query-gpu=kmd_version --format=csv").status()).isEqualTo(3);
    assertThat(smi("-V").out()).startsWith("rocvet ");
  }

  @Test
  void eachPowerFieldHasItsOwnSensor() {
    var sensors = machine.host().children(Path.of(Machine.pci(0), "hwmon"), _ -> true).getFirst();
    machine
        .file(sensors + "/power1_input", "50000000\n")
        .file(sensors + "/power1_average", "40000000\n")
        .file(sensors + "/power1_cap_min", "0\n")
        .file(sensors + "/power1_cap_max", "350000000\n");
    assertThat(
            smi("-i 0 --format=csv,noheader,nounits"
                    + " --query-gpu=power.draw.instant,power.draw.average,"
                    + "power.min_limit,power.max_limit,power.default_limit")
                .out())
        .isEqualTo("50.00, 40.00, 0.00, 350.00, [N/A]\n");
    assertThat(smi("--query-gpu=power.draw.instantly --format=csv").status()).isEqualTo(2);
  }

  @Test
  void drawsTheTable() {
    GpuLoad.process(machine, 77, "/long".repeat(20) + "/python", 2, 100);
    assertThat(smi("-i 0").out()).contains("No running processes found", "16MiB /  24576MiB");
    assertThat(smi("").out()).contains("/python     100MiB |").doesNotContain("No running");
    assertThat(smi("").out().lines().skip(1).filter(line -> !line.isEmpty()))
        .allMatch(line -> line.length() == 91);
  }

  @Test
  void numbersRowsAsTorchDoesAndIdsAsTheMaskDoes() {
    machine.env("CUDA_VISIBLE_DEVICES", "2,0");
    assertThat(smi("--query-gpu=index,memory.used" + BARE).out()).isEqualTo("0, 2048\n1, 16\n");
    assertThat(smi("--id=2 --query-gpu=memory.used" + BARE).out()).isEqualTo("2048\n");
    machine.env("ROCR_VISIBLE_DEVICES", "1,2").env("CUDA_VISIBLE_DEVICES", "1");
    assertThat(smi("--id=1 --query-gpu=memory.used" + BARE).out()).isEqualTo("2048\n");
    machine.env("CUDA_VISIBLE_DEVICES", null).env("HIP_VISIBLE_DEVICES", "1");
    for (var id :
        List.of(
            "0",
            "0000:05:00.0",
            "GPU-00a2000000000000",
            smi("--query-gpu=uuid" + BARE).out().strip())) {
      assertThat(smi("-i " + id + " --query-gpu=memory.used" + BARE).out())
          .as(id)
          .isEqualTo("2048\n");
    }
  }

  @Test
  void exitsAsNvidiaSmiDoes() {
    assertThat(smi("--query-gpu=compute_capability" + BARE))
        .isEqualTo(
            new Run.Result(2, "Field \"compute_capability\" is not a valid field to query.\n", ""));
    assertThat(
            List.of(
                "--bogus",
                "-i",
                "-l 0",
                "-x",
                "-L -q",
                "--query-gpu=,",
                "--query-gpu=name --format=json"))
        .allMatch(line -> smi(line).status() == 2);
    assertThat(smi("-i 3").status()).isEqualTo(6);
    machine.refusing("/dev/kfd", Permission.DENIED);
    assertThat(smi("-L").status()).isEqualTo(4);
    assertThat(Machine.with().run("smi").status()).isEqualTo(9);
    assertThat(Machine.with(Card.MI210).env("HIP_VISIBLE_DEVICES", "").run("smi").status())
        .isEqualTo(9);
  }

  @Test
  void givesNoValueForASensorThatFails() {
    machine
        .refusing(Machine.pci(0) + "/gpu_busy_percent", Permission.FAILED)
        .file(Machine.pci(0) + "/hwmon/hwmon3/pwm1", "junk\n");
    assertThat(
            smi("-i 0 --query-gpu=utilization.gpu,fan.speed,temperature.gpu --format=csv,noheader")
                .out())
        .isEqualTo("[N/A], [N/A], 51\n");
  }

  @Test
  void keepsAProcessNameWithinItsCell() {
    GpuLoad.process(machine, 77, "a, b\n\033[2J<&", 0, 100);
    assertThat(smi("--query-compute-apps=pid,process_name,used_memory" + BARE).out())
        .isEqualTo("77, a? b??[2J<&, 100\n");
    var parse =
        "import sys, xml.etree.ElementTree as T; r = T.fromstring(sys.argv[1]);"
            + " print(*(r.find(p).text for p in ['attached_gpus', 'gpu/utilization/gpu_util',"
            + " 'gpu/processes/process_info/process_name']))";
    assertThat(Run.of(Needs.program("python3"), "-c", parse, smi("-q -x").out()).output())
        .isEqualTo("3 37 % a? b??[2J<&\n");
    assertThat(smi("-q -d Memory -i 2").out())
        .containsPattern("Free +: 22528 MiB")
        .doesNotContain("Temperature");
  }

  @Test
  void skipsAProcessThatExitsButNotOneOutsideTheContainer() throws IOException {
    GpuLoad.process(GpuLoad.process(machine, 77, "gone", 0, 100), 78, "elsewhere", 0, 200);
    machine.refusing(GpuLoad.PROC + "77/vram_1000", Permission.MISSING).without("/proc/78");
    assertThat(smi("--query-compute-apps=pid,name" + BARE).out()).isEqualTo("78, [N/A]\n");
    machine.file("/proc/1/comm", "init\n").files().folder("/proc/self/ns");
    Files.createSymbolicLink(
        machine.files().root().resolve("proc/self/ns/pid"), Path.of("pid:[4026531836]"));
    assertThat(smi("--query-compute-apps=pid,name" + BARE).out()).isEmpty();
  }

  @Test
  void splitsACardsMemoryAmongItsPartitions() {
    var split =
        Machine.with(2, Card.MI300X)
            .without(Machine.pci(1), "/sys/class/drm/renderD129")
            .property(1, "location_id", (3 << 8) + 1);
    GpuLoad.process(GpuLoad.used(split, 0, 1300), 77, "python", 1, 1000);
    assertThat(split.run("smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits").out())
        .isEqualTo("300\n1000\n");
  }
}
