package rocvet.facts;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A visibility variable that hides every GPU on purpose, which rocvet never changes by itself. */
public final class NoGpuMask {
  public static final List<String> NAMES =
      List.of(Variables.ROCR_VISIBLE, Variables.HIP_VISIBLE, Variables.CUDA_VISIBLE);

  /** The idioms, and what Slurm and container runtimes write for a job that has no GPU. */
  private static final Pattern NONE =
      Pattern.compile("(?i)[\\s\"']*+(?:none|void|NoDevFiles)?[\\s\"']*+");

  private static final Pattern END = Pattern.compile("(?:^|,)[\\s\"']*+-[1-9].*");

  private NoGpuMask() {}

  public static boolean is(Variables variables, String name) {
    Optional<String> read = variables.get(name).map(NoGpuMask::beforeNegative);
    return NAMES.contains(name) && read.filter(NONE.asMatchPredicate()).isPresent();
  }

  /** The runtime reads a list up to its first negative entry. */
  public static String beforeNegative(String list) {
    return END.matcher(list).replaceFirst("");
  }
}
