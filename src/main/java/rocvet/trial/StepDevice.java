package rocvet.trial;

import java.util.List;

/** Where a step runs. */
public sealed interface StepDevice {
  StepDevice ANY = new Any();
  StepDevice CPU = new Cpu();

  /** On no one device; in a request, on every visible GPU. */
  record Any() implements StepDevice {
    @Override
    public List<String> words() {
      return List.of();
    }
  }

  /** On the CPU. */
  record Cpu() implements StepDevice {
    @Override
    public List<String> words() {
      return List.of("cpu");
    }
  }

  /** On the GPU that torch calls cuda:index. */
  record OnGpu(int index) implements StepDevice {
    @Override
    public List<String> words() {
      return List.of("cuda:" + index);
    }
  }

  /** As torch spells it; nothing for no device. */
  List<String> words();
}
