package rocvet.expected;

import static rocvet.expected.Fixtures.healthy;
import static rocvet.expected.Fixtures.igpuFirst;
import static rocvet.expected.Fixtures.withPython;

import java.util.List;
import rocvet.testing.Card;
import rocvet.testing.Machine;

/** {@code gpus} and {@code smi}. */
final class GpuCases {
  private static final String BUSY = "Three GPUs: one busy, one asleep and one hidden";

  static final List<Case> ALL =
      List.of(
          new Case(
              "gpus/text",
              t ->
                  t.on(BUSY, busy())
                      .run("gpus", "gpus --watch 0")
                      .on("An iGPU before the card", igpuFirst())
                      .run("gpus")
                      .on("No driver", healthy().withoutDriver())
                      .run("gpus")
                      .on("No GPU", Machine.with())
                      .run("gpus")),
          new Case("gpus/json", t -> t.on(BUSY, busy()).run("gpus --json")),
          new Case("gpus/styles", t -> t.on(BUSY, busy()).inOtherStyles("gpus")),
          new Case(
              "smi/text",
              t ->
                  t.on(BUSY, busy())
                      .run("smi", "smi -L")
                      .on("Idle", healthy())
                      .run("smi")
                      .on("No GPU", Machine.with())
                      .run("smi")),
          new Case(
              "smi/csv",
              t ->
                  t.on(BUSY, busy())
                      .run(
                          "smi --query-gpu=timestamp,index,name,uuid,pci.bus_id,memory.used,memory.total,utilization.gpu,temperature.gpu,power.draw"
                              + " --format=csv",
                          "smi --query-gpu=memory.free --format=csv,noheader,nounits -i 1",
                          "smi --query-compute-apps=pid,process_name,used_memory --format=csv",
                          "smi --help-query-gpu")),
          new Case(
              "smi/query",
              t ->
                  t.on(BUSY, busy()).run("smi -q -i 1", "smi -q -d MEMORY,PIDS", "smi -q -x -i 1")),
          new Case(
              "smi/bad-input",
              t ->
                  t.on(BUSY, busy())
                      .run(
                          "smi --query-gpu=zzz --format=csv",
                          "smi -i 9",
                          "smi --bogus",
                          "smi topo -m")));

  private GpuCases() {}

  static Machine busy() {
    var monitor = Machine.pci(1) + "/hwmon/hwmon3/";
    var machine =
        withPython(Machine.with(Card.RX_7900_XTX, Card.RX_6900_XT, Card.RX_7600))
            .env("HIP_VISIBLE_DEVICES", "2,1")
            .file(Machine.pci(2) + "/power/runtime_status", "suspended\n")
            .file(Machine.pci(1) + "/mem_info_vram_used", (9L << 30) + "\n")
            .file(Machine.pci(1) + "/gpu_busy_percent", "37\n")
            .file(monitor + "temp1_label", "edge\n")
            .file(monitor + "temp1_input", "51000\n")
            .file(monitor + "power1_average", "42050000\n")
            .file(monitor + "power1_cap", "255000000\n")
            .file(monitor + "pwm1", "51\n");
    process(machine, 77, "/usr/bin/python3", 8192);
    process(machine, 123456, "ollama", 300);
    return machine;
  }

  private static void process(Machine machine, int pid, String name, long mebibytes) {
    machine
        .file("/sys/class/kfd/kfd/proc/" + pid + "/vram_1001", (mebibytes << 20) + "\n")
        .file("/proc/" + pid + "/cmdline", name + "\0serve\0")
        .file("/proc/" + pid + "/status", "Uid:\t1000\t1000\t1000\t1000\n");
  }
}
