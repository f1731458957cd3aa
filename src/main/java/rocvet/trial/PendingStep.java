package rocvet.trial;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A step that is yet to run.
 *
 * @param pkg the add-on that it imports; null for other steps
 * @param arguments the other GPUs that it involves, or the add-on's modules
 */
public record PendingStep(
    StepKind kind, StepDevice device, @Nullable String pkg, List<String> arguments) {
  PendingStep(StepKind kind, StepDevice device) {
    this(kind, device, null, List.of());
  }

  List<String> request() {
    return Stream.of(List.of(kind.toString()), device.words(), arguments)
        .flatMap(List::stream)
        .toList();
  }

  /** "matmul on cuda:0". */
  @Override
  public String toString() {
    if (kind == StepKind.TORCH_EXIT) {
      return "Python's exit" + (pkg == null ? "" : " after the import of " + pkg);
    }
    return pkg != null
        ? "the import of " + pkg
        : kind + (device.words().isEmpty() ? "" : " on " + device.words().getFirst());
  }
}
