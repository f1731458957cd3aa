package rocvet.causes.wheel;

import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.Torch;

public final class CudaWheel implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    return WrongBackend.judge(
        this, context, Torch.Backend.CUDA, "this PyTorch was built for NVIDIA GPUs");
  }
}
