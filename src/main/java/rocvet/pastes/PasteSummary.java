package rocvet.pastes;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import rocvet.facts.GfxTarget;
import rocvet.facts.Torch;
import rocvet.findings.Area;
import rocvet.text.Words;

/** What was read from a text, in words, so that its reader can see a misreading. */
public final class PasteSummary {
  private PasteSummary() {}

  /** The source is empty for what is not known. */
  public record Row(Area area, String text, String source) {}

  static List<Row> of(Paste paste) {
    List<Row> rows = new ArrayList<>();
    Map<String, List<GpuSighting>> alike = new LinkedHashMap<>();
    paste.gpus().forEach(gpu -> alike.computeIfAbsent(gpu(gpu), _ -> new ArrayList<>()).add(gpu));
    alike.forEach(
        (name, gpus) ->
            rows.add(
                new Row(
                    Area.GPU,
                    (gpus.size() > 1 ? gpus.size() + " x " : "") + name,
                    gpus.getFirst().line().source())));
    if (!paste.assumed().isEmpty()) {
      rows.add(new Row(Area.GPU, Words.and(paste.assumed()), "--gfx"));
    } else if (rows.isEmpty()) {
      rows.add(
          paste.namesNvidia()
              ? new Row(Area.GPU, "an NVIDIA card", "the text")
              : new Row(Area.GPU, "not said", ""));
    }
    rows.add(
        paste
            .torch()
            .map(torch -> new Row(Area.TORCH, torch(torch), torch.line().source()))
            .orElse(new Row(Area.TORCH, "not said", "")));
    return rows;
  }

  private static String gpu(GpuSighting gpu) {
    GfxTarget real = gpu.target().orElse(null);
    String posed = gpu.shown() == null || gpu.shown().equals(real) ? "" : " as " + gpu.shown();
    return gpu.name() + (real == null ? "" : " (" + real + posed + ")");
  }

  private static String torch(PastedTorch torch) {
    Torch.Backend backend = torch.backend();
    return torch.version()
        + switch (backend) {
          case null -> "";
          case ROCM -> ", built for ROCm";
          case CUDA -> ", built for CUDA";
          case CPU -> ", built for the CPU";
        };
  }
}
