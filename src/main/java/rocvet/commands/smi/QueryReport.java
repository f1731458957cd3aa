package rocvet.commands.smi;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import rocvet.monitor.GpuProcess;

/** The answer to -q: one tree under nvidia-smi's names, written as text or, with -x, as XML. */
final class QueryReport {
  /** A value, or a group of them. The section is the name by which -d selects it. */
  private record Item(
      String tag, String label, @Nullable Field field, String section, List<Item> items) {}

  private static final String PROCESSES = "PIDS";

  private static final List<Item> GPU =
      List.of(
          value("product_name", "Product Name", Field.NAME),
          value("serial", "Serial Number", Field.SERIAL),
          value("uuid", "GPU UUID", Field.UUID),
          value("minor_number", "Minor Number", Field.INDEX),
          value("vbios_version", "VBIOS Version", Field.VBIOS_VERSION),
          group("pci", "PCI", "", value("pci_bus_id", "Bus Id", Field.BUS_ID)),
          value("fan_speed", "Fan Speed", Field.FAN),
          value("performance_state", "Performance State", Field.PSTATE),
          group(
              "fb_memory_usage",
              "FB Memory Usage",
              "MEMORY",
              value("total", "Total", Field.MEMORY_TOTAL),
              value("used", "Used", Field.MEMORY_USED),
              value("free", "Free", Field.MEMORY_FREE)),
          group(
              "utilization",
              "Utilization",
              "UTILIZATION",
              value("gpu_util", "Gpu", Field.BUSY),
              value("memory_util", "Memory", Field.MEMORY_BUSY)),
          group(
              "temperature",
              "Temperature",
              "TEMPERATURE",
              value("gpu_temp", "GPU Current Temp", Field.TEMPERATURE),
              value("memory_temp", "Memory Current Temp", Field.MEMORY_TEMPERATURE)),
          group(
              "gpu_power_readings",
              "GPU Power Readings",
              "POWER",
              value("power_draw", "Power Draw", Field.POWER),
              value("current_power_limit", "Current Power Limit", Field.POWER_LIMIT)),
          group(
              "clocks",
              "Clocks",
              "CLOCK",
              value("graphics_clock", "Graphics", Field.GRAPHICS_CLOCK),
              value("sm_clock", "SM", Field.SM_CLOCK),
              value("mem_clock", "Memory", Field.MEMORY_CLOCK)),
          group(
              "max_clocks",
              "Max Clocks",
              "CLOCK",
              value("graphics_clock", "Graphics", Field.TOP_GRAPHICS_CLOCK),
              value("sm_clock", "SM", Field.TOP_SM_CLOCK),
              value("mem_clock", "Memory", Field.TOP_MEMORY_CLOCK)),
          group(
              "processes",
              "Processes",
              PROCESSES,
              value("pid", "Process ID", Field.PID),
              value("process_name", "Name", Field.PROCESS_NAME),
              value("used_memory", "Used GPU Memory", Field.PROCESS_MEMORY)));

  private final boolean xml;
  private final List<Item> wanted;
  private final List<String> lines = new ArrayList<>();

  private QueryReport(SmiArguments request) {
    xml = request.mode() == SmiArguments.Mode.XML;
    List<String> sections =
        request.sections().stream().map(name -> name.toUpperCase(Locale.ROOT)).toList();
    for (String section : sections) {
      if (section.isEmpty() || GPU.stream().noneMatch(item -> item.section().equals(section))) {
        throw new SmiException(
            SmiException.NOT_AVAILABLE,
            "-d takes MEMORY, UTILIZATION, TEMPERATURE, POWER, CLOCK and PIDS, not '"
                + section
                + "'");
      }
    }
    wanted =
        GPU.stream()
            .filter(item -> sections.isEmpty() || sections.contains(item.section()))
            .toList();
  }

  static List<String> lines(SmiArguments request, List<GpuRow> rows) {
    return new QueryReport(request).write(rows);
  }

  private List<String> write(List<GpuRow> rows) {
    lines.addAll(
        xml
            ? List.of("<?xml version=\"1.0\" ?>", "<nvidia_smi_log>")
            : List.of("", "==============NVSMI LOG==============", ""));
    int top = xml ? 1 : 0;
    add(top, value("timestamp", "Timestamp", Field.TIMESTAMP), rows.getFirst(), null);
    add(top, value("attached_gpus", "Attached GPUs", Field.COUNT), rows.getFirst(), null);
    for (GpuRow row : rows) {
      String address = row.value(Field.BUS_ID).orElse("N/A");
      line(top, xml ? "<gpu id=\"" + address + "\">" : "GPU " + address);
      wanted.forEach(item -> add(top + 1, item, row, null));
      line(top, xml ? "</gpu>" : "");
    }
    close(0, "nvidia_smi_log");
    return lines;
  }

  private void add(int depth, Item item, GpuRow row, @Nullable GpuProcess process) {
    Field field = item.field();
    if (field != null) {
      boolean degrees = field == Field.TEMPERATURE || field == Field.MEMORY_TEMPERATURE;
      String text =
          row.value(field, process)
              .map(value -> (value + " " + (degrees ? "C" : field.unit())).strip())
              .orElse("N/A");
      line(
          depth,
          xml
              ? "<" + item.tag() + ">" + escaped(text) + "</" + item.tag() + ">"
              : item.label() + " ".repeat(42 - 4 * depth - item.label().length()) + ": " + text);
      return;
    }
    line(depth, xml ? "<" + item.tag() + ">" : item.label());
    if (item.section().equals(PROCESSES)) {
      row.processes().forEach(each -> addProcess(depth + 1, item, row, each));
    } else {
      item.items().forEach(inner -> add(depth + 1, inner, row, null));
    }
    close(depth, item.tag());
  }

  private void addProcess(int depth, Item item, GpuRow row, GpuProcess process) {
    if (xml) {
      line(depth, "<process_info>");
      line(depth + 1, "<type>C</type>");
    }
    item.items().forEach(inner -> add(xml ? depth + 1 : depth, inner, row, process));
    close(depth, "process_info");
  }

  private void close(int depth, String tag) {
    if (xml) {
      line(depth, "</" + tag + ">");
    }
  }

  private void line(int depth, String text) {
    lines.add((xml ? "\t" : "    ").repeat(depth) + text);
  }

  private static String escaped(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }

  private static Item value(String tag, String label, Field field) {
    return new Item(tag, label, field, "", List.of());
  }

  private static Item group(String tag, String label, String section, Item... items) {
    return new Item(tag, label, null, section, List.of(items));
  }
}
