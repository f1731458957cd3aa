package rocvet.testing;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** Writes one card's counters, links and sensors on a test machine, as the kernel spells them. */
public record CardState(Machine machine, int card) {
  /** Its folder of sensors, within the card's. */
  public static final String HWMON = "hwmon/hwmon3/";

  /** So many healthy and idle cards, each in a slot of its own, with a ROCm torch. */
  public static Machine healthy(int count, Card kind) {
    var machine = Machine.with(count, kind).rocmTorch();
    for (int card = 0; card < count; card++) {
      of(machine, card)
          .inSlot()
          .link("16.0", 16)
          .errors("umc", 0, 0)
          .errors("gfx", 0, 0)
          .badPages("")
          .pcieErrors(0, 0)
          .junction(45)
          .busy(0)
          .file("power/runtime_status", "active\n");
    }
    return machine;
  }

  public static CardState of(Machine machine, int card) {
    return new CardState(machine, card);
  }

  public String path(String name) {
    return Machine.pci(card) + "/" + name;
  }

  public CardState file(String name, String text) {
    machine.file(path(name), text);
    return this;
  }

  public CardState errors(String block, long uncorrectable, long corrected) {
    return file(
        "ras/" + block + "_err_count", "ue: " + uncorrectable + "\nce: " + corrected + "\n");
  }

  /** A page for each letter: R, P or F. */
  public CardState badPages(String states) {
    var lines = new StringBuilder();
    IntStream.range(0, states.length())
        .forEach(at -> lines.append("0x%08x : 0x00001000 : %s\n".formatted(at, states.charAt(at))));
    return file("ras/gpu_vram_bad_pages", lines.toString());
  }

  public CardState pcieErrors(int fatal, int corrected) {
    return file("aer_dev_fatal", "Undefined 0\nDLP " + fatal + "\nTOTAL_ERR_FATAL " + fatal + "\n")
        .file(
            "aer_dev_correctable", "Bad TLP " + corrected + "\nTOTAL_ERR_COR " + corrected + "\n");
  }

  /** The hottest spot, on a card that slows down at 100 C and turns off at 110. */
  public CardState junction(int celsius) {
    return file(HWMON + "temp2_label", "junction\n")
        .file(HWMON + "temp2_input", celsius * 1000 + "\n")
        .file(HWMON + "temp2_crit", "100000\n")
        .file(HWMON + "temp2_emergency", "110000\n");
  }

  public CardState busy(int percent) {
    return file("gpu_busy_percent", percent + "\n");
  }

  public CardState hive(long id) {
    machine.property(card, "hive_id", id);
    return this;
  }

  /** A gpu_metrics of version 1.8, with these states of its eight ports. */
  public CardState xgmiPorts(int... states) {
    var table = ByteBuffer.allocate(400).order(ByteOrder.LITTLE_ENDIAN);
    table.putShort((short) 400).put((byte) 1).put((byte) 8).position(264);
    IntStream.of(states).forEach(state -> table.putShort((short) state));
    machine.files().write(path("gpu_metrics"), table.array());
    return this;
  }

  /** The root port above the card. */
  public String slot() {
    return "/sys/devices/pci0000:00/0000:00:%02x.1".formatted(card + 1);
  }

  /** The outer port of the card's own switch. */
  public String outerPort() {
    return slot() + "/0000:%02x:00.0".formatted(0x40 + card);
  }

  /** The state of the link between the card and its slot. */
  public CardState link(String speed, int lanes) {
    return port(outerPort(), "current", speed, lanes);
  }

  public CardState slotCanDo(String speed, int lanes) {
    return port(slot(), "max", speed, lanes);
  }

  /** Moves the card behind a switch of its own and a root port, all of them Gen4 x16. */
  private CardState inSlot() {
    var inner = outerPort() + "/0000:%02x:00.0".formatted(0x80 + card);
    var gpu = inner + "/" + Path.of(Machine.pci(card)).getFileName();
    machine.file(slot() + "/vendor", "0x1022\n");
    for (var bridge : new String[] {outerPort(), inner}) {
      machine.file(bridge + "/vendor", "0x1002\n").file(bridge + "/class", "0x060400\n");
      machine.files().link("/sys/bus/pci/devices/" + Path.of(bridge).getFileName(), bridge);
    }
    machine.files().move(Machine.pci(card), gpu).link(Machine.pci(card), gpu);
    machine.files().link(gpu + "/driver", "/sys/bus/pci/drivers/amdgpu");
    return slotCanDo("16.0", 16)
        .port(outerPort(), "max", "16.0", 16)
        .port(gpu, "max", "16.0", 16)
        .port(gpu, "current", "16.0", 16);
  }

  private CardState port(String folder, String which, String speed, int lanes) {
    machine
        .file(folder + "/" + which + "_link_speed", speed + " GT/s PCIe\n")
        .file(folder + "/" + which + "_link_width", lanes + "\n");
    return this;
  }
}
