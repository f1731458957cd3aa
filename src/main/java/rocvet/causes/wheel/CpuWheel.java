package rocvet.causes.wheel;

import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.Outcome;
import rocvet.facts.Torch;

public final class CpuWheel implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    return WrongBackend.judge(
        this, context, Torch.Backend.CPU, "this PyTorch was built for the CPU only");
  }
}
