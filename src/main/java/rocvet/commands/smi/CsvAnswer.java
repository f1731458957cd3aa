package rocvet.commands.smi;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import rocvet.monitor.GpuProcess;

/** The answer to --query-gpu or --query-compute-apps. */
final class CsvAnswer {
  private final SmiArguments request;
  private final boolean apps;
  private final List<Field> fields = new ArrayList<>();
  private final List<String> headings = new ArrayList<>();

  /** Fails on a query that cannot be answered, before anything is printed. */
  CsvAnswer(SmiArguments request) {
    this.request = request;
    apps = request.mode() == SmiArguments.Mode.APPS;
    for (String name : request.fields()) {
      Field field = Field.named(name, apps ? Field.OF_APPS : Field.OF_GPUS);
      fields.add(field);
      headings.add(
          field == Field.NVIDIA_ONLY
              ? NvidiaOnlyFields.heading(name).orElseThrow()
              : field.heading(apps));
    }
    // uv and others take any answer to mean NVIDIA, and go on to look for ROCm if this fails.
    if (Collections.frequency(fields, Field.DRIVER_VERSION) == fields.size()) {
      throw new SmiException(
          SmiException.NOT_AVAILABLE,
          "there is no NVIDIA driver: this nvidia-smi is a stand-in for AMD GPUs");
    }
  }

  List<String> lines(List<GpuRow> rows, boolean first) {
    List<String> lines = new ArrayList<>();
    if (first && request.header()) {
      lines.add(String.join(", ", headings));
    }
    for (GpuRow row : rows) {
      if (apps) {
        row.processes().forEach(process -> lines.add(line(row, process)));
      } else {
        lines.add(line(row, null));
      }
    }
    return lines;
  }

  private String line(GpuRow row, @Nullable GpuProcess process) {
    StringJoiner line = new StringJoiner(", ");
    for (Field field : fields) {
      String unit = request.units() && !field.unit().isEmpty() ? " " + field.unit() : "";
      line.add(
          row.value(field, process)
              .map(value -> value + unit)
              .orElse(field == Field.MEMORY_TEMPERATURE ? "N/A" : "[N/A]"));
    }
    return line.toString();
  }
}
