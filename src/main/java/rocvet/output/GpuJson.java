package rocvet.output;

import rocvet.facts.Gpu;
import rocvet.runtime.Device;
import rocvet.runtime.Prediction;

/** The keys of one entry of gpus[]. */
public final class GpuJson {
  private GpuJson() {}

  public static void write(Json json, Prediction prediction, Device device) {
    Gpu gpu = device.gpu();
    json.put("pci", gpu.pci())
        .put("kfd_node", gpu.node() == null ? null : gpu.node().index())
        .put("gfx", gpu.target().orElse(null))
        .put("name", gpu.name())
        .put("integrated", gpu.integrated())
        .put("partition", gpu.partition())
        .put("memory_total_bytes", gpu.memory().total())
        .put("memory_used_bytes", gpu.memory().used())
        .put("torch_index", prediction.torchIndex(device));
  }
}
