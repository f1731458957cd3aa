package rocvet.tables;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import rocvet.facts.Variables;

/**
 * An environment variable that bears on ROCm.
 *
 * @param slowFrom for a debugging variable, the value from which it slows every kernel
 * @param wrongNames those that spelling alone would not find
 */
public record KnownVariable(String name, Role role, int slowFrom, List<String> wrongNames) {
  public static final List<KnownVariable> ALL =
      TsvRow.all("variables").stream().map(KnownVariable::parse).toList();

  private static final Pattern PER_NODE = Pattern.compile(Variables.OVERRIDE + "_[0-9]+");
  private static final Pattern SWITCH =
      Pattern.compile("(?i)-?[0-9]{1,12}|true|false|on|off|yes|no|warn|info|trace");
  private static final Pattern PATH_START = Pattern.compile("[/~]|\\.{1,2}/|\\$[{(A-Za-z]");

  /** What the variable is for. */
  public enum Role {
    SETTING,
    /** A path that builds read. */
    SDK_PATH,
    /** A path of data that a library can do without. */
    DATA_PATH,
    /** A path that replaces a library's own search for its kernels. */
    KERNEL_PATH,
    DEBUG,
    /** Worth having in a report, but not on the line of settings. */
    CONTEXT;

    public boolean isPath() {
      return this == SDK_PATH || this == DATA_PATH || this == KERNEL_PATH;
    }
  }

  /** Upstream's other variables, which rocvet does not judge, have the role of context. */
  public static Optional<KnownVariable> named(String name) {
    Optional<KnownVariable> listed = listed(name);
    return listed.isEmpty() && UpstreamNames.isOwn(name)
        ? Optional.of(new KnownVariable(name, Role.CONTEXT, 0, List.of()))
        : listed;
  }

  public static boolean isPerNodeOverride(String name) {
    return name.startsWith(Variables.OVERRIDE) && PER_NODE.matcher(name).matches();
  }

  /**
   * Whether a variable, or a near miss of one, belongs in the facts, and so in reports. Upstream's
   * other variables can hold hosts and addresses, so only their numbers and switches are kept.
   */
  public static boolean isKept(String name, String value) {
    if (listed(name).isPresent()) {
      return true;
    }
    if (UpstreamNames.isOwn(name)) {
      return SWITCH.matcher(value).matches();
    }
    return meantBy(name).filter(meant -> couldBeFor(meant, name, value)).isPresent();
  }

  /** The variable that an unknown name was probably meant to be. */
  public static Optional<String> meantBy(String name) {
    if (listed(name).isPresent() || UpstreamNames.has(name)) {
      return Optional.empty();
    }
    String upper = name.toUpperCase(Locale.ROOT);
    String near = null;
    for (KnownVariable known : ALL) {
      if (known.role == Role.CONTEXT) {
        continue;
      }
      if (known.name.equals(upper) || known.wrongNames.contains(upper)) {
        return Optional.of(known.name);
      }
      if (near == null
          && (Spelling.isSlipFor(upper, known.name) || Spelling.isCutShort(name, known.name))) {
        near = known.name;
      }
    }
    return Optional.ofNullable(near).or(() -> UpstreamNames.meantBy(name));
  }

  private static boolean couldBeFor(String meant, String name, String value) {
    KnownVariable known = listed(meant).orElse(null);
    if (known == null || known.role == Role.CONTEXT) {
      return SWITCH.matcher(value).matches();
    }
    // ROCM_PAT is the usual name of a personal access token, and ROCM_PATCH is part of a version.
    return !known.role.isPath()
        || name.equalsIgnoreCase(meant)
        || PATH_START.matcher(value).lookingAt();
  }

  private static Optional<KnownVariable> listed(String name) {
    String base = isPerNodeOverride(name) ? Variables.OVERRIDE : name;
    for (KnownVariable known : ALL) {
      if (known.name.equals(base)) {
        return Optional.of(known);
      }
    }
    return Optional.empty();
  }

  private static KnownVariable parse(TsvRow row) {
    String[] role = row.cell(1).split(":", -1);
    return new KnownVariable(
        row.cell(0),
        Role.valueOf(role[0].toUpperCase(Locale.ROOT).replace('-', '_')),
        role.length > 1 ? Integer.parseInt(role[1]) : 0,
        row.list(2));
  }
}
