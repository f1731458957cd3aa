package rocvet.snapshot;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import rocvet.facts.Gpu;

/**
 * Replaces the GPUs' UUIDs, which are their serial numbers too. A visibility variable may give just
 * the start of one, so two replacements start alike exactly as far as their originals do.
 */
final class GpuIdRedaction {
  /** Letters first, so that an entry in the wrong case stays wrong. */
  private static final String DIGITS = "abcdef1234567890";

  private static final Pattern UUID =
      Pattern.compile(
          "(GPU-|(?<![\\w/.-])(?i:gpu)-)(\\p{XDigit}[\\p{XDigit}-]{0,63})(?![\\p{Alnum}])");

  /** The digits that have followed each prefix, in the order in which they were met. */
  private final Map<String, StringBuilder> branches = new HashMap<>();

  private final Map<String, String> whole = new LinkedHashMap<>();

  GpuIdRedaction(List<Gpu> gpus) {
    for (Gpu gpu : gpus) {
      if (gpu.node() != null && gpu.node().uniqueId() != 0) {
        String digits = HexFormat.of().toHexDigits(gpu.node().uniqueId());
        whole.put(digits, replaced(digits));
      }
    }
  }

  long hide(long id) {
    return id == 0 ? 0 : HexFormat.fromHexDigitsToLong(replaced(HexFormat.of().toHexDigits(id)));
  }

  String hide(String text) {
    String hidden =
        UUID.matcher(text).replaceAll(match -> match.group(1) + replaced(match.group(2)));
    for (Map.Entry<String, String> id : whole.entrySet()) {
      hidden =
          hidden
              .replace(id.getKey(), id.getValue())
              .replace(
                  id.getKey().toUpperCase(Locale.ROOT), id.getValue().toUpperCase(Locale.ROOT));
    }
    return hidden;
  }

  private String replaced(String digits) {
    String lower = digits.toLowerCase(Locale.ROOT);
    StringBuilder result = new StringBuilder();
    for (int at = 0; at < lower.length(); at++) {
      String digit = lower.substring(at, at + 1);
      if (digit.equals("-")) {
        result.append(digit);
        continue;
      }
      StringBuilder met =
          branches.computeIfAbsent(lower.substring(0, at), _ -> new StringBuilder());
      if (met.indexOf(digit) < 0) {
        met.append(digit);
      }
      result.append(DIGITS.charAt(met.indexOf(digit)));
    }
    return lower.equals(digits) ? result.toString() : result.toString().toUpperCase(Locale.ROOT);
  }
}
