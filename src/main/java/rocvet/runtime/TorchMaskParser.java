package rocvet.runtime;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.facts.Variables;
import rocvet.facts.Version;

/** The Python code that reads the visibility variables in torch.cuda.device_count(), before HIP. */
public final class TorchMaskParser {
  private static final Pattern LEADING_NUMBER = Pattern.compile("[+-]?[0-9]{0,9}");

  /** How it goes wrong where HIP itself has GPUs. */
  public record Objection(String variable, String problem, String effect) {}

  private TorchMaskParser() {}

  public static Optional<Objection> objection(Version torch, Variables variables) {
    if (!torch.atLeast(2, 4)) {
      // 2.3 asks HIP. Before it the parser is CUDA's, and an empty list still means no GPU.
      return torch.atLeast(2, 3) ? Optional.empty() : parse(Variables.CUDA_VISIBLE, variables);
    }
    Optional<String> rocr = variables.get(Variables.ROCR_VISIBLE);
    Optional<String> hip = variables.get(Variables.HIP_VISIBLE);
    if (torch.atLeast(2, 6) && rocr.isPresent()) {
      return hip.isPresent() && fields(hip.get()).size() > fields(rocr.get()).size()
          ? Optional.of(
              new Objection(
                  Variables.HIP_VISIBLE,
                  "has more entries than " + Variables.ROCR_VISIBLE,
                  "PyTorch will raise \"HIP_VISIBLE_DEVICES contains more devices than"
                      + " ROCR_VISIBLE_DEVICES\"."))
          : parse(Variables.HIP_VISIBLE, variables);
    }
    boolean useHip = hip.isPresent() || !torch.atLeast(2, 5);
    return parse(useHip ? Variables.HIP_VISIBLE : Variables.CUDA_VISIBLE, variables);
  }

  private static Optional<Objection> parse(String name, Variables variables) {
    String value = variables.get(name).orElse(null);
    if (value == null || value.startsWith("GPU-") || value.startsWith("MIG-")) {
      return Optional.empty();
    }
    String none = "torch.cuda.device_count() will be 0, though is_available() is True.";
    Set<Integer> seen = new HashSet<>();
    for (String field : fields(value)) {
      Matcher match = LEADING_NUMBER.matcher(field.strip());
      String digits = match.lookingAt() ? match.group() : "";
      if (digits.equals("+") || digits.equals("-")) {
        return Optional.of(
            new Objection(name, "has a + or - with no number", "PyTorch will raise ValueError."));
      }
      if (digits.isEmpty() || Integer.parseInt(digits) < 0) {
        break;
      }
      if (!seen.add(Integer.parseInt(digits))) {
        return Optional.of(new Objection(name, "names a GPU twice", none));
      }
    }
    return seen.isEmpty()
        ? Optional.of(new Objection(name, "names no GPU in a form that PyTorch reads", none))
        : Optional.empty();
  }

  private static List<String> fields(String value) {
    return List.of(value.split(",", -1));
  }
}
