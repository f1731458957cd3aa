package rocvet.commands.smi;

import java.util.ArrayList;
import java.util.List;
import rocvet.monitor.GpuProcess;

/**
 * The answer to no arguments, in nvidia-smi's columns, which scripts cut with awk. Its title names
 * no driver version and no CUDA version, since installers read those.
 */
final class SummaryTable {
  private static final int WIDTH = 89;
  private static final String EDGE = "+" + "-".repeat(WIDTH) + "+";
  private static final String RULE =
      "+" + "-".repeat(41) + "+" + "-".repeat(24) + "+" + "-".repeat(22) + "+";

  private SummaryTable() {}

  static List<String> lines(List<GpuRow> rows) {
    List<String> lines = new ArrayList<>();
    lines.add(rows.getFirst().value(Field.TIMESTAMP).orElse(""));
    lines.add(EDGE);
    lines.add(across(" rocvet smi: AMD GPUs, in the order that torch sees them"));
    lines.add(RULE);
    lines.add(
        "| GPU  Name                 Persistence-M | Bus-Id          Disp.A | Volatile Uncorr. ECC"
            + " |");
    lines.add(
        "| Fan  Temp   Perf          Pwr:Usage/Cap |           Memory-Usage | GPU-Util  Compute M."
            + " |");
    lines.add(RULE.replace('-', '='));
    rows.forEach(row -> addGpu(lines, row));
    lines.add("");
    lines.add(EDGE);
    lines.add(across(" Processes:"));
    lines.add(
        across(
            "  GPU   GI   CI        PID   Type   Process name                              GPU"
                + " Memory"));
    lines.add(
        across(
            "        ID   ID                                                               Usage"));
    lines.add("|" + "=".repeat(WIDTH) + "|");
    int before = lines.size();
    rows.forEach(row -> row.processes().forEach(process -> lines.add(process(row, process))));
    if (lines.size() == before) {
      lines.add(across("  No running processes found"));
    }
    lines.add(EDGE);
    return lines;
  }

  private static void addGpu(List<String> lines, GpuRow row) {
    lines.add(
        "| %3s  %-30.30s %3s | %18s %3s | %20s |"
            .formatted(
                cell(row, Field.INDEX, ""),
                cell(row, Field.NAME, ""),
                "N/A",
                cell(row, Field.BUS_ID, ""),
                "N/A",
                "N/A"));
    lines.add(
        "|%4s  %4s   %3s %15s / %5s | %10s / %9s | %7s %12s |"
            .formatted(
                cell(row, Field.FAN, "%"),
                cell(row, Field.TEMPERATURE, "C"),
                "N/A",
                watts(row, Field.POWER),
                watts(row, Field.POWER_LIMIT),
                cell(row, Field.MEMORY_USED, "MiB"),
                cell(row, Field.MEMORY_TOTAL, "MiB"),
                cell(row, Field.BUSY, "%"),
                "N/A"));
    lines.add(RULE);
  }

  private static String process(GpuRow row, GpuProcess process) {
    String name = row.value(Field.PROCESS_NAME, process).orElse("N/A");
    int length = name.codePointCount(0, name.length());
    return "| %4s   N/A  N/A %9d      C   %-41s %10s |"
        .formatted(
            cell(row, Field.INDEX, ""),
            process.pid(),
            length > 41 ? "..." + name.substring(name.offsetByCodePoints(0, length - 38)) : name,
            row.value(Field.PROCESS_MEMORY, process).orElse("") + "MiB");
  }

  private static String cell(GpuRow row, Field field, String unit) {
    return row.value(field).map(value -> value + unit).orElse("N/A");
  }

  private static String watts(GpuRow row, Field field) {
    return row.value(field).map(value -> Math.round(Double.parseDouble(value)) + "W").orElse("N/A");
  }

  private static String across(String text) {
    return "|" + text + " ".repeat(WIDTH - text.length()) + "|";
  }
}
