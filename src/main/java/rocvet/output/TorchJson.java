package rocvet.output;

import java.util.List;
import rocvet.facts.RocmStack;
import rocvet.facts.Torch;

/** The keys of a torch, which {@code check} and {@code envs} share. */
public final class TorchJson {
  private TorchJson() {}

  public static void write(Json json, Torch torch) {
    RocmStack stack = torch.stack();
    json.put("version", torch.version())
        .put("backend", torch.backend())
        .put("path", torch.path())
        .put(
            "targets",
            stack == null ? List.of() : stack.kernels() == null ? null : stack.kernels().targets());
  }
}
