package rocvet.testing;

/** Puts sensors and GPU processes on a test machine. */
public final class GpuLoad {
  public static final String PROC = "/sys/class/kfd/kfd/proc/";

  private GpuLoad() {}

  public static Machine used(Machine machine, int card, long mebibytes) {
    return machine.file(Machine.pci(card) + "/mem_info_vram_used", (mebibytes << 20) + "\n");
  }

  public static Machine sensors(Machine machine, int card) {
    var monitor = Machine.pci(card) + "/hwmon/hwmon3/";
    return machine
        .file(Machine.pci(card) + "/gpu_busy_percent", "37\n")
        .file(monitor + "temp1_label", "edge\n")
        .file(monitor + "temp1_input", "51000\n")
        .file(monitor + "power1_average", "42050000\n")
        .file(monitor + "pwm1", "51\n");
  }

  public static Machine process(Machine machine, int pid, String name, int card, long mebibytes) {
    return machine
        .file(PROC + pid + "/vram_" + (1000 + card), (mebibytes << 20) + "\n")
        .file("/proc/" + pid + "/cmdline", name + "\0train.py\0")
        .file("/proc/" + pid + "/status", "Uid:\t1000\t1000\t1000\t1000\n");
  }
}
